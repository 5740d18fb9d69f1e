/* Reviewed games as one HTML file, which asks for nothing else. It is written game by game. The
 * caller checks the stream for errors. */
#pragma once
#include "analysis/review.h"

/* STATUS_BAD_INPUT if this build lacks the pictures of the pieces. */
status report_begin(FILE *stream, error_message *error);
status report_add_game(FILE *stream, const game_review *review, error_message *error);
void report_end(FILE *stream);
