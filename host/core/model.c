/* A turn is rtl/core/core_fold.sv, then core_make.sv, then core_enter.sv. */
#include "core/model.h"

#include "core/model_enter.h"
#include "core/wire.h"

enum { MOVES_COUNTED_MAX = 63, ANNEX_PAUSE_TURNS = 2 };

static int number_of(const core_model_slot *slot) {
    return (int)(slot - slot->core->slots);
}

static void end(core_model_slot *slot, core_outcome outcome) {
    core_model *core = slot->core;
    core_model_slot *holder = slot->holder;
    holder->result.outcome = outcome;
    if (outcome != CORE_DONE)
        holder->result.leaves = 0;
    holder->job = NULL;
    core->crews.wanted &= ~(1U << number_of(holder));
    for (int member = 0; member < CORE_SLOTS; member++) {
        if (core->slots[member].holder == holder) {
            core->slots[member].holder = NULL;
            core->crews.heights[member] = 0;
        }
    }
}

static chess_move move_for_white(const core_model_move *move, int color) {
    return move_make(square_relative(color, move->from), square_relative(color, move->to),
                     move->kind);
}

static bool is_excluded(const core_job *job, const core_model_move *move) {
    return square_relative(job->pos.side, move->from) == move_from(job->excluded) &&
           square_relative(job->pos.side, move->to) == move_to(job->excluded);
}

/* A deep node for which the hash table has no move is seldom one that matters. */
static bool lacks_hint(const core_model_slot *slot, const core_model_node *node) {
    return slot->work->features & CORE_FEATURE_LATE_MOVE_REDUCTIONS && slot->ply > 0 &&
           node->depth >= CORE_HINTLESS_DEPTH && node->hint.type == NO_TYPE;
}

/* Whether the child that has just been made is better left, for now, to a slot that is inside it.
 */
ALWAYS_INLINE bool is_taken(core_model_slot *slot, const core_model_node *child, bool may_defer) {
    core_model_crews *crews = &slot->core->crews;
    int number = number_of(slot), ply = slot->ply + 1;
    if (!slot->work->takes_help || ply > CORE_CREW_PLIES)
        return false;
    uint32_t tag = crews->paths[ply][number] = core_model_tag(child, number_of(slot->holder));
    if (may_defer && child->depth > 0 && core_model_others_in(crews, number, ply, tag))
        return true;
    crews->heights[number] += crews->heights[number] == slot->ply;
    return false;
}

static void defer(core_model_node *node) {
    node->count = min_int(node->count + 1, MOVES_COUNTED_MAX);
    if (!node->deferred)
        node->deferred_count = node->count - 1;
    node->deferred |= bb_square(node->move.to);
}

/* They are numbered as they were, so that they are reduced alike and found in the hash table. */
static void revisit(core_model_node *node) {
    node->targets = node->deferred;
    node->count = node->deferred_count;
    node->is_revisiting = true;
}

ALWAYS_INLINE int child_depth(const core_model_slot *slot, const core_model_node *node,
                              int reduction) {
    if (node->passed)
        return max_int(node->depth - CORE_NULL_MOVE_REDUCTION - node->depth / 4, 0);
    bool extends =
        node->in_check && node->depth > 0 && slot->work->features & CORE_FEATURE_CHECK_EXTENSION;
    int depth = max_int(node->depth - !extends - reduction, -CORE_RECAPTURE_PLIES);
    return lacks_hint(slot, node) ? max_int(depth - 1, 1) : depth;
}

static void ask_annex(core_model_slot *slot, const core_model_node *child, int depth) {
    slot->pause = ANNEX_PAUSE_TURNS;
    slot->paused_depth = depth;
    if (slot->core->annex)
        core_model_annex_fetch(slot->core->annex, child->key, &slot->core->hash);
}

typedef enum {
    MOVE_PICKED,  /* from the node's targets */
    MOVE_RESUMED, /* that one again, after a pause */
    MOVE_OTHER,   /* a pass, a lesser promotion, or a reduced move at full depth */
} move_cause;

