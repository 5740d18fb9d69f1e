#include "chess/pgn.h"

#include <string.h>
#include <strings.h>

#include "base/util.h"

const char *pgn_find_tag(const pgn_game *game, const char *name) {
    for (int i = game->tag_count - 1; i >= 0; i--)
        if (strcasecmp(game->tags[i].name, name) == 0)
            return game->tags[i].value;
    return NULL;
}

pgn_variant pgn_variant_named(const char *name) {
    static const char *const standard[] = {"", "?", "standard", "chess", "normal", "fromposition"};
    static const char *const chess960[] = {
        "chess960",           "960",           "frc",       "fischerandom",
        "fischerrandomchess", "fischerrandom", "freestyle", "freestylechess"};
    char bare[32] = "";
    for (size_t length = 0; *name && length + 1 < sizeof bare; name++)
        if (!strchr(" -_", *name))
            bare[length++] = *name;
    for (int i = 0; i < COUNT_OF(standard); i++)
        if (strcasecmp(bare, standard[i]) == 0)
            return PGN_STANDARD;
    for (int i = 0; i < COUNT_OF(chess960); i++)
        if (strcasecmp(bare, chess960[i]) == 0)
            return PGN_CHESS960;
    return PGN_OTHER_VARIANT;
}

status pgn_visit_file(const char *path, const pgn_visitor *visitor, error_message *error) {
    pgn_reader *reader = NULL;
    status result = pgn_reader_open(path, &reader, error);
    while (result == STATUS_OK) {
        pgn_game game;
        result = pgn_read(reader, &game, error);
        if (result == STATUS_OK) {
            result = visitor->on_game(visitor->context, &game, error);
        } else if (result == STATUS_BAD_INPUT) {
            if (visitor->on_bad_game)
                visitor->on_bad_game(visitor->context, error);
            result = STATUS_OK;
        }
    }
    pgn_reader_close(reader);
    return result == STATUS_END ? STATUS_OK : result;
}

void pgn_advance(position *pos, chess_move move) {
    if (move != MOVE_NONE) {
        position_advance(pos, move);
        return;
    }
    position before = *pos;
    position_pass(&before, pos);
    pos->fullmove = before.fullmove + (before.side == BLACK);
}

const char *pgn_result_text(pgn_result result) {
    static const char *const texts[] = {"*", "1-0", "0-1", "1/2-1/2"};
    return texts[result];
}

bool pgn_result_parse(const char *text, pgn_result *result) {
    static const struct {
        const char *text;
        pgn_result result;
    } spellings[] = {
        {"*", PGN_UNFINISHED},   {"1-0", PGN_WHITE_WINS},  {"0-1", PGN_BLACK_WINS},
        {"1/2-1/2", PGN_DRAW},   {"1:0", PGN_WHITE_WINS},  {"0:1", PGN_BLACK_WINS},
        {"1/2:1/2", PGN_DRAW},   {"1/2", PGN_DRAW},        {"0.5-0.5", PGN_DRAW},
        {"0,5-0,5", PGN_DRAW},   {"=-=", PGN_DRAW},        {"1-O", PGN_WHITE_WINS},
        {"O-1", PGN_BLACK_WINS}, {"1-0.", PGN_WHITE_WINS}, {"0-1.", PGN_BLACK_WINS},
        {"1/2-1/2.", PGN_DRAW},
    };
    for (int i = 0; i < COUNT_OF(spellings); i++) {
        if (text[0] == spellings[i].text[0] && strcasecmp(text, spellings[i].text) == 0) {
            *result = spellings[i].result;
            return true;
        }
    }
    return false;
}
