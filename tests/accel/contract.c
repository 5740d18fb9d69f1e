#include "contract.h"

#include <string.h>

#include "accel/perft.h"
#include "base/util.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "support/check.h"

static int open_device(void **state) {
    return accel_open(*state, &core_weights_plain, (accel **)state, NULL) != STATUS_OK;
}

static int close_device(void **state) {
    accel_close(*state);
    return 0;
}

static accel_job search_job(const char *fen, int depth) {
    return (accel_job){.pos = test_position(fen), .depth = depth};
}

/* Fails unless the job's value is exactly `score`. Returns the move that reaches it. */
static chess_move assert_value(accel *device, accel_job job, int score) {
    job.beta = score + 1;
    accel_result above = accel_run(device, &job);
    job.beta = score;
    accel_result at = accel_run(device, &job);
    assert_int_equal(above.outcome, ACCEL_DONE);
    assert_int_equal(at.outcome, ACCEL_DONE);
    assert_int_equal(above.score, score);
    assert_int_equal(at.score, score);
    assert_int_equal(above.move, MOVE_NONE);
    return at.move;
}

static void perft_agrees_with_the_host_on_hard_rules(void **state) {
    static const struct {
        const char *fen;
        int moves, depth;
    } cases[] = {
        /* Castling: through check, out of it, into it, and past an attacked b1. */
        {"4kr2/8/8/8/8/8/8/R3K2R w KQ - 0 1", 23, 3},
        {"4r1k1/8/8/8/8/8/8/R3K2R w KQ - 0 1", 4, 3},
        {"2r1k1r1/8/8/8/8/8/8/R3K2R w KQ - 0 1", 24, 3},
        {"r3k2r/8/8/8/8/8/8/1R2K3 b kq - 0 1", 26, 3},
        /* En passant: pinned on the rank, one of two pinned, along a pin, taking the checker. */
        {"8/8/8/8/k2p3R/8/4P3/4K3 w - - 0 1", 17, 3},
        {"4r2k/8/8/2PpP3/8/8/8/4K3 w - d6 0 1", 8, 4},
        {"1b5k/8/8/3pP3/8/6K1/8/8 w - d6 0 1", 9, 4},
        {"7k/8/8/3pP3/4K3/8/8/8 w - d6 0 1", 8, 4},
        /* Under-promotion, with and without a capture. */
        {"1n5k/P7/8/8/8/8/6p1/K4N2 w - - 0 1", 15, 4},
        {"R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", 218, 3},
        {"kqqqqqqq/qq6/8/8/8/8/6QQ/QQQQQQQK w - - 0 1", 97, 2},
        /* Deeper than one job goes. */
        {"7k/7p/8/8/8/8/P7/K7 w - - 0 1", 4, 6},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        position pos = test_position(cases[i].fen);
        for (int depth = 0; depth <= cases[i].depth; depth++) {
            accel_perft_totals totals;
            assert_int_equal(accel_perft(*state, &pos, depth, &totals, NULL), STATUS_OK);
            if (totals.leaves != movegen_perft(&pos, depth) ||
                (depth == 1 && (int)totals.leaves != cases[i].moves))
                fail_msg("%d leaves at depth %d of %s", (int)totals.leaves, depth, cases[i].fen);
        }
    }
}

static void mates_have_the_right_distance(void **state) {
    accel_job in_two = search_job("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", 3);
    assert_int_equal(assert_value(*state, in_two, SCORE_MATE - 3), test_move(&in_two.pos, "Ra6"));

    accel_job in_three = search_job("4r2k/5Npp/8/8/2Q5/8/6PP/6K1 b - - 0 1", 6);
    assert_value(*state, in_three, -(SCORE_MATE - 6));
    position_advance(&in_three.pos, test_move(&in_three.pos, "Kg8"));
    in_three.depth = 5;
    in_three.bias = 700;
    assert_int_equal(assert_value(*state, in_three, SCORE_MATE - 5),
                     test_move(&in_three.pos, "Nh6+"));
}

static void the_check_extension_sees_further(void **state) {
    accel_job job = search_job("4r1k1/5Npp/8/8/2Q5/8/6PP/6K1 w - - 0 1", 3);
    job.beta = SCORE_MATE_MIN;
    assert_true(accel_run(*state, &job).score < SCORE_MATE_MIN);
    job.features = ACCEL_CHECK_EXTENSION;
    assert_value(*state, job, SCORE_MATE - 5);
}

