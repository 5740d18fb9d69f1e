/* What `zaffre match` prints for people: progress on standard error, results on standard output. */
#pragma once
#include "cli/progress.h"
#include "match/match.h"

void match_report_progress(const match_state *state, progress_bar *bar);
void match_report_fault(const match_state *state, int index, const game_record *game);
void match_report_summary(const match_state *state);
