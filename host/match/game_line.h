/* A finished game as one line of text, for a journal. docs/match.md gives the format. */
#pragma once
#include "match/game_record.h"

/* Writes no line ending. */
void game_line_write(const game_record *game, FILE *stream);

/* Cuts `line` up in place, and checks every move. */
status game_line_parse(char *line, game_record *game, error_message *error);
