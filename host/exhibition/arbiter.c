/* Runs the clocks, writes the records, and ends a game when the laws say so. */
#include <string.h>

#include "base/clock.h"
#include "chess/fen.h"
#include "exhibition/fields.h"
#include "exhibition/private.h"

enum {
    /* Steps come ten times a second, so after a gap this long the server itself had stopped. */
    FROZEN_SECONDS = 5,
    DISK_RETRY_NS = NS_PER_SECOND,
};

static int64_t now_ns(void) {
    return clock_now_ns(clock_real());
}

/* Charges nobody for the time since the clocks were last read. */
static void restart_clocks(exhibition *self) {
    const ledger *match = &self->match;
    self->read_ns = now_ns();
    for (int i = 0; i < match->settings.boards; i++)
        self->plays[i].is_running = ledger_is_live(match, &match->boards[i]) &&
                                    !*self->disk_trouble.text && !self->plays[i].awaits_engine;
}

static void read_clocks(exhibition *self) {
    int64_t passed_ns = now_ns() - self->read_ns;
    for (int i = 0; i < self->match.settings.boards; i++)
        if (self->plays[i].is_running && passed_ns < (int64_t)FROZEN_SECONDS * NS_PER_SECOND)
            self->plays[i].spent_ns += passed_ns;
    restart_clocks(self);
}

static json_int_t spent_ms(const exhibition *self, int board) {
    return self->plays[board].spent_ns / NS_PER_MS;
}

int64_t exhibition_clock_ms(const exhibition *self, const chessboard *board, int color) {
    return ledger_clock_ms(board, color, spent_ms(self, board->index));
}

void exhibition_list_spent(const exhibition *self, int64_t times_ms[CHESSBOARDS_MAX]) {
    for (int i = 0; i < CHESSBOARDS_MAX; i++)
        times_ms[i] = spent_ms(self, i);
}

static void note_time(exhibition *self) {
    int64_t spent[CHESSBOARDS_MAX];
    exhibition_list_spent(self, spent);
    folder_note_time(&self->folder, &self->match, spent);
}

void exhibition_report_trouble(const exhibition *self, const char *message) {
    if (self->options.on_trouble)
        self->options.on_trouble(self->options.context, message);
}

static void note_disk_trouble(exhibition *self, const error_message *failure) {
    bool is_news = !*self->disk_trouble.text && self->match.game_count > 0;
    self->disk_tried_ns = now_ns();
    error_set(&self->disk_trouble, STATUS_FAILED,
              "%s. Nothing is lost, and the clocks stand until the log can be written",
              failure->text);
    if (is_news)
        exhibition_report_trouble(self, self->disk_trouble.text);
}

static json_t *begin_record(const exhibition *self, const chessboard *board, const char *type,
                            actor by) {
    json_t *record = json_pack("{ss ss so sI}", "type", type, "by", actor_names[by], "time",
                               field_from_time(field_now_ms()), "spent_ms",
                               spent_ms(self, board ? board->index : 0));
    int boards = self->match.settings.boards;
    if (boards > 1 && board) {
        json_object_set_new(record, "board", json_integer(board->index + 1));
    } else if (boards > 1) {
        json_t *spent = json_array();
        for (int i = 0; i < boards; i++)
            json_array_append_new(spent, json_integer(spent_ms(self, i)));
        json_object_set_new(record, "boards_spent_ms", spent);
    }
    return record;
}

static void follow_record(exhibition *self, const chessboard *board, const json_t *record) {
    error_message failure;
    bool has_result = field_is(record, "type", "result") || field_is(record, "type", "correction");
    if (board)
        self->plays[board->index].spent_ns = board->spent_ms * NS_PER_MS;
    self->disk_trouble.text[0] = '\0';
    note_time(self);
    if (self->delayed.seconds && delay_add(&self->delayed, record, &self->match.head, &failure))
        exhibition_report_trouble(self, failure.text);
    if (self->options.on_record)
        self->options.on_record(self->options.context, &self->match, record);
    if (has_result &&
        folder_save_pgn(self->folder.pgn_path, &self->match, &(export_choice){0}, &failure))
        exhibition_report_trouble(self, failure.text);
}

