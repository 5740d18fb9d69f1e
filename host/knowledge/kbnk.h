/* Bishop and knight against a king. The mate is too long for a search to find, so its distances are
 * worked out backwards when the ending first arises. One table of 11 MiB serves the process. */
#pragma once
#include "chess/position.h"

/* The mover has the two pieces. */
bool kbnk_covers(const position *pos);

/* Adds the mates of one more move, in a few milliseconds. False if there are no more. */
bool kbnk_grow(void);

/* Keeps those of the moves that mate soonest. False if none is known to mate, so far. */
bool kbnk_keep_best(const position *pos, chess_move *moves, int *count);
