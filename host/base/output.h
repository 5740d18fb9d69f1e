/* What long work asks of its output file before it begins: that it can be written, and that no
 * other run is writing it. */
#pragma once
#include <stdbool.h>

#include "base/error.h"

/* STATUS_BAD_INPUT unless a safe_file could replace `path` now. Leaves the file as it is. */
status output_check(const char *path, error_message *error);

/* Whether both exist and are one ordinary file, under whatever names. Either may be NULL. */
bool output_is_same_file(const char *path, const char *other_path);

/* Zeroed, it holds nothing. */
typedef struct {
    char *lock_path;
    int descriptor;
} output_claim;

/* Checks the output, and holds PATH.lock until the release or the end of the process; meanwhile
 * another claim is STATUS_BAD_INPUT. The file itself may be replaced. A device is only checked. */
status output_claim_take(output_claim *claim, const char *path, error_message *error);
void output_claim_release(output_claim *claim);

/* The lock for a file that stays open, and so needs no second file. Closing it ends the lock. */
status output_lock(int descriptor, const char *path, error_message *error);
