#include "analysis/problem.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "chess/notation.h"

enum { MOVE_LIST_MAX_BYTES = 2048 };

status problem_read_moves(const position *pos, const char *text, chess_move set[MOVES_MAX],
                          int *count, error_message *error) {
    char list[MOVE_LIST_MAX_BYTES];
    if (snprintf(list, sizeof list, "%s", text) >= (int)sizeof list)
        return error_set(error, STATUS_BAD_INPUT,
                         "the list is longer than the limit of %d characters",
                         MOVE_LIST_MAX_BYTES - 1);
    for (char *comma; (comma = strchr(list, ','));)
        *comma = ' ';
    char *cursor = list;
    for (const char *word; (word = text_next_word(&cursor));) {
        chess_move move;
        if (notation_parse(pos, word, &move, error) != STATUS_OK)
            return STATUS_BAD_INPUT;
        if (!move_is_among(move, set, *count))
            set[(*count)++] = move;
    }
    return STATUS_OK;
}

static status read_operation(const epd_record *record, const char *opcode,
                             chess_move set[MOVES_MAX], int *count, error_message *error) {
    const char *operands = epd_find(record, opcode);
    if (operands && problem_read_moves(&record->pos, operands, set, count, error) != STATUS_OK)
        return error_prefix(error, STATUS_BAD_INPUT, "%s: ", opcode);
    return STATUS_OK;
}

status problem_read(const epd_record *record, problem *asked, error_message *error) {
    *asked = (problem){0};
    if (read_operation(record, "bm", asked->best, &asked->best_count, error) != STATUS_OK ||
        read_operation(record, "am", asked->avoid, &asked->avoid_count, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    const char *mate = epd_find(record, "dm");
    if (mate && (!text_to_int(mate, &asked->mate_moves) || asked->mate_moves < 1))
        return error_set(error, STATUS_BAD_INPUT, "dm needs a number of moves, not '%.30s'", mate);
    if (!mate && asked->best_count + asked->avoid_count == 0)
        return error_set(error, STATUS_BAD_INPUT, "nothing to solve: the line has no bm, am or dm");
    return STATUS_OK;
}

bool problem_is_solved(const problem *asked, const search_result *result) {
    chess_move move = search_best_move(result);
    int score = result->best.score;
    return (!asked->best_count || move_is_among(move, asked->best, asked->best_count)) &&
           !move_is_among(move, asked->avoid, asked->avoid_count) &&
           (!asked->mate_moves ||
            (score >= SCORE_MATE_MIN && score_mate_moves(score) <= asked->mate_moves));
}
