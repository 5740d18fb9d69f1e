#include "search/root/root_moves.h"

#include <limits.h>

#include "knowledge/syzygy.h"

static void list_allowed(const root_state *root, root_moves *list) {
    chess_move legal[MOVES_MAX];
    int count = movegen_all(&root->game->pos, legal);
    bool is_limited = false;
    for (int i = 0; i < count; i++)
        is_limited |= move_is_among(legal[i], root->limits->moves, root->limits->move_count);
    list->count = 0;
    for (int i = 0; i < count; i++)
        if (!is_limited || move_is_among(legal[i], root->limits->moves, root->limits->move_count))
            list->moves[list->count++] = (root_move){.move = legal[i]};
}

static bool repeats(const game_state *game, chess_move move, game_state *after) {
    *after = *game;
    game_play(after, move);
    return game_check_ending(after) == GAME_REPETITION;
}

/* Tables know nothing of the game so far. A win is thrown away by a third repetition, or by
 * allowing one; a loss is saved only by making one. */
static bool is_drawn_by_repetition(const game_state *game, chess_move move, bool wins) {
    game_state after, later;
    if (repeats(game, move, &after))
        return true;
    chess_move replies[MOVES_MAX];
    int count = wins ? movegen_all(&after.pos, replies) : 0;
    for (int i = 0; i < count; i++)
        if (repeats(&after, replies[i], &later))
            return true;
    return false;
}

static syzygy_knowledge consult_syzygy(const game_state *game, root_moves *list) {
    chess_move moves[MOVES_MAX];
    syzygy_verdict verdicts[MOVES_MAX];
    for (int i = 0; i < list->count; i++)
        moves[i] = list->moves[i].move;
    syzygy_knowledge known = syzygy_judge(game, moves, list->count, verdicts);
    for (int i = 0; i < list->count && known != SYZYGY_UNKNOWN; i++)
        if (!is_drawn_by_repetition(game, moves[i], verdicts[i].merit > 0))
            list->moves[i] = (root_move){moves[i], verdicts[i].merit, verdicts[i].outcome};
    return known;
}

/* Returns whether any move is known to mate. */
static bool judge_by_kbnk(const kbnk_table *table, const game_state *game, root_moves *list) {
    bool any = false;
    for (root_move *one = list->moves; one < list->moves + list->count; one++) {
        int moves = kbnk_mate_moves(table, &game->pos, one->move);
        if (moves && !is_drawn_by_repetition(game, one->move, true)) {
            one->merit = UINT8_MAX - moves;
            any = true;
        }
    }
    return any;
}

/* Short of time, the table grows over several moves, and the evaluation leads until then. */
static void consult_kbnk(worker *self, const root_state *root, kbnk_table *table,
                         root_moves *list) {
    const time_budget *budget = &root->budget;
    int64_t planned_ns =
        budget->target_ns < budget->maximum_ns ? budget->target_ns : budget->maximum_ns;
    while (!root->stop_requested && root_elapsed_ns(root) < planned_ns / 2 &&
           !(kbnk_is_between_layers(table) && judge_by_kbnk(table, root->game, list)) &&
           kbnk_grow(table))
        pool_end_turn(self);
    judge_by_kbnk(table, root->game, list);
}

void root_moves_list(worker *self, root_state *root, kbnk_table **kbnk, root_moves *list) {
    search_tree *tree = self->tree;
    const position *pos = &root->game->pos;
    list_allowed(root, list);
    syzygy_knowledge known = list->count && bb_count(position_occupied(pos)) <= tree->table_men
                                 ? consult_syzygy(root->game, list)
                                 : SYZYGY_UNKNOWN;
    if (known == SYZYGY_UNKNOWN && kbnk_covers(pos) && tree->use.mate_proofs &&
        (*kbnk || (*kbnk = kbnk_create())))
        consult_kbnk(self, root, *kbnk, list);
    /* With distances, each of the best moves makes progress, and the search only picks a natural
     * one. Looking further positions up would make it give pieces away to reach a smaller table. */
    self->probed_men = known == SYZYGY_DISTANCES ? 0 : tree->table_men;
    root->result->is_from_tables = known != SYZYGY_UNKNOWN;
    tree->counters.table_hits += root->result->is_from_tables;
}

const root_move *root_moves_find(const root_moves *list, chess_move move) {
    const root_move *found = list->moves;
    while (found->move != move)
        found++;
    assert(found < list->moves + list->count);
    return found;
}

void root_moves_offer(const root_moves *list, const chess_move *taken, int taken_count,
                      root_choice *choice) {
    int most = INT_MIN;
    choice->move_count = 0;
    for (const root_move *one = list->moves; one < list->moves + list->count; one++) {
        if (one->merit < most || move_is_among(one->move, taken, taken_count))
            continue;
        if (one->merit > most)
            choice->move_count = 0;
        most = one->merit;
        choice->moves[choice->move_count++] = one->move;
    }
}
