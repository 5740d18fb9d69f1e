/* From Zaffre's games against itself, spread evenly from opening to ending. */
#pragma once
#include "chess/position.h"

enum { BENCH_POSITIONS_MAX = 64 };

extern const char *const bench_fens[];
extern const int bench_position_count;

position bench_position(int index);
