/* What a search is asked, and what it answers. Plain values, so they can go to another process. */
#pragma once
#include "base/error.h"
#include "chess/game.h"

enum { PLY_MAX = 128, DEPTH_MAX = 100, RANKS_MAX = 256, CORES_COUNTED = 16 };

/* A win by the endgame tables, less the plies to reach them: above any evaluation, below any mate.
 */
enum { SCORE_TABLE_WIN = 25000, SCORE_DECISIVE_MIN = 24000 };

/* A mate or a score from the tables. It is known, not estimated, so no margin applies to it. */
static inline bool score_is_decisive(int score) {
    return score >= SCORE_DECISIVE_MIN || score <= -SCORE_DECISIVE_MIN;
}

/* A limit of 0 is no limit. The first one reached ends the search. */
typedef struct {
    int depth;
    int mate_moves; /* stop at a mate in this many moves or fewer */
    uint64_t nodes;
    int64_t movetime_ms;
    bool has_clock; /* the next three are the mover's */
    int64_t clock_ms;
    int64_t increment_ms;
    int moves_to_go;
    bool ponder;    /* time does not count until SEARCH_PONDER_HIT */
    int move_count; /* if not 0, only these root moves are searched */
    chess_move moves[MOVES_MAX];
    /* For playing levels. */
    int capture_plies; /* of quiescence */
    bool is_unaided;   /* by other ranks, cores, endgame tables or mate proofs */
} search_limits;

typedef struct {
    uint64_t host_nodes;
    uint64_t splits; /* times that moves were handed to another worker or rank */
    uint64_t core_nodes;
    uint64_t core_jobs;
    uint64_t core_cycles;
    int selective_depth;
    int most_jobs_in_flight;
    uint64_t scouted_nodes;   /* host nodes searched for want of a task */
    uint64_t cancelled_nodes; /* host nodes of tasks that were then called off */
    uint64_t table_hits;      /* in the endgame tables */
    uint64_t messages;        /* sent */
    int64_t busy_ns, idle_ns; /* busy counts scouting */
    /* The rest describe one rank, and are not added up. */
    uint64_t proof_nodes; /* host nodes of exhaustive searches for a mate */
    int cores;
    uint32_t bitstream;                    /* as accel_bitstream */
    uint64_t nodes_by_core[CORES_COUNTED]; /* of its first cores */
} search_counters;

static inline uint64_t search_nodes(const search_counters *counters) {
    return counters->host_nodes + counters->core_nodes;
}

void search_counters_add(search_counters *total, const search_counters *part);

typedef struct {
    int length;
    chess_move moves[PLY_MAX];
} variation;

typedef enum { BOUND_NONE, BOUND_UPPER, BOUND_LOWER, BOUND_EXACT } score_bound;

typedef struct {
    int line_number; /* from 1; above 1 only with MultiPV */
    int depth;
    int score;
    score_bound bound;
    variation pv;             /* empty only if there is no legal move */
    search_counters counters; /* of all ranks */
    int64_t elapsed_ns;
    int hash_permille;
} search_report;

typedef struct {
    search_report best;
    int ranks;
    bool is_virtual_time; /* best.elapsed_ns is not by the machine's clock */
    search_counters by_rank[RANKS_MAX];
    bool is_from_book, is_from_tables; /* the move; or the choice of moves that were searched */
    error_message news;                /* of trouble with a board, for the user; or empty */
} search_result;

static inline chess_move search_best_move(const search_result *result) {
    return result->best.pv.length ? result->best.pv.moves[0] : MOVE_NONE;
}

typedef enum { SEARCH_CONTINUE, SEARCH_PONDER_HIT, SEARCH_STOP } search_signal;

/* Each function may be NULL. None may block. */
typedef struct {
    void *context;
    void (*report)(void *context, const search_report *report);
    /* Called when the search starts, then about once a millisecond, or at least whenever
     * `descriptor` has input. */
    search_signal (*poll)(void *context);
    /* May be NULL. Its owner may set it to -1 during a search, once no signal can follow. */
    const int *descriptor;
    /* Called about four times a second, with what each rank has done so far. */
    void (*pulse)(void *context, const search_counters *by_rank, int ranks, int64_t elapsed_ns);
} search_listener;
