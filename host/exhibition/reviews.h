/* Private to this folder: reviews of finished games, which the engine searches at full strength
 * whenever no game needs it. They are kept in memory only. */
#pragma once
#include "exhibition/private.h"

/* Does nothing if the game has one. */
void reviews_ask(exhibition *self, const ledger_game *game);
void reviews_free(exhibition *self);

bool reviews_have_work(const exhibition *self);

/* For an idle seat, when there is work. The search may be cancelled. */
void reviews_give_task(exhibition *self);
void reviews_take_answer(exhibition *self);

/* The caller owns these. NULL if none was asked for; the PGN also until it is done. */
json_t *reviews_view(const exhibition *self, const ledger_game *game);
char *reviews_pgn(const exhibition *self, const ledger_game *game);
