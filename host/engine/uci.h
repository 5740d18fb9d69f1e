/* The Universal Chess Interface on top of an engine. */
#pragma once
#include "engine/engine.h"

/* Answers commands from the descriptor `input` until `quit` or the input's end. `out` must be line
 * buffered. A bad line gets an `info string`; the call fails only when memory runs out. */
status uci_run(engine *player, int input, FILE *out, error_message *error);
