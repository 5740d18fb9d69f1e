/* A worker searches one subtree, as a serial search would. The workers of one rank share a tree:
 * its hash table, histories and settings. Only one runs at a time, so nothing needs a lock. */
#pragma once
#include <assert.h>

#include "base/util.h"
#include "chess/movegen.h"
#include "chess/zobrist.h"
#include "eval/eval.h"
#include "eval/network/sums.h"
#include "search/exchange.h"
#include "search/tree/node.h"
#include "search/tree/principal_line.h"

enum {
    STACK_BEFORE = 4,       /* how far back up its path a node looks */
    REPETITION_PLIES = 100, /* further back than this, the fifty-move rule has drawn already */
    REDUCTION_TABLE_SIZE = 64,
};

_Static_assert((int)PLY_MAX < (int)NETWORK_PLIES_MAX, "every ply has its sums");

typedef struct worker worker;

typedef enum {
    SPLIT_NEVER,
    SPLIT_AMPLE,     /* only large subtrees: sharing small ones adds nodes */
    SPLIT_FOR_CORES, /* wherever it can, so that many jobs are out at once */
    SPLIT_EARLY,     /* among more ranks than Young Brothers Wait has tasks for */
} split_mode;

typedef enum {
    CORES_UNUSED,
    CORES_AWAITED, /* Deep Blue's way: a shallow node is a job, and its worker waits */
    CORES_AHEAD,   /* the host searches all, and finds some of it settled by the cores */
} core_mode;

/* All that the tree search knows of other workers. In any of these it may be suspended, and
 * others may then take moves from its split points, record scores there, or set it unwinding. */
typedef struct {
    void (*end_turn)(worker *self);
    void (*open_split)(worker *self, node *here);
    void (*finish_eldest)(worker *self, node *here); /* of a node that was split early */
    void (*close_split)(worker *self, node *here);   /* waits for the moves that were taken */
} helper_calls;

typedef struct {
    chess_move move; /* that the cores would play; MOVE_NONE if they do not say */
    int margin_cp;   /* if not the host's: how much worse the host may find it, and still play it */
    bool is_sure;    /* it is the host's, and no other comes near */
} core_vote;

/* And all that it knows of cores. */
typedef struct {
    void *context;
    /* CORES_AWAITED: the node's score and best move, or SCORE_NONE. An exact job prunes nothing. */
    int (*search)(worker *self, node *here, bool is_exact);
    /* CORES_AHEAD: each deep entry that the host finds, and a sample of its evaluations. */
    void (*stored)(worker *self, const position *pos, const hash_entry *entry);
    void (*evaluated)(worker *self, const position *pos, int score);
    /* Likewise: what they have shown of a node's moves; or NULL. */
    const node_verdicts *(*verdicts)(worker *self, const position *pos);
    /* Likewise: what a sweep has shown of them; and a node that no move has refuted. */
    sweep_verdict (*look_up)(worker *self, const node *here);
    void (*sweep)(worker *self, const node *here);
    /* Likewise: what they add to a root move's score, against the first move's; and what they make
     * of its `best` move. */
    int (*bonus)(worker *self, chess_move move);
    core_vote (*vote)(worker *self, chess_move best, int score);
} core_calls;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a rank has only one. */
typedef struct {
    /* Fixed during a search. */
    search_techniques use;
    bool has_neighbours; /* only a few other ranks, all with this table: they mostly scout */
    bool traces_line;    /* for the cores of this rank or another */
    search_numbers numbers;
    hash_table table;
    evaluator *eval;
    const network *net; /* NULL: the hand-written terms evaluate every position */
    int table_men;      /* of the largest endgame table */
    int capture_plies;  /* of quiescence */
    split_mode splitting;
    int split_depth; /* nodes with less depth are never split */
    helper_calls helpers;
    core_mode offloading;
    /* CORES_AWAITED: nodes with more depth are never jobs. CORES_AHEAD: nor are those with less. */
    int job_depth;
    core_calls cores;
    int outbox_depth; /* entries with this much are also for other hosts */
    int16_t reductions[2][REDUCTION_TABLE_SIZE][REDUCTION_TABLE_SIZE]; /* noisy, depth, number */

    search_counters counters;
    uint64_t turn_end_nodes;
    hash_batch outbox;
    int sweep_depth;          /* nodes with less are not swept */
    int core_entry_depth;     /* entries with this much are also for the cores */
    uint64_t evals_to_sample; /* counts down to the next call of `evaluated` */
    int settled_moves;        /* by verdicts, since the scheduler last looked */
    principal_line line;
    bool line_is_for_cores, line_is_for_peers; /* it has changed, and they have yet to hear */
    history_tables history;
} search_tree;

/* What a node leaves for the nodes below it. */
typedef struct {
    bitboard attacked; /* as in its history_view */
    int16_t static_eval;
    int16_t arrival; /* of the move being searched */
    chess_move move;
    chess_move killer;
    int16_t gain; /* in material */
    bool is_noisy;
    uint8_t reduction;        /* of that move, in plies */
    uint8_t reversible_plies; /* since a capture, pawn move or pass */
    uint8_t double_extensions;
    uint8_t quiescent_plies; /* above it */
    uint8_t refutations;     /* at this ply, under the present grandparent */
} stack_entry;

