/* What a modelled core and its slots hold. model.h has the functions. */
#pragma once
#include "core/model_annex.h"
#include "core/model_crew.h"

enum { CORE_MODEL_PLIES = CORE_PLY_MAX + 1, CORE_MODEL_KNOWN_EVALS = 1 << 15 };

/* What a turn is spent on, if not on loading a job or entering a node. */
typedef enum {
    CORE_SPENT_LEAVING, /* a node that was not a leaf */
    CORE_SPENT_PASSING,
    CORE_SPENT_ILLEGAL,
    CORE_SPENT_PRUNED, /* a target whose aggressors all are */
    CORE_SPENT_KINDS
} core_spending;

typedef struct core_model core_model;

typedef struct core_model_slot core_model_slot;

/* A slot holds the job that was sent to it, and searches that or, as a helper, another slot's. */
struct core_model_slot {
    core_model *core;
    const core_job *job; /* NULL once it has ended */
    core_result result;
    bool is_cancelled;

    core_model_slot *holder; /* of the job that it searches; NULL when idle */
    const core_job *work;    /* that job */
    int corner;              /* of the hash table */
    int load_turns;          /* still to take */
    bool is_spent;           /* it has met the job's budget */
    int ply;
    bool has_answer; /* from the child of the node at `ply` */
    int answer;
    bool has_deferred; /* that child, instead */
    int pause;         /* turns until it has made that child again, having asked the annex */
    int paused_depth;  /* the child's */
    uint32_t keys[CORE_LOOK_BACK + CORE_MODEL_PLIES];
    core_model_node stack[CORE_MODEL_PLIES];

    /* These outlive a job. */
    uint64_t turns_spent[CORE_SPENT_KINDS];
    uint8_t serial;
    core_model_history history[COLORS];
    core_model_hint killers[CORE_MODEL_PLIES];
};

/* Starts zeroed, and stays where it is. */
struct core_model {
    void (*report)(void *context, const core_entry *entry); /* may be NULL */
    void *context;
    core_model_annex *annex; /* or NULL */

    core_model_tables tables;
    core_margin_table margins;
    core_model_hash hash;
    core_model_crews crews;
    int8_t residuals[CORE_RESIDUAL_ADDRESSES];
    /* Only for speed: the top of a key, and below it the evaluation. */
    uint64_t known_evals[CORE_MODEL_KNOWN_EVALS];
    core_model_slot slots[CORE_SLOTS];
};
