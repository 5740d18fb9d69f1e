/* The C model of a core: the search of rtl/core/core_control.sv, node for node and cycle for
 * cycle. It shares no move generator with the RTL, but uses the host's rules. Its stack is
 * explicit, so that a run can stop anywhere and go on later. */
#include <stdlib.h>

#include "accel/backend.h"
#include "accel/model_moves.h"
#include "accel/wire.h"
#include "base/util.h"

/* What the steps of the RTL cost. */
enum {
    CYCLES_JOB = WIRE_JOB_WORDS + 1, /* the fields, starting and ending */
    CYCLES_ENTER = 4,                /* Threats, Reach, Taper, Decide */
    CYCLES_PASSANT = 2,
    CYCLES_VICTIM = 2, /* FindVictim, Radiate */
    CYCLES_MOVE = 2,   /* FindAggressor, Make */
    CYCLES_EXTRA = 2,  /* ExtraLift, ExtraDrop */
    CYCLES_UNMAKE = 1,
    CYCLES_EXTRA_UNDO = 1,
};

enum {
    RECAPTURE_DEPTH = -4,
    FIFTY_MOVES_PLIES = 100,
    REPETITION_NEAREST = 4,
    REPETITION_PLIES_PER_CYCLE = 8,
};

typedef struct {
    position pos;
    int depth; /* quiescence counts on below zero */
    int best;
    int past;        /* how many earlier positions could repeat */
    chess_move move; /* the last one tried, or MOVE_NONE */
    model_moves moves;
} model_node;

typedef struct {
    chip_weights weights;
    const accel_job *job;
    accel_result result;
    bool ended;
    /* With a first move the root is entered twice: for that move alone, then for the others. */
    bool first_pass;
    chess_move cutoff; /* the root's move that reached beta */
    int ply;
    uint32_t keys[ACCEL_HISTORY_MAX + ACCEL_PLY_MAX + 1];
    model_node stack[ACCEL_PLY_MAX + 1];
} model;

static int beta_here(const model *core) {
    return core->ply & 1 ? 1 - core->job->beta : core->job->beta;
}

