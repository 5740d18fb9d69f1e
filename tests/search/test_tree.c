/* The whole search on one rank: against a textbook search, and on a simulated clock. */
#include <stdlib.h>

#include "accel/minimax.h"
#include "base/util.h"
#include "chess/chess960.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "search/root/searcher.h"
#include "support/check.h"

enum { TABLE_BYTES = 1 << 18, TICK_NS = NS_PER_MS };
/* A few random positions have captures without end, and are passed over. */
enum { JOB_NODES_MAX = 2000, TEXTBOOK_NODES_MAX = 60000 };

static eval_weights *weights;
static search_resources resources;
static searcher *rank;
static search_result result;
static int64_t simulated_ns;

/* A millisecond passes with each look. */
static int64_t tick(const time_source *clock) {
    (void)clock;
    return simulated_ns += TICK_NS;
}

static void refuse_sleep(const time_source *clock, int64_t duration_ns) {
    (void)clock;
    fail_msg("a lone rank has nothing to wait for, yet it slept %lld ns", (long long)duration_ns);
}

static int open_all(void **state) {
    (void)state;
    static char memory[TABLE_BYTES];
    static const time_source clock = {tick, refuse_sleep};
    if (eval_weights_load(NULL, &weights, NULL) != STATUS_OK)
        return 1;
    resources = (search_resources){.clock = &clock,
                                   .eval = eval_create(weights),
                                   .table = hash_table_over(memory, sizeof memory)};
    rank = searcher_create();
    return !rank || !resources.eval;
}

static int close_all(void **state) {
    (void)state;
    searcher_destroy(rank);
    eval_destroy(resources.eval);
    free(weights);
    return 0;
}

static int search(const position *pos, search_limits limits) {
    static unsigned serial;
    game_state game;
    game_start(&game, pos);
    hash_table_clear(&resources.table);
    searcher_forget(rank);
    searcher_lead(rank, &resources, ++serial, &game, &limits, NULL, &result);
    return result.best.score;
}

static int host_eval(const position *pos) {
    int fade_plies = resources.settings.numbers.rule50_fade_plies;
    return eval_position(resources.eval, pos) * (fade_plies - pos->rule50) / fade_plies;
}

typedef struct {
    uint64_t keys[PLY_MAX];
    int job_depth; /* 0 with no cores */
    int nodes;
    bool gave_up;
} textbook;

static int value_of_job(textbook *tree, const position *pos, int ply, int depth) {
    accel_job job = {.pos = *pos,
                     .depth = depth,
                     .bias = host_eval(pos) - core_eval(eval_weights_core(weights), pos),
                     .history_length = ply};
    for (int i = 0; i < ply; i++)
        job.history[i] = tree->keys[i];
    int score = 0;
    tree->gave_up = !minimax_score(&job, eval_weights_core(weights), JOB_NODES_MAX, &score);
    return score_from_ply(score, -ply);
}

static int alpha_beta(textbook *tree, const position *pos, int ply, int depth, int alpha,
                      int beta) {
    tree->gave_up |= ++tree->nodes > TEXTBOOK_NODES_MAX;
    if (tree->gave_up)
        return SCORE_DRAW;
    tree->keys[ply] = pos->key;
    for (int back = 4; back <= ply; back += 2)
        if (tree->keys[ply - back] == pos->key)
            return SCORE_DRAW;
    if (ply > 0 && position_is_dead(pos))
        return SCORE_DRAW;
    if (ply > 0 && depth > 0 && depth <= tree->job_depth)
        return value_of_job(tree, pos, ply, depth);

    bool may_stand = depth <= 0 && !pos->checkers;
    chess_move moves[MOVES_MAX];
    int count = may_stand ? movegen_noisy(pos, moves) : movegen_all(pos, moves);
    if (count == 0 && !may_stand)
        return pos->checkers ? ply - SCORE_MATE : SCORE_DRAW;
    if (may_stand)
        alpha = max_int(alpha, host_eval(pos));
    for (int i = 0; i < count && alpha < beta; i++) {
        position next;
        position_play(pos, moves[i], &next);
        alpha = max_int(alpha, -alpha_beta(tree, &next, ply + 1, depth - 1, -beta, -alpha));
    }
    return alpha;
}

