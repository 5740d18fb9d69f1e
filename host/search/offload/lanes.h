/* Which jobs the cores get while they run ahead. The younger brothers of each node on the principal
 * variation are dealt into lanes by their target squares. A lane has one job out at a time, each
 * deeper than the last, against a bound just under the node's score. A job's tag is its place. */
#pragma once
#include "search/offload/job_plan.h"
#include "search/offload/watch_list.h"

enum { LANE_JOBS_MAX = 256 };

typedef struct {
    bool is_out;
    watched_node *owner; /* NULL once it is cancelled */
    int lane_number, depth, beta;
    bitboard targets; /* that it searches */
    chess_move excluded;
} lane_job;

typedef struct {
    job_plan *plan;
    core_share share;
    int line_length, wanted_count; /* the latter of the jobs that are out */
    watched_node *line[LINE_PLIES_MAX];
    watch_list watched;
    lane_job jobs[LANE_JOBS_MAX];
} lane_set;

/* Before a search, with no job out. */
void lanes_begin(lane_set *set, core_share share);
void lanes_forget(lane_set *set);

/* Watches the line's nodes, and cancels the jobs that no longer matter. NULL is no line. */
void lanes_follow(lane_set *set, const principal_line *line);

/* Submits up to `most` jobs, the most urgent first. Slots that are left over help with those. */
void lanes_fill(lane_set *set, int most);

/* What the root's verdicts say of the host's best move and its score. Such a vote has no margin, so
 * it changes only how long the host thinks. */
core_vote lanes_vote(const lane_set *set, chess_move best, int score);

void lanes_take_result(lane_set *set, const accel_result *result);

/* Stores a core's bound, some plies less deep than it was searched, unless the host knows more.
 * It replaces a searched bound only by contradicting it, and otherwise can give only its move. */
void lanes_store(lane_set *set, const core_entry *entry);