static int static_score(const model *core, const position *pos) {
    int bias = core->ply & 1 ? -core->job->bias : core->job->bias;
    return clamp_int(chip_eval(&core->weights, pos) + bias, -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
}

/* Also records the key, and charges for a long search. */
static bool is_repetition(model *core, const model_node *node) {
    int here = core->job->history_length + core->ply;
    core->keys[here] = (uint32_t)node->pos.key;
    if (node->past > REPETITION_NEAREST)
        core->result.cycles +=
            (uint64_t)((node->past - REPETITION_NEAREST) / REPETITION_PLIES_PER_CYCLE);
    for (int distance = REPETITION_NEAREST; distance <= node->past; distance += 2) {
        if (core->keys[here - distance] == core->keys[here])
            return true;
    }
    return false;
}

static bitboard allowed_targets(const model *core, const model_node *node, bool quiescent) {
    if (core->ply == 0)
        return core->first_pass ? bb_square(move_to(core->job->first_move)) : ~(bitboard)0;
    if (quiescent && node->depth == RECAPTURE_DEPTH && core->job->features & ACCEL_QUIESCENCE_LIMIT)
        return bb_square(move_to(node[-1].move));
    return ~(bitboard)0;
}

/* Gives the node its score if it is a leaf, and else the moves to search. */
static void enter(model *core) {
    model_node *node = &core->stack[core->ply];
    const position *pos = &node->pos;
    core->result.cycles += CYCLES_ENTER;
    node->move = MOVE_NONE;
    node->moves.count = 0;

    bool drawn = is_repetition(core, node) || pos->rule50 >= FIFTY_MOVES_PLIES;
    bool quiescent = node->depth <= 0 && !pos->checkers;
    if (!movegen_count(pos)) {
        node->best = pos->checkers ? core->ply - SCORE_MATE : SCORE_DRAW;
    } else if (drawn && core->ply > 0 && core->job->mode == ACCEL_JOB_SEARCH) {
        node->best = SCORE_DRAW;
    } else if (core->ply == core->job->ply_limit) {
        node->best = static_score(core, pos);
    } else {
        if (quiescent)
            node->best = max_int(node->best, static_score(core, pos));
        if (node->best < beta_here(core))
            model_moves_list(&node->moves, pos, quiescent, allowed_targets(core, node, quiescent));
    }
}

static bool has_extra_step(chess_move move) {
    return move_kind(move) == MOVE_CASTLE || move_kind(move) == MOVE_EN_PASSANT;
}

/* Whether the core must try en passant captures after this move. */
static bool passes_a_pawn(const position *pos, chess_move move) {
    bitboard to = bb_square(move_to(move));
    return piece_type(pos->board[move_from(move)]) == PAWN &&
           abs(move_to(move) - move_from(move)) == 16 &&
           ((bb_east(to) | bb_west(to)) & position_pieces(pos, !pos->side, PAWN));
}

static void descend(model *core, const model_node *node) {
    model_node *child = &core->stack[++core->ply];
    position_play(&node->pos, node->move, &child->pos);
    bool extended =
        node->depth > 0 && node->pos.checkers && core->job->features & ACCEL_CHECK_EXTENSION;
    child->depth = extended ? node->depth : max_int(node->depth - 1, RECAPTURE_DEPTH);
    child->best = -SCORE_INFINITE;
    child->past = child->pos.rule50 ? node->past + 1 : 0;
    core->result.nodes++;
    core->result.cycles += has_extra_step(node->move) ? CYCLES_EXTRA : 0;
    core->result.cycles += passes_a_pawn(&node->pos, node->move) ? CYCLES_PASSANT : 0;
    enter(core);
}

static void end(model *core, accel_outcome outcome) {
    core->ended = true;
    core->result.outcome = outcome;
    if (outcome != ACCEL_DONE) {
        core->result.leaves = 0;
    } else if (core->job->mode == ACCEL_JOB_SEARCH) {
        core->result.score = core->stack[0].best;
        core->result.move = core->cutoff;
    }
}

static void try_next_move(model *core, model_node *node) {
    chess_move move = model_moves_take(&node->moves);
    bool same_victim = node->move != MOVE_NONE && move_to(node->move) == move_to(move);
    core->result.cycles += same_victim ? CYCLES_MOVE : CYCLES_VICTIM + CYCLES_MOVE;
    node->move = move;

    if (core->ply == 0 && (move == core->job->first_move) != core->first_pass)
        return;
    if (core->job->mode == ACCEL_JOB_PERFT && node->depth == 1)
        core->result.leaves++;
    else if (core->result.nodes == core->job->node_budget)
        end(core, ACCEL_OUT_OF_BUDGET);
    else
        descend(core, node);
}

static void leave(model *core, const model_node *node) {
    core->result.cycles += CYCLES_UNMAKE;
    bool failed_high = node->best >= beta_here(core);
    if (core->ply > 0) {
        model_node *parent = &core->stack[--core->ply];
        core->result.cycles += has_extra_step(parent->move) ? CYCLES_EXTRA_UNDO : 0;
        if (core->job->mode == ACCEL_JOB_PERFT)
            return;
        parent->best = max_int(parent->best, -node->best);
        if (!failed_high)
            parent->moves.count = 0;
        if (!failed_high && core->ply == 0)
            core->cutoff = parent->move;
    } else if (core->first_pass && !failed_high) {
        core->first_pass = false;
        enter(core);
    } else {
        end(core, ACCEL_DONE);
    }
}

static bool model_run(void *state, int cycles, accel_result *result) {
    model *core = state;
    uint64_t until = core->result.cycles + (uint64_t)cycles;
    while (!core->ended && core->result.cycles < until) {
        model_node *node = &core->stack[core->ply];
        if (node->moves.count)
            try_next_move(core, node);
        else
            leave(core, node);
    }
    *result = core->result;
    return core->ended;
}

static void model_start(void *state, const accel_job *job) {
    model *core = state;
    core->job = job;
    core->ended = false;
    core->first_pass = job->first_move != MOVE_NONE;
    core->cutoff = MOVE_NONE;
    core->ply = 0;
    for (int i = 0; i < job->history_length; i++)
        core->keys[i] = (uint32_t)job->history[i];

    int cycles = CYCLES_JOB + WIRE_PIECES_PER_WORD * wire_piece_words(&job->pos) +
                 job->history_length + (job->pos.en_passant != NO_SQUARE ? CYCLES_PASSANT : 0);
    core->result = (accel_result){.tag = job->tag, .nodes = 1, .cycles = (uint64_t)cycles};

    model_node *root = core->stack;
    root->pos = job->pos;
    root->depth = job->depth;
    root->best = -SCORE_INFINITE;
    root->past = job->history_length;
    enter(core);
}

static void model_cancel(void *state) {
    end(state, ACCEL_CANCELLED);
}

static void model_load_weights(void *state, const chip_weights *weights) {
    model *core = state;
    core->weights = *weights;
}

static status model_open(const accel_config *config, void **state, error_message *error) {
    (void)config;
    *state = calloc(1, sizeof(model));
    return *state ? STATUS_OK : error_set(error, STATUS_FAILED, "out of memory for a core's model");
}

const accel_backend accel_model_backend = {
    .cycles_per_poll = 25000,
    .open = model_open,
    .close = free,
    .load_weights = model_load_weights,
    .start = model_start,
    .cancel = model_cancel,
    .run = model_run,
};
