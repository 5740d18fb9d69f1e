#include "knowledge/book_builder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/safe_file.h"
#include "base/util.h"
#include "knowledge/book.h"

enum { USUAL_RATING = 2400, RATING_PER_DOUBLING = 200, RATING_MIN = 1000, RATING_MAX = 3000 };
/* The opponent's score after a move is drawn towards his usual one, as if by this many more games.
 */
static const double OPPONENT_PRIOR_GAMES = 6;
/* Each tenth of a point that he then loses multiplies the move's weight by e to this. */
static const double OPPONENT_STEEPNESS = 1.5;

typedef enum { MARK_NONE, MARK_CHOSEN, MARK_GOOD, MARK_BAD } move_mark;

typedef struct {
    uint64_t name; /* of position and move together */
    uint64_t key;
    float weight;
    uint32_t games, opponent_games, opponent_half_points;
    uint16_t move;
    uint8_t mark;
} move_tally;

/* NULL for a move that the book does not take. */
static move_tally *tally_of(book_builder *builder, const position *pos, uint64_t key,
                            chess_move move) {
    if (builder->leaves_out[pos->side] || !polyglot_has_key(pos))
        return NULL;
    uint16_t code = polyglot_code_move(move, pos->chess960);
    builder->moves.record_bytes = sizeof(move_tally);
    move_tally *tally = key_map_take(&builder->moves, polyglot_entry_name(key, code));
    builder->is_out_of_memory |= !tally;
    if (tally) {
        tally->key = key;
        tally->move = code;
    }
    return tally;
}

static float trust_in(const char *rating_text) {
    int rating = rating_text ? (int)strtol(rating_text, NULL, 10) : 0;
    rating = rating > 0 ? clamp_int(rating, RATING_MIN, RATING_MAX) : USUAL_RATING;
    return exp2f((float)(rating - USUAL_RATING) / RATING_PER_DOUBLING);
}

book_game_fate book_builder_add_game(book_builder *builder, const pgn_game *game) {
    if (game->result == PGN_UNFINISHED)
        return BOOK_GAME_UNFINISHED;
    if (book_games_is_repeat(&builder->games, game))
        return BOOK_GAME_REPEATED;
    int white_halves = game->result == PGN_DRAW ? 1 : 2 * (game->result == PGN_WHITE_WINS);
    const int half_points[COLORS] = {white_halves, 2 - white_halves};
    const float trust[COLORS] = {trust_in(pgn_find_tag(game, "WhiteElo")),
                                 trust_in(pgn_find_tag(game, "BlackElo"))};
    bool is_opponent[COLORS];
    for (int color = WHITE; color < COLORS; color++) {
        is_opponent[color] = book_games_has_opponent(&builder->games, game, color);
        builder->opponent_games += is_opponent[color];
        builder->opponent_points += is_opponent[color] ? half_points[color] / 2.0 : 0;
    }

    position before_and_after[2] = {game->start};
    uint64_t next_key = polyglot_key(&game->start, MOVE_NONE);
    for (int ply = 0; ply < min_int(game->ply_count, builder->max_plies) && game->plies[ply].move;
         ply++) {
        const position *before = &before_and_after[ply % 2];
        position *after = &before_and_after[!(ply % 2)];
        chess_move move = game->plies[ply].move;
        int mover = before->side;
        uint64_t key = next_key;
        key_map_prefetch(&builder->moves,
                         polyglot_entry_name(key, polyglot_code_move(move, before->chess960)));
        position_play(before, move, after);
        next_key ^=
            polyglot_key_change(before, ply ? game->plies[ply - 1].move : MOVE_NONE, move, after);
        move_tally *tally = tally_of(builder, before, key, move);
        if (!tally)
            continue;
        tally->games++;
        tally->weight += trust[mover] * (float)half_points[mover];
        if (is_opponent[!mover]) {
            tally->opponent_games++;
            tally->opponent_half_points += (uint32_t)half_points[!mover];
        }
    }
    return BOOK_GAME_TAKEN;
}

static move_mark mark_of(const pgn_ply *ply) {
    for (int i = 0; i < PGN_MAX_NAGS; i++) {
        if (ply->nags[i] == NAG_GOOD || ply->nags[i] == NAG_BRILLIANT)
            return MARK_GOOD;
        if (ply->nags[i] == NAG_MISTAKE || ply->nags[i] == NAG_BLUNDER)
            return MARK_BAD;
    }
    return MARK_CHOSEN;
}