static void stalemate_is_a_draw(void **state) {
    accel_job job = search_job("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", 1);
    job.bias = 50;
    assert_value(*state, job, SCORE_DRAW);
}

static void a_repetition_may_start_in_the_history(void **state) {
    game_state game;
    position start = test_position("7k/7p/8/8/8/8/q7/6NK w - - 0 1");
    game_start(&game, &start);
    static const char *const moves[] = {"Nf3", "Kg8", "Ng1", "Kh8"};
    for (int i = 0; i < COUNT_OF(moves); i++)
        game_play(&game, test_move(&game.pos, moves[i]));

    accel_job job = {.pos = game.pos, .depth = 2};
    assert_value(*state, job, -700);
    job.history_length = game.history_length;
    memcpy(job.history, game.history, (size_t)game.history_length * sizeof job.history[0]);
    assert_int_equal(assert_value(*state, job, SCORE_DRAW), test_move(&job.pos, "Nf3"));

    /* The root has occurred before too, but is not tested. */
    job.depth = 0;
    assert_value(*state, job, -700);
}

/* White checks for ever, and the same men stand on the same squares after four plies. */
static void a_right_to_take_en_passant_makes_another_position(void **state) {
    assert_value(*state, search_job("6k1/6p1/8/Pp5Q/8/8/rrr5/nn5K w - - 0 1", 4), SCORE_DRAW);
    accel_job job = search_job("6k1/6p1/8/Pp5Q/8/8/rrr5/nn5K w - b6 0 1", 4);
    assert_true(accel_run(*state, &job).score < SCORE_DRAW);
}

static void fifty_moves_draw_unless_the_last_mates(void **state) {
    assert_value(*state, search_job("7k/8/8/8/8/8/8/KR6 w - - 98 80", 1), 500);
    assert_value(*state, search_job("7k/8/8/8/8/8/8/KR6 w - - 99 80", 1), SCORE_DRAW);
    assert_value(*state, search_job("7k/8/6K1/8/8/8/8/1R6 w - - 99 80", 1), SCORE_MATE - 1);
    /* Every quiet move draws, even one that checks and leaves its piece to be taken. */
    assert_value(*state, search_job("6rk/8/8/8/8/8/8/KR6 b - - 99 80", 2), SCORE_DRAW);
}

static void a_first_move_is_tried_first_if_it_is_legal(void **state) {
    accel_job job = search_job(FEN_START, 1);
    accel_result usual = accel_run(*state, &job);
    job.first_move = test_move(&job.pos, "h3");
    assert_int_not_equal(usual.move, job.first_move);
    assert_int_equal(accel_run(*state, &job).move, job.first_move);

    const chess_move wrong[] = {move_make(A1, A8, MOVE_NORMAL), job.first_move | MOVE_CASTLE << 12,
                                job.first_move | 0x8000};
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        job.first_move = wrong[i];
        assert_int_equal(accel_run(*state, &job).move, usual.move);
    }

    job.first_move = test_move(&job.pos, "h3");
    job.beta = 1;
    assert_int_equal(accel_run(*state, &job).nodes, 21); /* and not a second time */
}

static void a_budget_is_exact(void **state) {
    accel_job job = search_job(FEN_START, 1);
    job.beta = 1;
    job.node_budget = 21;
    assert_int_equal(accel_run(*state, &job).outcome, ACCEL_DONE);
    job.node_budget = 20;
    accel_result result = accel_run(*state, &job);
    assert_int_equal(result.outcome, ACCEL_OUT_OF_BUDGET);
    assert_int_equal(result.nodes, 20);
}

static void the_stack_and_the_scores_have_limits(void **state) {
    accel_job job = search_job("7k/8/4p3/3p4/8/8/8/K2Q4 w - - 0 1", 1);
    assert_value(*state, job, 700);
    job.ply_limit = 1; /* now the recapture is out of sight */
    assert_value(*state, job, 800);
    job.bias = 1000000;
    assert_value(*state, job, SCORE_EVAL_MAX);
    job.beta = -1000000;
    assert_int_equal(accel_run(*state, &job).nodes, 2);
}

static void the_quiescence_limit_tames_nine_queens(void **state) {
    accel_job job = search_job("qqqqkqqq/qq6/8/8/8/8/QQ6/QQQQKQQQ w - - 0 1", 0);
    job.beta = 1;
    job.node_budget = 20000;
    job.features = ACCEL_FEATURES_PLAY;
    assert_int_equal(accel_run(*state, &job).outcome, ACCEL_DONE);
}

