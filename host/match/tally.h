/* The running totals of a match. Games may arrive in any order. */
#pragma once
#include "match/game_record.h"
#include "match/schedule.h"
#include "match/statistics.h"

typedef struct {
    match_score score;                      /* against all its opponents */
    match_score against[MATCH_MAX_ENGINES]; /* and against each */
    int faults[ENDINGS];
    int64_t moves;
    double seconds, nodes;
    int64_t scored_moves, depth_sum;
    int64_t lowest_clock_ns; /* after any move; 0 with no clock */
    int overruns;            /* moves that only the margin saved */
} engine_tally;

/* Starts zeroed, but for its schedule. Large: keep it on the heap. */
typedef struct {
    match_schedule schedule;
    int games;
    engine_tally engines[MATCH_MAX_ENGINES];
    int endings[ENDINGS];
    pgn_result results[MATCH_MAX_GAMES];
} match_tally;

static inline bool tally_has_game(const match_tally *tally, int index) {
    return tally->results[index] != PGN_UNFINISHED;
}

void tally_add(match_tally *tally, int index, const game_record *game);

/* From 1, by the share of its points that it took. Engines that are level share a place. */
int tally_place(const match_tally *tally, int engine);
