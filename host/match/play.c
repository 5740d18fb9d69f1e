#include "match/play.h"

#include "base/clock.h"

static int64_t allowed_ns(const game_setup *setup, const game_clock *clock, int color) {
    int64_t movetime_ms = setup->limits[color]->movetime_ms;
    if (game_clock_is_used(clock))
        return clock->remaining_ns + setup->margin_ns;
    if (movetime_ms > 0)
        return (movetime_ms + MOVETIME_SLACK_MS) * NS_PER_MS + setup->margin_ns;
    return PLAYER_UNTIMED;
}

static player_outcome take_turn(const game_setup *setup, game_record *game,
                                game_clock clocks[COLORS], error_message *detail) {
    int color = game->state.pos.side;
    game_clock *clock = &clocks[color];
    move_request request = {
        .game = game,
        .clocks = clocks,
        .limits = setup->limits[color],
        .allowed_ns = allowed_ns(setup, clock, color),
    };
    player *mover = setup->players[color];
    move_record move = {.score = SCORE_NONE};
    player_outcome outcome = mover->choose_move(mover, &request, &move, detail);
    bool is_late = move.elapsed_ns > request.allowed_ns;
    if (outcome == PLAYER_TOO_SLOW || (outcome == PLAYER_OK && is_late)) {
        error_set(detail, STATUS_OK, "took %.1f ms with %.1f allowed",
                  (double)move.elapsed_ns / NS_PER_MS, (double)request.allowed_ns / NS_PER_MS);
        return PLAYER_TOO_SLOW;
    }
    if (outcome == PLAYER_OK) {
        if (game_clock_is_used(clock)) {
            move.left_ns = clock->remaining_ns - move.elapsed_ns;
            game_clock_press(clock, move.elapsed_ns);
        }
        game_record_add(game, &move);
    }
    return outcome;
}

bool play_game(const game_setup *setup, game_record *game) {
    static const record_ending faults[] = {
        [PLAYER_TOO_SLOW] = ENDING_TIME_FORFEIT,
        [PLAYER_ILLEGAL_MOVE] = ENDING_ILLEGAL_MOVE,
        [PLAYER_CRASHED] = ENDING_CRASH,
        [PLAYER_HUNG] = ENDING_HANG,
    };
    game_clock clocks[COLORS];
    error_message detail = {""};
    player_outcome outcome = PLAYER_OK;
    int last_asked = WHITE;
    for (int color = WHITE; color < COLORS && outcome == PLAYER_OK; color++) {
        last_asked = color;
        clocks[color] = game_clock_start(&setup->limits[color]->clock);
        outcome = setup->players[color]->new_game(setup->players[color], &detail);
    }
    while (outcome == PLAYER_OK && !referee_judge(game, &setup->rules)) {
        last_asked = game->state.pos.side;
        outcome = take_turn(setup, game, clocks, &detail);
    }
    if (outcome != PLAYER_OK && outcome != PLAYER_CANCELLED)
        referee_forfeit(game, last_asked, faults[outcome], detail.text);
    return outcome != PLAYER_CANCELLED;
}
