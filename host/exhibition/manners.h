/* When the engine resigns, and when it offers, accepts or claims a draw. Each looks at its scores
 * in the game under way. */
#pragma once
#include "exhibition/ledger.h"

/* With `score` for the move that it is about to play. */
bool manners_resigns(const ledger *match, int score);
bool manners_claims_draw(int score);

/* Just after its own move. */
bool manners_offers_draw(const ledger *match);

bool manners_accepts_draw(const ledger *match);
