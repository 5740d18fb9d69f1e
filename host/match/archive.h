/* Where a match's games are kept: a journal to resume from, and a PGN file to read. A game goes to
 * the journal first, and opening the two adds to the PGN whatever it lacks. Not thread-safe. */
#pragma once
#include "match/tally.h"

enum { MATCH_JOURNAL_VERSION = 1 };

/* What it points to must outlive the archive. Either path may be NULL. */
typedef struct {
    const char *journal_path;
    const char *pgn_path; /* added to, never overwritten */
    /* Lines of "NAME VALUE" that define the match. A journal with others is refused. */
    const char *settings;
    const char *event;
    const char *names[MATCH_MAX_ENGINES];
    const char *time_controls[MATCH_MAX_ENGINES];
    bool is_chess960;
} archive_options;

typedef struct match_archive match_archive;

/* Adds the journal's games to `tally`. `message` is as for journal_open. */
status archive_open(const archive_options *options, match_tally *tally, match_archive **opened,
                    error_message *message);
void archive_close(match_archive *archive); /* takes NULL */

status archive_add(match_archive *archive, int index, const game_record *game,
                   error_message *error);
