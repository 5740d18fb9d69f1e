/* What `zaffre match` prints: progress on standard error, results on standard output. */
#pragma once
#include "match/match.h"

typedef struct {
    const match_options *options;
    const match_tally *tally;
    const char *names[MATCH_PLAYERS];
    int resumed_games;
    int skipped_openings;
    int64_t start_ns;
    int64_t last_progress_ns; /* 0 until there has been a progress line */
} match_report;

/* Rewrites one line on a terminal; elsewhere, adds a line every few seconds. */
void match_report_progress(match_report *report);

/* Wipes that line off a terminal, to make way for other text. */
void match_report_clear(const match_report *report);

void match_report_fault(const match_report *report, int index, const game_record *game);
void match_report_summary(const match_report *report);
void match_report_json(const match_report *report);
