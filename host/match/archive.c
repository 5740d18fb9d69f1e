#include "match/archive.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/append_file.h"
#include "base/clock.h"
#include "base/journal.h"
#include "base/output.h"
#include "base/text.h"
#include "match/game_line.h"

struct match_archive {
    archive_options options;
    journal *log;
    append_file pgn;
    char id[17]; /* tells this match's games from others in the PGN */

    match_tally *tally;

    /* For replaying the journal. */
    const char *next_setting;
    game_record game;
    bool is_in_pgn[MATCH_MAX_GAMES];
};

static status out_of_memory(error_message *error) {
    return error_set(error, STATUS_FAILED, "out of memory");
}

static status write_pgn(match_archive *archive, int index, const game_record *game,
                        error_message *error) {
    const archive_options *options = &archive->options;
    scheduled_game scheduled = schedule_game(&archive->tally->schedule, index);
    int white = scheduled.engines[WHITE];
    int black = scheduled.engines[BLACK];
    char round[16];
    snprintf(round, sizeof round, "%d", index + 1);
    pgn_tag tags[8] = {
        {"Event", options->event},
        {"Round", round},
        {"White", options->names[white]},
        {"Black", options->names[black]},
    };
    int count = 4;
    if (strcmp(options->time_controls[white], options->time_controls[black]) == 0) {
        tags[count++] = (pgn_tag){"TimeControl", options->time_controls[white]};
    } else {
        tags[count++] = (pgn_tag){"WhiteTimeControl", options->time_controls[white]};
        tags[count++] = (pgn_tag){"BlackTimeControl", options->time_controls[black]};
    }
    if (*archive->id)
        tags[count++] = (pgn_tag){"MatchId", archive->id};
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    bool is_made = stream && game_record_write_pgn(game, tags, count, stream);
    is_made = stream && fclose(stream) == 0 && is_made;
    status result =
        is_made ? append_file_write(&archive->pgn, text, length, error) : out_of_memory(error);
    free(text);
    return result;
}

static status note_game_in_pgn(void *context, const pgn_game *game, error_message *error) {
    (void)error;
    match_archive *archive = context;
    const char *id = pgn_find_tag(game, "MatchId");
    const char *round = pgn_find_tag(game, "Round");
    const char *plies = pgn_find_tag(game, "PlyCount");
    int64_t number = 0;
    int64_t ply_count = 0;
    if (id && round && plies && strcmp(id, archive->id) == 0 && text_to_int(round, &number) &&
        number >= 1 && number <= MATCH_MAX_GAMES && text_to_int(plies, &ply_count) &&
        ply_count == game->ply_count)
        archive->is_in_pgn[number - 1] = true;
    return STATUS_OK;
}

static void find_games_in_pgn(match_archive *archive) {
    struct stat file;
    if (archive->pgn.path && fstat(archive->pgn.descriptor, &file) == 0 && S_ISREG(file.st_mode))
        pgn_visit_file(archive->pgn.path, &(pgn_visitor){archive, note_game_in_pgn, NULL}, NULL);
}

static status replay_setting(match_archive *archive, const char *setting, error_message *error) {
    const char *expected = archive->next_setting;
    int length = (int)strcspn(expected, "\n");
    if (strncmp(setting, expected, (size_t)length) != 0 || setting[length] != '\0') {
        return error_set(error, STATUS_BAD_INPUT,
                         "this is the journal of another match: it has <%.150s> where this one has "
                         "<%.*s>. Repeat its settings, or name a new journal",
                         setting, length < 150 ? length : 150, expected);
    }
    archive->next_setting += length + (expected[length] == '\n');
    return STATUS_OK;
}

static status replay_game(match_archive *archive, char *words, error_message *error) {
    if (*archive->next_setting)
        return replay_setting(archive, "", error);
    const char *word = text_next_word(&words);
    int64_t number = 0;
    if (!word || !text_to_int(word, &number) || number < 1 || number > MATCH_MAX_GAMES ||
        tally_has_game(archive->tally, (int)number - 1))
        return error_set(error, STATUS_BAD_INPUT, "a game's number is out of range or repeated");
    int index = (int)number - 1;
    status result = game_line_parse(words, &archive->game, error);
    if (result != STATUS_OK)
        return result;
    /* A FEN with no castling rights cannot say so. */
    position_set_chess960(&archive->game.start, archive->options.is_chess960);
    tally_add(archive->tally, index, &archive->game);
    bool is_missing = archive->pgn.path && !archive->is_in_pgn[index];
    return is_missing ? write_pgn(archive, index, &archive->game, error) : STATUS_OK;
}

