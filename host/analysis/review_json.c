#include "analysis/review_json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/annotate.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "eval/wdl.h"

void review_json_players(json_writer *json, const game_review *review) {
    static const char *const keys[COLORS] = {"white", "black"};
    for (int color = WHITE; color < COLORS; color++) {
        const player_review *player = &review->players[color];
        json_open_object(json, keys[color]);
        json_put_string(json, "name", pgn_find_tag(review->game, keys[color]));
        json_put_real(json, "accuracy", round(10 * player->accuracy) / 10);
        json_put_real(json, "mean_loss_cp", round(player->mean_loss_cp));
        json_put_int(json, "inaccuracies", player->counts[JUDGEMENT_INACCURACY]);
        json_put_int(json, "mistakes", player->counts[JUDGEMENT_MISTAKE]);
        json_put_int(json, "blunders", player->counts[JUDGEMENT_BLUNDER]);
        json_close_object(json);
    }
    json_put_string(json, "result", pgn_result_text(review->game->result));
}

static const char *san_of(const position *pos, chess_move move, char text[MOVE_TEXT_BYTES]) {
    return move ? notation_san(pos, move, text) : "--";
}

static void put_score(json_writer *json, const game_review *review, int plies) {
    int score = review_white_score(review, plies);
    char text[REVIEW_SCORE_BYTES];
    json_put_string(json, "eval", review_score_text(score, text));
    json_put_real(json, "chances", round(1000 * judgement_chances(score)) / 1000);
    const move_review *next = &review->moves[plies];
    bool is_drawn = next->best.length == 0 && score == SCORE_DRAW;
    wdl_chances odds = is_drawn ? (wdl_chances){.draw = 1000} : wdl_of(score, &next->before);
    json_put_value(json, "wdl", json_pack("[iii]", odds.win, odds.draw, odds.loss));
}

void review_json_move(json_writer *json, const game_review *review, int ply) {
    const move_review *move = &review->moves[ply];
    chess_move played = review->game->plies[ply].move;
    char text[MOVE_TEXT_BYTES];
    json_put_int(json, "ply", ply + 1);
    json_put_string(json, "move", notation_uci(played, text));
    json_put_string(json, "san", san_of(&move->before, played, text));
    json_put_string(json, "best", notation_uci(move->best.moves[0], text));
    json_put_string(json, "best_san", san_of(&move->before, move->best.moves[0], text));
    json_put_int(json, "loss_cp", move->loss_cp);
    json_put_string(json, "judgement", judgement_name(move->judgement));
    json_put_string(json, "reason", move->judgement ? move->reason : NULL);
    put_score(json, review, ply + 1);
}

static void put_fen(json_writer *json, const position *pos) {
    char fen[FEN_MAX_BYTES];
    fen_format(pos, fen);
    json_put_string(json, "fen", fen);
}

static void put_comment(json_writer *json, const char *comment, size_t length) {
    char *copy = length ? strndup(comment, length) : NULL;
    for (char *at = copy; at && (at = strpbrk(at, PGN_COMMENT_BREAK));)
        *at = ' ';
    json_put_string(json, "comment", copy);
    free(copy);
}

static void put_line(json_writer *json, const char *key, position pos, const review_line *line) {
    char text[MOVE_TEXT_BYTES];
    json_open_array(json, key);
    for (int i = 0; i < line->length; i++) {
        json_open_object(json, NULL);
        json_put_string(json, "move", notation_uci(line->moves[i], text));
        json_put_string(json, "san", notation_san(&pos, line->moves[i], text));
        position_advance(&pos, line->moves[i]);
        put_fen(json, &pos);
        json_close_object(json);
    }
    json_close_array(json);
}

void review_json_game(json_writer *json, const game_review *review) {
    const pgn_game *game = review->game;
    review_json_players(json, review);
    json_open_object(json, "tags");
    for (int i = 0; i < game->tag_count; i++)
        json_put_string(json, game->tags[i].name, game->tags[i].value);
    json_close_object(json);
    json_open_object(json, "start");
    put_fen(json, &game->start);
    put_score(json, review, 0);
    put_comment(json, game->comment, game->comment ? strlen(game->comment) : 0);
    json_close_object(json);
    json_open_array(json, "moves");
    for (int ply = 0; ply < game->ply_count; ply++) {
        const move_review *move = &review->moves[ply];
        json_open_object(json, NULL);
        review_json_move(json, review, ply);
        put_fen(json, &review->moves[ply + 1].before);
        put_comment(json, game->plies[ply].comment, (size_t)annotate_own_comment_length(game, ply));
        if (move->judgement != JUDGEMENT_NONE) {
            put_line(json, "best_line", move->before, &move->best);
            put_line(json, "played_line", move->before, &move->played);
        }
        json_close_object(json);
    }
    json_close_array(json);
}
