/* Decides when a game is over, and who won. It takes no player's word for the rules. */
#pragma once
#include "match/game_record.h"

/* Ends games early by the players' scores. A rule whose count of moves is 0 is off. */
typedef struct {
    int resign_moves; /* both sides see one ahead by resign_cp, for this many moves each */
    int resign_cp;
    int draw_moves; /* both see a score within draw_cp of zero, for this many moves each */
    int draw_cp;
    int draw_from_move; /* and the game has reached this move number */
    int max_moves;      /* drawn after this many moves by each side, the opening's apart */
} adjudication;

/* If the game is over, sets its ending and result and returns true. A draw that may be claimed
 * counts as claimed. */
bool referee_judge(game_record *game, const adjudication *rules);

/* Ends the game by a fault of `offender`, who loses, unless a flag fell and the opponent cannot
 * mate. `detail` may be any bytes. */
void referee_forfeit(game_record *game, int offender, record_ending fault, const char *detail);

/* Whether `color` has the material to mate, given the worst defence. */
bool referee_can_mate(const position *pos, int color);
