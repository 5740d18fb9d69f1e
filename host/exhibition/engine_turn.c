/* The engine's side of the games: what it should be searching, and what to do with its answer. */
#include <string.h>

#include "base/clock.h"
#include "exhibition/fields.h"
#include "exhibition/manners.h"
#include "exhibition/private.h"
#include "exhibition/reviews.h"
#include "exhibition/rounds.h"
#include "exhibition/thought.h"

enum {
    /* After this many faults with no move between them, the games wait for the operator. */
    FAULTS_MAX = 5,
    /* For each earlier fault: a board or shared memory may still be held by the dying ranks. */
    RESTART_DELAY_NS = 500 * NS_PER_MS,
    UNTIMED_MOVETIME_MS = 3000,
};

static bool has_live_game(const exhibition *self) {
    for (int i = 0; i < self->match.settings.boards; i++)
        if (ledger_is_live(&self->match, &self->match.boards[i]))
            return true;
    return false;
}

static void handle_fault(exhibition *self) {
    error_message note;
    bool gives_up = ++self->faults >= FAULTS_MAX && has_live_game(self);
    error_set(&note, STATUS_FAILED, "the engine failed (%s), and %s", self->engine.fault.text,
              gives_up ? "keeps failing: play is paused until the operator resumes it"
                       : "is started again");
    self->engine.state = SEAT_EMPTY;
    self->failed_ns = clock_now_ns(clock_real());
    self->prepared_game = 0;
    self->served = NULL;
    exhibition_record_incident(self, note.text);
    for (int i = 0; i < self->match.settings.boards && gives_up; i++)
        if (ledger_is_live(&self->match, &self->match.boards[i]) &&
            exhibition_record(self, &self->match.boards[i], "pause", ACTOR_SERVER, json_object(),
                              NULL) == STATUS_OK)
            self->faults = 0;
}

static void write_go(const exhibition *self, const chessboard *board, bool ponders,
                     char go[UCI_GO_BYTES]) {
    int side = !ledger_game_at(&self->match, board)->player_color;
    game_clock clocks[COLORS] = {board->clocks[WHITE], board->clocks[BLACK]};
    clocks[board->state.pos.side].remaining_ns -= self->plays[board->index].spent_ns;
    player_limits limits = {.movetime_ms = self->options.movetime_ms};
    if (self->match.settings.boards > 1) {
        int64_t spent_ms[CHESSBOARDS_MAX];
        exhibition_list_spent(self, spent_ms);
        int64_t share_ms = rounds_search_ms(&self->match, spent_ms, UNTIMED_MOVETIME_MS);
        if (!limits.movetime_ms || share_ms < limits.movetime_ms)
            limits.movetime_ms = share_ms;
    } else if (!limits.movetime_ms && !game_clock_is_used(&clocks[side])) {
        limits.movetime_ms = UNTIMED_MOVETIME_MS;
    }
    uci_text_go_for(side, clocks, &limits, ponders, go);
}

/* With a `guess`, it ponders on that move. */
static void start_search(exhibition *self, const chessboard *board, chess_move guess) {
    const ledger_game *game = ledger_game_at(&self->match, board);
    board_search *search = &self->plays[board->index].search;
    json_decref(search->thought);
    *search = (board_search){.revision = board->revision,
                             .fresh_lines = board->fresh_lines,
                             .ply = game->ply_count + (guess != MOVE_NONE),
                             .root = board->state.pos,
                             .guessed_at = board->state.pos,
                             .guess = guess};
    char *end = uci_text_start_position(&game->start, self->position_command);
    for (int ply = 0; ply < game->ply_count; ply++)
        end = uci_text_add_move(end, ply, game->plies[ply].move);
    if (guess) {
        end = uci_text_add_move(end, game->ply_count, guess);
        position_advance(&search->root, guess);
    }
    stpcpy(end, "\n");
    char go[UCI_GO_BYTES];
    write_go(self, board, guess != MOVE_NONE, go);
    seat_go(&self->engine, self->position_command, go);
    search->thought = json_incref(self->engine.thought);
    self->served = board;
}

/* The game may have changed since the search began. */
static void follow_game(exhibition *self, const chessboard *board) {
    board_search *search = &self->plays[board->index].search;
    search->lines_heard = self->engine.lines_heard;
    if (search->revision == board->revision)
        return;
    bool is_hit = self->engine.state == SEAT_PONDERING && board->revision == search->revision + 1 &&
                  ledger_is_live(&self->match, board) &&
                  ledger_game_at(&self->match, board)->ply_count == search->ply &&
                  board->state.last_move == search->guess;
    search->revision = board->revision;
    if (is_hit)
        seat_ponder_hit(&self->engine);
    else
        seat_cancel(&self->engine);
}

