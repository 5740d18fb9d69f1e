/* Which jobs the cores get while they run ahead. The younger brothers of each node on the principal
 * variation are dealt into lanes by their target squares. A lane has one job out at a time, each
 * deeper than the last, against a bound just under the node's score. A job's tag is its place. */
#pragma once
#include "search/offload/job_plan.h"

enum { NODE_LANES_MAX = 32, LANE_JOBS_MAX = 256 };

typedef struct {
    bitboard targets;
    int margin; /* under the node's score */
    int depth;  /* of its last job */
    int upper;  /* the bound that this found; or SCORE_NONE, if a move reached beta */
    int step;   /* to its next depth */
    int tag;    /* of the job that is out, or -1 */
} lane;

typedef struct {
    position pos;
    chess_move eldest;
    int score, depth; /* as the host expects them */
    int move_count, lane_count;
    chess_move moves[MOVES_MAX]; /* the younger brothers */
    lane lanes[NODE_LANES_MAX];
} line_node;

typedef struct {
    bool is_out;
    line_node *owner; /* NULL once it is cancelled */
    int lane_number, depth, beta;
} lane_job;

/* Which of the ranks that have cores this one is. Each takes its own share of the targets. */
typedef struct {
    int index, count;
} core_share;

typedef struct {
    job_plan *plan;
    core_share share;
    int node_count, wanted_count; /* of the line; of the jobs that are out */
    uint64_t usual_cycles;        /* of a job */
    line_node nodes[LINE_PLIES_MAX];
    lane_job jobs[LANE_JOBS_MAX];
} lane_set;

/* Keeps the lanes of the nodes that are still on the line, and cancels the jobs that no longer
 * matter. NULL is no line. */
void lanes_follow(lane_set *set, const principal_line *line);

/* Submits up to `most` jobs, the most urgent first, until the slots and a short queue are full. */
void lanes_fill(lane_set *set, int most);

void lanes_take_result(lane_set *set, const accel_result *result);

/* Stores a core's bound, some plies less deep than it was searched, unless the host knows more. */
void lanes_store(lane_set *set, const core_entry *entry);