void book_builder_add_line(book_builder *builder, const pgn_game *line) {
    position pos = line->start;
    for (int ply = 0; ply < line->ply_count && line->plies[ply].move; ply++) {
        uint64_t key = polyglot_key(&pos, ply ? line->plies[ply - 1].move : MOVE_NONE);
        move_tally *tally = tally_of(builder, &pos, key, line->plies[ply].move);
        if (tally)
            tally->mark = (uint8_t)max_int(tally->mark, mark_of(&line->plies[ply]));
        position_advance(&pos, line->plies[ply].move);
    }
}

void book_builder_add_move(book_builder *builder, const position *pos, uint64_t key,
                           chess_move move, double weight) {
    move_tally *tally = tally_of(builder, pos, key, move);
    if (tally) {
        tally->weight += (float)weight;
        tally->mark = (uint8_t)max_int(tally->mark, MARK_CHOSEN);
    }
}

static int in_book_order(const void *first, const void *second) {
    const move_tally *a = first;
    const move_tally *b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                  : a->move - b->move;
}

static double steer(const book_builder *builder, const move_tally *tally) {
    if (tally->opponent_games == 0)
        return 1;
    double usual = builder->opponent_points / (double)builder->opponent_games;
    double score = (tally->opponent_half_points / 2.0 + OPPONENT_PRIOR_GAMES * usual) /
                   (tally->opponent_games + OPPONENT_PRIOR_GAMES);
    return exp(10 * OPPONENT_STEEPNESS * (usual - score));
}

static void weigh_position(move_tally *moves, size_t count) {
    enum { HEAVIEST = 10000, WRITTEN_SHARE = 10 };
    bool has_good = false;
    float most = 0;
    for (const move_tally *one = moves; one < moves + count; one++) {
        has_good |= one->mark == MARK_GOOD;
        most = one->mark == MARK_BAD ? most : fmaxf(most, one->weight);
    }
    for (move_tally *one = moves; one < moves + count; one++) {
        float weight = most > 0 ? ceilf(one->weight / most * HEAVIEST) : HEAVIEST;
        if (has_good || one->mark == MARK_BAD)
            weight = one->mark == MARK_GOOD ? HEAVIEST : 0;
        else if (one->mark == MARK_CHOSEN)
            weight = fmaxf(weight, (float)HEAVIEST / WRITTEN_SHARE);
        one->weight = weight;
    }
    qsort(moves, count, sizeof *moves, in_book_order);
}

status book_builder_save(book_builder *builder, const char *path, book_size *size,
                         error_message *error) {
    if (builder->is_out_of_memory || builder->games.is_out_of_memory)
        return error_set(error, STATUS_FAILED, "out of memory for the book: use fewer --plies");
    const char *missing = book_games_missing_opponent(&builder->games);
    if (missing)
        return error_set(error, STATUS_BAD_INPUT,
                         "no player in these games is called '%s'; give the whole surname",
                         missing);
    move_tally *moves = builder->moves.records;
    size_t count = 0;
    for (size_t i = 0; i < builder->moves.count; i++) {
        if (moves[i].mark != MARK_NONE ||
            (moves[i].weight > 0 && moves[i].games >= (uint32_t)builder->min_games)) {
            moves[count] = moves[i];
            moves[count].weight *= (float)steer(builder, &moves[count]);
            count++;
        }
    }
    if (count == 0)
        return error_set(error, STATUS_BAD_INPUT,
                         "no move is left for the book: give games with results, lower "
                         "--min-games, or use --lines");
    qsort(moves, count, sizeof *moves, in_book_order);
    safe_file file;
    status result = safe_file_open(&file, path, error);
    if (result != STATUS_OK)
        return result;
    *size = (book_size){.moves = (int64_t)count};
    for (size_t first = 0, end = 0; first < count; size->positions++) {
        while (end < count && moves[end].key == moves[first].key)
            end++;
        weigh_position(moves + first, end - first);
        for (uint8_t bytes[POLYGLOT_ENTRY_BYTES]; first < end; first++) {
            polyglot_pack((polyglot_entry){moves[first].key, moves[first].move,
                                           (uint16_t)moves[first].weight,
                                           polyglot_learn_from_games(moves[first].games)},
                          bytes);
            fwrite(bytes, sizeof bytes, 1, file.stream);
        }
    }
    return safe_file_commit(&file, error);
}

void book_builder_free(book_builder *builder) {
    key_map_free(&builder->moves);
    book_games_free(&builder->games);
}

status book_check_output(const char *path, error_message *error) {
    book *present = NULL;
    if (access(path, F_OK) == 0 && book_open(path, &present, NULL) != STATUS_OK)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s is not a book, and would be overwritten: name another file", path);
    book_close(present);
    return STATUS_OK;
}