static void a_job_out_of_range_fails(void **state) {
    accel_job jobs[9];
    for (int i = 0; i < COUNT_OF(jobs); i++)
        jobs[i] = search_job(FEN_START, 0);
    jobs[0].depth = ACCEL_DEPTH_MAX + 1;
    jobs[1].depth = -1;
    jobs[2].history_length = ACCEL_HISTORY_MAX + 1;
    jobs[3].features = ACCEL_FEATURES_ALL + 1;
    jobs[4].ply_limit = ACCEL_PLY_MAX + 1;
    jobs[5].mode = ACCEL_JOB_PERFT;
    position_put(&jobs[6].pos, piece_make(WHITE, QUEEN), square_make(0, 3));
    jobs[7].generation = CORE_GENERATIONS;
    jobs[8].report_depth = ACCEL_DEPTH_MAX + 1;
    for (int i = 0; i < COUNT_OF(jobs); i++)
        assert_int_equal(accel_run(*state, &jobs[i]).outcome, ACCEL_FAILED);
}

/* The jobs would run for years. Some are cancelled as they run, and the rest in the queue. */
static void every_cancelled_job_gives_one_result(void **state) {
    accel *device = *state;
    accel_job job = search_job(FEN_START, ACCEL_DEPTH_MAX);
    int capacity = accel_capacity(device);
    for (job.tag = 0; job.tag < capacity; job.tag++)
        assert_true(accel_submit(device, &job));
    assert_false(accel_submit(device, &job));

    accel_result result;
    accel_cancel(device, 9999);
    for (int i = 0; i < 5; i++)
        assert_int_equal(accel_poll(device, &result, 1), 0);
    for (int i = 0; i < capacity; i++) {
        uint16_t tag = (uint16_t)(i % 2 ? capacity - 1 - i / 2 : i / 2);
        accel_cancel(device, tag);
        accel_cancel(device, tag);
        int polls = 0;
        while (!accel_poll(device, &result, 1))
            assert_true(++polls < 50);
        assert_int_equal(result.tag, tag);
        assert_int_equal(result.outcome, ACCEL_CANCELLED);
    }
    assert_int_equal(accel_poll(device, &result, 1), 0);
    assert_value(device, search_job(FEN_START, 2), 0);
}

static void new_weights_take_effect(void **state) {
    core_weights weights = core_weights_plain;
    weights.weight[CORE_TEMPO] = (core_weight){17, 17};
    accel_load_weights(*state, &weights);
    assert_value(*state, search_job(FEN_START, 0), 17);
}

/* Each switch alone must save nodes on a real position, and all together must still see a tactic.
 */
static void each_technique_makes_the_tree_smaller(void **state) {
    accel_job job =
        search_job("r1bq1rk1/pp2bppp/2nppn2/8/3NP3/2N1B3/PPP1BPPP/R2Q1RK1 w - - 0 9", 4);
    job.beta = 1;
    job.features = ACCEL_QUIESCENCE_LIMIT;
    uint64_t plain_nodes = accel_run(*state, &job).nodes;
    for (unsigned feature = ACCEL_EXCHANGES; feature <= ACCEL_LATE_MOVE_PRUNING; feature *= 2) {
        job.features = ACCEL_QUIESCENCE_LIMIT | feature;
        if (accel_run(*state, &job).nodes >= plain_nodes)
            fail_msg("feature %u saves nothing", feature);
    }
    job = search_job("r3k3/pp6/8/3N4/8/8/PP6/4K3 w - - 0 1", 6);
    job.features = ACCEL_FEATURES_PLAY;
    job.beta = 100;
    assert_int_equal(accel_run(*state, &job).move, test_move(&job.pos, "Nc7+"));
}

static void a_slot_learns_until_it_is_told_to_forget(void **state) {
    accel_job job = search_job("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", 3);
    job.features = ACCEL_KILLERS;
    job.beta = SCORE_MATE_MIN;
    uint64_t first = accel_run(*state, &job).nodes;
    assert_true(accel_run(*state, &job).nodes < first);
    accel_forget(*state);
    assert_int_equal(accel_run(*state, &job).nodes, first);
}

#define WHITE_FORKS "r3k3/pp6/8/3N4/8/8/PP6/4K3 w - - 0 1"
#define BLACK_FORKS "4k3/pp6/8/8/3n4/8/PP6/R3K3 b - - 0 1"

