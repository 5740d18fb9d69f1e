/* Reviews every game of a PGN file, holding one at a time. What the searches find goes to a
 * journal, from which a run that was stopped goes on. */
#pragma once
#include "analysis/review.h"

typedef struct {
    const char *path;         /* or "-" */
    const char *journal_path; /* or NULL; the caller removes it once its outputs are safe */
    engine *searcher;
    search_limits limits;
    const eval_weights *terms;

    void *context;
    /* In the file's order, for games from the journal too. Numbers count skipped games, from 1. */
    status (*on_review)(void *context, int64_t number, const game_review *review,
                        error_message *error);
    void (*on_note)(void *context, const error_message *note); /* such as why a game is skipped */
    /* After each search. `total` is 0 if the file cannot be read twice. */
    void (*on_progress)(void *context, int64_t positions, int64_t total);
} review_task;

typedef struct {
    int64_t games, skipped;
    int64_t positions, resumed_positions;
} review_totals;

/* A file with no good game, and a journal of other games or limits, are STATUS_BAD_INPUT. */
status review_file(const review_task *task, review_totals *totals, error_message *error);
