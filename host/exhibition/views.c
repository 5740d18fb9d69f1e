/* The match as JSON, for a page or a script. Scores here are White's. */
#include <string.h>

#include "base/text.h"
#include "base/util.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "eval/breakdown.h"
#include "exhibition/checkup.h"
#include "exhibition/fields.h"
#include "exhibition/private.h"
#include "exhibition/thought.h"

enum { GAMES_SHOWN = 24, LINE_PLIES = 12, GRAPH_LIMIT_CP = 2000 };

static json_t *view_clocks(const exhibition *self) {
    return json_pack("{sI sI ss?}", "white_ms", (json_int_t)exhibition_clock_ms(self, WHITE),
                     "black_ms", (json_int_t)exhibition_clock_ms(self, BLACK), "running",
                     self->is_running ? color_names[self->match.state.pos.side] : NULL);
}

static json_t *view_summary(const ledger *match, int index) {
    const ledger_game *game = &match->games[index];
    char outcome[FINISH_TEXT_BYTES];
    laws_describe(game->how, game->result, outcome);
    return json_pack("{si ss ss si ss ss? ss?}", "number", index + 1, "player", game->player,
                     "color", color_names[game->player_color], "elo", game->elo, "result",
                     pgn_result_text(game->result), "ending",
                     game->how ? finish_names[game->how] : NULL, "outcome",
                     game->how ? outcome : NULL);
}

static void add_choices(const ledger *match, json_t *view) {
    json_t *legal = json_array();
    json_t *claims = json_array();
    chess_move moves[MOVES_MAX];
    char text[MOVE_TEXT_BYTES];
    int count = ledger_is_playing(match) ? movegen_all(&match->state.pos, moves) : 0;
    for (int i = 0; i < count; i++) {
        json_array_append_new(legal, json_string(notation_uci(moves[i], text)));
        if (laws_claimable_finish(&match->state, moves[i]))
            json_array_append_new(claims,
                                  json_string(notation_san(&match->state.pos, moves[i], text)));
    }
    json_object_update_new(
        view, json_pack("{so so sb}", "legal", legal, "claim_moves", claims, "can_claim",
                        count > 0 && laws_claimable_finish(&match->state, MOVE_NONE)));
}

static json_t *view_game(const ledger *match) {
    const ledger_game *game = ledger_last_game(match);
    if (!game)
        return json_null();
    json_t *moves = json_array();
    for (int ply = 0; ply < game->ply_count; ply++)
        json_array_append_new(moves, json_string(game->plies[ply].san));
    char last[MOVE_TEXT_BYTES];
    json_t *view = view_summary(match, match->game_count - 1);
    json_object_update_new(
        view, json_pack("{si so ss? sb sb sb}", "ply", game->ply_count, "moves", moves, "last_move",
                        game->ply_count ? notation_uci(match->state.last_move, last) : NULL,
                        "check", match->state.pos.checkers != 0, "paused", match->is_paused,
                        "engine_offers_draw", match->has_offered[!game->player_color]));
    add_choices(match, view);
    return view;
}

static json_t *view_match(const exhibition *self) {
    const ledger *match = &self->match;
    json_t *games = json_array();
    for (int i = max_int(match->game_count - GAMES_SHOWN, 0); i < match->game_count; i++)
        json_array_append_new(games, view_summary(match, i));
    char control[TIME_CONTROL_TEXT_BYTES];
    char start[FEN_MAX_BYTES];
    char fen[FEN_MAX_BYTES];
    double points[2];
    time_control_format(&match->control, control);
    fen_format(&match->start, start);
    fen_format(&match->state.pos, fen);
    ledger_points(match, &points[0], &points[1]);
    json_t *view = json_pack(
        "{ss ss sb si ss ss ss si sb sO}", "event", match->event, "player", match->player, "fair",
        match->is_fair, "planned_games", match->planned_games, "first_color",
        color_names[match->first_color], "time_control", control, "start_fen", start, "elo",
        self->options.elo, "fixed_level", self->options.has_fixed_level, "checks", self->findings);
    json_object_update_new(
        view, json_pack("{ss so so so sf sf sb si sI ss}", "fen", fen, "game", view_game(match),
                        "clocks", view_clocks(self), "games", games, "player_points", points[0],
                        "engine_points", points[1], "finished", ledger_is_finished(match),
                        "analysis_delay_seconds", match->analysis_delay_seconds, "records",
                        (json_int_t)match->head.records, "head", match->head.hash));
    const char *trouble =
        *self->disk_trouble.text ? "The log cannot be written, so the clocks have been stopped."
        : self->faults && self->prepared_game != match->game_count && ledger_is_playing(match)
            ? "The engine is being restarted."
            : NULL;
    json_object_set_new(view, "trouble", trouble ? json_string(trouble) : json_null());
    return view;
}

static json_int_t per_second(int64_t count, const json_t *rank) {
    return (json_int_t)((double)count * 1000 / (double)(field_number(rank, "time") + 1));
}

static json_t *view_rank(const json_t *rank) {
    const json_t *core_nodes = json_object_get(rank, "core_nodes");
    json_t *cores = json_array();
    for (size_t core = 0; core < json_array_size(core_nodes); core++)
        json_array_append_new(
            cores,
            json_integer(per_second(json_integer_value(json_array_get(core_nodes, core)), rank)));
    return json_pack("{sI sI so}", "host_nps", per_second(field_number(rank, "host_nodes"), rank),
                     "chip_nps", per_second(field_number(rank, "chip_nodes"), rank), "cores_nps",
                     cores);
}

