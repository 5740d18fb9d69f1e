#include "exhibition/reviews.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/annotate.h"
#include "analysis/review_json.h"
#include "exhibition/thought.h"

enum { MOVETIME_MS = 200, KEPT_MAX = 2 * CHESSBOARDS_MAX };

/* The newest is first. */
struct asked_review {
    asked_review *next;
    int number;
    int64_t records; /* of the game's head, which any change to it moves on */
    export_game *game;
    game_review review;
    bool is_done;
};

static void drop(asked_review **link) {
    asked_review *dropped = *link;
    *link = dropped->next;
    review_free(&dropped->review);
    export_game_free(dropped->game);
    free(dropped);
}

void reviews_free(exhibition *self) {
    while (self->reviews)
        drop(&self->reviews);
}

static bool is_of(const asked_review *asked, const ledger_game *game) {
    return asked->number == game->number && asked->records == game->head.records;
}

static const asked_review *find(const exhibition *self, const ledger_game *game) {
    const asked_review *asked = self->reviews;
    while (asked && !is_of(asked, game))
        asked = asked->next;
    return asked;
}

/* The one that has waited longest, of those whose games still stand. */
static asked_review *next_due(const exhibition *self) {
    asked_review *due = NULL;
    for (asked_review *asked = self->reviews; asked; asked = asked->next)
        if (!asked->is_done && is_of(asked, &self->match.games[asked->number - 1]))
            due = asked;
    return due;
}

static void make_room(exhibition *self) {
    int count = 0;
    for (asked_review **link = &self->reviews; *link;)
        if (++count >= KEPT_MAX && *link != self->reviewed)
            drop(link);
        else
            link = &(*link)->next;
}

void reviews_ask(exhibition *self, const ledger_game *game) {
    asked_review *asked = find(self, game) ? NULL : malloc(sizeof *asked);
    if (!asked)
        return;
    make_room(self);
    *asked = (asked_review){self->reviews, game->number, game->head.records,
                            .game = export_game_create(&self->match, game, EXPORT_MOVES, false)};
    self->reviews = asked;
    if (!asked->game ||
        review_start(&asked->review, export_game_pgn(asked->game), NULL) != STATUS_OK)
        drop(&self->reviews);
}

bool reviews_have_work(const exhibition *self) {
    return next_due(self) != NULL;
}

static void write_go(const exhibition *self, const search_limits *limits, char *go) {
    int64_t most_ms = self->options.movetime_ms;
    go += sprintf(go, "go movetime %d searchmoves",
                  most_ms && most_ms < MOVETIME_MS ? (int)most_ms : MOVETIME_MS);
    for (int i = 0; i < limits->move_count; i++) {
        char text[MOVE_TEXT_BYTES];
        go += sprintf(go, " %s", notation_uci(limits->moves[i], text));
    }
    stpcpy(go, "\n");
}

void reviews_give_task(exhibition *self) {
    asked_review *asked = next_due(self);
    const pgn_game *game = asked->review.game;
    game_state state;
    search_limits limits = {0};
    if (!review_ask(&asked->review, &state, &limits)) {
        review_conclude(&asked->review, self->weights);
        asked->is_done = true;
        return;
    }
    if (self->engine.manner.elo || self->engine.manner.is_chess960 != game->start.chess960) {
        seat_new_game(&self->engine, (seat_manner){.is_chess960 = game->start.chess960});
        return;
    }
    char *end = uci_text_start_position(&game->start, self->position_command);
    for (int ply = 0; ply < asked->review.unsearched - 1; ply++)
        end = uci_text_add_move(end, ply, game->plies[ply].move);
    stpcpy(end, "\n");
    char go[UCI_GO_BYTES + MOVES_MAX * MOVE_TEXT_BYTES];
    write_go(self, &limits, go);
    seat_go(&self->engine, self->position_command, go);
    self->reviewed = asked;
    self->reviewed_at = state.pos;
}

void reviews_take_answer(exhibition *self) {
    const json_t *iteration = thought_line_for(self->engine.thought, self->engine.best_move);
    int score = thought_iteration_score(iteration);
    chess_move moves[REVIEW_LINE_PLIES];
    position end = self->reviewed_at;
    int count =
        score == SCORE_NONE ? 0 : thought_play_line(iteration, &end, moves, REVIEW_LINE_PLIES);
    review_answer(&self->reviewed->review, count ? score : SCORE_DRAW, moves, count);
    seat_cancel(&self->engine);
}

/* The caller frees the text. */
static char *write_down(const game_review *review, bool as_json) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&text, &bytes);
    if (!stream)
        return NULL;
    bool is_written = as_json || annotate_write(stream, review, NULL) == STATUS_OK;
    if (as_json) {
        json_writer json = json_begin(stream);
        review_json_game(&json, review);
        json_end(&json);
    }
    if (fclose(stream) == 0 && is_written)
        return text;
    free(text);
    return NULL;
}

json_t *reviews_view(const exhibition *self, const ledger_game *game) {
    const asked_review *asked = find(self, game);
    if (!asked)
        return NULL;
    char *text = asked->is_done ? write_down(&asked->review, true) : NULL;
    json_t *found = text ? json_loads(text, 0, NULL) : NULL;
    free(text);
    return json_pack("{sf so?}", "progress", 1 - asked->review.unsearched / (game->ply_count + 1.0),
                     "found", found);
}

char *reviews_pgn(const exhibition *self, const ledger_game *game) {
    const asked_review *asked = find(self, game);
    return asked && asked->is_done ? write_down(&asked->review, false) : NULL;
}
