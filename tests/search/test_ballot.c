/* A ballot on the model, with plain piece values, in positions whose answer a player can see. */
#include <stdlib.h>

#include "search/offload/ballot.h"
#include "support/check.h"

enum { POLLS = 150 };

typedef struct {
    search_tree tree;
    job_ledger ledger;
    job_plan plan;
    ballot votes;
    root_choice root;
    principal_line line;
} election;

static election *open_election(const char *fen, const char *host_move, int score) {
    election *self = calloc(1, sizeof *self);
    assert_non_null(self);
    search_settings settings = search_default_settings();
    settings.numbers.ballot_first_depth = 5;
    tree_begin(&self->tree, &settings, (hash_table){0}, NULL, NULL);
    self->ledger.counters = &self->tree.counters;
    assert_int_equal(accel_open(&(accel_config){.kind = ACCEL_MODEL, .cores = 1},
                                &core_weights_plain, &self->ledger.cores, NULL),
                     STATUS_OK);
    self->plan.tree = &self->tree;
    self->plan.ledger = &self->ledger;
    self->votes.plan = &self->plan;
    self->line = (principal_line){test_position(fen), .depth = 3, .score = score, .length = 1};
    self->line.moves[0] = test_move(&self->line.root, host_move);
    self->root.move_count = movegen_all(&self->line.root, self->root.moves);
    return self;
}

/* With `random`, the results are nonsense. */
static void poll_once(election *self, rng *random) {
    accel_result results[ACCEL_SLOTS];
    for (int count = job_poll(&self->ledger, results, ACCEL_SLOTS); count-- > 0;) {
        accel_result *result = &results[count];
        if (random) {
            int any = rng_below(random, self->root.move_count);
            result->move =
                rng_below(random, 4) ? self->root.moves[any] : (chess_move)rng_next(random);
            result->score = rng_between(random, -SCORE_MATE, SCORE_MATE);
            result->outcome = rng_below(random, 4) ? ACCEL_DONE : ACCEL_FAILED;
        }
        ballot_take_result(&self->votes, result);
    }
}

static ballot_count hold(election *self, rng *random) {
    job_plan_take_root(&self->plan, &self->line);
    ballot_follow(&self->votes, &self->line);
    for (int i = 0; i < POLLS; i++) {
        ballot_fill(&self->votes, ACCEL_SLOTS);
        poll_once(self, random);
    }
    return ballot_tally(&self->votes, &self->root, self->line.moves[0]);
}

static void close_election(election *self) {
    ballot_follow(&self->votes, NULL);
    while (self->ledger.in_flight > 0)
        poll_once(self, NULL);
    assert_int_equal(self->votes.jobs_out, 0);
    accel_close(self->ledger.cores);
    free(self);
}

static void assert_elects(election *self, const char *move, int least_lead_cp) {
    ballot_count count = hold(self, NULL);
    assert_int_equal(count.winner, test_move(&self->line.root, move));
    assert_true(count.lead_cp >= least_lead_cp);
    close_election(self);
}

#define FORK "r3k3/pp4pp/8/3N4/8/8/PP4PP/6K1 w - - 0 1"

static void it_finds_a_fork_that_the_host_missed(void **state) {
    (void)state;
    assert_elects(open_election(FORK, "h3", -200), "Nc7+", 100);
}

static void it_confirms_a_move_that_is_clearly_best(void **state) {
    (void)state;
    assert_elects(open_election(FORK, "Nc7+", 300), "Nc7+", 100);
}

static void it_compares_moves_once_it_has_searched_them(void **state) {
    (void)state;
    election *self = open_election(FORK, "h3", -200);
    chess_move fork = test_move(&self->line.root, "Nc7+"), quiet = self->line.moves[0];
    assert_int_equal(ballot_compare(&self->votes, fork, quiet), 0);
    hold(self, NULL);
    assert_in_range(ballot_compare(&self->votes, fork, quiet), 100, 700);
    assert_true(ballot_compare(&self->votes, test_move(&self->line.root, "a4"), fork) < 0);
    close_election(self);
}

static void it_tells_apart_moves_to_one_square(void **state) {
    (void)state;
    assert_elects(open_election("6k1/5ppp/2p5/3r4/4P3/8/5PPP/3Q2K1 w - - 0 1", "Qxd5", 0), "exd5",
                  300);
}

static void it_keeps_to_the_moves_that_the_root_allows(void **state) {
    (void)state;
    election *self = open_election(FORK, "h3", -200);
    self->root.moves[0] = self->line.moves[0];
    self->root.move_count = 1;
    ballot_count count = hold(self, NULL);
    assert_true(count.winner == MOVE_NONE || count.winner == self->line.moves[0]);
    close_election(self);
}

static void the_losing_side_takes_a_repetition(void **state) {
    (void)state;
    election *self = open_election("r5k1/5ppp/8/8/8/8/r4PPP/4R1K1 w - - 9 30", "h3", -500);
    position repeated;
    position_play(&self->line.root, test_move(&self->line.root, "Rf1"), &repeated);
    self->line.past_count = 3;
    self->line.past[0] = repeated.key;
    assert_elects(self, "Rf1", 300);
}

static void nonsense_from_a_board_elects_only_legal_moves(void **state) {
    (void)state;
    rng random = {1};
    int elected = 0;
    for (int i = 0; i < test_cases(20); i++) {
        election *self = open_election(FORK, "h3", 0);
        chess_move winner = hold(self, &random).winner;
        assert_true(winner == MOVE_NONE || movegen_is_legal(&self->line.root, winner));
        elected += winner != MOVE_NONE;
        close_election(self);
    }
    assert_true(elected > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_a_fork_that_the_host_missed),
        cmocka_unit_test(it_confirms_a_move_that_is_clearly_best),
        cmocka_unit_test(it_compares_moves_once_it_has_searched_them),
        cmocka_unit_test(it_tells_apart_moves_to_one_square),
        cmocka_unit_test(it_keeps_to_the_moves_that_the_root_allows),
        cmocka_unit_test(the_losing_side_takes_a_repetition),
        cmocka_unit_test(nonsense_from_a_board_elects_only_legal_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
