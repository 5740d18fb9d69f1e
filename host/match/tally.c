#include "match/tally.h"

#include "base/clock.h"

/* For the first player. */
static int half_points(const match_tally *tally, int index) {
    if (tally->results[index] == PGN_DRAW)
        return 1;
    int winner = tally->results[index] == PGN_WHITE_WINS ? WHITE : BLACK;
    return tally_player(index, winner) == 0 ? 2 : 0;
}

static void add_move(player_tally *mover, const move_record *move) {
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
    tally->results[index] = game->result;
    int points = half_points(tally, index);
    tally->score.wins += points == 2;
    tally->score.draws += points == 1;
    tally->score.losses += points == 0;
    if (tally_has_game(tally, index ^ 1))
        tally->score.pairs[points + half_points(tally, index ^ 1)]++;
    tally->endings[game->ending]++;
    if (ending_is_fault(game->ending))
        tally->players[tally_player(index, game->offender)].faults[game->ending]++;
    for (int ply = game->opening_plies; ply < game->ply_count; ply++) {
        int mover = tally_player(index, game_record_mover(game, ply));
        add_move(&tally->players[mover], &game->moves[ply]);
    }
}
