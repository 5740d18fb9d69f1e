#include "search/tree/worker.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { RETRACING_DEPTH = 6 };

static void fill_reductions(search_tree *tree) {
    const search_numbers *tuned = &tree->numbers;
    double logs[REDUCTION_TABLE_SIZE];
    for (int i = 1; i < REDUCTION_TABLE_SIZE; i++)
        logs[i] = log(i);
    for (int depth = 1; depth < REDUCTION_TABLE_SIZE; depth++) {
        for (int number = 1; number < REDUCTION_TABLE_SIZE; number++) {
            double lateness = logs[depth] * logs[number];
            tree->reductions[false][depth][number] =
                (int16_t)(tuned->reduction_quiet_base + lateness * tuned->reduction_quiet_scale);
            tree->reductions[true][depth][number] =
                (int16_t)(tuned->reduction_noisy_base + lateness * tuned->reduction_noisy_scale);
        }
    }
}

void tree_begin(search_tree *tree, const search_settings *settings, hash_table table,
                evaluator *eval, const network *net) {
    tree->use = settings->use;
    /* A quiet move changes the network's score too much for a guess to be worth its saving. */
    tree->use.lazy_evaluation &= !net;
    if (memcmp(&tree->numbers, &settings->numbers, sizeof tree->numbers) != 0) {
        tree->numbers = settings->numbers;
        fill_reductions(tree);
    }
    tree->table = table;
    tree->eval = eval;
    tree->net = net;
    tree->table_men = 0;
    tree->capture_plies = PLY_MAX;
    tree->splitting = SPLIT_NEVER;
    tree->has_neighbours = false;
    tree->split_depth = tree->outbox_depth = tree->sweep_depth = tree->core_entry_depth = INT_MAX;
    tree->evals_to_sample = UINT64_MAX;
    tree->traces_line = tree->line_is_for_cores = tree->line_is_for_peers = false;
    tree->line.depth = 0;
    tree->offloading = CORES_UNUSED;
    tree->counters = (search_counters){0};
    tree->turn_end_nodes = UINT64_MAX;
    tree->outbox.count = 0;
}

void worker_enter_game(worker *self, const game_state *game) {
    memset(self->stack, 0, sizeof self->stack);
    for (int ply = -STACK_BEFORE; ply < 0; ply++)
        *worker_stack(self, ply) = (stack_entry){.static_eval = SCORE_NONE, .arrival = NO_ARRIVAL};
    int plies = min_int(min_int(game->history_length, game->pos.rule50), REPETITION_PLIES);
    for (int back = 1; back <= plies; back++) {
        uint64_t key = game->history[game->history_length - back];
        int times = 0;
        for (int i = 0; i < game->history_length; i++)
            times += game->history[i] == key;
        *worker_key(self, -back) = times >= 2 ? key : 0;
    }
    *worker_key(self, 0) = game->pos.key;
    worker_stack(self, 0)->reversible_plies = (uint8_t)plies;
    self->no_pass_before_ply = 0;
}

void worker_announce_line(worker *self, const position *root, int depth, int score,
                          const variation *pv) {
    search_tree *tree = self->tree;
    principal_line *line = &tree->line;
    /* The first iterations only retrace what an earlier search left. */
    if (!tree->traces_line || depth < min_int(line->depth, RETRACING_DEPTH))
        return;
    line->root = *root;
    line->past_count = min_int(worker_stack(self, 0)->reversible_plies, LINE_PAST_KEYS);
    memcpy(line->past, worker_key(self, -line->past_count),
           (size_t)line->past_count * sizeof line->past[0]);
    principal_line_trace(line, &tree->table, depth, score, pv);
    tree->line_is_for_cores = tree->line_is_for_peers = true;
}
