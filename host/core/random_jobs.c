#include "core/random_jobs.h"

#include <string.h>

#include "base/util.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "eval/core_network.h"

/* Games from the first position alone seldom reach castling, pins against en passant, double
 * checks, promotion or mate. */
static const char *const openings[] = {
    FEN_START,
    FEN_START,
    FEN_START,
    "r3k2r/pppq1ppp/2n1bn2/2bpp3/2BPP3/2N1BN2/PPPQ1PPP/R3K2R w KQkq - 0 1",
    "r3k2r/1b4n1/8/8/8/8/1N4B1/R3K2R w KQkq - 0 1",
    "r3k2r/1P4P1/8/2p2p2/2P2P2/8/1p4p1/R3K2R b KQkq - 0 1",
    "3r4/p1p1p1p1/7b/1P1P1P1K/k1p1p1p1/B7/1P1P1P1P/4R3 w - - 0 1",
    "8/1p1p1p2/8/K1P1P2r/R2p1p1k/8/2P1P1P1/8 b - - 0 1",
    "8/2p5/8/KP5r/R5pk/8/5P2/8 w - - 0 1",
    "k7/2p2p2/8/3P2P1/1p2p3/8/2P2P2/7K w - - 0 1",
    "r3k1b1/4N3/4R3/8/8/3r4/3n4/1B1K3R w - - 0 1",
    "4k3/2p2N1p/6B1/8/8/6b1/2P2n1P/5K2 w - - 0 1",
    "7k/8/8/3p4/2p5/8/3P4/K7 w - - 0 1",
    "n1n4k/PPP5/8/8/8/8/5ppp/K4N1N w - - 0 1",
    "7k/8/5K2/8/8/8/8/1Q4r1 w - - 0 1",
    "kqqqqqqq/qq6/8/8/8/8/6QQ/QQQQQQQK w - - 0 1",
};

static bool one_in(rng *random, int odds) {
    return rng_below(random, odds) == 0;
}

static int around_zero(rng *random, int range) {
    return rng_between(random, -range, range);
}

/* Mostly like real weights. Others are wild, or lopsided enough to overflow the score. */
static void choose_weights(rng *random, core_weights *weights) {
    bool extreme = one_in(random, 12);
    int range = one_in(random, 6) ? CORE_WEIGHT_MAX - 900 : rng_between(random, 0, 60);
    int limit = one_in(random, 2) ? CORE_WEIGHT_MAX : -CORE_WEIGHT_MAX;
    for (int i = 0; i < CORE_WEIGHT_COUNT; i++) {
        core_weight plain = core_weights_plain.weight[i];
        int mg = extreme ? limit : plain.mg + around_zero(random, range);
        int eg = extreme ? limit : plain.eg + around_zero(random, range);
        weights->weight[i] = (core_weight){(int16_t)mg, (int16_t)eg};
    }
    int neuron_range = one_in(random, 3) ? CORE_NEURON_WEIGHT_MAX : 4;
    for (int input = 0; input < CORE_INPUTS; input++)
        for (int neuron = 0; neuron < CORE_NEURONS; neuron++)
            weights->neurons[input][neuron] =
                (int8_t)(extreme ? 3 : around_zero(random, neuron_range) + neuron % 3 / 2);
    core_network_confine(weights);
    int8_t *outputs = (int8_t *)weights->outputs;
    for (size_t i = 0; i < sizeof weights->outputs; i++)
        outputs[i] = (int8_t)(extreme ? limit / CORE_WEIGHT_MAX * INT8_MAX
                                      : around_zero(random, range > 60 ? INT8_MAX : 12));
    for (int i = 0; i < CORE_TABLE_ENTRIES; i++)
        weights->scale[i] = (int8_t)around_zero(random, range > 60 ? INT8_MAX : 20);
}

static void start_game(random_jobs *source) {
    position start;
    fen_parse(openings[rng_below(&source->random, COUNT_OF(openings))], &start, NULL);
    game_start(&source->game, &start);
    source->last_moves[WHITE] = source->last_moves[BLACK] = MOVE_NONE;
}

/* A move that gives double check or allows en passant, or MOVE_NONE. */
static chess_move find_rare_move(const position *pos) {
    chess_move moves[MOVES_MAX];
    for (int count = movegen_all(pos, moves); count-- > 0;) {
        position next;
        position_play(pos, moves[count], &next);
        if (bb_has_several(next.checkers) || next.en_passant != NO_SQUARE)
            return moves[count];
    }
    return MOVE_NONE;
}

