#include "analysis/review.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "chess/movegen.h"

enum { SHORT_LINE_PLIES = 6 };

status review_start(game_review *review, const pgn_game *game, error_message *error) {
    size_t positions = (size_t)game->ply_count + 1;
    *review = (game_review){
        .game = game,
        .unsearched = (int)positions,
        .alternatives = calloc(positions, sizeof *review->alternatives),
        .moves = calloc(positions, sizeof *review->moves),
    };
    if (review->alternatives && review->moves)
        return STATUS_OK;
    review_free(review);
    return error_set(error, STATUS_FAILED, "out of memory for the review");
}

void review_free(game_review *review) {
    free(review->alternatives);
    free(review->moves);
    *review = (game_review){0};
}

static void replay(const pgn_game *game, int plies, game_state *state) {
    game_start(state, &game->start);
    for (int ply = 0; ply < plies; ply++) {
        if (game->plies[ply].move) {
            game_play(state, game->plies[ply].move);
        } else {
            position passed = state->pos;
            pgn_advance(&passed, MOVE_NONE);
            game_start(state, &passed);
        }
    }
}

bool review_ask(game_review *review, game_state *state, search_limits *limits) {
    for (; review->unsearched > 0; review->unsearched--) {
        int ply = review->unsearched - 1;
        bool is_final = ply == review->game->ply_count;
        replay(review->game, ply, state);
        game_ending ending = is_final ? game_check_ending(state) : GAME_ONGOING;
        review->alternatives[ply].score = ending == GAME_CHECKMATE ? -SCORE_MATE : SCORE_DRAW;
        chess_move moves[MOVES_MAX];
        int count = ending == GAME_ONGOING ? movegen_all(&state->pos, moves) : 0;
        limits->move_count = 0;
        for (int i = 0; i < count; i++)
            if (is_final || moves[i] != review->game->plies[ply].move)
                limits->moves[limits->move_count++] = moves[i];
        if (limits->move_count > 0)
            return true;
    }
    return false;
}

void review_answer(game_review *review, int score, const chess_move *moves, int count) {
    assert(review->unsearched > 0);
    review_line *line = &review->alternatives[--review->unsearched];
    *line = (review_line){.score = clamp_int(score, -SCORE_MATE, SCORE_MATE)};
    game_state state;
    replay(review->game, review->unsearched, &state);
    for (int i = 0; i < min_int(count, REVIEW_LINE_PLIES) && movegen_is_legal(&state.pos, moves[i]);
         i++) {
        line->moves[line->length++] = moves[i];
        position_advance(&state.pos, moves[i]);
    }
}

/* A search that ends just as it finds a better move may give no more of its line. A shallow search,
 * mostly from the hash table, supplies the rest. */
static status lengthen(engine *searcher, game_state *state, search_report *report,
                       error_message *error) {
    variation *line = &report->pv;
    if (line->length >= min_int(report->depth, SHORT_LINE_PLIES))
        return STATUS_OK;
    for (int ply = 0; ply < line->length; ply++)
        game_play(state, line->moves[ply]);
    if (game_check_ending(state) != GAME_ONGOING)
        return STATUS_OK;
    search_limits limits = {.depth = min_int(report->depth - line->length, SHORT_LINE_PLIES)};
    limits.move_count = movegen_all(&state->pos, limits.moves); /* which keeps the book out */
    search_result rest;
    status result = engine_search(searcher, state, &limits, NULL, &rest, error);
    for (int ply = 0; ply < rest.best.pv.length && line->length < REVIEW_LINE_PLIES; ply++)
        line->moves[line->length++] = rest.best.pv.moves[ply];
    return result;
}

status review_step(game_review *review, engine *searcher, search_limits limits,
                   error_message *error) {
    bool is_first = review->unsearched > review->game->ply_count;
    status result = is_first ? engine_new_game(searcher, error) : STATUS_OK;
    game_state state;
    if (result != STATUS_OK || !review_ask(review, &state, &limits))
        return result;
    search_result found;
    result = engine_search(searcher, &state, &limits, NULL, &found, error);
    if (result == STATUS_OK)
        result = lengthen(searcher, &state, &found.best, error);
    if (result == STATUS_OK)
        review_answer(review, found.best.score, found.best.pv.moves, found.best.pv.length);
    return result;
}

/* `move`, and then `rest`. A mate is one ply further off. */
static review_line lead_into(chess_move move, const review_line *rest) {
    review_line line = {-rest->score, min_int(rest->length + 1, REVIEW_LINE_PLIES), {move}};
    if (score_is_mate(line.score))
        line.score += line.score > 0 ? -1 : 1;
    memcpy(line.moves + 1, rest->moves, (size_t)(line.length - 1) * sizeof *line.moves);
    return line;
}

static void judge_move(move_review *move, const review_line *other, const eval_weights *terms) {
    bool is_best = other->length == 0 || move->played.score >= other->score;
    move->best = is_best ? move->played : *other;
    move->loss_cp = judgement_loss_cp(move->best.score, move->played.score);
    move->judgement = judgement_of(move->best.score, move->played.score);
    if (move->judgement != JUDGEMENT_NONE)
        reason_give(&move->before, &move->best, &move->played, terms, move->reason);
}

static player_review sum_up(const game_review *review, int color) {
    player_review player = {0};
    double lost_chances = 0;
    double lost_cp = 0;
    for (int ply = 0; ply < review->game->ply_count; ply++) {
        const move_review *move = &review->moves[ply];
        if (move->before.side != color || !move->played.length || !review->alternatives[ply].length)
            continue;
        player.moves++;
        player.counts[move->judgement]++;
        lost_chances += judgement_chances(move->best.score) - judgement_chances(move->played.score);
        lost_cp += move->loss_cp;
    }
    player.accuracy = player.moves ? judgement_accuracy(lost_chances / player.moves) : NAN;
    player.mean_loss_cp = player.moves ? lost_cp / player.moves : NAN;
    return player;
}

void review_conclude(game_review *review, const eval_weights *terms) {
    assert(review->unsearched == 0);
    const pgn_game *game = review->game;
    move_review *moves = review->moves;
    moves[0].before = game->start;
    for (int ply = 0; ply < game->ply_count; ply++) {
        moves[ply + 1].before = moves[ply].before;
        pgn_advance(&moves[ply + 1].before, game->plies[ply].move);
    }
    for (int ply = game->ply_count; ply >= 0; ply--) {
        if (ply == game->ply_count || !game->plies[ply].move) {
            moves[ply].best = review->alternatives[ply];
        } else {
            moves[ply].played = lead_into(game->plies[ply].move, &moves[ply + 1].best);
            judge_move(&moves[ply], &review->alternatives[ply], terms);
        }
    }
    for (int color = WHITE; color < COLORS; color++)
        review->players[color] = sum_up(review, color);
}

int review_white_score(const game_review *review, int plies) {
    const move_review *next = &review->moves[plies];
    return next->before.side == WHITE ? next->best.score : -next->best.score;
}

char *review_score_text(int white_score, char text[REVIEW_SCORE_BYTES]) {
    int moves = score_mate_moves(abs(white_score));
    if (score_is_mate(white_score))
        snprintf(text, REVIEW_SCORE_BYTES, "#%d", white_score > 0 ? moves : -moves);
    else
        snprintf(text, REVIEW_SCORE_BYTES, "%.2f", white_score / 100.0);
    return text;
}
