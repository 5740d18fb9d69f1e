#include "exhibition/pgn_witness.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "exhibition/export.h"
#include "exhibition/fields.h"

static status note_head(void *context, const pgn_game *game, error_message *error) {
    (void)error;
    chain_head *newest = context;
    const char *hash = pgn_find_tag(game, EXPORT_HEAD_TAG);
    const char *count = pgn_find_tag(game, EXPORT_RECORDS_TAG);
    int64_t records;
    if (hash && count && text_to_int(count, &records) && records > newest->records) {
        newest->records = records;
        snprintf(newest->hash, sizeof newest->hash, "%s", hash);
    }
    return STATUS_OK;
}

void pgn_witness_read(pgn_witness *witness, const char *path) {
    *witness = (pgn_witness){0};
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    size_t room = 0;
    /* A NUL would hide the rest, so a file that has one counts as empty. */
    if (getdelim(&witness->text, &room, '\0', file) < 0 || !feof(file)) {
        free(witness->text);
        witness->text = strdup("");
    }
    fclose(file);
    pgn_visit_file(path, &(pgn_visitor){&witness->head, note_head, NULL}, NULL);
}

void pgn_witness_free(pgn_witness *witness) {
    free(witness->text);
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

static bool has_same_words(const char *one, const char *other) {
    one = skip_spaces(one + text_mark_length(one));
    while (*one && *other) {
        if (isspace((unsigned char)*one) && isspace((unsigned char)*other)) {
            one = skip_spaces(one + 1);
            other = skip_spaces(other + 1);
        } else if (*one++ != *other++) {
            return false;
        }
    }
    return !*skip_spaces(one) && !*skip_spaces(other);
}

/* A log of version 1 may have been resumed by a later program. */
static bool is_export_of(const char *text, const ledger *match) {
    bool is_same = false;
    for (int old = 0; old <= (match->settings.version == 1) && !is_same; old++) {
        char *expected = export_pgn_text(match, &(export_choice){.is_version_1 = old});
        is_same = expected && has_same_words(text, expected);
        free(expected);
    }
    return is_same;
}

void pgn_witness_follow(pgn_witness *witness, const ledger *match, const json_t *record) {
    bool ends_game = field_is(record, "type", "result") || field_is(record, "type", "correction");
    if (witness->text && match->head.records == witness->head.records)
        witness->is_same = is_export_of(witness->text, match);
    else if (ends_game && match->head.records > witness->head.records && !witness->missed_record)
        witness->missed_record = match->head.records;
}

/* A crash may come between a result and its PGN. */
bool pgn_witness_agrees(const pgn_witness *witness, const ledger *match) {
    return match->is_stopped ? is_export_of(witness->text, match)
                             : witness->is_same && (!witness->missed_record ||
                                                    witness->missed_record == match->head.records);
}
