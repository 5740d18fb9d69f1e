#include "exhibition/rounds.h"

#include "base/clock.h"

enum {
    MOVES_PLANNED = 30,
    /* Kept back on each clock, for starting the engine again after a fault. */
    RESERVE_MS = 5000,
    /* What a move costs besides its search. */
    HANDLING_MS = 20,
    SEARCH_MIN_MS = 5,
};

static int engine_color(const ledger *match, const chessboard *board) {
    return !ledger_game_at(match, board)->player_color;
}

const chessboard *rounds_next(const ledger *match, const int64_t *spent_ms) {
    const chessboard *next = NULL;
    int64_t most = 0;
    for (int i = 0; i < match->settings.boards; i++) {
        const chessboard *board = &match->boards[i];
        if (!ledger_is_live(match, board) || !ledger_is_engines_turn(match, board))
            continue;
        int color = engine_color(match, board);
        int64_t left_ms = ledger_clock_ms(board, color, spent_ms[i]);
        bool is_urgent = game_clock_is_used(&board->clocks[color]) && left_ms < RESERVE_MS;
        int64_t need = is_urgent ? INT64_MAX - left_ms : spent_ms[i];
        if (!next || need > most) {
            next = board;
            most = need;
        }
    }
    return next;
}

int64_t rounds_search_ms(const ledger *match, const int64_t *spent_ms, int64_t untimed_ms) {
    int64_t round_ms = INT64_MAX;
    int boards = 0;
    for (int i = 0; i < match->settings.boards; i++) {
        const chessboard *board = &match->boards[i];
        if (!ledger_is_playing(match, board)) /* a pause may end during the search */
            continue;
        int color = engine_color(match, board);
        const game_clock *clock = &board->clocks[color];
        int64_t spare_ms = ledger_clock_ms(board, color, spent_ms[i]) - RESERVE_MS;
        int64_t own_ms = spare_ms / MOVES_PLANNED + game_clock_increment_ns(clock) / NS_PER_MS / 2;
        own_ms = !game_clock_is_used(clock) ? untimed_ms
                 : own_ms < spare_ms / 2    ? own_ms
                                            : spare_ms / 2;
        round_ms = own_ms < round_ms ? own_ms : round_ms;
        boards++;
    }
    int64_t search_ms = boards ? round_ms / boards - HANDLING_MS : 0;
    return search_ms > SEARCH_MIN_MS ? search_ms : SEARCH_MIN_MS;
}
