/* How much of a move's usual time the cores' findings call for: more than 1 where a longer search
 * is likely to change the host's best move, and less where it is not. */
#pragma once
#include "search/offload/lanes.h"

/* From the verdicts at the root and after its `best` move. 1 if the lanes watch no line. */
double doubt_of_lanes(const lane_set *set, chess_move best, int score);

/* From a ballot's winner, which may be MOVE_NONE, and its lead over the runner-up. */
double doubt_of_ballot(chess_move best, chess_move winner, int lead_cp);
