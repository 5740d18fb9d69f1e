#include "match/game_line.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "chess/fen.h"
#include "chess/notation.h"

void game_line_write(const game_record *game, FILE *stream) {
    char fen[FEN_MAX_BYTES];
    fen_format(&game->start, fen);
    const char *offender = game->offender == WHITE ? "white" : "black";
    fprintf(stream, "%s %s %s %" PRId64 " | %s |", pgn_result_text(game->result),
            ending_name(game->ending), ending_is_fault(game->ending) ? offender : "-",
            game->start_time, fen);
    for (int i = 0; i < game->ply_count; i++) {
        const move_record *move = &game->moves[i];
        char text[MOVE_TEXT_BYTES];
        fprintf(stream, " %s", notation_uci(move->move, text));
        if (i >= game->opening_plies) {
            fprintf(stream, ",%d,%d,%" PRId64 ",%" PRId64 ",%" PRId64, move->score, move->depth,
                    move->nodes, move->elapsed_ns / NS_PER_US, move->left_ns / NS_PER_US);
        }
    }
    fprintf(stream, " | %s |", game->detail);
}

static bool take_number(char **cursor, int64_t limit, int64_t *value) {
    const char *field = strsep(cursor, ",");
    return field && text_to_int(field, value) && *value >= -limit && *value <= limit;
}

static bool parse_move(char *word, game_record *game) {
    const int64_t max_count = INT64_C(1) << 48;
    move_record move = {.move = notation_parse_uci(&game->state.pos, strsep(&word, ","))};
    bool is_opening = word == NULL;
    int64_t score = SCORE_NONE;
    int64_t depth = 0;
    if (move.move == MOVE_NONE || game->ply_count == PGN_MAX_PLIES ||
        (is_opening && game->opening_plies < game->ply_count))
        return false;
    if (!is_opening &&
        !(take_number(&word, SCORE_NONE, &score) && take_number(&word, INT16_MAX, &depth) &&
          take_number(&word, max_count, &move.nodes) &&
          take_number(&word, max_count, &move.elapsed_ns) &&
          take_number(&word, max_count, &move.left_ns)))
        return false;
    move.score = (int)score;
    move.depth = (int)depth;
    move.elapsed_ns *= NS_PER_US;
    move.left_ns *= NS_PER_US;
    game->opening_plies += is_opening;
    game_record_add(game, &move);
    return true;
}

static bool parse_outcome(char *words, game_record *game) {
    const char *result = text_next_word(&words);
    const char *ending = text_next_word(&words);
    const char *offender = text_next_word(&words);
    const char *start_time = text_next_word(&words);
    if (!start_time || !pgn_result_parse(result, &game->result))
        return false;
    game->ending = ending_from_name(ending);
    game->offender = strcmp(offender, "black") == 0 ? BLACK : WHITE;
    return game->result != PGN_UNFINISHED && game->ending != ENDING_NONE &&
           text_to_int(start_time, &game->start_time);
}

status game_line_parse(char *line, game_record *game, error_message *error) {
    char *outcome = strsep(&line, "|");
    const char *fen = strsep(&line, "|");
    char *moves = strsep(&line, "|");
    char *detail_end = line ? strrchr(line, '|') : NULL;
    position start;
    if (!detail_end || fen_parse(fen, &start, NULL) != STATUS_OK)
        return error_set(error, STATUS_BAD_INPUT, "a game lacks its start, moves or detail");
    game_record_start(game, &start);
    *detail_end = '\0';
    snprintf(game->detail, sizeof game->detail, "%s", text_trim(line));
    if (!parse_outcome(outcome, game))
        return error_set(error, STATUS_BAD_INPUT, "a game's result or ending is not known");
    for (char *word = NULL; (word = text_next_word(&moves));) {
        if (!parse_move(word, game)) {
            return error_set(error, STATUS_BAD_INPUT, "ply %d of a game is malformed or illegal",
                             game->ply_count + 1);
        }
    }
    return STATUS_OK;
}
