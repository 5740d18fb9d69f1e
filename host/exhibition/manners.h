/* When the engine resigns, and when it offers, accepts or claims a draw. Each looks at its scores
 * in the game under way. When it gives odds, they count from its first score in that game. */
#pragma once
#include "exhibition/ledger.h"

/* With `score` for the move that it is about to play. */
bool manners_resigns(const ledger *match, const chessboard *board, int score);
bool manners_claims_draw(const ledger *match, const chessboard *board, int score);

/* Just after its own move. */
bool manners_offers_draw(const ledger *match, const chessboard *board);

bool manners_accepts_draw(const ledger *match, const chessboard *board);
