#include "exhibition/ledger.h"

#include <stdlib.h>

#include "base/clock.h"
#include "exhibition/fields.h"

const char *const actor_names[ACTORS] = {"engine", "player", "operator", "server"};

void ledger_free(ledger *match) {
    for (int i = 0; i < match->game_count; i++)
        free(match->games[i].plies);
    free(match->games);
    free(match->boards);
    *match = (ledger){0};
}

chessboard *ledger_board_of(const ledger *match, const json_t *record) {
    int64_t number = json_object_get(record, "board") ? field_number(record, "board") : 1;
    return number >= 1 && number <= match->settings.boards ? &match->boards[number - 1] : NULL;
}

int ledger_next_round(const ledger *match, const chessboard *board) {
    return board->game_number ? ledger_game_at(match, board)->round + 1 : 1;
}

bool ledger_is_game_due(const ledger *match, const chessboard *board) {
    return !ledger_is_playing(match, board) && match->game_count < GAMES_MAX &&
           ledger_next_round(match, board) <= match->settings.games;
}

int ledger_games_under_way(const ledger *match) {
    int count = 0;
    for (int i = 0; i < match->settings.boards; i++)
        count += ledger_is_playing(match, &match->boards[i]);
    return count;
}

bool ledger_is_finished(const ledger *match) {
    for (int i = 0; i < match->settings.boards; i++)
        if (ledger_is_game_due(match, &match->boards[i]))
            return false;
    return ledger_games_under_way(match) == 0;
}

int64_t ledger_clock_ms(const chessboard *board, int color, int64_t spent_ms) {
    int64_t left_ms = board->clocks[color].remaining_ns / NS_PER_MS -
                      (color == board->state.pos.side ? spent_ms : 0);
    return left_ms > 0 ? left_ms : 0;
}

void ledger_points(const ledger *match, const chessboard *board, double *player, double *engine) {
    *player = *engine = 0;
    for (int i = 0; i < match->game_count; i++) {
        const ledger_game *game = &match->games[i];
        bool player_won = (game->result == PGN_WHITE_WINS) == (game->player_color == WHITE);
        double points = game->result == PGN_DRAW ? 0.5 : player_won;
        if (game->result != PGN_UNFINISHED && (!board || game->board == board->index)) {
            *player += points;
            *engine += 1 - points;
        }
    }
}

bool ledger_clocks_after_takeback(const ledger *match, const chessboard *board,
                                  int64_t clocks_ms[COLORS]) {
    const ledger_game *game = ledger_game_at(match, board);
    if (!game || game->how >= FINISH_THREEFOLD || game->ply_count == 0)
        return false;
    for (int color = WHITE; color < COLORS; color++)
        clocks_ms[color] = board->set_ply == game->ply_count
                               ? board->set_ms[color]
                               : game->plies[game->ply_count - 1].clocks_before_ms[color];
    return true;
}

void ledger_move_number(const ledger_game *game, int ply, char text[16]) {
    snprintf(text, 16, "%u%s", game->start.fullmove + (unsigned)(game->start.side + ply) / 2,
             ledger_mover(game, ply) == WHITE ? "." : "...");
}

static const chessboard *last_played_at(const ledger *match) {
    const chessboard *last = NULL;
    for (int i = 0; i < match->settings.boards; i++)
        if (match->boards[i].game_number &&
            (!last || match->boards[i].last_record > last->last_record))
            last = &match->boards[i];
    return last;
}

void ledger_place(const ledger *match, const chessboard *board, char text[PLACE_TEXT_BYTES]) {
    board = board ? board : last_played_at(match);
    const ledger_game *game = board ? ledger_game_at(match, board) : NULL;
    if (!game) {
        snprintf(text, PLACE_TEXT_BYTES, "before move 1 of game %d", match->game_count + 1);
        return;
    }
    char number[16];
    char where[24] = "";
    char last[32] = "the start";
    if (match->settings.boards > 1)
        snprintf(where, sizeof where, " on board %d", board->index + 1);
    if (game->ply_count > 0) {
        ledger_move_number(game, game->ply_count - 1, number);
        snprintf(last, sizeof last, "%s%s", number, game->plies[game->ply_count - 1].san);
    }
    if (game->how)
        snprintf(text, PLACE_TEXT_BYTES, "game %d%s, after its last move, %s", game->number, where,
                 last);
    else
        snprintf(text, PLACE_TEXT_BYTES, "game %d%s, %s's move %u, after %s", game->number, where,
                 board->state.pos.side == WHITE ? "White" : "Black", board->state.pos.fullmove,
                 last);
}
