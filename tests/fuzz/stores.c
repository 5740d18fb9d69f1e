/* The files that users keep: books, weights, journals and exhibition logs. */
#include <string.h>

#include "base/journal.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "eval/eval.h"
#include "exhibition/export.h"
#include "exhibition/records.h"
#include "fuzz.h"
#include "knowledge/book.h"
#include "match/archive.h"

void fuzz_book(char *bytes, size_t length) {
    book *opened;
    error_message message;
    if (book_open(fuzz_file(bytes, length), &opened, &message) != STATUS_OK)
        return;
    game_state game = {.pos = fen_start_position()};
    rng random = {length};
    for (int ply = 0; ply < 20; ply++) {
        book_move moves[MOVES_MAX];
        for (int i = book_moves(opened, &game.pos, game.last_move, moves); i-- > 0;)
            REQUIRE(movegen_is_legal(&game.pos, moves[i].move));
        chess_move move = book_pick(opened, &game.pos, game.last_move, &random);
        if (!move)
            break;
        REQUIRE(movegen_is_legal(&game.pos, move));
        game_play(&game, move);
    }
    book_close(opened);
}

/* Weights that are let in must not overflow, even with the most men that promotions allow. */
void fuzz_weights(char *bytes, size_t length) {
    eval_weights *weights;
    error_message message;
    if (eval_weights_load(fuzz_file(bytes, length), &weights, &message) != STATUS_OK)
        return;
    evaluator *eval = eval_create(weights);
    position pos;
    REQUIRE(fen_parse("7k/6pp/8/8/8/QQ6/QQQQQQ2/RNBQKBNR w - - 0 1", &pos, NULL) == STATUS_OK);
    REQUIRE(abs(eval_position(eval, &pos)) <= SCORE_EVAL_MAX);
    REQUIRE(abs(core_eval(eval_weights_core(weights), &pos)) <= SCORE_EVAL_MAX);
    eval_destroy(eval);
    free(weights);
}

/* A fuzzer cannot guess checksums, so unless the input is a whole journal, its lines get them. */
void fuzz_journal(char *bytes, size_t length) {
    static match_tally tally;
    error_message message;
    bool is_whole = *bytes == 'z';
    const char *path = fuzz_file(bytes, is_whole ? length : 0);
    if (!is_whole) {
        journal *log;
        journal_format format = {.kind = "zaffre-match-journal", .version = MATCH_JOURNAL_VERSION};
        REQUIRE(journal_open(path, &format, &log, &message) == STATUS_OK);
        for (const char *line; (line = strsep(&bytes, "\n"));)
            journal_append(log, line, &message);
        journal_close(log);
    }
    match_archive *archive = NULL;
    archive_options options = {path,       "/dev/null", "seed 1\n", "Event",
                               {"A", "B"}, {"-", "-"},  false};
    tally.schedule.engines = 2;
    archive_open(&options, &tally, &archive, &message);
    archive_close(archive);
    if (tally.games > 0)
        memset(&tally, 0, sizeof tally);
}

/* Likewise the input is read as a log, and then its lines as records whose hashes are good. */
void fuzz_log(char *bytes, size_t length) {
    ledger match = {0};
    chain_end end;
    error_message message;
    FILE *log = fopen(fuzz_file(bytes, length), "re");
    REQUIRE(log);
    chain_read(log, records_apply, &match, &end, &message);
    fclose(log);
    ledger_free(&match);
    chain_head head = chain_empty_head();
    for (const char *line; (line = strsep(&bytes, "\n"));) {
        json_t *record = json_loads(line, 0, NULL);
        head.records++;
        records_apply(&match, record, &head, &message);
        json_decref(record);
    }
    char place[PLACE_TEXT_BYTES];
    ledger_place(&match, NULL, place);
    FILE *nowhere = fopen("/dev/null", "we");
    REQUIRE(nowhere && export_pgn(&match, &(export_choice){0}, nowhere));
    fclose(nowhere);
    ledger_free(&match);
}