/* What a search from ply 0 may choose from, and what it tells beside its score. */
typedef struct {
    int move_count;
    chess_move moves[MOVES_MAX];
    chess_move first_move;
    int best_score; /* of the move that last raised alpha */
    bool takes_bonuses;
    uint64_t nodes[SQUARES * SQUARES]; /* that this rank has spent under each move */
    int16_t bonuses[MOVES_MAX];        /* that the last scores of `moves` include */
} root_choice;

static inline int16_t *root_choice_bonus(root_choice *root, chess_move move) {
    int place = 0;
    while (place < root->move_count - 1 && root->moves[place] != move)
        place++;
    return &root->bonuses[place];
}

static inline uint64_t *root_choice_nodes(root_choice *root, chess_move move) {
    return &root->nodes[move % (SQUARES * SQUARES)];
}

struct worker {
    search_tree *tree;
    bool unwinding;    /* while set, every node returns at once and its score means nothing */
    bool may_split;    /* whether its moves may be taken by others */
    root_choice *root; /* NULL if it was given its moves */
    int root_depth;
    int probed_men;         /* positions with no more men are looked up in the endgame tables */
    int no_pass_before_ply; /* while a null move's result is being verified */
    stack_entry stack[STACK_BEFORE + PLY_MAX + 2];
    uint64_t keys[REPETITION_PLIES + PLY_MAX + 1]; /* 0 for one whose return would not draw */
    const position *parents[PLY_MAX + 1];          /* of the node at each ply */
    network_sums *sums;
    variation pv[PLY_MAX + 1];
};

/* Sets what is fixed during a search, for a worker on its own, and zeroes the counters. */
void tree_begin(search_tree *tree, const search_settings *settings, hash_table table,
                evaluator *eval, const network *net);

/* Inside the tree, one return to a position is scored as a draw. A position from before the root
 * must have stood twice already, or the opponent could simply play something else. */
void worker_enter_game(worker *self, const game_state *game);

/* By the root's worker, as it starts on `pv` with this depth and the score that it expects. */
void worker_announce_line(worker *self, const position *root, int depth, int score,
                          const variation *pv);

static inline const search_techniques *techniques(const worker *self) {
    return &self->tree->use;
}

static inline const search_numbers *numbers(const worker *self) {
    return &self->tree->numbers;
}

static inline stack_entry *worker_stack(worker *self, int ply) {
    assert(ply >= -STACK_BEFORE && ply < PLY_MAX + 2);
    return &self->stack[STACK_BEFORE + ply];
}

static inline uint64_t *worker_key(worker *self, int ply) {
    return &self->keys[REPETITION_PLIES + ply];
}

/* Of the position after `move`. Right unless the move is special, or changes a right to castle or
 * to take en passant. */
static inline uint64_t worker_likely_key(const position *pos, chess_move move) {
    int piece = pos->board[move_from(move)];
    int victim = pos->board[move_to(move)];
    return pos->key ^ zobrist.black_to_move ^ zobrist.piece[piece][move_from(move)] ^
           zobrist.piece[piece][move_to(move)] ^ zobrist.piece[victim][move_to(move)];
}

/* Starts to fetch that position's bucket, early enough to hide most of the memory's delay. */
static inline void worker_prefetch(const hash_table *table, const position *pos, chess_move move) {
    prefetch(hash_table_bucket(table, worker_likely_key(pos, move)));
}

/* The worker may be suspended here. */
static inline void worker_count_node(worker *self) {
    search_tree *tree = self->tree;
    if (++tree->counters.host_nodes >= tree->turn_end_nodes)
        tree->helpers.end_turn(self);
}

/* Steps from `pos`, at `ply`, to `next`, and counts the node. */
static inline void worker_play(worker *self, const position *pos, int ply, chess_move move,
                               position *next) {
    assert(movegen_is_legal(pos, move) && *worker_key(self, ply) == pos->key);
    stack_entry *here = worker_stack(self, ply);
    here->move = move;
    here->arrival = (int16_t)history_arrival(pos, move);
    here->gain = (int16_t)exchange_first_gain(pos, move);
    here->is_noisy = position_is_noisy(pos, move);
    here->reduction = 0;
    position_play(pos, move, next);
    here[1].reversible_plies =
        (uint8_t)min_int(min_int(here->reversible_plies + 1, next->rule50), REPETITION_PLIES);
    here[1].double_extensions = here->double_extensions;
    here[1].quiescent_plies = 0;
    *worker_key(self, ply + 1) = next->key;
    self->parents[ply + 1] = pos;
    worker_count_node(self);
}

/* The same for a null move, which is no node. */
static inline void worker_pass(worker *self, const position *pos, int ply, position *next) {
    assert(!pos->checkers);
    stack_entry *here = worker_stack(self, ply);
    position_pass(pos, next);
    here->move = MOVE_NONE;
    here->arrival = NO_ARRIVAL;
    here->gain = 0;
    here->is_noisy = false;
    here->reduction = 0;
    here[1].reversible_plies = here[1].quiescent_plies = 0;
    here[1].double_extensions = here->double_extensions;
    *worker_key(self, ply + 1) = next->key;
    self->parents[ply + 1] = pos;
}
