/* The cores' own opinion of the root's moves, for a host that is too slow to follow their entries.
 * The moves start in a few groups, each asked whether any comes near the best. One that does
 * becomes a *candidate*, and *probes* test bounds around its value, deeper each time. A job's tag
 * is BALLOT_FIRST_TAG plus its probe's place. */
#pragma once
#include "search/offload/belief.h"
#include "search/offload/job_plan.h"

enum { BALLOT_FIRST_TAG = 1 << 12, BALLOT_GROUPS = 3 };

typedef enum {
    PROBE_CEILING,
    PROBE_FLOOR,
    PROBE_SAFETY, /* far below the value, so it is cheap, runs ahead, and finds a blunder first */
    PROBES
} probe_kind;

typedef struct {
    bool is_out;
    int depth, beta; /* of its job, or of the next; from the root, and for its mover */
    int misses;      /* in a row: the value was beyond its bound */
} probe;

/* A group is one too: it has only a ceiling, and its value's mean is the last upper bound. */
typedef struct {
    bitboard targets; /* of a group's moves */
    belief value;
    chess_move move;   /* MOVE_NONE for a group */
    chess_move reply;  /* that last refuted it */
    bool is_draw;      /* by the rules, which a core does not apply to a job's root */
    int reached_depth; /* at which it last reached a bound; 0 if it never has */
    probe probes[PROBES];
} candidate;

typedef struct {
    job_plan *plan;
    position root;
    int move_count;
    chess_move host_move, moves[MOVES_MAX];
    int jobs_out;
    int count; /* of candidates, the groups first; 0 while the ballot is shut */
    candidate candidates[BALLOT_GROUPS + MOVES_MAX];
} ballot;

/* Makes the host's choice a candidate, and opens the ballot if it is shut and no job is out. NULL
 * shuts it, and cancels its jobs. */
void ballot_follow(ballot *self, const principal_line *line);

/* Submits up to `most` jobs, the most urgent first, as long as there are slots to hold them. */
void ballot_fill(ballot *self, int most);

void ballot_take_result(ballot *self, const accel_result *result);

typedef struct {
    chess_move winner; /* MOVE_NONE if the cores cannot say yet */
    int lead_cp;       /* over the host's move; or, if it is that move, over the next best */
} ballot_count;

/* Which of `root`'s moves the cores like best. */
ballot_count ballot_tally(const ballot *self, const root_choice *root, chess_move host_move);

/* How much better they think one of the root's moves is than another; 0 if they cannot say yet. */
int ballot_compare(const ballot *self, chess_move move, chess_move other);
