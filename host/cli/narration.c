#include "cli/narration.h"

#include <inttypes.h>

#include "exhibition/fields.h"

void narrate_text(const char *text) {
    for (; *text; text++)
        putchar(*text >= ' ' && *text <= '~' ? *text : '?');
}

char *narrate_clock(int64_t time_ms, char text[CLOCK_TEXT_BYTES]) {
    int64_t seconds = time_ms / 1000;
    int length = seconds < 3600 ? 0 : sprintf(text, "%" PRId64 ":", seconds / 3600);
    sprintf(text + length, "%0*d:%02d", length ? 2 : 1, (int)(seconds / 60 % 60),
            (int)(seconds % 60));
    return text;
}

static const char *name_of(const ledger_game *game, int color) {
    return color == game->player_color ? game->player : "Zaffre";
}

static void narrate_game(const ledger_game *game) {
    printf("Game %d: %s - %s", game->number, name_of(game, WHITE), name_of(game, BLACK));
    if (game->elo)
        printf(", at level %d", game->elo);
    putchar('\n');
}

static void narrate_checks(const json_t *checks) {
    puts("Checked before play:");
    for (size_t i = 0; i < json_array_size(checks); i++)
        printf("  %s\n", json_string_value(json_array_get(checks, i)));
}

static void narrate_start(const ledger *match, const json_t *record) {
    char place[PLACE_TEXT_BYTES];
    narrate_checks(json_object_get(record, "checks"));
    ledger_place(match, NULL, place);
    if (match->game_count)
        printf("Resuming at %s.\n", place);
}

void narrate_record(const ledger *match, const json_t *record) {
    const chessboard *board = ledger_board_of(match, record);
    const ledger_game *game = ledger_game_at(match, board);
    int color = field_is(record, "color", "black");
    char text[PLACE_TEXT_BYTES];
    char where[24] = "";
    if (match->settings.boards > 1)
        snprintf(where, sizeof where, "Board %d: ", board->index + 1);
    if (field_is(record, "type", "start")) {
        narrate_start(match, record);
    } else if (field_is(record, "type", "game")) {
        printf("\n%s", where);
        narrate_game(game);
    } else if (field_is(record, "type", "move")) {
        int ply = game->ply_count - 1;
        ledger_move_number(game, ply, text);
        printf("%s%s plays %s%s\n", where, name_of(game, ledger_mover(game, ply)), text,
               game->plies[ply].san);
    } else if (field_is(record, "type", "result")) {
        laws_describe(game->how, game->result, text);
        printf("%s%s: %s.\n", where, pgn_result_text(game->result), text);
    } else if (field_is(record, "type", "correction")) {
        game = &match->games[field_number(record, "game") - 1];
        printf("Game %d is corrected to %s.\n", game->number, pgn_result_text(game->result));
    } else if (field_is(record, "type", "offer") || field_is(record, "type", "decline")) {
        printf("%s%s %ss a draw.\n", where, name_of(game, color), field_text(record, "type"));
    } else if (field_is(record, "type", "takeback")) {
        ledger_place(match, board, text);
        printf("Taken back to %s.\n", text);
    }
}
