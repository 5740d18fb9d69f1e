#include "chess/fen.h"
#include "tune/book_work.h"

typedef struct {
    const book *checked;
    engine *player;
    const search_limits *limits;
    book_exit_visitor *visit;
    void *context;
    key_map seen;
    book_line line;
    search_result found;
} walk;

static status follow(walk *self, const position *pos, chess_move last_move, error_message *error) {
    size_t known = self->seen.count;
    if (!key_map_take(&self->seen, pos->key))
        return error_set(error, STATUS_FAILED, "out of memory for the book's positions");
    if (self->seen.count == known)
        return STATUS_OK;
    book_move moves[MOVES_MAX];
    int count =
        self->line.length < BOOK_PLIES_MAX ? book_moves(self->checked, pos, last_move, moves) : 0;
    status result = STATUS_OK;
    for (int i = 0; i < count && moves[i].weight > 0 && result == STATUS_OK; i++) {
        position next;
        position_play(pos, moves[i].move, &next);
        self->line.moves[self->line.length++] = moves[i].move;
        result = follow(self, &next, moves[i].move, error);
        self->line.length--;
    }
    if (last_move && (count == 0 || moves[0].weight == 0)) {
        result = engine_search_afresh(self->player, pos, self->limits, &self->found, error);
        if (result == STATUS_OK)
            self->visit(self->context, &self->line, -self->found.best.score);
    }
    return result;
}

status book_search_exits(const book *checked, engine *player, const search_limits *limits,
                         book_exit_visitor *visit, void *context, error_message *error) {
    walk self = {checked, player, limits, visit, context, .seen.record_bytes = sizeof(uint64_t)};
    position start = fen_start_position();
    status result = follow(&self, &start, MOVE_NONE, error);
    key_map_free(&self.seen);
    return result;
}
