#include <math.h>
#include <stdlib.h>

#include "base/util.h"
#include "chess/fen.h"
#include "tune/book_work.h"

/* A position's cost is how unlikely it is: each ply from a main line adds to it, and so does each
 * centipawn given away. */
enum {
    CANDIDATES = 3,
    PLY_COST = 12,
    PLAYABLE_LOSS_CP = 15,
    ANSWERED_LOSS_CP = 45,
    GROWN_PLIES_MAX = 24
};
static const double CP_PER_HALVING = 6;

typedef struct {
    uint64_t key;
    int cost;
    bool is_searched, is_written;
    book_line line;
} bud;

struct book_grower {
    book_builder *builder;
    key_map buds;
    search_report found[CANDIDATES];
    int found_count;
};

book_grower *book_grower_create(book_builder *builder) {
    book_grower *self = calloc(1, sizeof *self);
    if (self) {
        self->builder = builder;
        self->buds.record_bytes = sizeof(bud);
    }
    return self;
}

void book_grower_destroy(book_grower *self) {
    if (self)
        key_map_free(&self->buds);
    free(self);
}

static uint64_t play_line(const book_line *line, game_state *game) {
    position start = fen_start_position();
    game_start(game, &start);
    for (int ply = 0; ply < line->length; ply++)
        game_play(game, line->moves[ply]);
    return polyglot_key(&game->pos, line->length ? line->moves[line->length - 1] : MOVE_NONE);
}

static bud *add_bud(book_grower *self, const book_line *line, int cost) {
    game_state game;
    size_t known = self->buds.count;
    bud *added = key_map_take(&self->buds, play_line(line, &game));
    self->builder->is_out_of_memory |= !added;
    if (added && (self->buds.count > known || cost < added->cost)) {
        added->cost = cost;
        added->line = *line;
    }
    return added;
}

void book_grower_add_line(book_grower *self, const pgn_game *line) {
    book_line moves = {0};
    book_builder_add_line(self->builder, line);
    while (line->start.key == fen_start_position().key) {
        bud *added = add_bud(self, &moves, 0);
        if (!added || moves.length == line->ply_count || moves.length == BOOK_PLIES_MAX ||
            !line->plies[moves.length].move)
            break;
        added->is_written = true;
        moves.moves[moves.length] = line->plies[moves.length].move;
        moves.length++;
    }
}

static void note_line(void *context, const search_report *report) {
    book_grower *self = context;
    if (report->bound == BOUND_EXACT && report->pv.length > 0) {
        self->found[report->line_number - 1] = *report;
        self->found_count = max_int(self->found_count, report->line_number);
    }
}

/* Where a line has been written, the engine's other moves are only prepared for, and not played. */
static void branch_out(book_grower *self, bud parent, const position *pos) {
    for (int i = 0; i < self->found_count; i++) {
        int loss = max_int(self->found[0].score - self->found[i].score, 0);
        book_line line = parent.line;
        chess_move move = self->found[i].pv.moves[0];
        if (loss <= PLAYABLE_LOSS_CP && !parent.is_written)
            book_builder_add_move(self->builder, pos, parent.key, move,
                                  exp2(-loss / CP_PER_HALVING));
        if (loss <= ANSWERED_LOSS_CP && line.length < GROWN_PLIES_MAX) {
            line.moves[line.length++] = move;
            add_bud(self, &line, parent.cost + PLY_COST + loss / 2 + line.length / 2);
        }
    }
}

status book_grower_run(book_grower *self, engine *player, const search_limits *limits,
                       int64_t positions, book_progress progress, error_message *error) {
    engine_options options = *engine_current_options(player);
    options.search.multi_pv = CANDIDATES;
    options.own_book = false;
    status result = engine_configure(player, &options, error);
    add_bud(self, &(book_line){0}, 0);
    for (int64_t done = 0; done < positions && result == STATUS_OK;) {
        bud *next = NULL;
        for (bud *one = self->buds.records; one < (bud *)self->buds.records + self->buds.count;
             one++)
            if (!one->is_searched && (!next || one->cost < next->cost))
                next = one;
        if (!next)
            break;
        next->is_searched = true;
        game_state game;
        search_result searched;
        play_line(&next->line, &game);
        self->found_count = 0;
        result = engine_search(player, &game, limits, &(search_listener){self, .report = note_line},
                               &searched, error);
        branch_out(self, *next, &game.pos);
        progress.show(progress.context, ++done, positions);
    }
    return result;
}
