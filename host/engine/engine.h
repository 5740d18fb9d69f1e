/* The whole engine as one object: weights, hash table, cores and ranks. It knows nothing of UCI and
 * prints nothing. One thread uses an engine at a time; a process may have several engines. */
#pragma once
#include "engine/options.h"
#include "eval/eval.h"
#include "search/search.h"

typedef struct engine engine;

/* With more than one rank it starts them, which takes a moment. Uses the compiled-in weights. */
status engine_open(const engine_options *options, engine **opened, error_message *error);

/* The same, unless mpirun or Slurm started this process as one of several. Then those are the
 * ranks, whatever `options` says: rank 0 gets the engine, and on the others this call serves it
 * until it is closed, and returns STATUS_END. */
status engine_open_as_launched(const engine_options *options, engine **opened,
                               error_message *error);

void engine_close(engine *self); /* takes NULL */

const engine_options *engine_current_options(const engine *self);

/* If these fail, the engine is as it was, but that boards it let go of for others stay closed until
 * it is next configured. */
status engine_configure(engine *self, const engine_options *options, error_message *error);

/* Weights select the hand-written evaluation, until ours are loaded again. */
status engine_use_weights(engine *self, const eval_weights *weights, error_message *error);
status engine_load_weights(engine *self, const char *path, error_message *error); /* NULL: ours */

/* Forgets all that earlier searches found. On one rank, and with a `seed` for any book or
 * level, what follows is then repeatable. */
status engine_new_game(engine *self, error_message *error);

/* Starts the ranks again if they were lost, so that the next search need not. */
status engine_prepare(engine *self, error_message *error);

/* Blocks until a limit is reached or the listener, which may be NULL, says stop. If ranks are lost
 * the move is still searched, and result->news tells of it. Fails only if memory then runs out. */
status engine_search(engine *self, const game_state *game, const search_limits *limits,
                     const search_listener *listener, search_result *result, error_message *error);

/* A new game, then a search of a position with no past. */
status engine_search_afresh(engine *self, const position *pos, const search_limits *limits,
                            search_result *result, error_message *error);
