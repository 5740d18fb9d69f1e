/* What a core is asked, and what it answers. */
#pragma once
#include "core/advice.h"
#include "eval/core_eval.h"

enum {
    CORE_JOB_DEPTH_MAX = 31,
    CORE_PERFT_DEPTH_MAX = 4, /* so that a count fits in 32 bits */
    CORE_JOB_HISTORY_MAX = 100,
    CORE_PLY_MAX = 31, /* the size of a slot's stack */
    CORE_GENERATIONS = 4,
    CORE_SLOTS = 16, /* the searches that take turns in one core */
};

typedef enum { CORE_JOB_SEARCH, CORE_JOB_PERFT } core_job_mode;

/* Bits of core_job.features. With none, a job is alpha-beta to its depth, then quiescence. */
enum {
    CORE_FEATURE_CHECK_EXTENSION = 1, /* a node in check, the root too, spends no depth */
    CORE_FEATURE_QUIESCENCE_LIMIT =
        2, /* after four plies of quiescence, only recaptures and evasions */
    CORE_FEATURE_KILLERS = 4,
    CORE_FEATURE_HISTORY = 8,
    /* With any of the rest, the score is no longer that of minimax. */
    CORE_FEATURE_EXCHANGES =
        16, /* moves that lose material come last, and near the leaves not at all */
    CORE_FEATURE_HASH = 32,
    CORE_FEATURE_NULL_MOVE = 64,
    CORE_FEATURE_FUTILITY = 128,
    CORE_FEATURE_REVERSE_FUTILITY = 256,
    CORE_FEATURE_LATE_MOVE_REDUCTIONS = 512,
    CORE_FEATURE_LATE_MOVE_PRUNING = 1024,
    CORE_FEATURES_EXACT = CORE_FEATURE_EXCHANGES - 1,
    CORE_FEATURES_ALL = 2 * CORE_FEATURE_LATE_MOVE_PRUNING - 1,
    CORE_FEATURES_PLAY = CORE_FEATURES_ALL & ~CORE_FEATURE_CHECK_EXTENSION,
};

/* A null-window search: is the score of `pos` at least `beta`? Mates count plies from `pos`.
 * docs/core.md defines the tree. A field out of its range gives CORE_FAILED. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order of its fields is released. */
typedef struct {
    uint16_t tag;          /* the caller's name for the job; unique among those in flight */
    chess_move first_move; /* its piece's type and target come first if it is legal; or MOVE_NONE */
    core_job_mode mode;
    unsigned features;
    position pos;
    int depth;            /* 0 is quiescence alone; perft takes 1 to CORE_PERFT_DEPTH_MAX */
    int beta;             /* clamped to the range of scores, as is the bias to SCORE_EVAL_MAX */
    int bias;             /* added to the evaluation as the mover at `pos` sees it */
    uint32_t node_budget; /* 0 is the most, 2^32 - 1 */
    int ply_limit;        /* nodes this deep are evaluated, not searched; 0 is CORE_PLY_MAX */
    int history_length;
    /* Keys of the positions just before `pos`, oldest first. Reaching one again is a draw.
     * Only the last pos.rule50 of them count, and none more than 18 plies before a node. */
    uint64_t history[CORE_JOB_HISTORY_MAX];

    /* A job is partial if its root leaves out any move: those with the squares of `excluded`, and
     * those to a square of `skipped`. It then scores at least -SCORE_EVAL_MAX. */
    bitboard skipped;
    chess_move excluded;
    /* Jobs that share have one hash table, and believe the scores of their own generation. Any
     * other keeps to its slot's corner of it, and believes only its own. */
    bool shares;
    int generation;   /* below CORE_GENERATIONS */
    int report_depth; /* if not 0, entries this deep or more are sent to the host */
    /* Slots with no job of their own join a job that takes help, and are its crew. Its nodes,
     * cycles and budget are then the whole crew's. Only a job that shares can take help. */
    bool takes_help;
    /* Its deep entries also go to the board's annex, and a deep node that the hash table lacks
     * waits two turns for the annex's. Only for a job that shares, with CORE_FEATURE_HASH. */
    bool uses_annex;
} core_job;

typedef enum {
    CORE_DONE,
    CORE_OUT_OF_BUDGET,
    CORE_CANCELLED,
    CORE_FAILED,
} core_outcome;

typedef struct {
    uint16_t tag;
    chess_move move; /* the move that reached beta, or MOVE_NONE */
    core_outcome outcome;
    /* With CORE_DONE: a lower bound if at least beta, else an upper bound. */
    int score;
    int slot;        /* that ran it, counted through all cores; only if it has any nodes */
    uint64_t nodes;  /* the root included */
    uint64_t leaves; /* a perft job's count */
    uint64_t cycles; /* that it held slots, divided by CORE_SLOTS: the turns that it took */
} core_result;

static inline bool core_job_is_partial(const core_job *job) {
    return job->excluded != MOVE_NONE || job->skipped != 0;
}

/* Copies a job with its defaults filled in, its scores clamped and its history cut to what can
 * repeat, so that the RTL and the model see the same one. False if a field is out of range. */
bool core_job_normalize(const core_job *job, core_job *normal);
