/* The virtual board's times, against sums done by hand from the link's and the core's figures. */
#include "accel/accel.h"
#include "chess/fen.h"
#include "support/check.h"

enum { MHZ = 50, TURN_NS = 16 * 1000 / MHZ, STEP_NS = NS_PER_US, SLACK_NS = 20 * NS_PER_US };

static counted_clock host_clock;
static int slots = ACCEL_SLOTS, node_ns;

static accel *open_board(board_link link, int cores, const time_source *clock) {
    accel_config config = {
        .kind = ACCEL_MODEL, .cores = cores, .board = {link, MHZ, clock, slots, node_ns}};
    accel *board = NULL;
    assert_int_equal(accel_open(&config, &core_weights_plain, &board, NULL), STATUS_OK);
    return board;
}

static void submit_perfts(accel *board, int count, int depth) {
    accel_job job = {.mode = ACCEL_JOB_PERFT, .pos = fen_start_position(), .depth = depth};
    for (job.tag = 0; job.tag < count; job.tag++)
        assert_true(accel_submit(board, &job));
}

/* Returns the time of the last result. */
static int64_t wait_for(accel *board, int count, accel_result *last) {
    while (count > 0) {
        clock_sleep_ns(accel_clock(board), STEP_NS);
        count -= accel_poll(board, last, 1);
    }
    return clock_now_ns(accel_clock(board));
}

static int64_t time_perfts(board_link link, int cores, int count, int depth, accel_result *last) {
    accel *board = open_board(link, cores, clock_counted(&host_clock));
    submit_perfts(board, count, depth);
    int64_t elapsed_ns = wait_for(board, count, last);
    accel_close(board);
    return elapsed_ns;
}

/* The job is 81 bytes on the wire and its result 25. */
static void a_job_takes_the_round_trip_its_bytes_and_its_turns(void **state) {
    (void)state;
    accel_result result;
    int64_t uart_ns = time_perfts(BOARD_LINK_UART, 1, 1, 3, &result);
    assert_int_equal(result.leaves, 8902);
    int64_t turns_ns = (int64_t)result.cycles * TURN_NS;
    int64_t expected_ns = NS_PER_MS + 106 * (int64_t)NS_PER_SECOND / 300000 + turns_ns;
    assert_in_range(uart_ns, expected_ns, expected_ns + SLACK_NS);
    expected_ns = 250 * NS_PER_US + 106 * 50 + turns_ns;
    assert_in_range(time_perfts(BOARD_LINK_FIFO, 1, 1, 3, &result), expected_ns,
                    expected_ns + SLACK_NS);
}

static int64_t time_searches(bool takes_help) {
    accel *board = open_board(BOARD_LINK_FIFO, 1, clock_counted(&host_clock));
    accel_job job = {.pos = fen_start_position(), .features = ACCEL_HASH, .depth = 6, .beta = 1};
    job.shares = true;
    job.takes_help = takes_help;
    assert_true(accel_submit(board, &job));
    accel_result result;
    int64_t elapsed_ns = wait_for(board, 1, &result);
    assert_true(result.outcome == ACCEL_DONE && result.score < job.beta);
    assert_true((int64_t)result.cycles * TURN_NS <= elapsed_ns * ACCEL_SLOTS);
    accel_close(board);
    return elapsed_ns;
}

static void a_crew_is_quicker_than_a_slot_but_has_no_more_turns_than_the_ring(void **state) {
    (void)state;
    assert_true(4 * time_searches(true) < time_searches(false));
}

/* One transfer each way, of seven nodes. */
static void a_slow_host_takes_longer_over_a_transfer(void **state) {
    (void)state;
    accel_result result;
    int64_t quick_ns = time_perfts(BOARD_LINK_FIFO, 1, 1, 3, &result);
    node_ns = 7000;
    int64_t slow_ns = time_perfts(BOARD_LINK_FIFO, 1, 1, 3, &result);
    node_ns = 0;
    assert_in_range(slow_ns - quick_ns, 2 * (49000 - 5000) - STEP_NS, 2 * (49000 - 5000) + STEP_NS);
}

static void slots_work_side_by_side_and_further_jobs_queue(void **state) {
    (void)state;
    accel_result result;
    int64_t one_ns = time_perfts(BOARD_LINK_FIFO, 1, 1, 3, &result);
    int64_t turns_ns = (int64_t)result.cycles * TURN_NS;
    assert_in_range(time_perfts(BOARD_LINK_FIFO, 1, 16, 3, &result), one_ns,
                    one_ns + turns_ns / 10);
    assert_in_range(time_perfts(BOARD_LINK_FIFO, 1, 17, 3, &result), one_ns + turns_ns,
                    one_ns + turns_ns * 11 / 10);
    assert_in_range(time_perfts(BOARD_LINK_FIFO, 2, 32, 3, &result), one_ns,
                    one_ns + turns_ns / 10);
}

static void a_shorter_ring_runs_fewer_jobs_faster(void **state) {
    (void)state;
    accel_result result;
    int64_t full_ns = time_perfts(BOARD_LINK_FIFO, 1, 16, 3, &result);
    slots = 4;
    assert_true(time_perfts(BOARD_LINK_FIFO, 1, 4, 3, &result) < full_ns / 3);
    assert_in_range(time_perfts(BOARD_LINK_FIFO, 1, 16, 3, &result), full_ns * 95 / 100,
                    full_ns * 105 / 100);
    slots = ACCEL_SLOTS;
}

