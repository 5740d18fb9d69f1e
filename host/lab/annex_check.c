#include "lab/annex_check.h"

#include <assert.h>

#include "chess/fen.h"
#include "chess/movegen.h"
#include "core/core_rules.h"

/* Entries for two other keys take both places of this one's in the hash table. */
static void displace(accel *device, uint64_t key) {
    core_entry other = {key ^ UINT64_C(1) << 63, .depth = ACCEL_DEPTH_MAX, .mover = NO_TYPE};
    accel_give_entry(device, &other);
    other = (core_entry){key ^ UINT64_C(1) << 62, .depth = 1, .mover = NO_TYPE};
    accel_give_entry(device, &other);
}

/* A job is run twice, and in between the hash table loses the root's children. Each is then one
 * node if the annex has it, and otherwise at least two. */
bool annex_check(accel *device) {
    accel_job job = {.features = ACCEL_HASH,
                     .depth = CORE_ANNEX_DEPTH + 1,
                     .beta = SCORE_EVAL_MAX,
                     .shares = true,
                     .uses_annex = true};
    error_message error;
    if (fen_parse("7k/8/8/8/8/8/PPPPPP2/K7 w - - 0 1", &job.pos, &error) != STATUS_OK)
        assert(false);
    accel_run(device, &job);

    chess_move moves[MOVES_MAX];
    int count = movegen_all(&job.pos, moves);
    for (int i = 0; i < count; i++) {
        position next;
        position_play(&job.pos, moves[i], &next);
        displace(device, next.key);
    }
    accel_result again = accel_run(device, &job);
    int late_answers = count / 4;
    return again.outcome == ACCEL_DONE && (int)again.nodes <= 1 + count + late_answers;
}
