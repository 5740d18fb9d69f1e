/* The nodes that are or have lately been on the principal variation, with their lanes and what
 * those have found. The line often comes back to a node, and the next move's search starts two
 * plies down it, so a node is kept until its place is needed. Starts zeroed. */
#pragma once
#include "search/tree/principal_line.h"
#include "search/tree/verdicts.h"

enum { NODE_LANES_MAX = 32, WATCHED_NODES = 96, LANE_IDLE = -1 };

typedef struct {
    bitboard targets;
    int margin;      /* under the node's score */
    int depth;       /* of its last job; 0 if that no longer counts */
    int bound;       /* that this found */
    bool is_reached; /* by a move: it is a lower bound */
    int step;        /* to its next depth */
    int tag;         /* of the job that is out, or LANE_IDLE */
} lane;

typedef struct {
    position pos;
    uint64_t seen; /* the number of the last line that it was on */
    chess_move eldest;
    bitboard wanted;       /* the targets that jobs should search now */
    int ply, score, depth; /* as the host expects them */
    int move_count, lane_count;
    chess_move moves[MOVES_MAX];
    lane lanes[NODE_LANES_MAX];
    node_verdicts verdicts;
} watched_node;

typedef struct {
    uint64_t line_number;
    int count;
    uint8_t marks[WATCHED_NODES]; /* the bottom of each node's key, to be scanned quickly */
    watched_node nodes[WATCHED_NODES];
} watch_list;

/* NULL if the position is not watched. */
watched_node *watch_list_find(watch_list *list, uint64_t key);

/* A node with its moves and no lanes, in place of the one that left the line longest ago. */
watched_node *watch_list_add(watch_list *list, const position *pos);

/* Which of the ranks that have cores this one is. Each takes its own share of the targets. */
typedef struct {
    int index, count;
} core_share;

/* Deals this rank's targets into as many as `most` lanes. */
void watched_node_deal(watched_node *here, core_share share, int most, int margin);

/* NULL if the target is another rank's. */
lane *watched_node_lane(watched_node *here, int target);

/* The target's own lane, which is split off if need be. NULL if it cannot have one. */
lane *watched_node_part(watched_node *here, int target);

/* The targets of all its moves but `eldest`. */
bitboard watched_node_brothers(const watched_node *here, chess_move eldest);
