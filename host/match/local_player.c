#include "match/local_player.h"

#include "base/clock.h"

static status prepare(player *self, error_message *error) {
    return engine_prepare(((local_player *)self)->own, error);
}

static player_outcome new_game(player *self, error_message *detail) {
    return engine_new_game(((local_player *)self)->own, detail) == STATUS_OK ? PLAYER_OK
                                                                             : PLAYER_CRASHED;
}

static player_outcome choose_move(player *self, const move_request *request, move_record *move,
                                  error_message *detail) {
    const game_clock *clock = &request->clocks[request->game->state.pos.side];
    search_limits limits = {.depth = (int)request->limits->depth,
                            .nodes = (uint64_t)request->limits->nodes,
                            .movetime_ms = request->limits->movetime_ms,
                            .has_clock = game_clock_is_used(clock),
                            .clock_ms = clock->remaining_ns / NS_PER_MS,
                            .increment_ms = game_clock_increment_ns(clock) / NS_PER_MS,
                            .moves_to_go = clock->moves_to_go};
    search_result found;
    if (engine_search(((local_player *)self)->own, &request->game->state, &limits, NULL, &found,
                      detail) != STATUS_OK)
        return PLAYER_CRASHED;
    *move = (move_record){search_best_move(&found), found.best.score,
                          found.best.depth,         (int64_t)search_nodes(&found.best.counters),
                          found.best.elapsed_ns,    0};
    return PLAYER_OK;
}

static void leave_open(player *self) {
    (void)self;
}

local_player local_player_of(engine *own) {
    return (local_player){{prepare, new_game, choose_move, leave_open}, own};
}
