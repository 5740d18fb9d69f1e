#include "lab/perft_run.h"

#include <inttypes.h>
#include <stdio.h>

#include "accel/perft.h"
#include "base/text.h"
#include "chess/fen.h"
#include "chess/movegen.h"

enum { NO_DEPTH = -1 };

static status count_children(perft_run *run, const position *pos, int depth, uint64_t *leaves,
                             error_message *error) {
    chess_move moves[MOVES_MAX];
    status result = STATUS_OK;
    *leaves = 0;
    for (int left = movegen_all(pos, moves); left-- > 0 && result == STATUS_OK;) {
        position next;
        uint64_t below = 0;
        position_play(pos, moves[left], &next);
        result = perft_count(run, &next, depth - 1, &below, error);
        *leaves += below;
    }
    return result;
}

status perft_count(perft_run *run, const position *pos, int depth, uint64_t *leaves,
                   error_message *error) {
    accel_perft_totals totals = {0};
    status result = STATUS_OK;
    if (!run->cores || depth == 0)
        totals.leaves = movegen_perft(pos, depth);
    else if (position_has_chess960_rights(pos))
        return count_children(run, pos, depth, leaves, error);
    else
        result = accel_perft(run->cores, pos, depth, &totals, error);
    *leaves = totals.leaves;
    run->nodes += totals.leaves;
    run->core_cycles += totals.cycles;
    return result;
}

/* Fills in the counts of "D1 20" and so on. The others are left at -1. */
static status read_expected(const epd_record *record, int64_t expected[PERFT_DEPTH_MAX + 1],
                            int *lowest, error_message *error) {
    *lowest = NO_DEPTH;
    for (int depth = PERFT_DEPTH_MAX; depth >= 0; depth--) {
        char opcode[16];
        snprintf(opcode, sizeof opcode, "D%d", depth);
        const char *text = epd_find(record, opcode);
        expected[depth] = -1;
        if (text && (!text_to_int(text, &expected[depth]) || expected[depth] < 0))
            return error_set(error, STATUS_BAD_INPUT, "%s needs a count, not '%.30s'", opcode,
                             text);
        if (text)
            *lowest = depth;
    }
    if (*lowest == NO_DEPTH)
        return error_set(error, STATUS_BAD_INPUT, "no count to check, such as ';D1 20'");
    return STATUS_OK;
}

status perft_check(perft_run *run, const epd_record *record, error_message *message) {
    message->text[0] = '\0';
    int64_t expected[PERFT_DEPTH_MAX + 1];
    int lowest;
    status result = read_expected(record, expected, &lowest, message);
    int *verdict = &run->skipped;
    for (int depth = lowest; result == STATUS_OK && (depth == lowest || depth <= run->depth);
         depth++) {
        uint64_t leaves;
        if (expected[depth] < 0 || expected[depth] > run->max_nodes)
            continue;
        result = perft_count(run, &record->pos, depth, &leaves, message);
        verdict = &run->passed;
        if (result == STATUS_OK && leaves != (uint64_t)expected[depth]) {
            char fen[FEN_MAX_BYTES];
            fen_format(&record->pos, fen);
            error_set(message, STATUS_OK, "depth %d gave %" PRIu64 ", not %" PRId64 ": %s", depth,
                      leaves, expected[depth], fen);
            verdict = &run->failed;
            break;
        }
    }
    *verdict += result == STATUS_OK;
    return result;
}
