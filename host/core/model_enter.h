/* Private to model.c, which must inline it: judging a new node, as rtl/core/core_enter.sv does. */
#pragma once
#include "core/model_make.h"

static inline int beta_at(const core_model_slot *slot, int ply) {
    return ply & 1 ? 1 - slot->work->beta : slot->work->beta;
}

ALWAYS_INLINE int weigh(const core_model_slot *slot, const core_model_node *node,
                        const core_sight sights[COLORS]) {
    int addresses[COLORS][CORE_TABLES];
    const int scales[COLORS] = {
        core_addresses(&node->board, sights, node->force, OWN, addresses[OWN]),
        core_addresses(&node->board, sights, node->force, ENEMY, addresses[ENEMY])};
    int mg = node->sums.mg;
    int eg = node->sums.eg;
#pragma GCC unroll 16
    for (int table = CORE_TABLE_PAWNS; table < CORE_TABLES; table++) {
        const core_weight *entries = slot->core->tables.tables[table];
        mg += entries[addresses[OWN][table]].mg - entries[addresses[ENEMY][table]].mg;
        eg += entries[addresses[OWN][table]].eg - entries[addresses[ENEMY][table]].eg;
    }
    int bucket = core_bucket(bb_count(core_occupied(&node->board)));
    int network = core_network_weigh((const uint8_t *)node->sums.neurons,
                                     &slot->core->tables.outputs[bucket]);
    return core_blend(mg, eg, node->force, network, slot->core->tables.scale, scales);
}

