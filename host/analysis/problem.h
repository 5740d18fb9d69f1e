/* A test position: what its EPD line asks for, and whether a search found that. */
#pragma once
#include "chess/epd.h"
#include "search/search.h"

/* Any part may be missing. */
typedef struct {
    int best_count, avoid_count;
    chess_move best[MOVES_MAX], avoid[MOVES_MAX];
    int64_t mate_moves;
} problem;

/* From `bm`, `am` and `dm`. A line with none of them is bad input. */
status problem_read(const epd_record *record, problem *asked, error_message *error);

bool problem_is_solved(const problem *asked, const search_result *result);

/* Adds to a set the moves in `text`, which has spaces or commas between them. */
status problem_read_moves(const position *pos, const char *text, chess_move set[MOVES_MAX],
                          int *count, error_message *error);