ALWAYS_INLINE void descend(core_model_slot *slot, core_model_node *node, int depth,
                           move_cause cause) {
    const core_job *job = slot->work;
    core_model_node *child = node + 1;
    make(slot, node, child);
    child->depth = depth;
    child->expects_cut = !node->passed && (node->reduced || !node->expects_cut);
    bool may_defer = cause != MOVE_OTHER && node->count > 0 && !node->is_revisiting;

    entering entered = slot->ply == 0 && is_excluded(job, &node->move)
                           ? ENTERED_ILLEGAL
                           : enter(slot, node, child, slot->ply + 1);
    slot->has_answer = entered == ENTERED_LEAF;
    slot->answer = -child->best;
    slot->has_deferred =
        entered != ENTERED_ILLEGAL && is_taken(slot, child, may_defer) && entered == ENTERED_OPEN;
    if (entered == ENTERED_OPEN && !slot->has_deferred) {
        if (job->uses_annex && cause == MOVE_PICKED && child->depth >= CORE_ANNEX_DEPTH &&
            !child->was_found)
            ask_annex(slot, child, depth);
        else
            slot->ply++;
    }
    if (cause == MOVE_RESUMED)
        return;
    if (entered == ENTERED_ILLEGAL || node->passed) {
        slot->turns_spent[node->passed ? CORE_SPENT_PASSING : CORE_SPENT_ILLEGAL]++;
        return;
    }
    core_result *result = &slot->holder->result;
    slot->is_spent = result->nodes == job->node_budget;
    result->nodes += !slot->is_spent;
    result->leaves += job->mode == CORE_JOB_PERFT && child->depth == 0;
}

static void store(core_model_slot *slot, const core_model_node *node, int score, bool refutes) {
    core_model *core = slot->core;
    const core_model_move *move = &node->move;
    int color = mover_at(slot, slot->ply);
    const core_entry entry = {.key = node->key,
                              .move = refutes ? move_for_white(move, color) : MOVE_NONE,
                              .score = (int16_t)score,
                              .depth = (uint8_t)node->depth,
                              .side = (uint8_t)color,
                              .mover = NO_TYPE,
                              .generation = slot->serial,
                              .is_lower_bound = score >= beta_at(slot, slot->ply)};
    core_model_hint hint =
        refutes ? (core_model_hint){(uint8_t)move->to, (uint8_t)move->mover} : node->hint;
    core_model_store(&core->hash, slot->corner, &entry, hint);
    if (slot->work->uses_annex && node->depth >= CORE_ANNEX_DEPTH && core->annex)
        core_model_annex_store(core->annex, &entry, hint);
    if (slot->work->report_depth && node->depth >= slot->work->report_depth && core->report)
        core->report(core->context, &entry);
    if (slot->work->takes_help && slot->ply > 0 && slot->ply <= CORE_CREW_PLIES) {
        uint32_t tag = core_model_tag(node, number_of(slot->holder));
        core_model_recall(&core->crews,
                          core_model_others_in(&core->crews, number_of(slot), slot->ply, tag),
                          slot->ply, score);
    }
}

/* `refutes` says that the node's last move reached beta. */
static void conclude(core_model_slot *slot, const core_model_node *node, int score, bool refutes) {
    if (slot->work->features & CORE_FEATURE_HASH && node->depth > 0 && !score_is_mate(score) &&
        !(slot->ply == 0 && core_job_is_partial(slot->work)))
        store(slot, node, score, refutes);
    slot->turns_spent[CORE_SPENT_LEAVING]++;
    slot->has_answer = true;
    slot->answer = -score;
    if (slot->ply-- > 0)
        return;
    if (slot->work->mode == CORE_JOB_SEARCH)
        slot->holder->result.score = score;
    if (refutes)
        slot->holder->result.move = move_for_white(&node->move, slot->work->pos.side);
    end(slot, CORE_DONE);
}

