/* Cores that run ahead: their lanes, their residuals, and what the host makes of bad entries. */
#include <stdlib.h>

#include "accel/backend.h"
#include "chess/fen.h"
#include "eval/weights.h"
#include "search/offload/ahead.h"
#include "search/root/searcher.h"
#include "support/check.h"

#define MIDDLEGAME "r1bq1rk1/pp2bppp/2nppn2/8/3NP3/2N1B3/PPP1BPPP/R2Q1RK1 w - - 0 9"

/* Stands behind ACCEL_SIM in this program: the model, with its entries damaged or lost, and with
 * a record of its jobs. */
static struct {
    entry_queue sound, *reported;
    rng random;
    int damaged;
    bitboard root_targets;
} faulty;

static status open_faulty(const accel_config *config, entry_queue *reported, void **core,
                          error_message *error) {
    faulty.reported = reported;
    return accel_model_backend.open(config, &faulty.sound, core, error);
}

static void load(void *core, const core_weights *weights, const core_margins *margins) {
    accel_model_backend.load(core, weights, margins);
}

static void forget(void *core) {
    accel_model_backend.forget(core);
}

static void start(void *core, int slot, const core_job *job) {
    faulty.root_targets |= job->pos.side == WHITE ? ~job->skipped : 0;
    accel_model_backend.start(core, slot, job);
}

static void cancel(void *core, int slot) {
    accel_model_backend.cancel(core, slot);
}

static void give_entry(void *core, const core_entry *entry) {
    accel_model_backend.give_entry(core, entry);
}

static void give_residuals(void *core, const core_residual *residuals, int count) {
    accel_model_backend.give_residuals(core, residuals, count);
}

static unsigned run_faulty(void *core, int cycles, core_result results[CORE_SLOTS]) {
    rng *random = &faulty.random;
    unsigned ended = accel_model_backend.run(core, cycles, results);
    for (core_entry entry; entry_queue_take(&faulty.sound, &entry); faulty.damaged++) {
        entry.move = (chess_move)(rng_below(random, 2) ? (int)rng_next(random)
                                                       : entry.move ^ 1 << rng_below(random, 15));
        if (rng_below(random, 8) == 0) {
            entry.depth = (uint8_t)rng_between(random, 1, CORE_JOB_DEPTH_MAX);
            entry.score = (int16_t)rng_between(random, -SCORE_MATE_MIN, SCORE_MATE_MIN);
        }
        if (rng_below(random, 4))
            entry_queue_add(faulty.reported, &entry);
    }
    return ended;
}

const accel_backend accel_sim_backend = {
    1024, open_faulty, free, load, forget, start, cancel, give_entry, give_residuals, run_faulty};

static accel *open_cores(accel_kind kind, const core_weights *weights) {
    accel *cores;
    assert_int_equal(accel_open(&(accel_config){.kind = kind, .cores = 1}, weights, &cores, NULL),
                     STATUS_OK);
    return cores;
}

static void damaged_and_lost_entries_never_bring_an_illegal_move(void **state) {
    (void)state;
    enum { TABLE_BYTES = 1 << 18 };
    static char memory[TABLE_BYTES];
    static search_result result;
    eval_weights *weights;
    assert_int_equal(eval_weights_load(NULL, &weights, NULL), STATUS_OK);
    search_resources resources = {clock_real(), eval_create(weights),
                                  .table = hash_table_over(memory, TABLE_BYTES),
                                  .cores = open_cores(ACCEL_SIM, eval_weights_core(weights)),
                                  .settings = search_default_settings()};
    resources.settings.numbers.least_job_depth = 1;
    resources.settings.numbers.core_depth_discount = 0;
    searcher *rank = searcher_create();
    rng random = {3};
    for (int serial = 0; serial < test_cases(40); serial++) {
        game_state game = test_random_game(&random, 60);
        searcher_lead(rank, &resources, (unsigned)serial, &game, &(search_limits){.nodes = 60000},
                      NULL, &result);
        assert_int_equal(result.best.pv.length > 0, movegen_count(&game.pos) > 0);
        for (int ply = 0; ply < result.best.pv.length; ply++) {
            assert_true(movegen_is_legal(&game.pos, result.best.pv.moves[ply]));
            game_play(&game, result.best.pv.moves[ply]);
        }
    }
    assert_true(faulty.damaged > test_cases(2000));
    searcher_destroy(rank);
    accel_close(resources.cores);
    eval_destroy(resources.eval);
    free(weights);
}