static bool has_searched_this_game(const exhibition *self) {
    return self->searched_game > 0 && self->searched_game == self->match.game_count;
}

static json_t *view_machine(const exhibition *self) {
    const json_t *counters = self->engine.ranks;
    json_t *ranks = json_array();
    for (size_t rank = 0; rank < json_array_size(counters) && has_searched_this_game(self); rank++)
        json_array_append_new(ranks, view_rank(json_array_get(counters, rank)));
    seat_state state = self->engine.state;
    return json_pack("{ss ss so}", "state",
                     state == SEAT_THINKING    ? "thinking"
                     : state == SEAT_PONDERING ? "pondering"
                                               : "waiting",
                     "cores", checkup_core_nature(self->options.engine.accelerator), "ranks",
                     ranks);
}

/* The terms are those of the position at the line's end, where the exchanges are over. */
static void add_line(const exhibition *self, const json_t *iteration, json_t *view) {
    const ledger *match = &self->match;
    json_t *line = json_array();
    char text[MOVE_TEXT_BYTES];
    bool is_guess = self->pondered && ledger_last_game(match)->ply_count < self->searched_ply;
    if (is_guess)
        json_array_append_new(line,
                              json_string(notation_san(&self->pondered_on, self->pondered, text)));
    position pos = self->searched;
    char *words = strdup(field_text(iteration, "pv"));
    char *cursor = words;
    chess_move move;
    for (const char *word;
         words && (word = text_next_word(&cursor)) && (move = notation_parse_uci(&pos, word));) {
        if (json_array_size(line) < LINE_PLIES)
            json_array_append_new(line, json_string(notation_san(&pos, move, text)));
        position_advance(&pos, move);
    }
    free(words);
    json_t *terms = json_object();
    eval_breakdown parts = eval_break_down(self->weights, &pos);
    for (int term = 0; term < TERM_COUNT; term++)
        json_object_set_new(
            terms, eval_term_name(term),
            json_integer(pos.side == WHITE ? parts.term_cp[term] : -parts.term_cp[term]));
    json_object_update_new(view, json_pack("{si so so}", "ply", self->searched_ply - is_guess,
                                           "line", line, "terms", terms));
}

static json_t *view_graph(const ledger *match, int sign) {
    const ledger_game *game = ledger_last_game(match);
    json_t *graph = json_array();
    for (int ply = 0; ply < game->ply_count; ply++) {
        int score = game->plies[ply].score;
        if (score != SCORE_NONE)
            json_array_append_new(
                graph,
                json_pack("[ii]", ply, clamp_int(sign * score, -GRAPH_LIMIT_CP, GRAPH_LIMIT_CP)));
    }
    return graph;
}

static void add_score(int score, int sign, json_t *view) {
    if (score != SCORE_NONE)
        json_object_set_new(
            view, score_is_mate(score) ? "mate" : "score_cp",
            json_integer(sign * (score_is_mate(score) ? score_mate_moves(score) : score)));
}

/* A failed window has only a bound, and a stump of a line. */
static const json_t *last_exact_iteration(const json_t *thought) {
    const json_t *iterations = json_object_get(thought, "iterations");
    for (size_t i = json_array_size(iterations); i-- > 0;) {
        const json_t *iteration = json_array_get(iterations, i);
        if (!json_object_get(iteration, "lowerbound") && !json_object_get(iteration, "upperbound"))
            return iteration;
    }
    return NULL;
}

static json_t *view_analysis(const exhibition *self) {
    const ledger *match = &self->match;
    const ledger_game *game = ledger_last_game(match);
    const json_t *thought = has_searched_this_game(self) ? self->engine.thought : NULL;
    if (!game)
        return json_object();
    int sign = game->player_color == BLACK ? 1 : -1;
    json_t *view =
        json_pack("{si so}", "game", match->game_count, "graph", view_graph(match, sign));
    json_object_set(view, "source", json_object_get(thought, "source"));
    const json_t *iteration = last_exact_iteration(thought);
    if (iteration) {
        add_score(thought_iteration_score(iteration), sign, view);
        json_object_set(view, "depth", json_object_get(iteration, "depth"));
        add_line(self, iteration, view);
    } else if (!field_is(thought, "source", "book")) {
        /* Until a search has something to say, the last move's score stands. */
        int ply = game->ply_count - 1 - (match->state.pos.side != game->player_color);
        add_score(ply >= 0 ? game->plies[ply].score : SCORE_NONE, sign, view);
    }
    return view;
}

json_t *exhibition_view(const exhibition *self, view_kind kind) {
    static json_t *(*const views[VIEWS])(const exhibition *) = {view_match, view_clocks,
                                                                view_machine, view_analysis};
    return views[kind](self);
}

uint64_t exhibition_view_stamp(const exhibition *self, view_kind kind) {
    uint64_t records = (uint64_t)self->match.head.records << 32;
    if (kind == VIEW_MATCH || kind == VIEW_CLOCKS)
        return records | (unsigned)self->is_running |
               (unsigned)(*self->disk_trouble.text != 0) << 1 |
               (unsigned)(self->prepared_game != 0) << 2;
    return records ^ ((uint64_t)self->engine.lines_heard << 4 | self->engine.state);
}
