/* Positions, games and UCI. */
#include <string.h>

#include "chess/epd.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "chess/notation.h"
#include "chess/pgn.h"
#include "engine/options.h"
#include "engine/uci_offer.h"
#include "engine/uci_reply.h"
#include "engine/uci_text.h"
#include "exhibition/thought.h"
#include "fuzz.h"
#include "match/game_clock.h"

/* A second line is a move. */
void fuzz_fen(char *bytes, size_t length) {
    (void)length;
    position pos;
    error_message message;
    chess_move move;
    if (fen_parse(strsep(&bytes, "\n"), &pos, &message) != STATUS_OK)
        return;
    fuzz_check_position(&pos);
    if (bytes && notation_parse(&pos, bytes, &move, &message) == STATUS_OK)
        REQUIRE(movegen_is_legal(&pos, move));
}

void fuzz_epd(char *bytes, size_t length) {
    line_reader *reader;
    epd_record record;
    error_message message;
    if (line_reader_open(fuzz_file(bytes, length), &reader, &message) != STATUS_OK)
        return;
    for (status result; (result = epd_read(reader, &record, &message)) != STATUS_END;) {
        for (int i = 0; result == STATUS_OK && i < record.operation_count; i++)
            REQUIRE(epd_find(&record, record.operations[i].opcode));
        if (result == STATUS_OK)
            fuzz_check_position(&record.pos);
    }
    line_reader_close(reader);
}

static void check_line(void *context, const pgn_game *game) {
    (void)context;
    position pos = game->start;
    for (int i = 0; i < game->ply_count; i++) {
        chess_move move = game->plies[i].move;
        REQUIRE(move ? movegen_is_legal(&pos, move) : !pos.checkers);
        pgn_advance(&pos, move);
    }
}

/* What we write must read back as the same games, whatever their tags and comments hold. */
void fuzz_pgn(char *bytes, size_t length) {
    char *written = NULL;
    size_t written_bytes = 0;
    FILE *out = open_memstream(&written, &written_bytes);
    uint64_t sums[2] = {0};
    for (int pass = 0; pass < 2; pass++) {
        pgn_reader *reader = NULL;
        pgn_game game;
        error_message message;
        const char *path = pass ? fuzz_file(written, written_bytes) : fuzz_file(bytes, length);
        pgn_reader_open(path, &reader, &message);
        if (reader && length % 2)
            pgn_reader_follow_variations(reader, check_line, NULL);
        if (reader && length % 4 >= 2)
            pgn_reader_keep_all(reader);
        for (status result; reader && (result = pgn_read(reader, &game, &message)) != STATUS_END;) {
            if (result != STATUS_OK || game.tag_count > PGN_MAX_TAGS / 2)
                continue;
            check_line(NULL, &game);
            sums[pass] =
                sums[pass] * 31 + game.start.key + game.result + (unsigned)game.ply_count * 4;
            if (pass == 0)
                pgn_write(out, &game);
        }
        pgn_reader_close(reader);
        fflush(out);
    }
    fclose(out);
    free(written);
    REQUIRE(sums[0] == sums[1]);
}

static void hear_as_client(char *whole) {
    uci_reply reply;
    uci_reply_read(whole, &reply);
    json_t *thought = thought_create();
    thought_hear(thought, &reply);
    int score = thought_score(thought);
    REQUIRE(score == SCORE_NONE || abs(score) <= SCORE_MATE);
    json_decref(thought);
    REQUIRE(reply.info.score == SCORE_NONE || abs(reply.info.score) <= SCORE_MATE);
}

/* Each line is what follows a command, which its first letter chooses; both ends are tried. */
void fuzz_uci(char *bytes, size_t length) {
    (void)length;
    game_state game = {.pos = fen_start_position()};
    engine_options options = engine_default_options();
    error_message message;
    for (char *line; (line = strsep(&bytes, "\n"));) {
        char *rest = line + strcspn(line, " ");
        char *name;
        char *value;
        uci_go go;
        uci_offer offer;
        char command[UCI_SETOPTION_BYTES];
        if (*line == 'p' &&
            uci_parse_position(rest, options.is_chess960, &game, &message) == STATUS_OK)
            fuzz_check_position(&game.pos);
        else if (*line == 'g')
            uci_parse_go(rest, &game.pos, &go, &message);
        else if (*line == 's' && uci_parse_setoption(rest, &name, &value, &message) == STATUS_OK)
            engine_options_set(&options, name, value, &message);
        else if (*line == 'i')
            hear_as_client(line);
        else if (*line == 'o' && uci_offer_read(rest, &offer) && bytes)
            uci_offer_setoption(&offer, bytes, command, &message);
        else if (*line == 't')
            time_control_parse(rest, &(time_control){0}, &message);
    }
}
