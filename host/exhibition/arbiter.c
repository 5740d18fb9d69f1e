/* Runs the clock, writes the records, and ends a game when the laws say so. */
#include <string.h>
#include <time.h>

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

static void read_clock(exhibition *self) {
    const ledger *match = &self->match;
    int64_t now = now_ns();
    if (self->is_running && now - self->read_ns < (int64_t)FROZEN_SECONDS * NS_PER_SECOND)
        self->spent_ns += now - self->read_ns;
    self->read_ns = now;
    self->is_running = ledger_is_playing(match) && !match->is_paused && !*self->disk_trouble.text &&
                       self->unclocked_game != match->game_count;
}

int64_t exhibition_clock_ms(const exhibition *self, int color) {
    const ledger *match = &self->match;
    int64_t left_ns =
        match->clocks[color].remaining_ns - (color == match->state.pos.side ? self->spent_ns : 0);
    return left_ns > 0 ? left_ns / NS_PER_MS : 0;
}

static json_t *time_of_day(void) {
    struct timespec now;
    struct tm parts;
    char text[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    return json_sprintf("%s.%03ldZ", text, now.tv_nsec / NS_PER_MS);
}

static void report_trouble(const exhibition *self, const char *message) {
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
        report_trouble(self, self->disk_trouble.text);
}

status exhibition_record(exhibition *self, const char *type, actor by, json_t *fields,
                         error_message *error) {
    json_t *record = json_pack("{ss ss so sI}", "type", type, "by", actor_names[by], "time",
                               time_of_day(), "spent_ms", (json_int_t)(self->spent_ns / NS_PER_MS));
    error_message failure = {"out of memory"};
    status result = json_object_update_new(record, fields) == 0
                        ? folder_commit(&self->folder, &self->match, record, &failure)
                        : STATUS_FAILED;
    if (result == STATUS_OK) {
        /* The time that the disk took is no one's. */
        self->spent_ns = self->match.spent_ms * NS_PER_MS;
        self->is_running = false;
        self->disk_trouble.text[0] = '\0';
        if (self->options.on_record)
            self->options.on_record(self->options.context, &self->match, record);
    } else {
        error_set(error, result, "%s", failure.text);
    }
    if (result == STATUS_FAILED)
        note_disk_trouble(self, &failure);
    if (result == STATUS_OK && strcmp(type, "result") == 0 &&
        folder_save_pgn(&self->folder, &self->match, &failure) != STATUS_OK)
        report_trouble(self, failure.text);
    read_clock(self);
    json_decref(record);
    return result;
}

status exhibition_record_move(exhibition *self, actor by, chess_move move, json_t *thought,
                              error_message *error) {
    const ledger *match = &self->match;
    const position *pos = &match->state.pos;
    char fen[FEN_MAX_BYTES];
    char coordinates[MOVE_TEXT_BYTES];
    char san[MOVE_TEXT_BYTES];
    fen_format(pos, fen);
    game_clock after[COLORS] = {match->clocks[WHITE], match->clocks[BLACK]};
    game_clock_press(&after[pos->side], self->spent_ns / NS_PER_MS * NS_PER_MS);
    json_t *fields = json_pack("{si si ss ss ss sI sI}", "game", match->game_count, "ply",
                               ledger_last_game(match)->ply_count, "fen", fen, "move",
                               notation_uci(move, coordinates), "san", notation_san(pos, move, san),
                               "white_ms", (json_int_t)(after[WHITE].remaining_ns / NS_PER_MS),
                               "black_ms", (json_int_t)(after[BLACK].remaining_ns / NS_PER_MS));
    if (thought)
        json_object_update_new(
            fields, json_pack("{sO sO}", "versions", self->versions, "thought", thought));
    status result = exhibition_record(self, "move", by, fields, error);
    if (result == STATUS_OK) {
        self->faults = 0;
        exhibition_settle(self);
    }
    return result;
}

status exhibition_record_finish(exhibition *self, actor by, finish how, int loser,
                                error_message *error) {
    pgn_result result = laws_result(how, &self->match.state.pos, loser);
    json_t *fields =
        json_pack("{ss ss}", "result", pgn_result_text(result), "ending", finish_names[how]);
    /* The search that made it resign is as open as one that made it move. */
    if (by == ACTOR_ENGINE && how == FINISH_RESIGNATION)
        json_object_set(fields, "thought", self->engine.thought);
    return exhibition_record(self, "result", by, fields, error);
}

status exhibition_record_claim(exhibition *self, actor by, chess_move move, json_t *thought,
                               error_message *error) {
    finish how = laws_claimable_finish(&self->match.state, move);
    status result = move ? exhibition_record_move(self, by, move, thought, error) : STATUS_OK;
    return result == STATUS_OK && ledger_is_playing(&self->match)
               ? exhibition_record_finish(self, by, how, WHITE, error)
               : result;
}

void exhibition_record_incident(exhibition *self, const char *text) {
    json_t *fields = json_pack("{so}", "text", field_from_bytes(text));
    if (exhibition_record(self, "incident", ACTOR_SERVER, fields, NULL) == STATUS_OK)
        report_trouble(self, text);
}

void exhibition_settle(exhibition *self) {
    const ledger *match = &self->match;
    read_clock(self);
    if (!ledger_is_playing(match) || *self->disk_trouble.text)
        return;
    int side = match->state.pos.side;
    finish how = laws_automatic_finish(&match->state);
    if (!how && self->is_running && game_clock_is_used(&match->clocks[side]) &&
        self->spent_ns >= match->clocks[side].remaining_ns)
        how = FINISH_FLAG;
    if (how)
        exhibition_record_finish(self, ACTOR_SERVER, how, side, NULL);
}

void exhibition_step(exhibition *self) {
    exhibition_settle(self);
    if (*self->disk_trouble.text && now_ns() - self->disk_tried_ns >= DISK_RETRY_NS)
        exhibition_record_incident(self,
                                   "the log could not be written for a time, and the clocks stood");
    exhibition_drive_engine(self);
    read_clock(self);
    if (self->is_running)
        folder_note_time(&self->folder, &self->match, self->spent_ns / NS_PER_MS);
}