status exhibition_record(exhibition *self, const chessboard *board, const char *type, actor by,
                         json_t *fields, error_message *error) {
    json_t *record = begin_record(self, board, type, by);
    error_message failure = {"out of memory"};
    status result = json_object_update_new(record, fields) == 0
                        ? folder_commit(&self->folder, &self->match, record, &failure)
                        : STATUS_FAILED;
    if (result == STATUS_OK)
        follow_record(self, board, record);
    else
        error_set(error, result, "%s", failure.text);
    if (result == STATUS_FAILED)
        note_disk_trouble(self, &failure);
    /* The time that the disk took is no one's. */
    if (result != STATUS_BAD_INPUT)
        restart_clocks(self);
    json_decref(record);
    return result;
}

static void apply_laws(exhibition *self, const chessboard *board) {
    if (!ledger_is_playing(&self->match, board) || *self->disk_trouble.text)
        return;
    const board_play *play = &self->plays[board->index];
    int side = board->state.pos.side;
    finish how = laws_automatic_finish(&board->state);
    if (!how && play->is_running && game_clock_is_used(&board->clocks[side]) &&
        play->spent_ns >= board->clocks[side].remaining_ns)
        how = FINISH_FLAG;
    if (how)
        exhibition_record_finish(self, board, ACTOR_SERVER, how, side, NULL);
}

status exhibition_record_move(exhibition *self, const chessboard *board, actor by, chess_move move,
                              json_t *thought, error_message *error) {
    const position *pos = &board->state.pos;
    char fen[FEN_MAX_BYTES];
    char coordinates[MOVE_TEXT_BYTES];
    char san[MOVE_TEXT_BYTES];
    fen_format(pos, fen);
    game_clock after[COLORS] = {board->clocks[WHITE], board->clocks[BLACK]};
    game_clock_press(&after[pos->side], spent_ms(self, board->index) * NS_PER_MS);
    json_t *fields = json_pack("{si si ss ss ss sI sI}", "game", board->game_number, "ply",
                               ledger_game_at(&self->match, board)->ply_count, "fen", fen, "move",
                               notation_uci(move, coordinates), "san", notation_san(pos, move, san),
                               "white_ms", (json_int_t)(after[WHITE].remaining_ns / NS_PER_MS),
                               "black_ms", (json_int_t)(after[BLACK].remaining_ns / NS_PER_MS));
    if (thought)
        json_object_update_new(
            fields, json_pack("{sO sO}", "versions", self->versions, "thought", thought));
    status result = exhibition_record(self, board, "move", by, fields, error);
    if (result == STATUS_OK)
        apply_laws(self, board);
    return result;
}

status exhibition_record_finish(exhibition *self, const chessboard *board, actor by, finish how,
                                int loser, error_message *error) {
    pgn_result result = laws_result(how, &board->state.pos, loser);
    json_t *fields =
        json_pack("{ss ss}", "result", pgn_result_text(result), "ending", finish_names[how]);
    /* The search that made it resign is as open as one that made it move. */
    if (by == ACTOR_ENGINE && how == FINISH_RESIGNATION)
        json_object_set(fields, "thought", self->engine.thought);
    return exhibition_record(self, board, "result", by, fields, error);
}

status exhibition_record_claim(exhibition *self, const chessboard *board, actor by, chess_move move,
                               json_t *thought, error_message *error) {
    finish how = laws_claimable_finish(&board->state, move);
    status result =
        move ? exhibition_record_move(self, board, by, move, thought, error) : STATUS_OK;
    return result == STATUS_OK && ledger_is_playing(&self->match, board)
               ? exhibition_record_finish(self, board, by, how, WHITE, error)
               : result;
}

void exhibition_record_incident(exhibition *self, const char *text) {
    json_t *fields = json_pack("{so}", "text", json_from_text(text));
    if (exhibition_record(self, NULL, "incident", ACTOR_SERVER, fields, NULL) == STATUS_OK)
        exhibition_report_trouble(self, text);
}

void exhibition_settle(exhibition *self) {
    read_clocks(self);
    for (int i = 0; i < self->match.settings.boards; i++)
        apply_laws(self, &self->match.boards[i]);
}

void exhibition_step(exhibition *self) {
    exhibition_settle(self);
    if (*self->disk_trouble.text && now_ns() - self->disk_tried_ns >= DISK_RETRY_NS)
        exhibition_record_incident(self,
                                   "the log could not be written for a time, and the clocks stood");
    exhibition_drive_engine(self);
    delay_advance(&self->delayed, field_now_ms());
    exhibition_publish(self);
    read_clocks(self);
    if (ledger_games_under_way(&self->match) > 0)
        note_time(self);
}
