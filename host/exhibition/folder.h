/* The folder that holds one exhibition: its log, the bookmark and the PGN files. */
#pragma once
#include <limits.h>

#include "exhibition/export.h"
#include "exhibition/ledger.h"

#define FOLDER_LOG "log.jsonl"
#define FOLDER_BOOKMARK "log.head"
#define FOLDER_PGN "match.pgn"
#define FOLDER_LIVE_PGN "live.pgn"

/* It must not move while it is open. */
typedef struct {
    char log_path[PATH_MAX], bookmark_path[PATH_MAX], pgn_path[PATH_MAX], live_path[PATH_MAX];
    append_file log;
    int bookmark;
    int64_t spent_ms[CHESSBOARDS_MAX]; /* on each move under way, when the last server ended */
    error_message repair;              /* what opening had to mend, or empty */
} match_folder;

/* Only fills in the paths. */
status folder_name_files(match_folder *folder, const char *path, error_message *error);

/* Makes the folder if need be, takes its lock, and reads any log into the zeroed `match`. */
status folder_open(match_folder *folder, const char *path, ledger *match, error_message *error);
void folder_close(match_folder *folder); /* takes one that is zeroed, or failed to open */

/* Checks the record, syncs it, and only then applies it. STATUS_FAILED is the disk's. */
status folder_commit(match_folder *folder, ledger *match, const json_t *record,
                     error_message *error);

void folder_note_time(match_folder *folder, const ledger *match, const int64_t *spent_ms);

/* Replaces the file whole. */
status folder_save_pgn(const char *path, const ledger *match, const export_choice *choice,
                       error_message *error);
