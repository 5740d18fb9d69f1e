/* What the engine said during one search, as the JSON object that goes into the log:
 * `source` (search, book or tables), `iterations`, `ranks`, and any `news`. */
#pragma once
#include <jansson.h>

#include "engine/uci_reply.h"

json_t *thought_create(void);

/* Takes in an `info` line, and cuts its text up. */
void thought_hear(json_t *thought, const uci_reply *reply);

/* The ranks' counters come a line at a time: NULL until every rank has been heard from. */
json_t *thought_all_ranks(const json_t *thought);

/* These take NULL. */
json_t *thought_last_iteration(const json_t *thought);

/* The iteration that says most about the line that begins with `first`, a move in coordinates; or
 * with the best move so far, if that is NULL. NULL if there is none. */
const json_t *thought_line_for(const json_t *thought, const char *first);

/* Plays an iteration's line on `pos`, as far as it is legal. Lists up to `room` of its moves, and
 * returns how many. */
int thought_play_line(const json_t *iteration, position *pos, chess_move *moves, int room);

int thought_iteration_score(const json_t *iteration); /* the engine's, or SCORE_NONE */
int thought_score(const json_t *thought);
