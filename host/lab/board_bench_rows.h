/* A sweep's figures as a JSON array of flat objects, one for each board, busy count and depth. */
#pragma once
#include <jansson.h>

#include "lab/board_bench.h"

enum { BOARD_BENCH_VERSION = 2 }; /* the first had no number, and only `depths` */

void board_bench_add_rows(json_t *rows, const board_bench_report *found);

/* From what `bench --hardware --json` printed. The caller gets a reference. */
status board_bench_read_rows(const char *path, json_t **rows, error_message *error);

/* Gives each row `old_nps`, from the old row with the same settings; null if there is none. */
void board_bench_compare(json_t *rows, const json_t *old_rows);

/* Replaces the file whole or not at all. */
status board_bench_save_csv(const char *path, const json_t *rows, error_message *error);
