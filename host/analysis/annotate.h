/* A reviewed game as PGN. */
#pragma once
#include "analysis/review.h"

/* Writes the game with all that it had, and adds [%eval], marks, reasons, better lines and the
 * players' accuracy. What an earlier review of ours added is replaced. A move that its annotator
 * has marked keeps that mark. Fails only for memory; the caller checks the stream. */
status annotate_write(FILE *stream, const game_review *review, error_message *error);

/* How much of a ply's comment comes before what an earlier review of ours put there. */
int annotate_own_comment_length(const pgn_game *game, int ply);
