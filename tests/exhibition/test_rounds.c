#include "base/clock.h"
#include "base/random.h"
#include "exhibition/rounds.h"
#include "support/check.h"

enum { MOVES = 80, LATE_MS = 15 };

/* Plays a display on simulated time, against people who answer within `reply_ms`. Every search
 * overruns. Returns the least that the engine ever had on a clock. */
static int64_t least_left_ms(int count, const char *control_text, int reply_ms) {
    static chessboard boards[CHESSBOARDS_MAX];
    static ledger_game games[CHESSBOARDS_MAX];
    int64_t spent_ms[CHESSBOARDS_MAX] = {0};
    int64_t replies_ms[CHESSBOARDS_MAX] = {0};
    time_control control;
    assert_int_equal(time_control_parse(control_text, &control, NULL), STATUS_OK);
    ledger match = {
        .settings.boards = count, .game_count = count, .games = games, .boards = boards};
    for (int i = 0; i < count; i++) {
        games[i] = (ledger_game){.player_color = BLACK};
        boards[i] =
            (chessboard){.index = i, .game_number = i + 1, .clocks = {game_clock_start(&control)}};
    }
    rng random = {(uint64_t)count};
    int64_t least_ms = INT64_MAX;
    while (ledger_games_under_way(&match) > 0) {
        const chessboard *due = rounds_next(&match, spent_ms);
        int64_t passed_ms = due ? rounds_search_ms(&match, spent_ms, 0) + LATE_MS : 100;
        for (int i = 0; i < count; i++) {
            spent_ms[i] += passed_ms;
            if (due == &boards[i]) {
                int64_t left_ms = ledger_clock_ms(due, WHITE, spent_ms[i]);
                least_ms = left_ms < least_ms ? left_ms : least_ms;
                game_clock_press(&boards[i].clocks[WHITE], spent_ms[i] * NS_PER_MS);
                games[i].how = ++games[i].ply_count == MOVES ? FINISH_AGREEMENT : FINISH_NONE;
                replies_ms[i] = rng_below(&random, reply_ms + 1);
            } else if (boards[i].state.pos.side == WHITE || spent_ms[i] < replies_ms[i]) {
                continue;
            }
            boards[i].state.pos.side ^= 1;
            spent_ms[i] = 0;
        }
    }
    return least_ms;
}

static void no_flag_falls_however_fast_the_people_move(void **state) {
    (void)state;
    static const char *const controls[] = {"60+1", "300", "900+10", "40/3600:600"};
    for (int count = 2; count <= CHESSBOARDS_MAX; count *= 4)
        for (int i = 0; i < 4; i++)
            for (int reply_ms = 0; reply_ms <= 60000; reply_ms += 30000)
                assert_true(least_left_ms(count, controls[i], reply_ms) >= 1000);
}

static void it_uses_the_time_that_it_has(void **state) {
    (void)state;
    assert_true(least_left_ms(16, "3600", 0) < 900 * 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_flag_falls_however_fast_the_people_move),
        cmocka_unit_test(it_uses_the_time_that_it_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