/* Players often take their last move back, so that histories hold near repetitions. */
static void play(random_jobs *source, int plies) {
    for (int i = 0; i < plies; i++) {
        chess_move rare = find_rare_move(&source->game.pos);
        if (rare && plies - i < 8 && one_in(&source->random, 2)) {
            game_play(&source->game, rare);
            return;
        }
        chess_move *last = &source->last_moves[source->game.pos.side];
        chess_move back = move_make(move_to(*last), move_from(*last), MOVE_NORMAL);
        if (one_in(&source->random, 5) && movegen_is_legal(&source->game.pos, back)) {
            game_play(&source->game, back);
            *last = back;
        } else {
            *last = game_play_random(&source->game, &source->random);
            if (*last == MOVE_NONE)
                start_game(source);
        }
    }
}

void random_jobs_start(random_jobs *source, uint64_t seed) {
    source->random.state = seed;
    source->margins = core_margins_usual;
    source->last_shared.depth = 0;
    choose_weights(&source->random, &source->weights);
    start_game(source);
    if (one_in(&source->random, 3))
        play(source, rng_below(&source->random, 200));
}

/* Half the keys are of positions just ahead, at any distance back and for either side. */
static void invent_history(rng *random, core_job *job) {
    job->pos.rule50 = (uint8_t)rng_between(random, one_in(random, 2) ? 94 : 0, 102);
    job->history_length = rng_between(random, 0, CORE_JOB_HISTORY_MAX);
    for (int i = 0; i < job->history_length; i++) {
        job->history[i] = rng_next(random);
        if (one_in(random, 2)) {
            game_state ahead;
            game_start(&ahead, &job->pos);
            for (int plies = rng_between(random, 1, 3); plies > 0; plies--)
                game_play_random(&ahead, random);
            job->history[i] = ahead.pos.key;
        }
    }
}

static void choose_history(random_jobs *source, core_job *job) {
    const game_state *game = &source->game;
    job->history_length = min_int(game->history_length, CORE_JOB_HISTORY_MAX);
    memcpy(job->history, game->history + game->history_length - job->history_length,
           (size_t)job->history_length * sizeof job->history[0]);
    if (one_in(&source->random, 5))
        invent_history(&source->random, job);
}

static int choose_beta(rng *random, int static_score) {
    switch (rng_below(random, 10)) {
    case 0:
        return rng_between(random, -1, 2);
    case 1:
        return (one_in(random, 2) ? 1 : -1) * (SCORE_MATE + rng_between(random, -8, 2));
    case 2:
        return around_zero(random, SCORE_MATE);
    case 3:
        return static_score + around_zero(random, 1);
    default:
        return static_score + around_zero(random, 300);
    }
}

/* A legal move, one that is wrong in a single bit, noise, or none. */
static chess_move choose_first_move(rng *random, const position *pos) {
    chess_move moves[MOVES_MAX];
    int count = movegen_all(pos, moves);
    if (!count || one_in(random, 10))
        return (chess_move)rng_next(random);
    if (one_in(random, 2))
        return MOVE_NONE;
    chess_move move = moves[rng_below(random, count)];
    return one_in(random, 5) ? (chess_move)(move ^ 1 << rng_below(random, 16)) : move;
}

static void choose_job(random_jobs *source, core_job *job) {
    rng *random = &source->random;
    *job = (core_job){.pos = source->game.pos};
    job->tag = (uint16_t)rng_next(random);
    job->node_budget = (uint32_t)rng_between(random, 1, one_in(random, 8) ? 40 : 1000);
    if (one_in(random, 25)) {
        job->mode = CORE_JOB_PERFT;
        job->depth = rng_between(random, 1, 2);
        return;
    }
    job->features =
        one_in(random, 3) ? CORE_FEATURES_PLAY : (unsigned)rng_below(random, CORE_FEATURES_ALL + 1);
    if (one_in(random, 4))
        job->features &= CORE_FEATURES_EXACT;
    int usual_depth = bb_count(position_occupied(&job->pos)) <= 10 ? 6 : 3;
    if (job->features & CORE_FEATURE_LATE_MOVE_REDUCTIONS)
        usual_depth += 5;
    job->depth = rng_between(random, 0, one_in(random, 20) ? CORE_JOB_DEPTH_MAX : usual_depth);
    /* Deep enough to come back to this position without the right, which is no repetition. */
    if (job->pos.en_passant != NO_SQUARE && one_in(random, 2))
        job->depth = max_int(job->depth, 4);
    job->ply_limit = one_in(random, 8) ? rng_between(random, 1, 6) : 0;
    job->bias = around_zero(random, one_in(random, 20) ? SCORE_MATE : 100);
    job->beta = choose_beta(random, core_eval(&source->weights, &job->pos) + job->bias);
    job->first_move = choose_first_move(random, &job->pos);
    choose_history(source, job);
}

