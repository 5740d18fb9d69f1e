#include "exhibition/ledger.h"

#include <stdlib.h>

const char *const actor_names[ACTORS] = {"engine", "player", "operator", "server"};
const char *const color_names[COLORS] = {"white", "black"};

void ledger_free(ledger *match) {
    for (int i = 0; i < match->game_count; i++)
        free(match->games[i].plies);
    free(match->games);
    *match = (ledger){0};
}

void ledger_points(const ledger *match, double *player, double *engine) {
    *player = *engine = 0;
    for (int i = 0; i < match->game_count; i++) {
        const ledger_game *game = &match->games[i];
        bool player_won = (game->result == PGN_WHITE_WINS) == (game->player_color == WHITE);
        double points = game->result == PGN_DRAW ? 0.5 : player_won;
        if (game->result != PGN_UNFINISHED) {
            *player += points;
            *engine += 1 - points;
        }
    }
}

void ledger_move_number(const ledger *match, int ply, char text[16]) {
    snprintf(text, 16, "%u%s", match->start.fullmove + (unsigned)(match->start.side + ply) / 2,
             ledger_mover(match, ply) == WHITE ? "." : "...");
}

void ledger_place(const ledger *match, char text[PLACE_TEXT_BYTES]) {
    const ledger_game *game = ledger_last_game(match);
    if (!game) {
        snprintf(text, PLACE_TEXT_BYTES, "before move 1 of game 1");
        return;
    }
    char number[16];
    char last[40] = "the start";
    if (game->ply_count > 0) {
        ledger_move_number(match, game->ply_count - 1, number);
        snprintf(last, sizeof last, "%s%s", number, game->plies[game->ply_count - 1].san);
    }
    unsigned next = match->state.pos.fullmove;
    if (ledger_is_playing(match))
        snprintf(text, PLACE_TEXT_BYTES, "game %d, %s's move %u, after %s", match->game_count,
                 match->state.pos.side == WHITE ? "White" : "Black", next, last);
    else
        snprintf(text, PLACE_TEXT_BYTES, "game %d, after its last move, %s", match->game_count,
                 last);
}
