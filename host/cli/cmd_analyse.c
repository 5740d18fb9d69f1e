/* zaffre analyse: reviews the games of a PGN file. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/annotate.h"
#include "analysis/review_file.h"
#include "analysis/review_json.h"
#include "base/output.h"
#include "base/safe_file.h"
#include "cli/command.h"
#include "cli/engine_flags.h"
#include "cli/progress.h"
#include "web/report.h"

enum { DEFAULT_MOVETIME_MS = 200 };
enum { AS_PGN, AS_HTML, OUTPUTS };

typedef struct {
    const char *paths[OUTPUTS]; /* NULL if not wanted */
    bool as_json;
    output_claim claims[OUTPUTS];
    safe_file files[OUTPUTS];
    char *journal_path;
    /* The JSON's two lists wait in temporary files, since it has to be the last line. */
    json_writer moves, reviews;
    progress_bar bar;
} analysing;

static void print_review(int64_t number, const game_review *review) {
    static const char *const colors[COLORS] = {"White", "Black"};
    printf("Game %" PRId64 ", %s\n", number, pgn_result_text(review->game->result));
    for (int color = WHITE; color < COLORS; color++) {
        const player_review *player = &review->players[color];
        const char *name = pgn_find_tag(review->game, colors[color]);
        if (player->moves > 0)
            printf("  %s  accuracy %5.1f%%  %2d ?!  %2d ?  %2d ??  %s\n", colors[color],
                   player->accuracy, player->counts[JUDGEMENT_INACCURACY],
                   player->counts[JUDGEMENT_MISTAKE], player->counts[JUDGEMENT_BLUNDER],
                   name ? name : "?");
    }
}

static void list_review(analysing *work, int64_t number, const game_review *review) {
    json_open_object(&work->reviews, NULL);
    json_put_int(&work->reviews, "game", number);
    review_json_players(&work->reviews, review);
    json_close_object(&work->reviews);
    for (int ply = 0; ply < review->game->ply_count; ply++) {
        json_open_object(&work->moves, NULL);
        json_put_int(&work->moves, "game", number);
        review_json_move(&work->moves, review, ply);
        json_close_object(&work->moves);
    }
}

static status check_written(FILE *stream, const char *name, error_message *error) {
    if (stream && (fflush(stream) != 0 || ferror(stream)))
        return error_set(error, STATUS_FAILED, "cannot write %s: %s", name, strerror(errno));
    return STATUS_OK;
}

static status take_review(void *context, int64_t number, const game_review *review,
                          error_message *error) {
    analysing *work = context;
    progress_clear(&work->bar);
    print_review(number, review);
    if (work->as_json)
        list_review(work, number, review);
    status result = check_written(work->moves.stream, "a temporary file", error);
    if (result == STATUS_OK)
        result = check_written(work->reviews.stream, "a temporary file", error);
    if (result == STATUS_OK && work->paths[AS_PGN])
        result = annotate_write(work->files[AS_PGN].stream, review, error);
    if (result == STATUS_OK && work->paths[AS_HTML])
        result = report_add_game(work->files[AS_HTML].stream, review, error);
    for (int i = 0; i < OUTPUTS && result == STATUS_OK; i++)
        result = check_written(work->files[i].stream, work->paths[i], error);
    return result;
}

static void take_note(void *context, const error_message *note) {
    progress_clear(&((analysing *)context)->bar);
    cli_note(note);
}

static void take_progress(void *context, int64_t positions, int64_t total) {
    progress_show(&((analysing *)context)->bar, positions, total, NULL);
}

static bool is_same_file(const char *one, const char *other) {
    struct stat a;
    struct stat b;
    return one && other &&
           (strcmp(one, other) == 0 || (stat(one, &a) == 0 && stat(other, &b) == 0 &&
                                        a.st_dev == b.st_dev && a.st_ino == b.st_ino));
}

/* The journal lies beside the first output that is an ordinary file. */
static status open_outputs(analysing *work, error_message *error) {
    for (int i = 0; i < OUTPUTS; i++) {
        if (!work->paths[i])
            continue;
        status result = output_claim_take(&work->claims[i], work->paths[i], error);
        if (result == STATUS_OK)
            result = safe_file_open(&work->files[i], work->paths[i], error);
        if (result != STATUS_OK)
            return result;
        char *name = NULL;
        if (work->journal_path || !work->files[i].temporary_path)
            continue;
        if (asprintf(&name, "%s.journal", work->files[i].path) < 0)
            return error_set(error, STATUS_FAILED, "out of memory");
        work->journal_path = name;
    }
    if (work->as_json && (!(work->moves.stream = tmpfile()) || !(work->reviews.stream = tmpfile())))
        return error_set(error, STATUS_FAILED, "cannot make a temporary file: %s", strerror(errno));
    return work->paths[AS_HTML] ? report_begin(work->files[AS_HTML].stream, error) : STATUS_OK;
}

