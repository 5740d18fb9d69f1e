/* The games as JSON, for a page or a script. host/web/page/types.d.ts describes each view. */
#include "base/clock.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "exhibition/fields.h"
#include "exhibition/private.h"
#include "exhibition/reviews.h"

enum { GAMES_SHOWN = 24 };

static json_t *view_fen(const position *pos) {
    char fen[FEN_MAX_BYTES];
    fen_format(pos, fen);
    return json_string(fen);
}

static json_t *view_move(chess_move move) {
    char text[MOVE_TEXT_BYTES];
    return move ? json_string(notation_uci(move, text)) : json_null();
}

static json_t *view_control(const time_control *control) {
    char text[TIME_CONTROL_TEXT_BYTES];
    time_control_format(control, text);
    return json_string(text);
}

static bool is_running(const exhibition *self, const ledger *match, const chessboard *board) {
    return match == &self->match ? self->plays[board->index].is_running
                                 : ledger_is_live(match, board);
}

static json_t *view_clocks(const exhibition *self, const ledger *match, const chessboard *board) {
    int64_t spent_ms = self->plays[board->index].spent_ns / NS_PER_MS;
    if (match != &self->match)
        spent_ms = delay_spent_ms(&self->delayed, board->index, spent_ms, field_now_ms());
    return json_pack("{sI sI ss?}", "white_ms", (json_int_t)ledger_clock_ms(board, WHITE, spent_ms),
                     "black_ms", (json_int_t)ledger_clock_ms(board, BLACK, spent_ms), "running",
                     is_running(self, match, board) ? color_names[board->state.pos.side] : NULL);
}

static json_t *view_summary(const ledger_game *game) {
    char outcome[FINISH_TEXT_BYTES];
    laws_describe(game->how, game->result, outcome);
    return json_pack(
        "{si si ss si ss si ss ss? ss?}", "number", game->number, "round", game->round, "player",
        game->player, "rating", game->rating, "color", color_names[game->player_color], "elo",
        game->elo, "result", pgn_result_text(game->result), "ending",
        game->how ? finish_names[game->how] : NULL, "outcome", game->how ? outcome : NULL);
}

static json_t *view_summaries(const ledger *match, const chessboard *board, int most) {
    json_t *games = json_array();
    int first_round = ledger_next_round(match, board) - most;
    for (const ledger_game *game = match->games; game && game < match->games + match->game_count;
         game++)
        if (game->board == board->index && game->round >= first_round)
            json_array_append_new(games, view_summary(game));
    return games;
}

static void add_choices(const ledger *match, const chessboard *board, json_t *view) {
    const position *pos = &board->state.pos;
    json_t *legal = json_array();
    json_t *claims = json_array();
    json_t *castling = json_object();
    chess_move moves[MOVES_MAX];
    char text[MOVE_TEXT_BYTES];
    int count = ledger_is_playing(match, board) ? movegen_all(pos, moves) : 0;
    for (int i = 0; i < count; i++) {
        json_array_append_new(legal, view_move(moves[i]));
        if (laws_claimable_finish(&board->state, moves[i]))
            json_array_append_new(claims, json_string(notation_san(pos, moves[i], text)));
        if (move_kind(moves[i]) == MOVE_CASTLE) {
            int rook = position_castling_squares(pos, moves[i]).rook_from;
            json_object_set_new(
                castling, notation_uci(move_make(move_from(moves[i]), rook, MOVE_CASTLE), text),
                view_move(moves[i]));
        }
    }
    json_object_update_new(view,
                           json_pack("{so so so sb}", "legal", legal, "castling", castling,
                                     "claim_moves", claims, "can_claim",
                                     count > 0 && laws_claimable_finish(&board->state, MOVE_NONE)));
}

static json_t *view_latest_game(const ledger *match, const chessboard *board) {
    const ledger_game *game = ledger_game_at(match, board);
    if (!game)
        return json_null();
    json_t *moves = json_array();
    for (int ply = 0; ply < game->ply_count; ply++)
        json_array_append_new(moves, json_string(game->plies[ply].san));
    json_t *view = view_summary(game);
    json_object_update_new(
        view, json_pack("{si si so so sb sb sb}", "ply", game->ply_count, "branch",
                        (int)board->fresh_lines, "moves", moves, "last_move",
                        view_move(game->ply_count ? board->state.last_move : MOVE_NONE), "check",
                        board->state.pos.checkers != 0, "paused", board->is_paused,
                        "engine_offers_draw", board->has_offered[!game->player_color]));
    add_choices(match, board, view);
    return view;
}

static const char *trouble(const exhibition *self) {
    bool is_restarting =
        self->faults && !self->prepared_game && ledger_games_under_way(&self->match);
    return *self->disk_trouble.text ? "The log cannot be written, so the clocks have been stopped."
           : is_restarting          ? "The engine is being restarted."
                                    : NULL;
}

/* What the hall and each chessboard have in common. `board` is NULL for the hall. */
static json_t *view_event(const exhibition *self, const ledger *match, const chessboard *board) {
    const match_settings *settings = &match->settings;
    double points[2];
    ledger_points(match, board, &points[0], &points[1]);
    json_t *view = json_pack(
        "{ss ss sb si si ss so so ss sb si}", "event", settings->event, "player", settings->player,
        "fair", settings->is_fair, "boards", settings->boards, "planned_games", settings->games,
        "first_color", color_names[settings->first_color], "time_control",
        view_control(&settings->control), "engine_time_control",
        view_control(&settings->engine_control), "odds", odds_names[settings->odds], "chess960",
        settings->is_chess960, "delay_seconds", self->delayed.seconds);
    json_object_update_new(
        view, json_pack("{sf sf si sI ss sb ss?}", "player_points", points[0], "engine_points",
                        points[1], "analysis_delay_seconds", self->match.analysis_delay_seconds,
                        "records", (json_int_t)match->head.records, "head", match->head.hash,
                        "log_open", exhibition_is_log_open(self), "trouble", trouble(self)));
    return view;
}