static status replay(void *context, char *record, error_message *error) {
    match_archive *archive = context;
    const char *kind = text_next_word(&record);
    record = text_trim(record);
    if (kind && strcmp(kind, "id") == 0) {
        snprintf(archive->id, sizeof archive->id, "%s", record);
        find_games_in_pgn(archive);
        return STATUS_OK;
    }
    if (kind && strcmp(kind, "setting") == 0)
        return replay_setting(archive, record, error);
    if (kind && strcmp(kind, "game") == 0)
        return replay_game(archive, record, error);
    return error_set(error, STATUS_BAD_INPUT, "the record is not an id, a setting or a game");
}

/* Writes what the journal does not have yet: all of it, if it is new. */
static status write_heading(match_archive *archive, error_message *error) {
    status result = STATUS_OK;
    if (!*archive->id) {
        rng random = {(uint64_t)clock_now_ns(clock_real()) ^ (uint64_t)time(NULL) << 32};
        snprintf(archive->id, sizeof archive->id, "%016" PRIx64, rng_next(&random));
        char record[32];
        snprintf(record, sizeof record, "id %s", archive->id);
        result = journal_append(archive->log, record, error);
    }
    for (const char *setting = archive->next_setting; result == STATUS_OK && *setting;) {
        int length = (int)strcspn(setting, "\n");
        char *record = NULL;
        if (asprintf(&record, "setting %.*s", length, setting) < 0)
            return out_of_memory(error);
        result = journal_append(archive->log, record, error);
        free(record);
        setting += length + (setting[length] == '\n');
    }
    return result;
}

static status open_pgn(match_archive *archive, error_message *error) {
    const archive_options *options = &archive->options;
    status result = append_file_open(&archive->pgn, options->pgn_path, error);
    struct stat pgn;
    if (result != STATUS_OK || fstat(archive->pgn.descriptor, &pgn) != 0)
        return result;
    if (output_is_same_file(options->pgn_path, options->journal_path)) {
        return error_set(error, STATUS_BAD_INPUT, "%s cannot be both the PGN file and the journal",
                         options->pgn_path);
    }
    /* Our first tag must not be joined to the last line that is there. */
    FILE *stream = S_ISREG(pgn.st_mode) ? fopen(options->pgn_path, "re") : NULL;
    if (stream) {
        if (fseek(stream, -1, SEEK_END) == 0 && fgetc(stream) != '\n')
            result = append_file_write(&archive->pgn, "\n\n", 2, error);
        fclose(stream);
    }
    return result;
}

status archive_open(const archive_options *options, match_tally *tally, match_archive **opened,
                    error_message *message) {
    message->text[0] = '\0';
    match_archive *archive = calloc(1, sizeof *archive);
    if (!archive)
        return out_of_memory(message);
    archive->options = *options;
    archive->tally = tally;
    archive->next_setting = options->settings;
    status result = options->pgn_path ? open_pgn(archive, message) : STATUS_OK;
    if (result == STATUS_OK && options->journal_path) {
        journal_format format = {"zaffre-match-journal", MATCH_JOURNAL_VERSION, replay, archive};
        result = journal_open(options->journal_path, &format, &archive->log, message);
        result = result == STATUS_OK ? write_heading(archive, message) : result;
    }
    if (result != STATUS_OK) {
        archive_close(archive);
        return result;
    }
    *opened = archive;
    return STATUS_OK;
}

void archive_close(match_archive *archive) {
    if (archive) {
        journal_close(archive->log);
        append_file_close(&archive->pgn);
        free(archive);
    }
}

static status write_journal(match_archive *archive, int index, const game_record *game,
                            error_message *error) {
    char *record = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&record, &length);
    if (!stream)
        return out_of_memory(error);
    fprintf(stream, "game %d ", index + 1);
    game_line_write(game, stream);
    status result =
        fclose(stream) == 0 ? journal_append(archive->log, record, error) : out_of_memory(error);
    free(record);
    return result;
}

status archive_add(match_archive *archive, int index, const game_record *game,
                   error_message *error) {
    status result = archive->log ? write_journal(archive, index, game, error) : STATUS_OK;
    if (result == STATUS_OK && archive->pgn.path)
        result = write_pgn(archive, index, game, error);
    return result;
}