static status close_outputs(analysing *work, status result, error_message *error) {
    if (result == STATUS_OK && work->paths[AS_HTML])
        report_end(work->files[AS_HTML].stream);
    for (int i = 0; i < OUTPUTS; i++) {
        if (work->files[i].stream && result == STATUS_OK)
            result = safe_file_commit(&work->files[i], error);
        else if (work->files[i].stream)
            safe_file_abandon(&work->files[i]);
    }
    if (result == STATUS_OK && work->journal_path)
        remove(work->journal_path);
    free(work->journal_path);
    for (int i = 0; i < OUTPUTS; i++)
        output_claim_release(&work->claims[i]);
    return result;
}

static void put_list(json_writer *json, const char *key, FILE *items) {
    char bytes[BUFSIZ];
    json_open_array(json, key);
    fseek(items, 0, SEEK_SET);
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, items)) > 0;)
        fwrite(bytes, 1, count, json->stream);
    json_close_array(json);
}

static void print_totals(const analysing *work, const review_totals *totals) {
    printf("Games reviewed: %" PRId64 ", skipped: %" PRId64 ", in %.1f s.\n", totals->games,
           totals->skipped, progress_seconds(&work->bar));
    if (totals->resumed_positions)
        printf("%" PRId64 " of the %" PRId64 " positions came from the run that was stopped.\n",
               totals->resumed_positions, totals->positions);
    if (!work->as_json)
        return;
    json_writer json = json_begin(stdout);
    json_put_int(&json, "games", totals->games);
    json_put_int(&json, "skipped", totals->skipped);
    json_put_int(&json, "positions", totals->positions);
    json_put_int(&json, "resumed_positions", totals->resumed_positions);
    json_put_real(&json, "seconds", progress_seconds(&work->bar));
    put_list(&json, "reviews", work->reviews.stream);
    put_list(&json, "moves", work->moves.stream);
    json_end(&json);
}

static int analyse(analysing *work, review_task task, const char *weights_path) {
    error_message error;
    review_totals totals = {0};
    eval_weights *terms = NULL;
    status result = eval_weights_load(weights_path, &terms, &error);
    if (result == STATUS_OK)
        result = open_outputs(work, &error);
    task.terms = terms;
    task.journal_path = work->journal_path;
    if (result == STATUS_OK)
        result = review_file(&task, &totals, &error);
    result = close_outputs(work, result, &error);
    progress_clear(&work->bar);
    if (result == STATUS_OK)
        print_totals(work, &totals);
    if (work->moves.stream)
        fclose(work->moves.stream);
    if (work->reviews.stream)
        fclose(work->reviews.stream);
    free(terms);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}

static int run(int argc, char **argv) {
    analysing work = {.bar = progress_start("positions")};
    flag_list files = {0};
    limit_flags given = {0};
    engine_flags shared;
    const flag flags[] = {
        {"-o", "OUT.pgn", "write the annotated games here", .text = &work.paths[AS_PGN],
         .is_output = true},
        {"--output", "OUT.pgn", "the same", .text = &work.paths[AS_PGN], .is_output = true},
        {"--html", "OUT.html", "write a page with a board and a graph, which works offline",
         .text = &work.paths[AS_HTML], .is_output = true},
        LIMIT_FLAGS(given),
        {"--json", NULL, "end with every move as one JSON object", .on = &work.as_json},
        {0},
    };
    const flag_syntax syntax = {
        "analyse FILE.pgn -o OUT.pgn [options]",
        "Reviews every game: scores, marks, better lines, reasons and accuracy. Each position "
        "is searched, by default for 200 ms. If it is stopped, the same command goes on.",
        flags, engine_flags_start(&shared), &files};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (files.count != 1 || !(work.paths[AS_PGN] || work.paths[AS_HTML] || work.as_json))
        return cli_bad_input("give one PGN file, and -o OUT.pgn, --html OUT.html or --json");
    if (is_same_file(work.paths[AS_PGN], work.paths[AS_HTML]))
        return cli_bad_input("-o and --html name the same file");
    for (int i = 0; i < OUTPUTS; i++)
        if (is_same_file(work.paths[i], files.items[0]))
            return cli_bad_input("%s is being read; name another file to write", work.paths[i]);
    const review_task task = {
        .path = files.items[0],
        .searcher = engine_flags_open(&shared, &exit_status),
        .limits = limit_flags_read(given, (limit_flags){.movetime_ms = DEFAULT_MOVETIME_MS}),
        .context = &work,
        .on_review = take_review,
        .on_note = take_note,
        .on_progress = take_progress,
    };
    if (task.searcher)
        exit_status = analyse(&work, task, shared.weights);
    engine_close(task.searcher);
    return exit_status;
}

const cli_command cmd_analyse = {"analyse", "review games: mistakes, better lines, accuracy", run};
