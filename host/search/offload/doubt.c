#include "search/offload/doubt.h"

#include <math.h>

#include "search/tree/tree.h"

enum { EXCESS_MAX_CP = 30, NEAR_CP = 12, FAR_CP = 160, CLEAR_LEAD_CP = 15 };

/* Verdicts spare the other moves their nodes, so the best move's share makes a position look easier
 * than it does to a host alone. With this the two spend their clocks at the same pace. */
static const double USUAL = 1.1;
/* These are fitted to how often a longer search changed the move. */
static const double UNRIVALLED = 0.66, GAP_POWER = -0.3, RIVALS_POWER = 0.2;
static const double BETTER_MOVE = 1.25, BETTER_REPLY = 1.7; /* by EXCESS_MAX_CP or more */

static const double BALLOT_SURE = 0.75, BALLOT_OPPOSED = 1.35;

/* What a node's verdicts say of its younger brothers. */
typedef struct {
    int rival_count;
    int excess_cp; /* of the best rival over the node's score; 0 if none is above it */
    int gap_cp;    /* that all the other brothers are under that score; 0 if any has no verdict */
} findings;

static findings gather(const watched_node *here, int score) {
    findings all = {.gap_cp = FAR_CP};
    for (bitboard left = here->wanted; left;) {
        int target = bb_pop(&left);
        verdict found = here->verdicts.by_target[target];
        if (found.rival && found.rival != here->eldest) {
            all.rival_count++;
            all.excess_cp = max_int(all.excess_cp, min_int(found.bound - score, EXCESS_MAX_CP));
        } else if (target != move_to(here->eldest)) { /* which never has an upper bound */
            all.gap_cp = min_int(all.gap_cp, found.depth > 0 ? score - found.bound : 0);
        }
    }
    return all;
}

static double doubt_of_rivals(findings all, double if_better) {
    return pow(1 + all.rival_count, RIVALS_POWER) *
           pow(if_better, (double)all.excess_cp / EXCESS_MAX_CP);
}

double doubt_of_lanes(const lane_set *set, chess_move best, int score) {
    if (set->line_length == 0 || !set->line[0]->wanted)
        return 1;
    if (set->line[0]->eldest != best)
        return USUAL;
    findings moves = gather(set->line[0], score);
    double doubt = USUAL * doubt_of_rivals(moves, BETTER_MOVE);
    if (moves.rival_count == 0 && moves.gap_cp >= NEAR_CP)
        doubt *= UNRIVALLED * pow((double)moves.gap_cp / NEAR_CP, GAP_POWER);
    if (set->line_length > 1)
        doubt *= doubt_of_rivals(gather(set->line[1], -score), BETTER_REPLY);
    return doubt;
}

double doubt_of_ballot(chess_move best, chess_move winner, int lead_cp) {
    if (winner == best)
        return lead_cp >= CLEAR_LEAD_CP ? BALLOT_SURE : 1;
    return winner ? BALLOT_OPPOSED : 1;
}
