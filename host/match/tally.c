#include "match/tally.h"

#include "base/clock.h"

static int half_points(pgn_result result, int color) {
    if (result == PGN_DRAW)
        return 1;
    return (result == PGN_WHITE_WINS) == (color == WHITE) ? 2 : 0;
}

static void add_result(match_score *score, const match_tally *tally, int index, int color) {
    int points = half_points(tally->results[index], color);
    score->wins += points == 2;
    score->draws += points == 1;
    score->losses += points == 0;
    if (tally_has_game(tally, index ^ 1))
        score->pairs[points + half_points(tally->results[index ^ 1], !color)]++;
}

static void add_move(engine_tally *mover, const move_record *move) {
    if (mover->moves++ == 0 || move->left_ns < mover->lowest_clock_ns)
        mover->lowest_clock_ns = move->left_ns;
    mover->overruns += move->left_ns < 0;
    mover->seconds += (double)move->elapsed_ns / NS_PER_SECOND;
    mover->nodes += (double)move->nodes;
    /* Engines race to their greatest depth once they see a mate, which would swamp the mean. */
    if (move->score != SCORE_NONE && !score_is_mate(move->score)) {
        mover->scored_moves++;
        mover->depth_sum += move->depth;
    }
}

void tally_add(match_tally *tally, int index, const game_record *game) {
    scheduled_game seats = schedule_game(&tally->schedule, index);
    tally->results[index] = game->result;
    tally->games++;
    tally->endings[game->ending]++;
    for (int color = WHITE; color < COLORS; color++) {
        engine_tally *own = &tally->engines[seats.engines[color]];
        add_result(&own->score, tally, index, color);
        add_result(&own->against[seats.engines[!color]], tally, index, color);
        if (ending_is_fault(game->ending) && game->offender == color)
            own->faults[game->ending]++;
    }
    for (int ply = game->opening_plies; ply < game->ply_count; ply++)
        add_move(&tally->engines[seats.engines[game_record_mover(game, ply)]], &game->moves[ply]);
}

/* One that has not played yet comes last. */
static double share_of_points(const engine_tally *engine) {
    int games = match_score_games(&engine->score);
    return games ? match_score_points(&engine->score) / games : -1;
}

int tally_place(const match_tally *tally, int engine) {
    int place = 1;
    for (int other = 0; other < tally->schedule.engines; other++)
        place += share_of_points(&tally->engines[other]) > share_of_points(&tally->engines[engine]);
    return place;
}
