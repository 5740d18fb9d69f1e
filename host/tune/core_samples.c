#include "tune/core_samples.h"

#include <stdlib.h>

#include "base/util.h"
#include "chess/movegen.h"
#include "chess/pgn.h"
#include "eval/network/sums.h"
#include "search/exchange.h"

enum { HELD_OUT_ONE_IN = 20, STRAY_PLIES_MAX = 15, TRIES_FOR_A_SOUND_MOVE = 3 };

/* As in a search, most moves lose nothing at once, and what hangs is usually taken. */
static chess_move stray_move(const position *pos, rng *random) {
    chess_move moves[MOVES_MAX];
    int count = rng_below(random, 4) ? movegen_noisy(pos, moves) : 0;
    for (int i = 0; i < count; i++)
        if (exchange_gains(pos, moves[i], rng_below(random, 3)))
            return moves[i];
    count = movegen_all(pos, moves);
    chess_move move = MOVE_NONE;
    for (int tries = 0; count && tries < TRIES_FOR_A_SOUND_MOVE; tries++) {
        move = moves[rng_below(random, count)];
        if (exchange_gains(pos, move, 0))
            break;
    }
    return move;
}

static position stray_from(position pos, rng *random) {
    chess_move move;
    for (int left = rng_between(random, 1, STRAY_PLIES_MAX);
         left > 0 && (move = stray_move(&pos, random)); left--)
        position_advance(&pos, move);
    return pos;
}

static bool add_sample(core_samples *samples, const core_sampler *sampler, const position *pos) {
    core_reading reading = {0};
    core_read_position(pos, &reading);
    if (pos->checkers || reading.input_count > CORE_SAMPLE_INPUTS)
        return true;
    if (samples->count == samples->capacity) {
        int64_t capacity = samples->capacity * 3 / 2 + 4096;
        core_sample *items = realloc(samples->items, (size_t)capacity * sizeof *items);
        if (!items)
            return false;
        samples->items = items;
        samples->capacity = capacity;
    }
    core_sample *sample = &samples->items[samples->count++];
    sample->input_count = (uint8_t)reading.input_count;
    sample->phase = (uint8_t)min_int(reading.force[0] + reading.force[1], CORE_PHASE_MAX);
    sample->host_cp =
        (int16_t)(sampler->net && network_covers(pos) ? network_evaluate_afresh(sampler->net, pos)
                                                      : eval_position(sampler->host, pos));
    for (int i = 0; i < reading.input_count; i++)
        sample->inputs[i] = reading.inputs[i];
    for (int side = 0; side < COLORS; side++) {
        sample->scale_addresses[side] = (uint16_t)reading.scale_addresses[side];
        for (int table = 0; table < CORE_TABLES; table++)
            sample->addresses[side][table] = (uint16_t)reading.addresses[side][table];
    }
    return true;
}

static bool add_game(core_sampler *sampler, const pgn_game *game) {
    core_samples *samples =
        ++sampler->games % HELD_OUT_ONE_IN ? &sampler->fitted : &sampler->held_out;
    position played = game->start;
    for (int ply = 0; ply < game->ply_count; ply++) {
        pgn_advance(&played, game->plies[ply].move);
        for (int i = 0; i < sampler->per_move; i++) {
            position pos = stray_from(played, &sampler->random);
            if (!add_sample(samples, sampler, &pos))
                return false;
        }
    }
    return true;
}

static status take_game(void *sampler, const pgn_game *game, error_message *error) {
    return game->ply_count == 0 || add_game(sampler, game)
               ? STATUS_OK
               : error_set(error, STATUS_FAILED, "out of memory; give fewer games");
}

static void skip_game(void *context, const error_message *reason) {
    core_sampler *sampler = context;
    if (sampler->skipped++ == 0)
        sampler->first_problem = *reason;
}

status core_sampler_read(core_sampler *sampler, const char *path, error_message *error) {
    int64_t games_before = sampler->games;
    status result = pgn_visit_file(path, &(pgn_visitor){sampler, take_game, skip_game}, error);
    if (result != STATUS_OK)
        return result;
    return sampler->games > games_before
               ? STATUS_OK
               : error_set(error, STATUS_BAD_INPUT, "%s holds no game with a move", path);
}
