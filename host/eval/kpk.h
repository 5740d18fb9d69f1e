/* King and pawn against king, from a table that is worked out in a millisecond, at its first use.
 */
#pragma once
#include "chess/position.h"

/* The position has those three men and no others. */
bool kpk_is_won(const position *pos);