ALWAYS_INLINE void learn(core_model_slot *slot, const core_model_node *node, bool refutes) {
    const core_model_move *move = &node->move;
    if (node->depth <= 0 || node->in_check || move->victim != NO_TYPE || move->kind > MOVE_CASTLE)
        return;
    if (refutes)
        slot->killers[slot->ply] = (core_model_hint){(uint8_t)move->to, (uint8_t)move->mover};
    core_model_history *history = &slot->history[mover_at(slot, slot->ply)];
    uint8_t *counter = &history->counters[move->mover][move->to];
    *counter = (uint8_t)clamp_int(*counter + (refutes ? CORE_HISTORY_REWARD + node->depth : -1), 0,
                                  CORE_HISTORY_MAX);
    history->liked[move->mover] = (history->liked[move->mover] & ~bb_square(move->to)) |
                                  (bitboard)(*counter > CORE_HISTORY_MAX / 2) << move->to;
}

/* Takes in the child's answer, and then leaves the node or makes one move. */
ALWAYS_INLINE void take_turn(core_model_slot *slot) {
    core_model_node *node = &slot->stack[slot->ply];
    if (slot->pause > 0) {
        if (--slot->pause == 0)
            descend(slot, node, slot->paused_depth, MOVE_RESUMED);
        return;
    }
    unsigned features = slot->work->features;
    int beta = beta_at(slot, slot->ply);
    bool refutes = slot->has_answer && slot->work->mode == CORE_JOB_SEARCH && slot->answer >= beta;
    if (refutes && node->passed) {
        conclude(slot, node, score_is_mate(slot->answer) ? beta : slot->answer, false);
        return;
    }
    if (refutes && node->reduced) {
        node->reduced = false;
        descend(slot, node, child_depth(slot, node, 0), MOVE_OTHER);
        return;
    }
    if (slot->has_answer && !node->passed) {
        node->best = max_int(node->best, slot->answer);
        node->count = min_int(node->count + 1, MOVES_COUNTED_MAX);
        learn(slot, node, refutes);
    }
    if (slot->has_deferred)
        defer(node);
    slot->has_answer = slot->has_deferred = false;
    node->passed = node->wants_pass;
    node->wants_pass = false;

    int reduction = 0;
    move_cause cause = node->passed || node->promoting ? MOVE_OTHER : MOVE_PICKED;
    core_model_hint killer =
        features & CORE_FEATURE_KILLERS ? slot->killers[slot->ply] : (core_model_hint){0, NO_TYPE};
    core_model_pick picked =
        refutes || node->closed ? CORE_MODEL_PICK_NONE_LEFT
        : node->passed
            ? CORE_MODEL_PICK_MOVE
            : core_model_pick_move(node, features, &slot->core->margins, killer, &reduction);
    if (picked == CORE_MODEL_PICK_MOVE) {
        node->reduced = reduction > 0;
        descend(slot, node, child_depth(slot, node, reduction), cause);
    } else if (picked == CORE_MODEL_PICK_NONE_LEFT && !refutes && node->deferred &&
               !node->is_revisiting) {
        revisit(node);
    } else if (picked == CORE_MODEL_PICK_NONE_LEFT) {
        int stuck = node->in_check ? slot->ply - SCORE_MATE : SCORE_DRAW;
        conclude(slot, node, node->best == -SCORE_INFINITE ? stuck : node->best, refutes);
    } else {
        slot->turns_spent[CORE_SPENT_PRUNED]++;
    }
}

/* A slot learns that it is recalled only after it has taken one more turn. */
ALWAYS_INLINE void take_turn_or_return(core_model_slot *slot) {
    core_model_crews *crews = &slot->core->crews;
    int number = number_of(slot);
    bool is_recalled = crews->recalled >> number & 1 && crews->heights[number] < slot->ply;
    crews->recalled &= ~(1U << number);
    if (slot->work->takes_help && !is_recalled)
        crews->heights[number] = slot->ply;
    take_turn(slot);
    if (is_recalled) {
        slot->ply = crews->heights[number];
        slot->has_answer = true;
        slot->has_deferred = false;
        slot->pause = 0;
        slot->answer = -crews->scores[number];
    }
}

