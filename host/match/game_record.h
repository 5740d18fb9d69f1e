/* One game: its moves, what the players said of them, and how it ended. */
#pragma once
#include <stddef.h>

#include "chess/game.h"
#include "chess/pgn.h"

typedef enum {
    ENDING_NONE,
    ENDING_CHECKMATE,
    ENDING_STALEMATE,
    ENDING_DEAD_POSITION,
    ENDING_FIFTY_MOVES,
    ENDING_REPETITION,
    ENDING_ADJUDICATED_WIN,
    ENDING_ADJUDICATED_DRAW,
    ENDING_MOVE_LIMIT,
    /* The rest are faults of the record's `offender`. */
    ENDING_TIME_FORFEIT,
    ENDING_ILLEGAL_MOVE,
    ENDING_CRASH,
    ENDING_HANG,
    ENDINGS,
} record_ending;

enum { RECORD_DETAIL_BYTES = 96, RECORD_SUMMARY_BYTES = 192 };

typedef struct {
    chess_move move;
    int score; /* for the mover, or SCORE_NONE */
    int depth;
    int64_t nodes;
    int64_t elapsed_ns;
    int64_t left_ns; /* on the clock before the increment, below 0 within the margin; or 0 */
} move_record;

/* Large: keep it on the heap. */
typedef struct {
    position start;
    game_state state;   /* after the last move */
    int64_t start_time; /* seconds since 1970 */
    pgn_result result;
    record_ending ending;
    int offender;                     /* a colour */
    char detail[RECORD_DETAIL_BYTES]; /* of a fault, in printable ASCII */
    int opening_plies;                /* these first moves were given, not chosen */
    int ply_count;
    move_record moves[PGN_MAX_PLIES]; /* the fifty-move rule ends a game well before this */
} game_record;

void game_record_start(game_record *game, const position *start);

/* The move must be legal. */
void game_record_add(game_record *game, const move_record *move);

static inline int game_record_mover(const game_record *game, int ply) {
    return game->start.side ^ (ply & 1);
}

static inline bool ending_is_fault(record_ending ending) {
    return ending >= ENDING_TIME_FORFEIT;
}

/* A fixed word, such as "fifty_moves", for journals and JSON. */
const char *ending_name(record_ending ending);

/* ENDING_NONE if `name` is no such word. */
record_ending ending_from_name(const char *name);

/* How it ended, such as "White mates". */
void game_record_summary(const game_record *game, char text[RECORD_SUMMARY_BYTES]);

/* Writes the game with `tags` and its own Date, PlyCount and Termination; each move has a comment
 * of score, depth and time. False if memory ran out. */
bool game_record_write_pgn(const game_record *game, const pgn_tag *tags, int tag_count,
                           FILE *stream);