static json_t *view_match(const exhibition *self, const ledger *match, const chessboard *board) {
    const ledger_game *game = ledger_game_at(match, board);
    json_t *view = view_event(self, match, board);
    json_object_update_new(
        view, json_pack("{si so so si sb sO so so so si sb}", "board", board->index + 1,
                        "start_fen", view_fen(game ? &game->start : &board->state.pos), "fen",
                        view_fen(&board->state.pos), "elo", self->options.elo, "fixed_level",
                        self->options.has_fixed_level, "checks", self->findings, "game",
                        view_latest_game(match, board), "clocks", view_clocks(self, match, board),
                        "games", view_summaries(match, board, GAMES_SHOWN), "corrections",
                        match->corrections, "finished",
                        !ledger_is_playing(match, board) && !ledger_is_game_due(match, board)));
    return view;
}

static json_t *view_hall(const exhibition *self, const ledger *match) {
    json_t *grid = json_array();
    for (int i = 0; i < match->settings.boards; i++) {
        const chessboard *board = &match->boards[i];
        const ledger_game *game = ledger_game_at(match, board);
        json_array_append_new(
            grid, json_pack("{so so so sb so}", "game", game ? view_summary(game) : json_null(),
                            "fen", view_fen(&board->state.pos), "last_move",
                            view_move(game && game->ply_count ? board->state.last_move : MOVE_NONE),
                            "paused", board->is_paused, "clocks", view_clocks(self, match, board)));
    }
    json_t *view = view_event(self, match, NULL);
    json_object_set_new(view, "grid", grid);
    return view;
}

json_t *exhibition_view(const exhibition *self, viewer who, view_kind kind) {
    const ledger *match = exhibition_seen_by(self, who.role);
    switch (kind) {
    case VIEW_MATCH:
        return view_match(self, match, &match->boards[who.board]);
    case VIEW_CLOCKS:
        return view_clocks(self, match, &match->boards[who.board]);
    case VIEW_HALL:
        return view_hall(self, match);
    case VIEW_MACHINE:
        return exhibition_view_machine(self);
    default:
        return exhibition_view_analysis(self, &self->match.boards[who.board]);
    }
}

uint64_t exhibition_view_stamp(const exhibition *self, viewer who, view_kind kind) {
    if (kind == VIEW_MACHINE)
        return (uint64_t)self->engine.lines_heard << 4 | self->engine.state;
    if (kind == VIEW_ANALYSIS)
        return (uint64_t)self->match.boards[who.board].last_record << 32 |
               self->plays[who.board].search.lines_heard;
    const ledger *match = exhibition_seen_by(self, who.role);
    const chessboard *board = &match->boards[who.board];
    return (uint64_t)(kind == VIEW_HALL ? match->head.records : board->last_record) << 32 |
           (unsigned)(self->match.analysis_delay_seconds - ANALYSIS_HIDDEN) << 4 |
           (unsigned)exhibition_is_log_open(self) << 3 | (unsigned)(trouble(self) != NULL) << 2 |
           (unsigned)(*self->disk_trouble.text != 0) << 1 | is_running(self, match, board);
}

json_t *exhibition_view_games(const exhibition *self, viewer who) {
    const ledger *match = exhibition_seen_by(self, who.role);
    return json_pack("{so}", "games", view_summaries(match, &match->boards[who.board], GAMES_MAX));
}

static json_t *view_plies(const ledger_game *game) {
    json_t *plies = json_array();
    position pos = game->start;
    for (int i = 0; i < game->ply_count; i++) {
        const ledger_ply *ply = &game->plies[i];
        position_advance(&pos, ply->move);
        json_array_append_new(plies,
                              json_pack("{so ss so sb sI}", "move", view_move(ply->move), "san",
                                        ply->san, "fen", view_fen(&pos), "check", pos.checkers != 0,
                                        "left_ms", (json_int_t)ply->left_ms));
    }
    return plies;
}

json_t *exhibition_view_game(exhibition *self, viewer who, int64_t number) {
    const ledger_game *game = exhibition_game_for(self, who, number);
    if (!game)
        return NULL;
    bool shows_scores = exhibition_shows_scores(self, who.role, game);
    if (shows_scores && game->how && who.role != ROLE_SPECTATOR)
        reviews_ask(self, game);
    json_t *view = view_summary(game);
    json_object_update_new(view,
                           json_pack("{so so so? so?}", "start_fen", view_fen(&game->start),
                                     "plies", view_plies(game), "graph",
                                     shows_scores ? exhibition_view_graph(game) : NULL, "review",
                                     shows_scores ? reviews_view(self, game) : NULL));
    return view;
}

char *exhibition_review_pgn(const exhibition *self, viewer who, int64_t number) {
    const ledger_game *game = exhibition_game_for(self, who, number);
    return game && exhibition_shows_scores(self, who.role, game) ? reviews_pgn(self, game) : NULL;
}