CPU_CLONES int64_t core_model_run(core_model_slot *slot, int64_t turns) {
    core_model_slot *holder = slot->holder;
    if (!holder)
        return 0;
    int64_t taken = 0;
    for (; taken < turns && slot->holder; taken++) {
        if (slot->load_turns > 0)
            slot->load_turns--;
        else if (slot->is_spent || holder->is_cancelled)
            end(slot, slot->is_spent ? CORE_OUT_OF_BUDGET : CORE_CANCELLED);
        else
            take_turn_or_return(slot);
    }
    holder->result.cycles += (uint64_t)taken;
    return taken;
}

CPU_CLONES static void take_up(core_model_slot *slot, core_model_slot *holder) {
    const core_job *job = holder->job;
    const position *pos = &job->pos;
    slot->holder = holder;
    slot->work = job;
    slot->load_turns = wire_load_turns(job);
    slot->is_spent = slot->has_answer = slot->has_deferred = false;
    slot->pause = slot->ply = slot->core->crews.heights[number_of(slot)] = 0;
    slot->serial = (uint8_t)(job->shares ? job->generation : (slot->serial + 1) % CORE_GENERATIONS);
    slot->corner = job->shares ? CORE_MODEL_NO_CORNER : number_of(slot);
    for (int i = 0; i < job->history_length; i++)
        slot->keys[CORE_LOOK_BACK - job->history_length + i] = (uint32_t)job->history[i];

    core_model_node *root = slot->stack;
    *root = (core_model_node){
        .castling = pos->side == WHITE ? pos->castling : core_turn_rights(pos->castling),
        .passant = pos->en_passant == NO_SQUARE
                       ? 0
                       : bb_square(square_relative(pos->side, pos->en_passant)),
        .rule50 = pos->rule50,
        .past = job->history_length,
        .depth = job->depth,
        .expects_cut = job->first_move != MOVE_NONE,
    };
    for (bitboard pieces = position_occupied(pos); pieces;) {
        int square = bb_pop(&pieces);
        toggle(&slot->core->tables, root, pos->side, piece_color(pos->board[square]) != pos->side,
               piece_type(pos->board[square]), square_relative(pos->side, square), 1);
    }
    root->closed = enter(slot, NULL, root, 0) != ENTERED_OPEN;
    if (core_job_is_partial(job)) {
        root->count = CORE_PARTIAL_MOVES;
        root->best = max_int(root->best, -SCORE_EVAL_MAX);
    }
    if (job->first_move)
        root->hint =
            (core_model_hint){(uint8_t)square_relative(pos->side, move_to(job->first_move)),
                              (uint8_t)piece_type(pos->board[move_from(job->first_move)])};
}

void core_model_start(core_model_slot *slot, const core_job *job) {
    slot->job = job;
    slot->result = (core_result){.tag = job->tag, .nodes = 1};
    slot->is_cancelled = false;
    slot->core->crews.wanted |= (unsigned)job->takes_help << number_of(slot);
    take_up(slot, slot);
}

bool core_model_join(core_model_slot *slot) {
    core_model *core = slot->core;
    if (!core->crews.wanted)
        return false;
    take_up(slot, &core->slots[core_model_next_wanted(&core->crews)]);
    return true;
}

core_turn core_model_turn(const core_model_slot *slot) {
    const core_result *result = &(slot->holder ? slot->holder : slot)->result;
    uint32_t number = (uint32_t)result->cycles;
    unsigned holder = slot->holder ? 1U << number_of(slot->holder) : 0;
    if (!holder || slot->load_turns > 0)
        return (core_turn){.number = number, .holder = holder};
    const core_model_node *node = &slot->stack[slot->ply];
    return (core_turn){.number = number,
                       .is_searching = true,
                       .holder = holder,
                       .nodes = (uint32_t)result->nodes,
                       .ply = slot->ply,
                       .depth = node->depth,
                       .key = (uint32_t)node->key,
                       .eval = node->eval,
                       .best = node->best,
                       .moves_counted = node->count,
                       .has_answer = slot->has_answer,
                       .answer = slot->has_answer ? slot->answer : 0};
}

void core_model_cancel(core_model_slot *holder) {
    holder->is_cancelled = true;
}
