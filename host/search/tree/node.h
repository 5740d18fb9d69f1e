/* One interior node of the tree, while its moves are being searched. All that the move loop needs
 * is here, so that the scheduler can hand out moves and take in results while the node's worker is
 * suspended somewhere below it. That is all a split point is. */
#pragma once
#include "base/util.h"
#include "search/tree/hash_table.h"
#include "search/tree/move_picker.h"
#include "search/tree/verdicts.h"

/* What a node is expected to be: on the principal variation, refuted by one move, or by none. */
typedef enum { NODE_PV, NODE_CUT, NODE_ALL } node_kind;

/* A move that survived pruning, and how deep to search it. */
typedef struct {
    chess_move move;
    uint8_t number; /* from 1, in the node's order */
    int8_t extension;
    int16_t reduction; /* in units of PLY */
    int16_t bonus;     /* added to its score: what the cores think of a root move */
} brother;

enum { TRIED_MAX = 48 };

typedef struct {
    const position *pos;
    node_kind kind;
    int ply, depth;
    int alpha, beta;
    chess_move excluded; /* left out, to see whether it is singular */

    hash_entry stored; /* its move is legal, or MOVE_NONE */
    int raw_eval;      /* SCORE_NONE in check, as are the next two, or if it was only guessed */
    int static_eval;   /* corrected, or guessed */
    int estimate;      /* the same, or the stored score where that says more */
    bool improving;    /* on the mover's last turn */
    bool was_pv;
    bool is_threatened;
    int hash_move_extension;
    const node_verdicts *verdicts; /* or NULL */
    sweep_verdict swept;

    int best_score;
    chess_move best_move; /* one that raised alpha */
    int move_count;
    uint64_t late_nodes; /* spent under the moves that a sweep could have spared */
    int tried_count;
    chess_move tried[TRIED_MAX];

    history_view view;
    move_picker picker;

    int no_pass_before_ply; /* its worker's, when it became a split point */
    int loans;              /* tasks that others have taken from here and not yet answered */
    bool is_early;          /* it was split before its eldest move, whose score is not yet in */
    bool is_listed;         /* the moves still to search are brothers[next_brother] and on */
    int next_brother, brother_count;
    brother brothers[MOVES_MAX];
} node;

/* Field by field, because most of a node is arrays that need no clearing. */
static inline void node_begin(node *here, const position *pos, int ply, int depth, node_kind kind) {
    here->pos = pos;
    here->ply = ply;
    here->depth = min_int(depth, PLY_MAX - 1);
    here->kind = kind;
    here->is_threatened = here->is_early = here->is_listed = false;
    here->hash_move_extension = here->move_count = here->tried_count = here->loans = 0;
    here->verdicts = NULL;
    here->swept = (sweep_verdict){0};
    here->late_nodes = 0;
    here->best_score = -SCORE_INFINITE;
    here->best_move = MOVE_NONE;
}

static inline bool node_is_refuted(const node *here) {
    return here->alpha >= here->beta;
}
