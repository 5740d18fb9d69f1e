/* A reviewed game as PGN. */
#pragma once
#include "analysis/review.h"

/* Writes the game with all that it had, and adds [%eval], marks, reasons, better lines and the
 * players' accuracy. What an earlier review of ours added is replaced. A move that its annotator
 * has marked keeps that mark. Fails only for memory; the caller checks the stream. */
status annotate_write(FILE *stream, const game_review *review, error_message *error);

/* A ply's comment without what an earlier review of ours put there. NULL if nothing is left. */
const char *annotate_own_comment(const pgn_game *game, int ply);
