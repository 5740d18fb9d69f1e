#include "match/game_record.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"

static const struct {
    const char *name;
    const char *phrase;      /* follows a colour, unless it has a capital */
    const char *termination; /* the values that the PGN standard lists */
} endings[ENDINGS] = {
    [ENDING_NONE] = {"none", "Unfinished", "unterminated"},
    [ENDING_CHECKMATE] = {"checkmate", "mates", "normal"},
    [ENDING_STALEMATE] = {"stalemate", "Draw by stalemate", "normal"},
    [ENDING_DEAD_POSITION] = {"dead_position", "Draw by insufficient material", "normal"},
    [ENDING_FIFTY_MOVES] = {"fifty_moves", "Draw by the fifty-move rule", "normal"},
    [ENDING_REPETITION] = {"repetition", "Draw by threefold repetition", "normal"},
    [ENDING_ADJUDICATED_WIN] = {"adjudicated_win", "wins by adjudication", "adjudication"},
    [ENDING_ADJUDICATED_DRAW] = {"adjudicated_draw", "Draw by adjudication", "adjudication"},
    [ENDING_MOVE_LIMIT] = {"move_limit", "Draw by the move limit", "adjudication"},
    [ENDING_TIME_FORFEIT] = {"time_forfeit", "runs out of time", "time forfeit"},
    [ENDING_ILLEGAL_MOVE] = {"illegal_move", "makes an illegal move", "rules infraction"},
    [ENDING_CRASH] = {"crash", "crashes", "abandoned"},
    [ENDING_HANG] = {"hang", "hangs", "abandoned"},
};

void game_record_start(game_record *game, const position *start) {
    memset(game, 0, offsetof(game_record, moves));
    game->start = *start;
    game_start(&game->state, start);
}

void game_record_add(game_record *game, const move_record *move) {
    assert(game->ply_count < PGN_MAX_PLIES);
    game->moves[game->ply_count++] = *move;
    game_play(&game->state, move->move);
}

const char *ending_name(record_ending ending) {
    return endings[ending].name;
}

record_ending ending_from_name(const char *name) {
    for (int ending = 0; ending < ENDINGS; ending++)
        if (strcmp(name, endings[ending].name) == 0)
            return (record_ending)ending;
    return ENDING_NONE;
}

void game_record_summary(const game_record *game, char text[RECORD_SUMMARY_BYTES]) {
    const char *phrase = endings[game->ending].phrase;
    bool is_fault = ending_is_fault(game->ending);
    bool names_white = is_fault ? game->offender == WHITE : game->result == PGN_WHITE_WINS;
    const char *subject = names_white ? "White " : "Black ";
    snprintf(text, RECORD_SUMMARY_BYTES, "%s%s%s%s%s", *phrase >= 'a' ? subject : "", phrase,
             *game->detail ? ": " : "", game->detail,
             is_fault && game->result == PGN_DRAW ? "; the opponent cannot mate" : "");
}

enum { REMARK_BYTES = 48 };

/* The form that engine testers' tools read, such as "+0.25/12 0.081s". */
static void format_remark(const move_record *move, char text[REMARK_BYTES]) {
    int length = 0;
    if (move->score != SCORE_NONE && score_is_mate(move->score)) {
        length = snprintf(text, REMARK_BYTES, "%cM%d/%d ", move->score > 0 ? '+' : '-',
                          SCORE_MATE - abs(move->score), move->depth);
    } else if (move->score != SCORE_NONE) {
        length = snprintf(text, REMARK_BYTES, "%+.2f/%d ", move->score / 100.0, move->depth);
    }
    snprintf(text + length, (size_t)(REMARK_BYTES - length), "%.3fs",
             (double)move->elapsed_ns / NS_PER_SECOND);
}

typedef struct {
    pgn_tag tags[PGN_MAX_TAGS];
    pgn_ply plies[PGN_MAX_PLIES];
    char remarks[PGN_MAX_PLIES][REMARK_BYTES];
    char last_comment[REMARK_BYTES + RECORD_SUMMARY_BYTES + 2];
    char date[16], ply_count[16];
} pgn_parts;

static void fill_plies(const game_record *game, pgn_parts *parts, pgn_game *pgn) {
    for (int i = 0; i < game->ply_count; i++) {
        format_remark(&game->moves[i], parts->remarks[i]);
        parts->plies[i] = (pgn_ply){
            .move = game->moves[i].move,
            .comment = i < game->opening_plies ? "book" : parts->remarks[i],
        };
    }
    char summary[RECORD_SUMMARY_BYTES];
    game_record_summary(game, summary);
    const char **last =
        game->ply_count > 0 ? &parts->plies[game->ply_count - 1].comment : &pgn->comment;
    snprintf(parts->last_comment, sizeof parts->last_comment, "%s%s%s", *last ? *last : "",
             *last ? ", " : "", summary);
    *last = parts->last_comment;
    pgn->plies = parts->plies;
    pgn->ply_count = game->ply_count;
}

bool game_record_write_pgn(const game_record *game, const pgn_tag *tags, int tag_count,
                           FILE *stream) {
    assert(tag_count + 3 <= PGN_MAX_TAGS);
    pgn_parts *parts = malloc(sizeof *parts);
    if (!parts)
        return false;
    time_t start_time = (time_t)game->start_time;
    struct tm day;
    if (gmtime_r(&start_time, &day) && strftime(parts->date, sizeof parts->date, "%Y.%m.%d", &day))
        parts->tags[tag_count] = (pgn_tag){"Date", parts->date};
    else
        parts->tags[tag_count] = (pgn_tag){"Date", "????.??.??"};
    snprintf(parts->ply_count, sizeof parts->ply_count, "%d", game->ply_count);
    memcpy(parts->tags, tags, (size_t)tag_count * sizeof *tags);
    parts->tags[tag_count + 1] = (pgn_tag){"PlyCount", parts->ply_count};
    parts->tags[tag_count + 2] = (pgn_tag){"Termination", endings[game->ending].termination};
    pgn_game pgn = {
        .start = game->start,
        .result = game->result,
        .tags = parts->tags,
        .tag_count = tag_count + 3,
    };
    fill_plies(game, parts, &pgn);
    pgn_write(stream, &pgn);
    free(parts);
    return true;
}
