/* A game and its clocks as UCI's `position` and `go`. */
#pragma once
#include "match/player.h"

enum { UCI_POSITION_BYTES = 128 + 6 * PGN_MAX_PLIES, UCI_GO_BYTES = 256 };

/* Each command ends with its newline. */
void uci_text_position(const game_record *game, char command[UCI_POSITION_BYTES]);
void uci_text_go(const move_request *request, char command[UCI_GO_BYTES]);
void uci_text_go_for(int side, const game_clock *clocks, const player_limits *limits, bool ponders,
                     char command[UCI_GO_BYTES]);

/* A position command piece by piece, with no newline. Each returns the new end. */
char *uci_text_start_position(const position *start, char command[UCI_POSITION_BYTES]);
char *uci_text_add_move(char *end, int ply, chess_move move);
