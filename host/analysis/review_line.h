/* A line of play as a review keeps it. */
#pragma once
#include "chess/types.h"

enum { REVIEW_LINE_PLIES = 12 };

typedef struct {
    int score; /* for the side that moves first */
    int length;
    chess_move moves[REVIEW_LINE_PLIES];
} review_line;