static void the_uart_is_the_limit_for_small_jobs(void **state) {
    (void)state;
    accel_result result;
    int64_t sending_ns = (int64_t)60 * 81 * NS_PER_SECOND / 300000;
    assert_in_range(time_perfts(BOARD_LINK_UART, 1, 60, 1, &result), sending_ns + NS_PER_MS,
                    sending_ns + 2 * (int64_t)NS_PER_MS);
}

static void a_cancel_takes_a_round_trip_while_the_core_works_on(void **state) {
    (void)state;
    accel *board = open_board(BOARD_LINK_UART, 1, clock_counted(&host_clock));
    submit_perfts(board, 1, 4);
    int64_t cancelled_ns = 5 * (int64_t)NS_PER_MS;
    clock_sleep_ns(accel_clock(board), cancelled_ns);
    accel_cancel(board, 0);
    accel_result result;
    assert_in_range(wait_for(board, 1, &result) - cancelled_ns, NS_PER_MS, NS_PER_MS * 6 / 5);
    assert_int_equal(result.outcome, ACCEL_CANCELLED);
    assert_in_range((int64_t)result.cycles * TURN_NS, cancelled_ns * 9 / 10, cancelled_ns);
    accel_close(board);
}

static void abandoned_jobs_end_at_once_and_leave_their_slots_to_the_next(void **state) {
    (void)state;
    accel_result result;
    int64_t usual_ns = time_perfts(BOARD_LINK_FIFO, 1, 1, 3, &result);
    accel *board = open_board(BOARD_LINK_FIFO, 1, clock_counted(&host_clock));
    submit_perfts(board, 20, 4);
    clock_sleep_ns(accel_clock(board), NS_PER_MS);
    accel_abandon(board);
    for (int left = 20; left > 0; left--) {
        assert_int_equal(accel_poll(board, &result, 1), 1);
        assert_true(result.outcome == ACCEL_CANCELLED && result.nodes == 0);
    }
    int64_t start_ns = clock_now_ns(accel_clock(board));
    submit_perfts(board, 1, 3);
    assert_in_range(wait_for(board, 1, &result) - start_ns, usual_ns, usual_ns + SLACK_NS);
    assert_int_equal(result.leaves, 8902);
    accel_close(board);
}

/* An entry is 21 bytes, and the board keeps no more than 32 waiting. */
static void a_uart_carries_what_entries_it_can_and_the_result_is_not_held_up(void **state) {
    (void)state;
    accel *board = open_board(BOARD_LINK_UART, 1, clock_counted(&host_clock));
    accel_job job = {.features = ACCEL_HASH,
                     .pos = fen_start_position(),
                     .depth = 6,
                     .beta = 1,
                     .report_depth = 1};
    accel_submit(board, &job);
    accel_result result;
    int64_t elapsed_ns = wait_for(board, 1, &result),
            entry_ns = 21 * (int64_t)NS_PER_SECOND / 300000;
    int64_t searching_ns = (int64_t)result.cycles * TURN_NS;
    int entries = 0;
    for (core_entry entry; accel_take_entry(board, &entry);)
        entries++;
    assert_in_range(entries, searching_ns / entry_ns + 28, searching_ns / entry_ns + 36);
    assert_in_range(elapsed_ns - searching_ns, NS_PER_MS + 32 * entry_ns,
                    NS_PER_MS + 40 * entry_ns);
    accel_close(board);
}

/* A second passes between any two looks, as if simulating were very slow. */
static int64_t hurry(const time_source *clock) {
    (void)clock;
    return host_clock.now_ns += NS_PER_SECOND;
}

static void time_spent_in_a_poll_is_left_out(void **state) {
    (void)state;
    static const time_source hurried = {hurry, NULL};
    accel *board = open_board(BOARD_LINK_FIFO, 1, &hurried);
    accel_result result;
    int64_t before_ns = clock_now_ns(accel_clock(board));
    accel_poll(board, &result, 1);
    /* One second on the way into the poll and one on the way out, but not the one within. */
    assert_int_equal(clock_now_ns(accel_clock(board)) - before_ns, 2 * (int64_t)NS_PER_SECOND);
    accel_close(board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_takes_the_round_trip_its_bytes_and_its_turns),
        cmocka_unit_test(a_crew_is_quicker_than_a_slot_but_has_no_more_turns_than_the_ring),
        cmocka_unit_test(a_slow_host_takes_longer_over_a_transfer),
        cmocka_unit_test(slots_work_side_by_side_and_further_jobs_queue),
        cmocka_unit_test(a_shorter_ring_runs_fewer_jobs_faster),
        cmocka_unit_test(the_uart_is_the_limit_for_small_jobs),
        cmocka_unit_test(a_cancel_takes_a_round_trip_while_the_core_works_on),
        cmocka_unit_test(abandoned_jobs_end_at_once_and_leave_their_slots_to_the_next),
        cmocka_unit_test(a_uart_carries_what_entries_it_can_and_the_result_is_not_held_up),
        cmocka_unit_test(time_spent_in_a_poll_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
