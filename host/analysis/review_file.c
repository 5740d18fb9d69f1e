/* A record of the journal is "LIMITS GAME UNSEARCHED", then a word "SCORE,MOVE,..." for each
 * position that was searched next. GAME is a fingerprint of the start and the moves. */
#include "analysis/review_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/fingerprint.h"
#include "base/journal.h"
#include "base/text.h"
#include "base/util.h"
#include "chess/notation.h"

enum { JOURNAL_VERSION = 1, SAVE_EVERY_SECONDS = 2, HEADING_BYTES = 160 };

typedef struct {
    const review_task *task;
    review_totals totals;
    int64_t all_positions;
    pgn_reader *reader;
    journal *log;
    pgn_game game;
    game_review review; /* zeroed between games */
} file_run;

static status count_positions(void *context, const pgn_game *game, error_message *error) {
    (void)error;
    *(int64_t *)context += game->ply_count + 1;
    return STATUS_OK;
}

/* Makes sure of a game in hand. STATUS_END after the last. */
static status take_game(file_run *run, error_message *error) {
    if (run->review.game)
        return STATUS_OK;
    status result;
    while ((result = pgn_read(run->reader, &run->game, error)) == STATUS_BAD_INPUT) {
        run->totals.skipped++;
        run->task->on_note(run->task->context, error);
    }
    error->text[0] = '\0';
    return result == STATUS_OK ? review_start(&run->review, &run->game, error) : result;
}

static status hand_over_if_done(file_run *run, error_message *error) {
    if (run->review.unsearched > 0)
        return STATUS_OK;
    review_conclude(&run->review, run->task->terms);
    run->totals.games++;
    status result = run->task->on_review(
        run->task->context, run->totals.games + run->totals.skipped, &run->review, error);
    review_free(&run->review);
    return result;
}

static void format_heading(const file_run *run, int unsearched, char text[HEADING_BYTES]) {
    const search_limits *limits = &run->task->limits;
    uint64_t fingerprint = run->game.start.key;
    for (int ply = 0; ply < run->game.ply_count; ply++) {
        char move[MOVE_TEXT_BYTES];
        notation_uci(run->game.plies[ply].move, move);
        fingerprint = fingerprint_add(fingerprint, move, strlen(move));
    }
    snprintf(text, HEADING_BYTES,
             "depth=%d,movetime=%" PRId64 ",nodes=%" PRIu64 " %016" PRIx64 " %d ", limits->depth,
             limits->movetime_ms, limits->nodes, fingerprint, unsearched);
}

/* Records the positions searched since `from` were unsearched. */
static status save(file_run *run, int from, error_message *error) {
    char *record = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&record, &length);
    if (!stream)
        return error_set(error, STATUS_FAILED, "out of memory for the journal");
    char heading[HEADING_BYTES];
    format_heading(run, from, heading);
    fputs(heading, stream);
    for (int ply = from - 1; ply >= run->review.unsearched; ply--) {
        const review_line *line = &run->review.alternatives[ply];
        fprintf(stream, "%s%d", ply == from - 1 ? "" : " ", line->score);
        for (int i = 0; i < line->length; i++)
            fprintf(stream, ",%d", line->moves[i]);
    }
    status result = fclose(stream) == 0
                        ? journal_append(run->log, record, error)
                        : error_set(error, STATUS_FAILED, "out of memory for the journal");
    free(record);
    return result;
}

static bool restore_position(game_review *review, char *word) {
    int64_t score;
    if (review->unsearched == 0 || !text_to_int(strsep(&word, ","), &score))
        return false;
    chess_move moves[REVIEW_LINE_PLIES];
    int count = 0;
    for (int64_t move; word && count < REVIEW_LINE_PLIES && text_to_int(strsep(&word, ","), &move);)
        moves[count++] = (chess_move)move;
    review_answer(review, (int16_t)score, moves, count);
    return true;
}

static status restore(void *context, char *record, error_message *error) {
    file_run *run = context;
    status result = take_game(run, error);
    if (result == STATUS_FAILED)
        return result;
    char heading[HEADING_BYTES] = "";
    if (result == STATUS_OK)
        format_heading(run, run->review.unsearched, heading);
    if (result == STATUS_END || strncmp(record, heading, strlen(heading)) != 0)
        return error_set(error, STATUS_BAD_INPUT,
                         "this is a stopped review of other games, or with other limits than its "
                         "%.*s; give those, or delete it to start again",
                         (int)strcspn(record, " "), record);
    record += strlen(heading);
    for (char *word; (word = text_next_word(&record));) {
        if (!restore_position(&run->review, word))
            return error_set(error, STATUS_BAD_INPUT, "it is damaged; delete it to start again");
        run->totals.resumed_positions = ++run->totals.positions;
    }
    return hand_over_if_done(run, error);
}

/* Searches to the end of the game in hand, or until it is time to save. */
static status search_a_while(file_run *run, error_message *error) {
    const review_task *task = run->task;
    int from = run->review.unsearched;
    int64_t start_ns = clock_now_ns(clock_real());
    do {
        int before = run->review.unsearched;
        status result = review_step(&run->review, task->searcher, task->limits, error);
        if (result != STATUS_OK)
            return result;
        run->totals.positions += before - run->review.unsearched;
        task->on_progress(task->context, run->totals.positions, run->all_positions);
    } while (run->review.unsearched > 0 &&
             clock_seconds_since(clock_real(), start_ns) < SAVE_EVERY_SECONDS);
    status result = run->log ? save(run, from, error) : STATUS_OK;
    return result == STATUS_OK ? hand_over_if_done(run, error) : result;
}

static status open_files(file_run *run, error_message *error) {
    const review_task *task = run->task;
    struct stat facts;
    if (strcmp(task->path, "-") != 0 && stat(task->path, &facts) == 0 && S_ISREG(facts.st_mode))
        pgn_visit_file(task->path, &(pgn_visitor){&run->all_positions, count_positions, NULL},
                       error);
    status result = pgn_reader_open(task->path, &run->reader, error);
    if (result != STATUS_OK)
        return result;
    pgn_reader_keep_all(run->reader);
    result = take_game(run, error);
    if (result == STATUS_END)
        return error_set(error, STATUS_BAD_INPUT, "%s holds no game that can be read", task->path);
    if (result != STATUS_OK || !task->journal_path)
        return result;
    const journal_format format = {"zaffre-review-journal", JOURNAL_VERSION, restore, run};
    result = journal_open(task->journal_path, &format, &run->log, error);
    if (result == STATUS_OK)
        task->on_note(task->context, error);
    return result;
}

status review_file(const review_task *task, review_totals *totals, error_message *error) {
    file_run run = {.task = task};
    status result = open_files(&run, error);
    while (result == STATUS_OK && (result = take_game(&run, error)) == STATUS_OK)
        result = search_a_while(&run, error);
    review_free(&run.review);
    journal_close(run.log);
    pgn_reader_close(run.reader);
    *totals = run.totals;
    return result == STATUS_END ? STATUS_OK : result;
}
