#include "exhibition/happenings.h"

#include <inttypes.h>

#include "exhibition/fields.h"
#include "exhibition/records.h"

enum { VALUES_BYTES = 160 };

static void describe_clocks(const json_t *record, const char *lead, char values[VALUES_BYTES]) {
    int64_t white = field_number(record, "white_ms") / 1000;
    int64_t black = field_number(record, "black_ms") / 1000;
    snprintf(values, VALUES_BYTES, "%s White %" PRId64 ":%02d:%02d, Black %" PRId64 ":%02d:%02d",
             lead, white / 3600, (int)(white / 60 % 60), (int)(white % 60), black / 3600,
             (int)(black / 60 % 60), (int)(black % 60));
}

static void describe_takeback(const ledger *match, const chessboard *board, const json_t *record,
                              char values[VALUES_BYTES]) {
    const ledger_game *game = ledger_game_at(match, board);
    int64_t clocks_ms[COLORS];
    if (!ledger_clocks_after_takeback(match, board, clocks_ms)) {
        snprintf(values, VALUES_BYTES, " of the result %s", pgn_result_text(game->result));
        return;
    }
    char number[16];
    char lead[64];
    ledger_move_number(game, game->ply_count - 1, number);
    snprintf(values, VALUES_BYTES, " of %s%s", number, game->plies[game->ply_count - 1].san);
    snprintf(lead, sizeof lead, "%.40s, to", values);
    if (field_number(record, "white_ms") || field_number(record, "black_ms"))
        describe_clocks(record, lead, values);
}

static void describe_values(const ledger *match, const chessboard *board, const json_t *record,
                            char values[VALUES_BYTES]) {
    int64_t delay = field_number(record, "delay_seconds");
    const char *result = field_text(record, "result");
    char san[MOVE_TEXT_BYTES];
    if (field_is(record, "type", "clocks"))
        describe_clocks(record, ":", values);
    else if (field_is(record, "type", "takeback"))
        describe_takeback(match, board, record, values);
    else if (field_is(record, "type", "move"))
        snprintf(values, VALUES_BYTES, " for the engine: %s",
                 notation_san(&board->state.pos,
                              notation_parse_uci(&board->state.pos, field_text(record, "move")),
                              san));
    else if (field_is(record, "type", "result"))
        snprintf(values, VALUES_BYTES, ": %.20s (%.30s)", result, field_text(record, "ending"));
    else if (field_is(record, "type", "correction"))
        snprintf(values, VALUES_BYTES, " of game %" PRId64 ": from %s to %.20s",
                 field_number(record, "game"),
                 pgn_result_text(match->games[field_number(record, "game") - 1].result), result);
    else if (field_is(record, "type", "analysis") && delay == ANALYSIS_HIDDEN)
        snprintf(values, VALUES_BYTES, ": hidden");
    else if (field_is(record, "type", "analysis"))
        snprintf(values, VALUES_BYTES, ": %" PRId64 " seconds late", delay);
}

happening happening_of(const ledger *match, const json_t *record, error_message *words) {
    bool is_crash =
        field_is(record, "type", "start") && json_is_true(json_object_get(record, "after_crash"));
    if (is_crash || field_is(record, "type", "incident")) {
        error_set(words, STATUS_OK, "%s",
                  is_crash ? "the server had crashed, and was started again"
                           : field_text(record, "text"));
        return HAPPENING_INCIDENT;
    }
    if (!field_is(record, "by", "operator"))
        return HAPPENING_NONE;
    /* Starting games and entering the person's moves are what an operator is for. */
    const chessboard *board = ledger_board_of(match, record);
    bool intervenes = field_is(record, "type", "move")  ? ledger_is_engines_turn(match, board)
                      : records_is_of_one_board(record) ? !field_is(record, "type", "game")
                                                        : field_is(record, "type", "analysis");
    if (!intervenes)
        return HAPPENING_NONE;
    char values[VALUES_BYTES] = "";
    describe_values(match, board, record, values);
    error_set(words, STATUS_OK, "the operator's %s%s", field_text(record, "type"), values);
    return HAPPENING_INTERVENTION;
}