/* Late in a random game there are few men, so the textbook search is quick. */
static void compare_with_textbook(int positions, int depth, int job_depth) {
    resources.settings = search_default_settings();
    resources.settings.use = search_plain_techniques();
    resources.settings.job_depth = job_depth;
    rng random = {(uint64_t)job_depth};
    for (int compared = 0; compared < test_cases(positions);) {
        position pos = test_random_game(&random, 200).pos;
        if (bb_count(position_occupied(&pos)) > 14 || pos.rule50 > 50)
            continue;
        textbook tree = {.job_depth = job_depth};
        int expected = alpha_beta(&tree, &pos, 0, depth, -SCORE_INFINITE, SCORE_INFINITE);
        if (tree.gave_up)
            continue;
        char fen[FEN_MAX_BYTES];
        fen_format(&pos, fen);
        if (search(&pos, (search_limits){.depth = depth}) != expected)
            fail_msg("%s: %d, not %d", fen, result.best.score, expected);
        compared++;
    }
}

static void the_plain_search_finds_the_textbook_score(void **state) {
    (void)state;
    compare_with_textbook(150, 4, 0);
}

static void so_it_does_with_many_jobs_in_flight(void **state) {
    (void)state;
    accel_config config = {.kind = ACCEL_MODEL, .cores = 4};
    assert_int_equal(accel_open(&config, eval_weights_core(weights), &resources.cores, NULL),
                     STATUS_OK);
    compare_with_textbook(25, 3, 2);
    compare_with_textbook(15, 4, 1);

    position start = fen_start_position();
    resources.settings = search_default_settings();
    resources.settings.use.lookahead = false;
    search(&start, (search_limits){.depth = 7});
    assert_in_range(result.best.counters.most_jobs_in_flight, 24, INT32_MAX);
    accel_close(resources.cores);
    resources.cores = NULL;
}

/* The board's answers change the host's tree, and cost it no time but that of its chores. */
static void the_host_never_waits_for_a_board(void **state) {
    (void)state;
    enum { NODE_NS = 700 };
    const time_source *usual_clock = resources.clock;
    position pos = test_position("8/5pk1/6p1/3P4/1r6/6P1/3R1PK1/8 w - - 0 1");
    resources.settings = search_default_settings();
    resources.settings.node_ns = NODE_NS;
    counted_clock host_clock;
    resources.clock = clock_counted(&host_clock);
    search(&pos, (search_limits){.depth = 10});
    search_report alone = result.best;
    assert_int_equal(alone.elapsed_ns, alone.counters.host_nodes * NODE_NS);

    accel_config config = {.kind = ACCEL_MODEL,
                           .cores = 1,
                           .board = {BOARD_LINK_FIFO, 50, resources.clock, .slots = 0}};
    assert_int_equal(accel_open(&config, eval_weights_core(weights), &resources.cores, NULL),
                     STATUS_OK);
    resources.clock = accel_clock(resources.cores);
    search(&pos, (search_limits){.depth = 10});
    const search_counters *counters = &result.best.counters;
    assert_true(counters->core_nodes > 2 * counters->host_nodes);
    assert_true(counters->host_nodes != alone.counters.host_nodes);
    assert_in_range(result.best.elapsed_ns,
                    (counters->host_nodes + 3 * counters->core_jobs) * NODE_NS,
                    counters->host_nodes * NODE_NS * 3 / 2);
    assert_true(counters->idle_ns < NS_PER_MS);
    accel_close(resources.cores);
    resources.cores = NULL;
    resources.clock = usual_clock;
}

static void limits_hold_on_a_simulated_clock(void **state) {
    (void)state;
    position start = fen_start_position();
    resources.settings = search_default_settings();
    search(&start, (search_limits){.movetime_ms = 50});
    assert_in_range(result.best.elapsed_ns / NS_PER_MS, 50, 55);
    search(&start, (search_limits){.has_clock = true, .clock_ms = 1000});
    assert_in_range(result.best.elapsed_ns / NS_PER_MS, 15, 200);
    search(&start, (search_limits){.nodes = 12345});
    assert_int_equal(search_nodes(&result.best.counters), 12345);
}

