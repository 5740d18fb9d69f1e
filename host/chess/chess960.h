/* The start positions of Chess960, by their usual numbers. */
#pragma once
#include "chess/position.h"

enum { CHESS960_STARTS = 960, CHESS960_ORDINARY_START = 518 };

/* `number` is from 0 to 959. */
position chess960_start(int number);

/* The number of the start that `pos` is, or -1. */
int chess960_number(const position *pos);
