/* The Universal Chess Interface on top of an engine. */
#pragma once
#include "engine/engine.h"

/* Answers commands from the descriptor `input` until `quit` or the input's end. `out` must be line
 * buffered. A bad line gets an `info string`; the call fails only when memory runs out.
 * `is_tunable` is as for engine_options_describe. */
status uci_run(engine *player, bool is_tunable, int input, FILE *out, error_message *error);
