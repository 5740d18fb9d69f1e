/* Private to the model: one ply of a slot's stack, and the steps that work on it. Squares are as
 * the node's mover sees them. */
#pragma once
#include "core/core_rules.h"
#include "core/job.h"
#include "core/margins.h"
#include "eval/core_board.h"
#include "eval/core_network.h"

/* The sums that follow from the parent's by a few table entries. */
typedef struct {
    core_neurons neurons[COLORS][CORE_NEURON_VECTORS];
    int mg, eg;
} core_model_sums;

/* The weights as the core's RAMs hold them. */
typedef struct {
    core_model_sums pieces[CORE_INPUTS];
    core_weight tables[CORE_TABLES][CORE_TABLE_ENTRIES];
    core_outputs outputs[CORE_BUCKETS];
    int8_t scale[CORE_TABLE_ENTRIES];
} core_model_tables;

/* A move as the core remembers it: any piece of this type to this square. */
typedef struct {
    uint8_t to, type; /* NO_TYPE for none */
} core_model_hint;

typedef struct {
    int8_t from, to, kind, mover, victim;
} core_model_move;

typedef struct {
    core_board board;
    core_model_sums sums;
    int force[COLORS];
    uint64_t piece_key, key;
    int residual;     /* for White, since the root */
    int castling;     /* the mover's rights in the low two bits */
    bitboard passant; /* the square on which a pawn may take, if its king allows */
    int rule50;
    int past;  /* how many earlier positions could repeat */
    int depth; /* quiescence counts on below zero */
    bool expects_cut;

    bool in_check, quiescent, futile, expired, closed, improving, behind, was_found;
    int eval, parent_eval;
    int least_victim;
    core_model_hint hint;

    bitboard reach[PIECE_TYPES]; /* by the mover's type, castling and pushes too */
    bitboard safe[PIECE_TYPES];
    bitboard favoured[PIECE_TYPES]; /* each square is in one at most */
    bitboard sound;                 /* some type's move there is safe */
    /* Among those that are empty: promotions and en passant; checks; good history or an escape. */
    bitboard special, urgent, liked;
    bitboard king_only; /* in check, where no other piece can help */

    bitboard targets;     /* still to try */
    bitboard aggressors;  /* still to try on move.to */
    core_model_move move; /* the last one tried */
    bool wants_pass, passed, reduced, promoting;
    int best, count;

    /* Moves that another slot of the crew was searching wait until all the rest have been tried. */
    bitboard deferred;  /* their targets */
    int deferred_count; /* as it was before the first */
    bool is_revisiting;
} core_model_node;

/* What a slot has learned: a counter for each move, and the squares whose counter is high. */
typedef struct {
    uint8_t counters[PIECE_TYPES][SQUARES];
    bitboard liked[PIECE_TYPES];
} core_model_history;

/* model_order.c: finds and grades the squares that the mover can reach. */
void core_model_list_targets(core_model_node *node, const core_sight sights[COLORS],
                             unsigned features, const core_model_history *history);

/* Whether any capture or check survives at a node that tries nothing else. */
bool core_model_has_forcing_move(const core_model_node *node);

typedef enum {
    CORE_MODEL_PICK_NONE_LEFT,
    CORE_MODEL_PICK_NOTHING_YET,
    CORE_MODEL_PICK_MOVE
} core_model_pick;

/* One turn's worth of choosing. With CORE_MODEL_PICK_MOVE it sets node->move, and gives the
 * reduction. */
core_model_pick core_model_pick_move(core_model_node *node, unsigned features,
                                     const core_margin_table *margins, core_model_hint killer,
                                     int *reduction);