static void a_short_fixed_time_finds_a_quiet_sacrifice_that_mates(void **state) {
    (void)state;
    position problem = test_position("kbK5/pp6/1P6/8/8/8/8/R7 w - -");
    resources.settings = search_default_settings();
    assert_int_equal(search(&problem, (search_limits){.movetime_ms = 12}), SCORE_MATE - 3);
    assert_int_equal(search_best_move(&result), test_move(&problem, "Ra6"));
}

static void working_out_bishop_and_knight_keeps_to_the_time(void **state) {
    (void)state;
    position ending = test_position("8/8/8/4k3/8/8/8/KBN5 w - -");
    resources.settings = search_default_settings();
    search(&ending, (search_limits){.movetime_ms = 10});
    assert_in_range(result.best.elapsed_ns / NS_PER_MS, 10, 15);
    assert_true(result.best.depth > 1);
}

static void a_search_for_mate_sees_that_the_mover_is_mated(void **state) {
    (void)state;
    position lost = test_position("7k/8/8/5K2/8/8/8/6R1 b - -");
    resources.settings = search_default_settings();
    assert_int_equal(score_mate_moves(search(&lost, (search_limits){.mate_moves = 3})), -3);
    assert_int_equal(result.best.pv.length, 6);
    for (int ply = 0; ply < result.best.pv.length; ply++)
        position_advance(&lost, result.best.pv.moves[ply]);
    assert_true(lost.checkers && movegen_count(&lost) == 0);
}

static void cores_are_not_given_castling_that_they_do_not_know(void **state) {
    (void)state;
    accel_config config = {.kind = ACCEL_MODEL, .cores = 1};
    assert_int_equal(accel_open(&config, eval_weights_core(weights), &resources.cores, NULL),
                     STATUS_OK);
    resources.settings = search_default_settings();
    resources.settings.use.lookahead = false;
    position start = chess960_start(0);
    search(&start, (search_limits){.depth = 2});
    assert_int_equal(result.best.counters.core_jobs, 0);
    start = test_position("bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w - -");
    position_set_chess960(&start, true);
    search(&start, (search_limits){.depth = 2});
    assert_true(result.best.counters.core_jobs > 0);
    accel_close(resources.cores);
    resources.cores = NULL;
}

static void every_line_is_legal_with_every_technique_on(void **state) {
    (void)state;
    resources.settings = search_default_settings();
#define X(field, name, on) resources.settings.use.field = true;
    SEARCH_TECHNIQUES(X)
#undef X
    rng random = {5};
    for (int i = 0; i < 150; i++) {
        position pos = test_random_game(&random, 300).pos;
        search(&pos, (search_limits){.nodes = 8000});
        assert_int_equal(result.best.pv.length > 0, movegen_count(&pos) > 0);
        for (int ply = 0; ply < result.best.pv.length; ply++) {
            assert_true(movegen_is_legal(&pos, result.best.pv.moves[ply]));
            position_advance(&pos, result.best.pv.moves[ply]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plain_search_finds_the_textbook_score),
        cmocka_unit_test(so_it_does_with_many_jobs_in_flight),
        cmocka_unit_test(the_host_never_waits_for_a_board),
        cmocka_unit_test(limits_hold_on_a_simulated_clock),
        cmocka_unit_test(a_short_fixed_time_finds_a_quiet_sacrifice_that_mates),
        cmocka_unit_test(working_out_bishop_and_knight_keeps_to_the_time),
        cmocka_unit_test(a_search_for_mate_sees_that_the_mover_is_mated),
        cmocka_unit_test(cores_are_not_given_castling_that_they_do_not_know),
        cmocka_unit_test(every_line_is_legal_with_every_technique_on),
    };
    return cmocka_run_group_tests(tests, open_all, close_all);
}