ALWAYS_INLINE int evaluate(const core_model_slot *slot, const core_model_node *node,
                           const core_sight sights[COLORS], int ply) {
    uint64_t *known = &slot->core->known_evals[node->key % CORE_MODEL_KNOWN_EVALS];
    if ((*known ^ node->key) > UINT16_MAX)
        *known = (node->key & ~(uint64_t)UINT16_MAX) | (uint16_t)weigh(slot, node, sights);
    int bias = ply & 1 ? -slot->work->bias : slot->work->bias;
    int residual = mover_at(slot, ply) == WHITE ? node->residual : -node->residual;
    return clamp_int((int16_t)*known + bias + residual, -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
}

/* Also sets the node's key, and records it. */
ALWAYS_INLINE bool is_repetition(core_model_slot *slot, core_model_node *node, int ply) {
    int color = mover_at(slot, ply);
    node->key = node->piece_key ^ (color ? zobrist.black_to_move : 0) ^
                zobrist.castling[color ? core_turn_rights(node->castling) : node->castling];
    if (node->passant)
        node->key ^= zobrist.en_passant_file[square_file(bb_first(node->passant))];
    uint32_t *here = &slot->keys[CORE_LOOK_BACK + ply];
    *here = (uint32_t)node->key;
    for (int distance = 4; distance <= node->past; distance += 2)
        if (here[-distance] == *here)
            return true;
    return false;
}

/* Whether a stored bound settles the node. In any case it may give a hint. */
ALWAYS_INLINE bool probe(core_model_slot *slot, core_model_node *node, int beta) {
    const core_model_entry *entry =
        slot->work->features & CORE_FEATURE_HASH && node->depth > 0
            ? core_model_find(&slot->core->hash, slot->corner, node->key)
            : NULL;
    node->was_found = entry != NULL;
    if (!entry)
        return false;
    node->hint = entry->hint;
    /* The scores of another job, or generation, hold its bias. */
    if (entry->serial != slot->serial || entry->depth < node->depth ||
        (entry->score >= beta) != entry->is_lower_bound)
        return false;
    node->best = entry->score;
    return true;
}

/* Sets the node's score so far, and what it may skip. True if that is all there is to do. */
ALWAYS_INLINE bool judge(core_model_node *node, unsigned features, const core_margin_table *margins,
                         int beta, bool is_root, bool may_pass) {
    int surplus = node->eval - beta;
    node->behind = !node->in_check && surplus < -margins->behind;
    if (node->quiescent) {
        node->best = node->eval;
        if (features & CORE_FEATURE_FUTILITY && surplus < -margins->pawn_shortfall)
            node->least_victim = surplus < -margins->rook_shortfall    ? QUEEN
                                 : surplus < -margins->minor_shortfall ? ROOK
                                                                       : KNIGHT;
        return surplus >= 0;
    }
    if (node->in_check || score_is_mate(beta))
        return false;
    const core_depth_margins *at_depth = &margins->at[node->depth];
    int margin = node->improving ? at_depth->improving_surplus : at_depth->surplus;
    if (features & CORE_FEATURE_REVERSE_FUTILITY && !is_root && at_depth->may_cut &&
        surplus >= margin) {
        node->best = node->eval - margin;
        return true;
    }
    int hope = node->eval + at_depth->hope;
    node->futile = features & CORE_FEATURE_FUTILITY && at_depth->may_be_futile && hope < beta;
    if (node->futile)
        node->best = hope;
    node->wants_pass = features & CORE_FEATURE_NULL_MOVE && may_pass &&
                       node->depth >= CORE_NULL_MOVE_DEPTH && surplus >= 0 && node->force[OWN] > 0;
    return false;
}

typedef enum { ENTERED_ILLEGAL, ENTERED_LEAF, ENTERED_OPEN } entering;

/* Looks at a position that has just been made. `parent` is NULL for the root. */
ALWAYS_INLINE entering enter(core_model_slot *slot, const core_model_node *parent,
                             core_model_node *node, int ply) {
    const core_job *job = slot->work;
    bool repeats = is_repetition(slot, node, ply);
    prefetch(&slot->core->known_evals[node->key % CORE_MODEL_KNOWN_EVALS]);
    if (node->depth > 0)
        prefetch(core_model_pair_for(&slot->core->hash, slot->corner, node->key));
    core_sight sights[COLORS];
    core_look(&node->board, OWN, &sights[OWN]);
    if (sights[OWN].any & core_pieces(&node->board, ENEMY, KING))
        return ENTERED_ILLEGAL;
    core_look(&node->board, ENEMY, &sights[ENEMY]);

    bool is_perft = job->mode == CORE_JOB_PERFT;
    int beta = beta_at(slot, ply);
    node->in_check = bb_has(sights[ENEMY].any, sights[OWN].king);
    node->depth += node->in_check && parent && parent->reduced;
    node->quiescent = node->depth <= 0 && !node->in_check;
    node->futile = node->wants_pass = node->passed = node->reduced = node->promoting = false;
    node->least_victim = PAWN;
    node->hint.type = NO_TYPE;
    node->count = 0;
    node->deferred = 0;
    node->is_revisiting = false;
    node->best = SCORE_DRAW;
    node->expired = parent && !is_perft && node->rule50 >= CORE_FIFTY_MOVES;
    if (is_perft ? node->depth == 0
                 : parent && (repeats || parent->expired || (node->expired && !node->in_check)))
        return ENTERED_LEAF;

    node->best = -SCORE_INFINITE;
    if (parent && ply != job->ply_limit && probe(slot, node, beta))
        return ENTERED_LEAF;
    node->eval = node->in_check && ply != job->ply_limit ? -SCORE_INFINITE
                                                         : evaluate(slot, node, sights, ply);
    node->parent_eval = parent ? parent->eval : -SCORE_INFINITE;
    node->improving = !parent || node->eval > parent->parent_eval;
    if (ply == job->ply_limit) {
        node->best = node->eval;
        return ENTERED_LEAF;
    }
    if (judge(node, job->features, &slot->core->margins, beta, !parent, parent && !parent->passed))
        return ENTERED_LEAF;

    core_model_list_targets(node, sights, job->features, &slot->history[mover_at(slot, ply)]);
    if (parent && node->quiescent && node->depth == -CORE_RECAPTURE_PLIES &&
        job->features & CORE_FEATURE_QUIESCENCE_LIMIT)
        node->targets &= bb_square(parent->move.to ^ 56);
    if (!parent)
        node->targets &= ~(job->pos.side == WHITE ? job->skipped : core_mirror(job->skipped));
    bool is_narrow = node->quiescent || node->futile;
    return is_narrow && !core_model_has_forcing_move(node) ? ENTERED_LEAF : ENTERED_OPEN;
}