void random_jobs_next(random_jobs *source, core_job *job) {
    if (one_in(&source->random, 16))
        start_game(source);
    play(source, rng_below(&source->random, 8));
    choose_job(source, job);
}

void random_jobs_at(random_jobs *source, const position *pos, core_job *job) {
    game_start(&source->game, pos);
    choose_job(source, job);
}

void random_jobs_choose_margins(random_jobs *source) {
    rng *random = &source->random;
    if (one_in(random, 2))
        return;
#define NUMBER(field, name, usual, least, most, ...)                                               \
    source->margins.field = one_in(random, 3) ? rng_between(random, least, most) : (usual);
#include "core/margins.def"
#undef NUMBER
}

static chess_move any_move(rng *random, const position *pos) {
    chess_move moves[MOVES_MAX];
    int count = movegen_all(pos, moves);
    return count ? moves[rng_below(random, count)] : MOVE_NONE;
}

void random_jobs_widen(random_jobs *source, int sharing_percent, core_job *job) {
    rng *random = &source->random;
    if (job->mode != CORE_JOB_SEARCH)
        return;
    if (rng_below(random, 100) < sharing_percent) {
        if (source->last_shared.depth > 0 && one_in(random, 2)) {
            uint16_t tag = job->tag;
            *job = source->last_shared;
            job->tag = tag;
            job->beta += around_zero(random, 10);
            job->depth = clamp_int(job->depth + around_zero(random, 1), 1, CORE_JOB_DEPTH_MAX);
        }
        job->shares = true;
        job->takes_help = one_in(random, 2);
        job->uses_annex = job->pos.key % 2; /* a draw would change the jobs of saved baselines */
        job->features |= one_in(random, 4) ? 0 : CORE_FEATURE_HASH;
        job->generation = one_in(random, 8) ? rng_below(random, CORE_GENERATIONS) : 1;
        source->last_shared = *job;
        /* A helper takes dozens of turns to load the job. */
        if (job->takes_help && one_in(random, 2)) {
            job->node_budget *= 4;
            job->depth = min_int(job->depth + 3, CORE_JOB_DEPTH_MAX);
        }
    }
    job->report_depth = one_in(random, 3) ? 0 : rng_between(random, 1, max_int(job->depth, 1));
    if (one_in(random, 3))
        job->excluded = one_in(random, 2) ? job->first_move : any_move(random, &job->pos);
    if (one_in(random, 4))
        job->skipped = rng_next(random) | (one_in(random, 2) ? rng_next(random) : 0);
}

/* The job's position, or one a little way into its tree. */
static position position_near(rng *random, const core_job *job) {
    position pos = job->pos;
    chess_move move;
    for (int plies = rng_between(random, 1, 2); plies > 0 && (move = any_move(random, &pos));
         plies--)
        position_advance(&pos, move);
    return pos;
}

core_entry random_jobs_entry(rng *random, const core_job *job) {
    position pos = position_near(random, job);
    chess_move move = one_in(random, 4) ? MOVE_NONE : any_move(random, &pos);
    int beta = pos.side == job->pos.side ? job->beta : 1 - job->beta;
    return (core_entry){
        .key = pos.key,
        .move = move,
        .score =
            (int16_t)clamp_int(beta + around_zero(random, 30), -SCORE_EVAL_MAX, SCORE_EVAL_MAX),
        .depth = (uint8_t)rng_between(random, 1, one_in(random, 4) ? CORE_JOB_DEPTH_MAX : 6),
        .side = pos.side,
        .mover = (uint8_t)(move ? piece_type(pos.board[move_from(move)]) : NO_TYPE),
        .generation = (uint8_t)job->generation,
        .is_lower_bound = one_in(random, 2)};
}

core_residual random_jobs_residual(rng *random, const core_job *job) {
    position pos = position_near(random, job);
    chess_move move = any_move(random, &pos);
    int piece = move ? pos.board[move_from(move)] : piece_make(WHITE, KING);
    int square = one_in(random, 2) ? move_from(move) : move_to(move);
    if (one_in(random, 8)) {
        piece = piece_make(rng_below(random, COLORS), CORE_CASTLING_ROOK);
        square = square_relative(!piece_color(piece), one_in(random, 2) ? G1 : C1);
    }
    return (core_residual){(uint16_t)core_residual_address(piece, square),
                           (int8_t)around_zero(random, one_in(random, 4) ? CORE_RESIDUAL_MAX : 20)};
}
