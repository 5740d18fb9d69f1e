#include "tune/book_check.h"

#include <stdlib.h>

#include "chess/fen.h"
#include "chess/movegen.h"

typedef struct {
    uint64_t key;
    bool is_searched;
    int score;
} exit_record;

typedef struct {
    uint64_t key;
    book_fault fault;
} fault_record;

/* How the walk came to a position. */
typedef struct {
    chess_move move;
    uint64_t entry; /* its polyglot_entry_name, or 0 if the book does not play it */
} step;

typedef struct {
    const book_check_task *task;
    book_findings *found;
    key_map seen, exits;
    key_map blamed; /* entries */
    size_t pruned;  /* how many of those, from the first, this walk leaves out */
    book_line line;
    search_result searched;
} walk;

static status out_of_memory(error_message *error) {
    return error_set(error, STATUS_FAILED, "out of memory for the book's positions");
}

static bool is_pruned(void *context, uint64_t entry) {
    const walk *self = context;
    const uint64_t *record = key_map_find(&self->blamed, entry);
    return record && record < (const uint64_t *)self->blamed.records + self->pruned;
}

static int list_playable(walk *self, const position *pos, chess_move last_move,
                         step steps[MOVES_MAX]) {
    book_move moves[MOVES_MAX];
    int listed = book_moves(self->task->checked, pos, last_move, moves);
    uint64_t key = listed ? polyglot_key(pos, last_move) : 0;
    int count = 0;
    for (int i = 0; i < listed && moves[i].weight > 0; i++) {
        uint64_t entry = polyglot_entry_name(key, polyglot_code_move(moves[i].move, false));
        if (!is_pruned(self, entry))
            steps[count++] = (step){moves[i].move, entry};
    }
    return count;
}

static int list_answered(walk *self, const position *pos, step steps[MOVES_MAX]) {
    chess_move moves[MOVES_MAX];
    int count = 0;
    for (int left = movegen_all(pos, moves); left-- > 0;) {
        position next;
        step answers[MOVES_MAX];
        position_play(pos, moves[left], &next);
        if (list_playable(self, &next, moves[left], answers) > 0)
            steps[count++] = (step){moves[left], 0};
    }
    return count;
}

static status judge_exit(walk *self, const position *pos, step earlier, step last,
                         error_message *error) {
    const book_check_task *task = self->task;
    exit_record *end = key_map_take(&self->exits, pos->key);
    if (!end)
        return out_of_memory(error);
    if (!end->is_searched) {
        status result =
            engine_search_afresh(task->player, pos, &task->limits, &self->searched, error);
        if (result != STATUS_OK)
            return result;
        *end = (exit_record){pos->key, true, self->searched.best.score};
        task->progress.show(task->progress.context, ++self->found->exits, 0);
    }
    uint64_t entry = end->score < 0 ? earlier.entry : last.entry;
    if (abs(end->score) <= task->margin_cp || !entry)
        return STATUS_OK;
    fault_record *record = key_map_take(&self->found->faults, pos->key);
    if (!record || !key_map_take(&self->blamed, entry))
        return out_of_memory(error);
    if (record->fault.line.length == 0)
        record->fault = (book_fault){self->line, *pos, end->score < 0 ? pos->side : !pos->side,
                                     -abs(end->score)};
    return STATUS_OK;
}

static status follow(walk *self, const position *pos, step earlier, step last,
                     error_message *error) {
    /* Whether the book played the last two moves decides what can be blamed from here. */
    size_t known = self->seen.count;
    if (!key_map_take(&self->seen, pos->key ^ (earlier.entry ? 1 : 0) ^ (last.entry ? 2 : 0)))
        return out_of_memory(error);
    if (self->seen.count == known)
        return STATUS_OK;
    step steps[MOVES_MAX];
    bool has_room = self->line.length < BOOK_PLIES_MAX;
    int count = has_room ? list_playable(self, pos, last.move, steps) : 0;
    status result =
        count == 0 && last.entry ? judge_exit(self, pos, earlier, last, error) : STATUS_OK;
    if (count == 0 && has_room)
        count = list_answered(self, pos, steps);
    for (int i = 0; i < count && result == STATUS_OK; i++) {
        position next;
        position_play(pos, steps[i].move, &next);
        self->line.moves[self->line.length++] = steps[i].move;
        result = follow(self, &next, last, steps[i], error);
        self->line.length--;
    }
    return result;
}

status book_check(const book_check_task *task, book_findings *found, error_message *error) {
    *found = (book_findings){.faults.record_bytes = sizeof(fault_record)};
    walk self = {task, found, .seen.record_bytes = sizeof(uint64_t),
                 .exits.record_bytes = sizeof(exit_record),
                 .blamed.record_bytes = sizeof(uint64_t)};
    engine_options options = *engine_current_options(task->player);
    options.own_book = false;
    status result = engine_configure(task->player, &options, error);
    position start = fen_start_position();
    for (bool is_due = true; is_due && result == STATUS_OK;) {
        self.pruned = self.blamed.count;
        result = follow(&self, &start, (step){0}, (step){0}, error);
        key_map_free(&self.seen);
        is_due = task->pruned_path && self.blamed.count > self.pruned;
    }
    found->pruned_moves = (int64_t)self.pruned;
    if (result == STATUS_OK && task->pruned_path)
        result = book_save_without(task->checked, task->pruned_path, is_pruned, &self, error);
    key_map_free(&self.exits);
    key_map_free(&self.blamed);
    return result;
}

const book_fault *book_check_fault(const book_findings *found, size_t index) {
    return &((const fault_record *)found->faults.records)[index].fault;
}
