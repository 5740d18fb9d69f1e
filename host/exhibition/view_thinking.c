/* The engine's work as JSON: its ranks' speeds, and its analysis. Scores here are White's. */
#include "base/util.h"
#include "eval/breakdown.h"
#include "exhibition/checkup.h"
#include "exhibition/fields.h"
#include "exhibition/private.h"
#include "exhibition/thought.h"

enum { LINE_PLIES = 12, GRAPH_LIMIT_CP = 2000 };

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

json_t *exhibition_view_machine(const exhibition *self) {
    const json_t *counters = self->match.game_count ? self->engine.ranks : NULL;
    json_t *ranks = json_array();
    for (size_t rank = 0; rank < json_array_size(counters); rank++)
        json_array_append_new(ranks, view_rank(json_array_get(counters, rank)));
    seat_state state = self->engine.state;
    return json_pack("{ss si ss so}", "state",
                     state == SEAT_THINKING    ? "thinking"
                     : state == SEAT_PONDERING ? "pondering"
                                               : "waiting",
                     "board", self->served && state == SEAT_THINKING ? self->served->index + 1 : 0,
                     "cores", checkup_core_nature(self->options.engine.accelerator), "ranks",
                     ranks);
}

/* The terms are those of the position at the line's end, where the exchanges are over. */
static void add_line(const exhibition *self, const board_search *search, bool is_guess,
                     const json_t *iteration, json_t *view) {
    json_t *line = json_array();
    char text[MOVE_TEXT_BYTES];
    if (is_guess)
        json_array_append_new(line,
                              json_string(notation_san(&search->guessed_at, search->guess, text)));
    position pos = search->root;
    position step = pos;
    chess_move moves[LINE_PLIES];
    int count = thought_play_line(iteration, &pos, moves, LINE_PLIES - is_guess);
    for (int i = 0; i < count; i++) {
        json_array_append_new(line, json_string(notation_san(&step, moves[i], text)));
        position_advance(&step, moves[i]);
    }
    json_t *terms = json_object();
    eval_breakdown parts = eval_break_down(self->weights, &pos);
    for (int term = 0; term < TERM_COUNT; term++)
        json_object_set_new(
            terms, eval_term_name(term),
            json_integer(pos.side == WHITE ? parts.term_cp[term] : -parts.term_cp[term]));
    json_object_update_new(
        view, json_pack("{si so so}", "ply", search->ply - is_guess, "line", line, "terms", terms));
}

static int engine_sign(const ledger_game *game) {
    return game->player_color == BLACK ? 1 : -1;
}

json_t *exhibition_view_graph(const ledger_game *game) {
    json_t *graph = json_array();
    for (int ply = 0; ply < game->ply_count; ply++) {
        int score = game->plies[ply].score;
        if (score != SCORE_NONE)
            json_array_append_new(graph, json_pack("[ii]", ply,
                                                   clamp_int(engine_sign(game) * score,
                                                             -GRAPH_LIMIT_CP, GRAPH_LIMIT_CP)));
    }
    return graph;
}

/* `score` is the engine's. Once it has played its move, a mate is one move nearer. */
static void add_score(const ledger_game *game, int score, bool has_moved, json_t *view) {
    if (score == SCORE_NONE)
        return;
    int value = score_is_mate(score) ? score_mate_moves(score) - (has_moved && score > 0) : score;
    json_object_set_new(view, score_is_mate(score) ? "mate" : "score_cp",
                        json_integer((json_int_t)engine_sign(game) * value));
}

/* Not after a take-back or a wrong guess, nor once the person has replied. */
static bool still_applies(const board_search *search, const chessboard *board,
                          const ledger_game *game) {
    return search->thought && search->fresh_lines == board->fresh_lines &&
           game->ply_count <= search->ply + 1 &&
           (!search->guess || game->ply_count < search->ply ||
            game->plies[search->ply - 1].move == search->guess);
}

json_t *exhibition_view_analysis(const exhibition *self, const chessboard *board) {
    const ledger_game *game = ledger_game_at(&self->match, board);
    if (!game)
        return json_object();
    json_t *view = json_pack("{si si so}", "game", game->number, "branch", (int)board->fresh_lines,
                             "graph", exhibition_view_graph(game));
    if (game->how)
        return view;
    const board_search *search = &self->plays[board->index].search;
    const json_t *thought = still_applies(search, board, game) ? search->thought : NULL;
    bool has_moved = thought && game->ply_count > search->ply;
    char played[MOVE_TEXT_BYTES];
    const json_t *iteration = thought_line_for(
        thought, has_moved ? notation_uci(game->plies[search->ply].move, played) : NULL);
    json_object_set(view, "source", json_object_get(thought, "source"));
    if (field_is(thought, "source", "book"))
        return view;
    if (iteration) {
        add_score(game, thought_iteration_score(iteration), has_moved, view);
        json_object_set(view, "depth", json_object_get(iteration, "depth"));
        add_line(self, search, game->ply_count < search->ply, iteration, view);
    } else {
        /* Until a search has something to say, the last move's score stands. */
        int ply = game->ply_count - 1 - ledger_is_engines_turn(&self->match, board);
        add_score(game, ply >= 0 ? game->plies[ply].score : SCORE_NONE, true, view);
    }
    return view;
}
