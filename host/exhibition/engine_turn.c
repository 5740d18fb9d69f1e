/* The engine's side of the game: what it should be searching, and what to do with its answer. */
#include <string.h>

#include "base/clock.h"
#include "exhibition/fields.h"
#include "exhibition/manners.h"
#include "exhibition/private.h"
#include "exhibition/thought.h"

enum {
    /* After this many faults with no move between them, the game waits for the operator. */
    FAULTS_MAX = 5,
    /* For each earlier fault: a board or shared memory may still be held by the dying ranks. */
    RESTART_DELAY_NS = 500 * NS_PER_MS,
    UNTIMED_MOVETIME_MS = 3000,
};

static bool wants_engine(const exhibition *self) {
    return ledger_is_playing(&self->match) && !self->match.is_paused;
}

static void handle_fault(exhibition *self) {
    error_message note;
    bool gives_up = ++self->faults >= FAULTS_MAX && wants_engine(self);
    error_set(&note, STATUS_FAILED, "the engine failed (%s), and %s", self->engine.fault.text,
              gives_up ? "keeps failing: the game is paused until the operator resumes it"
                       : "is started again");
    self->engine.state = SEAT_EMPTY;
    self->failed_ns = clock_now_ns(clock_real());
    self->prepared_game = 0;
    exhibition_record_incident(self, note.text);
    if (gives_up &&
        exhibition_record(self, "pause", ACTOR_SERVER, json_object(), NULL) == STATUS_OK)
        self->faults = 0;
}

/* With `expected`, it ponders on that move. */
static void start_search(exhibition *self, chess_move expected) {
    const ledger *match = &self->match;
    const ledger_game *game = ledger_last_game(match);
    char *end = uci_text_start_position(&match->start, self->position_command);
    for (int ply = 0; ply < game->ply_count; ply++)
        end = uci_text_add_move(end, ply, game->plies[ply].move);
    self->searched = self->pondered_on = match->state.pos;
    if (expected) {
        end = uci_text_add_move(end, game->ply_count, expected);
        position_advance(&self->searched, expected);
    }
    stpcpy(end, "\n");

    game_clock clocks[COLORS] = {match->clocks[WHITE], match->clocks[BLACK]};
    clocks[match->state.pos.side].remaining_ns -= self->spent_ns;
    char go[UCI_GO_BYTES];
    player_limits limits = {.movetime_ms = self->options.movetime_ms};
    if (!limits.movetime_ms && !game_clock_is_used(clocks))
        limits.movetime_ms = UNTIMED_MOVETIME_MS;
    uci_text_go_for(self->searched.side, clocks, &limits, expected, go);
    self->revision = match->revision;
    self->searched_game = match->game_count;
    self->searched_ply = game->ply_count + (expected != MOVE_NONE);
    self->pondered = expected;
    seat_go(&self->engine, self->position_command, go);
}

/* The game has changed since the search began. */
static void follow_game(exhibition *self) {
    const ledger *match = &self->match;
    bool is_hit = self->engine.state == SEAT_PONDERING && match->revision == self->revision + 1 &&
                  wants_engine(self) && ledger_last_game(match)->ply_count == self->searched_ply &&
                  match->state.last_move == self->pondered;
    self->revision = match->revision;
    if (is_hit)
        seat_ponder_hit(&self->engine);
    else
        seat_cancel(&self->engine);
}

static status play(exhibition *self, chess_move move) {
    const ledger *match = &self->match;
    json_t *thought = self->engine.thought;
    int side = match->state.pos.side;
    int score = thought_score(thought);
    if (self->options.resigns && manners_resigns(match, score))
        return exhibition_record_finish(self, ACTOR_ENGINE, FINISH_RESIGNATION, side, NULL);
    if (manners_claims_draw(score) && laws_claimable_finish(&match->state, MOVE_NONE))
        return exhibition_record_claim(self, ACTOR_ENGINE, MOVE_NONE, NULL, NULL);
    if (manners_claims_draw(score) && laws_claimable_finish(&match->state, move))
        return exhibition_record_claim(self, ACTOR_ENGINE, move, thought, NULL);
    status result = exhibition_record_move(self, ACTOR_ENGINE, move, thought, NULL);
    if (result == STATUS_OK && ledger_is_playing(match) && manners_offers_draw(match))
        exhibition_record(self, "offer", ACTOR_ENGINE,
                          json_pack("{ss}", "color", color_names[side]), NULL);
    return result;
}

/* If the disk refuses it, the answer waits in its seat. */
static void take_answer(exhibition *self) {
    const position *pos = &self->match.state.pos;
    chess_move move = notation_parse_uci(pos, self->engine.best_move);
    if (!move) {
        seat_fail(&self->engine, "its move was not legal");
        return;
    }
    if (play(self, move) != STATUS_OK)
        return;
    self->expected = notation_parse_uci(pos, self->engine.expected_reply);
    self->expected_key = pos->key;
    seat_cancel(&self->engine);
    error_message news;
    if (*field_text(self->engine.thought, "news") && self->options.on_trouble) {
        error_set(&news, STATUS_OK, "the engine says: %s",
                  field_text(self->engine.thought, "news"));
        self->options.on_trouble(self->options.context, news.text);
    }
}

static void give_task(exhibition *self) {
    const ledger *match = &self->match;
    const ledger_game *game = ledger_last_game(match);
    if (self->prepared_game != match->game_count) {
        self->prepared_game = match->game_count;
        seat_new_game(&self->engine, game->elo);
        return;
    }
    self->unclocked_game = 0;
    if (ledger_is_engines_turn(match))
        start_search(self, MOVE_NONE);
    else if (self->options.ponders && !game->elo && self->expected &&
             self->expected_key == match->state.pos.key)
        start_search(self, self->expected);
}

void exhibition_drive_engine(exhibition *self) {
    seat *engine = &self->engine;
    seat_poll(engine);
    if (engine->state == SEAT_FAILED)
        handle_fault(self);
    if (engine->state == SEAT_EMPTY && wants_engine(self) &&
        clock_now_ns(clock_real()) - self->failed_ns >= (self->faults - 1LL) * RESTART_DELAY_NS)
        seat_start(engine, self->options.engine_command);
    if (self->revision != self->match.revision)
        follow_game(self);
    if (engine->state == SEAT_ANSWERED && !*self->disk_trouble.text)
        take_answer(self);
    if (engine->state == SEAT_IDLE && wants_engine(self))
        give_task(self);
}