static void a_partial_job_leaves_out_just_what_it_names(void **state) {
    for (int color = WHITE; color < COLORS; color++) {
        accel_job job = search_job(color == WHITE ? WHITE_FORKS : BLACK_FORKS, 3);
        chess_move fork = test_move(&job.pos, color == WHITE ? "Nc7+" : "Nc2+");
        job.excluded = test_move(&job.pos, color == WHITE ? "Nf6+" : "Nf3+");
        job.skipped = ~bb_square(move_to(fork));
        assert_value(*state, job, 300);
        job.skipped = bb_square(move_to(fork));
        assert_value(*state, job, -200);
        job.skipped = 0;
        job.excluded = fork;
        assert_value(*state, job, -200);
        job.skipped = ~bb_square(move_to(fork));
        assert_int_equal(accel_run(*state, &job).score, -SCORE_EVAL_MAX);
    }
}

static accel_job sharing_job(const char *fen, int depth) {
    accel_job job = search_job(fen, depth);
    job.features = ACCEL_HASH;
    job.shares = true;
    job.beta = 1;
    return job;
}

/* Without the hash table, whose scores may come from another depth, this is plain minimax. */
static void a_crew_finds_the_value_that_one_slot_does(void **state) {
    static const char *const fens[] = {
        "r3k2r/p4p2/2n3p1/3pP2p/3P4/2N3P1/P4P1P/R3K2R w KQkq - 0 1",
        "8/2P5/8/KP5r/R5pk/8/5P2/8 w - - 0 1",
        "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1",
    };
    for (int i = 0; i < COUNT_OF(fens); i++) {
        accel_job job = search_job(fens[i], 3);
        job.beta = -SCORE_MATE;
        for (int score; (score = accel_run(*state, &job).score) >= job.beta;)
            job.beta = score + 1;
        uint64_t nodes_alone = accel_run(*state, &job).nodes;
        job.shares = job.takes_help = true;
        assert_true(accel_run(*state, &job).nodes > nodes_alone);
        assert_value(*state, job, job.beta - 1);
    }
}

static void a_crew_shares_its_budget_and_makes_way_for_other_jobs(void **state) {
    accel_job job = sharing_job(FEN_START, 20), other = search_job(FEN_START, 2);
    job.takes_help = true;
    job.node_budget = 3000;
    accel_result result = accel_run(*state, &job);
    assert_int_equal(result.outcome, ACCEL_OUT_OF_BUDGET);
    assert_int_equal(result.nodes, 3000);

    uint64_t nodes_alone = accel_run(*state, &other).nodes;
    job.node_budget = 0;
    accel_submit(*state, &job);
    for (int polls = 0; polls < 20; polls++)
        assert_int_equal(accel_poll(*state, &result, 1), 0);
    other.tag = 1;
    accel_submit(*state, &other);
    while (!accel_poll(*state, &result, 1))
        continue;
    assert_true(result.tag == other.tag && result.nodes == nodes_alone);
    accel_cancel(*state, job.tag);
    while (!accel_poll(*state, &result, 1))
        continue;
    assert_true(result.tag == job.tag && result.outcome == ACCEL_CANCELLED);
}

/* The first runs in another slot, as slot 0 is taken. */
static void jobs_that_share_use_each_others_scores_within_a_generation(void **state) {
    accel_job job = sharing_job(FEN_START, 4), blocker = search_job(FEN_START, 0);
    blocker.tag = 1;
    accel_submit(*state, &blocker);
    accel_submit(*state, &job);
    accel_result first;
    for (int answered = 0; answered < 2;)
        answered += accel_poll(*state, &first, 1);
    assert_true(first.slot == 1 && first.nodes > 500);
    assert_int_equal(accel_run(*state, &job).nodes, 1 + movegen_count(&job.pos));
    job.generation = 1;
    assert_true(accel_run(*state, &job).nodes > 500);
}

static void deep_entries_come_back_with_the_hosts_keys_and_moves(void **state) {
    accel_job job = sharing_job(BLACK_FORKS, 3);
    job.generation = job.report_depth = 2;
    accel_result result = accel_run(*state, &job);
    accel_poll(*state, &(accel_result){0}, 1);
    position forked;
    position_play(&job.pos, test_move(&job.pos, "Nc2+"), &forked);
    int found = 0;
    for (core_entry entry; accel_take_entry(*state, &entry);) {
        assert_true(entry.depth >= 2 && entry.generation == 2);
        found += entry.key == forked.key && !entry.is_lower_bound && entry.score == -result.score;
        found += entry.key == job.pos.key && entry.is_lower_bound && entry.move == result.move;
    }
    assert_int_equal(found, 2);
}