static void the_cores_nodes_do_not_hasten_a_proof_of_mate(void **state) {
    (void)state;
    static char memory[1 << 18];
    static search_result result;
    static game_state game;
    counted_clock host_clock;
    eval_weights *weights;
    assert_int_equal(eval_weights_load(NULL, &weights, NULL), STATUS_OK);
    search_resources resources = {.eval = eval_create(weights),
                                  .table = hash_table_over(memory, sizeof memory),
                                  .settings = search_default_settings()};
    accel_config board = {
        ACCEL_MODEL, 1,
        .board = {BOARD_LINK_FIFO, BOARD_CLOCK_MHZ, .host_clock = clock_counted(&host_clock)}};
    assert_int_equal(accel_open(&board, eval_weights_core(weights), &resources.cores, NULL),
                     STATUS_OK);
    resources.clock = accel_clock(resources.cores);
    resources.settings.node_ns = 700;
    position start = test_position(MIDDLEGAME);
    game_start(&game, &start);
    searcher *rank = searcher_create();
    searcher_lead(rank, &resources, 0, &game, &(search_limits){.nodes = 500000}, NULL, &result);
    const search_counters *spent = &result.by_rank[0];
    assert_true(spent->core_nodes > 10 * spent->host_nodes);
    assert_true(spent->proof_nodes <= spent->host_nodes / 40);
    searcher_destroy(rank);
    accel_close(resources.cores);
    eval_destroy(resources.eval);
    free(weights);
}

static bitboard targets_searched_by(core_share share, const principal_line *line) {
    search_tree *tree = calloc(1, sizeof *tree);
    ahead_state *ahead = calloc(1, sizeof *ahead);
    assert_true(tree && ahead);
    search_settings settings = search_default_settings();
    tree_begin(tree, &settings, (hash_table){0}, NULL, NULL);
    job_ledger ledger = {open_cores(ACCEL_SIM, &core_weights_plain), .counters = &tree->counters};
    ahead_begin(ahead, tree, &ledger, share, share.index == 0);
    tree->line = *line;
    tree->line_is_for_cores = true;
    ahead_feed(ahead, 0);
    faulty.root_targets = 0;
    accel_poll(ledger.cores, &(accel_result){0}, 1);
    accel_close(ledger.cores);
    free(ahead);
    free(tree);
    return faulty.root_targets;
}

static void ranks_take_different_brothers_and_between_them_all(void **state) {
    (void)state;
    principal_line line = {test_position(MIDDLEGAME), .depth = 8, .length = 1, .depths = {8}};
    line.moves[0] = test_move(&line.root, "f4");
    bitboard wanted = 0, seen = 0;
    chess_move moves[MOVES_MAX];
    for (int count = movegen_all(&line.root, moves); count-- > 0;)
        wanted |= moves[count] == line.moves[0] ? 0 : bb_square(move_to(moves[count]));
    for (int index = 0; index < 3; index++) {
        bitboard own = targets_searched_by((core_share){index, 3}, &line);
        assert_true(own && !(own & seen));
        seen |= own;
    }
    assert_int_equal(seen, wanted);
}

/* The host thinks 40 more of a knight on f5, and 25 more of a castled black rook, than the core. */
static int fussy_eval(const position *pos) {
    int extra = 40 * (pos->board[square_make(5, 4)] == piece_make(WHITE, KNIGHT)) -
                25 * (pos->board[F8] == piece_make(BLACK, ROOK)) + 7;
    return core_eval(&core_weights_plain, pos) + (pos->side == WHITE ? extra : -extra);
}

static void residuals_teach_a_core_what_the_host_sees_in_a_move(void **state) {
    (void)state;
    static residual_fit fit;
    position root = test_position("4k2r/8/8/8/8/6N1/8/R3K3 w k - 0 1");
    residuals_move_root(&fit, &root);
    rng random = {1};
    for (int i = 0; i < 20000; i++) {
        game_state game;
        game_start(&game, &root);
        for (int plies = rng_below(&random, 4); plies > 0; plies--)
            game_play_random(&game, &random);
        residuals_learn(&fit, &game.pos, fussy_eval(&game.pos),
                        core_eval(&core_weights_plain, &game.pos));
    }
    accel *cores = open_cores(ACCEL_MODEL, &core_weights_plain);
    residuals_give(&fit, cores, 1);

    const char *const moves[] = {"Nf5", "O-O"};
    for (int i = 0; i < COUNT_OF(moves); i++) {
        chess_move move = test_move(&root, moves[i]);
        accel_job job = {.pos = root,
                         .depth = 1,
                         .beta = SCORE_MATE,
                         .ply_limit = 1,
                         .bias = residuals_expect(&fit, &root),
                         .skipped = ~bb_square(move_to(move))};
        position_advance(&root, move);
        assert_true(abs(accel_run(cores, &job).score + fussy_eval(&root)) <= 8);
    }
    accel_close(cores);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_and_lost_entries_never_bring_an_illegal_move),
        cmocka_unit_test(the_cores_nodes_do_not_hasten_a_proof_of_mate),
        cmocka_unit_test(ranks_take_different_brothers_and_between_them_all),
        cmocka_unit_test(residuals_teach_a_core_what_the_host_sees_in_a_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
