/* What the engine said during one search, as the JSON object that goes into the log:
 * `source` (search, book or tables), `iterations`, `ranks`, and any `news`. */
#pragma once
#include <jansson.h>

json_t *thought_create(void);

/* Takes in what follows UCI's "info", and cuts that up. */
void thought_hear(json_t *thought, char *words);

/* The ranks' counters come a line at a time: NULL until every rank has been heard from. */
json_t *thought_all_ranks(const json_t *thought);

/* These take NULL. */
json_t *thought_last_iteration(const json_t *thought);
int thought_iteration_score(const json_t *iteration); /* the engine's, or SCORE_NONE */
int thought_score(const json_t *thought);
