/* Bishop and knight against a king. The mate is too long for a search to find, so its distances are
 * worked out backwards when the ending first arises. The table takes 11 MiB. */
#pragma once
#include "chess/position.h"

/* The mover has the two pieces. */
bool kbnk_covers(const position *pos);

typedef struct kbnk_table kbnk_table;

/* It knows nothing yet. NULL when memory runs out. */
kbnk_table *kbnk_create(void);
void kbnk_destroy(kbnk_table *table); /* takes NULL */

/* Works for a fraction of a millisecond. Mates are found in layers, the shortest first. False if
 * there are no more. */
bool kbnk_grow(kbnk_table *table);
bool kbnk_is_between_layers(const kbnk_table *table);

/* In how many moves this one mates, itself included. 0 if it is not known to, so far. */
int kbnk_mate_moves(const kbnk_table *table, const position *pos, chess_move move);