static status play(exhibition *self, const chessboard *board, chess_move move) {
    const ledger *match = &self->match;
    json_t *thought = self->engine.thought;
    int side = board->state.pos.side;
    int score = thought_score(thought);
    bool wants_draw = manners_claims_draw(match, board, score);
    if (self->options.resigns && manners_resigns(match, board, score))
        return exhibition_record_finish(self, board, ACTOR_ENGINE, FINISH_RESIGNATION, side, NULL);
    if (wants_draw && laws_claimable_finish(&board->state, MOVE_NONE))
        return exhibition_record_claim(self, board, ACTOR_ENGINE, MOVE_NONE, NULL, NULL);
    if (wants_draw && laws_claimable_finish(&board->state, move))
        return exhibition_record_claim(self, board, ACTOR_ENGINE, move, thought, NULL);
    status result = exhibition_record_move(self, board, ACTOR_ENGINE, move, thought, NULL);
    if (result == STATUS_OK && ledger_is_playing(match, board) && manners_offers_draw(match, board))
        exhibition_record(self, board, "offer", ACTOR_ENGINE,
                          json_pack("{ss}", "color", color_names[side]), NULL);
    return result;
}

/* If the disk refuses it, the answer waits in its seat. */
static void take_answer(exhibition *self, const chessboard *board) {
    const position *pos = &board->state.pos;
    chess_move move = uci_read_move(pos, self->engine.best_move);
    if (!move) {
        seat_fail(&self->engine, "its move was not legal");
        return;
    }
    if (play(self, board, move) != STATUS_OK)
        return;
    self->faults = 0;
    self->plays[board->index].expected = uci_read_move(pos, self->engine.expected_reply);
    self->plays[board->index].expected_key = pos->key;
    seat_cancel(&self->engine);
    error_message news;
    if (*field_text(self->engine.thought, "news")) {
        error_set(&news, STATUS_OK, "the engine says: %s",
                  field_text(self->engine.thought, "news"));
        exhibition_record_incident(self, news.text);
    }
}

/* Whether the engine is ready for this game. If not, it is told of it. The chessboards of a display
 * share its hash table, unless they are played in different manners. */
static bool prepare_for(exhibition *self, const ledger_game *game) {
    seat_manner manner = {game->elo, game->start.chess960};
    const seat_manner *now = &self->engine.manner;
    if (now->elo == manner.elo && now->is_chess960 == manner.is_chess960 &&
        (self->match.settings.boards > 1 ? self->prepared_game > 0
                                         : self->prepared_game == game->number))
        return true;
    self->prepared_game = game->number;
    seat_new_game(&self->engine, manner);
    return false;
}

static const chessboard *find_due(const exhibition *self) {
    int64_t spent_ms[CHESSBOARDS_MAX];
    exhibition_list_spent(self, spent_ms);
    return rounds_next(&self->match, spent_ms);
}

/* With one chessboard, the engine gets ready on no one's time, and ponders on the person's. */
static void give_task(exhibition *self) {
    const ledger *match = &self->match;
    const chessboard *board = find_due(self);
    bool is_due = board != NULL;
    if (match->settings.boards == 1 && ledger_is_live(&self->match, match->boards))
        board = match->boards;
    self->served = NULL;
    if (!is_due && !(board && self->plays[0].awaits_engine) && reviews_have_work(self)) {
        reviews_give_task(self);
        board = NULL;
    }
    if (board && !prepare_for(self, ledger_game_at(match, board)))
        return;
    for (int i = 0; i < match->settings.boards; i++)
        self->plays[i].awaits_engine &= !ledger_is_live(&self->match, &match->boards[i]);
    if (is_due)
        start_search(self, board, MOVE_NONE);
    else if (board && self->options.ponders && !self->engine.manner.elo &&
             self->plays[0].expected && self->plays[0].expected_key == board->state.pos.key)
        start_search(self, board, self->plays[0].expected);
}

void exhibition_drive_engine(exhibition *self) {
    seat *engine = &self->engine;
    seat_poll(engine);
    if (engine->state == SEAT_FAILED)
        handle_fault(self);
    bool is_wanted = has_live_game(self) || (self->faults < FAULTS_MAX && reviews_have_work(self));
    if (engine->state == SEAT_EMPTY && is_wanted &&
        clock_now_ns(clock_real()) - self->failed_ns >= (self->faults - 1LL) * RESTART_DELAY_NS)
        seat_start(engine, self->options.engine_command);
    if (self->served)
        follow_game(self, self->served);
    if (engine->state == SEAT_ANSWERED && !self->served)
        reviews_take_answer(self);
    else if (engine->state == SEAT_ANSWERED && !*self->disk_trouble.text)
        take_answer(self, self->served);
    else if (self->served ? engine->state == SEAT_PONDERING && reviews_have_work(self)
                          : find_due(self) != NULL)
        seat_cancel(engine); /* a move comes before a review, and a review before a guess */
    if (engine->state == SEAT_IDLE)
        give_task(self);
}
