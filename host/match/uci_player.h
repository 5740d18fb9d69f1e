/* A UCI engine in a child process, as a player. After a fault it is killed, and `prepare` starts it
 * again. The engine dies with the thread that started it. */
#pragma once
#include "engine/uci_client.h"
#include "match/player.h"

/* Starts the engine and sets its options. STATUS_END if it was cancelled. An engine with a virtual
 * clock says with each move how long that took there, and is charged that time. */
status uci_player_open(const uci_config *config, bool has_virtual_clock, player **opened,
                       error_message *error);

/* NULL from a fault until the next `prepare`. */
const uci_client *uci_player_client(const player *base);

/* Keeps the nodes, and the best line's last exact score with its depth. */
void uci_player_note_info(const uci_info *info, move_record *move);