static void an_entry_from_the_host_settles_a_move(void **state) {
    accel_job job = sharing_job(FEN_START, 3);
    position next;
    position_play(&job.pos, test_move(&job.pos, "h3"), &next);
    core_entry entry = {next.key, .score = -77, .depth = 2, .side = BLACK, .mover = NO_TYPE};
    accel_give_entry(*state, &entry);
    accel_result result = accel_run(*state, &job);
    assert_true(result.score == 77 && result.move == test_move(&job.pos, "h3"));

    accel_forget(*state);
    entry.score = -SCORE_MATE;
    accel_give_entry(*state, &entry);
    assert_int_equal(accel_run(*state, &job).score, 0);
}

static void residuals_count_as_pieces_move_until_they_are_forgotten(void **state) {
    const core_residual residuals[] = {
        {core_residual_address(piece_make(BLACK, KING), E8), 5},
        {core_residual_address(piece_make(BLACK, KING), G8), -20},
        {core_residual_address(piece_make(WHITE, CORE_CASTLING_ROOK), G8), 9},
        {core_residual_address(NO_PIECE, G8), 100},
        {CORE_RESIDUAL_ADDRESSES, 100}};
    accel_job job = search_job("4k2r/8/8/8/8/8/8/R3K3 b k - 0 1", 1);
    job.skipped = ~bb_square(G8);
    job.excluded = test_move(&job.pos, "Rg8");
    accel_give_residuals(*state, residuals, COUNT_OF(residuals));
    assert_value(*state, job, 5 + 20 + 9);
    job.depth = 0;
    assert_value(*state, job, 0);
    job.depth = 1;
    accel_forget(*state);
    assert_value(*state, job, 0);
}

static void new_margins_take_effect(void **state) {
    accel_job job = search_job(FEN_START, 1);
    job.features = ACCEL_FUTILITY;
    job.beta = 1000;
    core_margins margins = core_margins_usual;
    margins.core_futility_base = 123;
    margins.core_futility_margin = 100;
    accel_load_margins(*state, &margins);
    assert_int_equal(accel_run(*state, &job).score, 223);
    margins.core_futility_max_depth = 0;
    accel_load_margins(*state, &margins);
    assert_int_equal(accel_run(*state, &job).score, 0);
}

int contract_run(const char *name, const accel_config *config) {
    accel_config copy = *config;
#define TEST(test) cmocka_unit_test_prestate_setup_teardown(test, open_device, close_device, &copy)
    const struct CMUnitTest tests[] = {
        TEST(perft_agrees_with_the_host_on_hard_rules),
        TEST(mates_have_the_right_distance),
        TEST(the_check_extension_sees_further),
        TEST(stalemate_is_a_draw),
        TEST(a_repetition_may_start_in_the_history),
        TEST(a_right_to_take_en_passant_makes_another_position),
        TEST(fifty_moves_draw_unless_the_last_mates),
        TEST(a_first_move_is_tried_first_if_it_is_legal),
        TEST(a_budget_is_exact),
        TEST(the_stack_and_the_scores_have_limits),
        TEST(the_quiescence_limit_tames_nine_queens),
        TEST(a_job_out_of_range_fails),
        TEST(every_cancelled_job_gives_one_result),
        TEST(new_weights_take_effect),
        TEST(new_margins_take_effect),
        TEST(a_partial_job_leaves_out_just_what_it_names),
        TEST(jobs_that_share_use_each_others_scores_within_a_generation),
        TEST(a_crew_finds_the_value_that_one_slot_does),
        TEST(a_crew_shares_its_budget_and_makes_way_for_other_jobs),
        TEST(deep_entries_come_back_with_the_hosts_keys_and_moves),
        TEST(an_entry_from_the_host_settles_a_move),
        TEST(residuals_count_as_pieces_move_until_they_are_forgotten),
        TEST(each_technique_makes_the_tree_smaller),
        TEST(a_slot_learns_until_it_is_told_to_forget),
    };
    return cmocka_run_group_tests_name(name, tests, NULL, NULL);
}
