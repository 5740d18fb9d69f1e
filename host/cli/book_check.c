/* zaffre book check: lists a book's bad exits, and prunes them. */
#include <inttypes.h>

#include "chess/fen.h"
#include "chess/notation.h"
#include "cli/book_actions.h"
#include "cli/command.h"
#include "cli/engine_flags.h"
#include "cli/search_output.h"
#include "tune/book_check.h"

enum { LINE_BYTES = BOOK_PLIES_MAX * 2 * MOVE_TEXT_BYTES };

static char *format_line(const book_line *line, char text[LINE_BYTES]) {
    position start = fen_start_position();
    return notation_line(&start, line->moves, line->length, text, LINE_BYTES);
}

static void put_fault(json_writer *json, const book_fault *fault) {
    char text[LINE_BYTES];
    json_open_object(json, NULL);
    json_open_array(json, "moves");
    for (int ply = 0; ply < fault->line.length; ply++)
        json_put_string(json, NULL, notation_uci(fault->line.moves[ply], text));
    json_close_array(json);
    json_put_string(json, "san", format_line(&fault->line, text));
    fen_format(&fault->pos, text);
    json_put_string(json, "fen", text);
    json_put_string(json, "bad_for", fault->victim == WHITE ? "white" : "black");
    if (score_is_mate(fault->score))
        json_put_int(json, "mate", score_mate_moves(fault->score));
    else
        json_put_int(json, "score_cp", fault->score);
    json_close_object(json);
}

static void print_findings(const book_findings *found, const char *pruned_path, bool as_json) {
    for (size_t i = 0; i < found->faults.count; i++) {
        const book_fault *fault = book_check_fault(found, i);
        char score[SCORE_TEXT_BYTES];
        char line[LINE_BYTES];
        printf("bad for %s (%s): %s\n", fault->victim == WHITE ? "White" : "Black",
               output_score(fault->score, score), format_line(&fault->line, line));
    }
    printf("%zu of %" PRId64 " exits are flagged.\n", found->faults.count, found->exits);
    if (pruned_path)
        printf("%s is the book without the %" PRId64 " moves that lead to them.\n", pruned_path,
               found->pruned_moves);
    if (!as_json)
        return;
    json_writer json = json_begin(stdout);
    json_put_int(&json, "positions", found->exits);
    json_put_count(&json, "flagged", found->faults.count);
    json_put_int(&json, "pruned", found->pruned_moves);
    json_open_array(&json, "lines");
    for (size_t i = 0; i < found->faults.count; i++)
        put_fault(&json, book_check_fault(found, i));
    json_close_array(&json);
    json_end(&json);
}

static int check(book_check_task task, const flag_list *operands, bool as_json) {
    progress_bar bar = progress_start("exits");
    output_claim claim = {0};
    book *checked = NULL;
    book_findings found = {0};
    error_message error;
    status result = book_open_operand(operands, &checked, &error);
    if (result == STATUS_OK && task.pruned_path)
        result = book_claim_output(&claim, task.pruned_path, &error);
    task.checked = checked;
    task.progress = book_progress_on(&bar);
    if (result == STATUS_OK)
        result = book_check(&task, &found, &error);
    progress_clear(&bar);
    if (result == STATUS_OK)
        print_findings(&found, task.pruned_path, as_json);
    bool has_faults = found.faults.count > 0 && !task.pruned_path;
    key_map_free(&found.faults);
    output_claim_release(&claim);
    book_close(checked);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    return has_faults ? EXIT_CHECK_FAILED : EXIT_DONE;
}

int book_check_run(int argc, char **argv) {
    flag_list operands = {0};
    book_check_task task = {0};
    int64_t margin_cp = 150;
    limit_flags given = {0};
    bool as_json = false;
    engine_flags shared;
    const flag flags[] = {
        {"--margin", "CP", "flag an exit that is worse than this for a side (default 150)",
         .integer = &margin_cp, .max = SCORE_EVAL_MAX},
        {"--prune", "OUT", "write the book here without the moves that lead to flagged exits",
         .text = &task.pruned_path, .is_output = true},
        LIMIT_FLAGS(given),
        JSON_FLAG(as_json),
        {0},
    };
    const flag_syntax syntax = {
        "book check [BOOK] [options]",
        "Searches each position in which the book leaves the engine on its own, by default "
        "to depth 10, and lists the lopsided ones. Exits with 1 if any are left.",
        flags, engine_flags_start(&shared), &operands};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    task.margin_cp = (int)margin_cp;
    task.limits = limit_flags_read(given, (limit_flags){.depth = 10});
    task.player = engine_flags_open(&shared, &exit_status);
    if (task.player)
        exit_status = check(task, &operands, as_json);
    engine_close(task.player);
    return exit_status;
}
