/* zaffre search: the best move, or the best few, in one position. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/problem.h"
#include "base/clock.h"
#include "chess/notation.h"
#include "cli/command.h"
#include "cli/engine_flags.h"
#include "cli/search_output.h"
#include "engine/best_lines.h"
#include "eval/wdl.h"

enum { DEFAULT_MOVETIME_MS = 5000, SHOWN_PLIES = 10 };

typedef struct {
    game_state game;
    search_limits limits;
    bool as_json;
    best_lines lines;
    search_result result;
} search_run;

static void print_line(const position *start, const search_report *report) {
    char score[SCORE_TEXT_BYTES];
    printf("%5d %8s %12" PRIu64 " %8.2f  ", report->depth, output_score(report->score, score),
           search_nodes(&report->counters), (double)report->elapsed_ns / NS_PER_SECOND);
    output_variation(start, &report->pv, SHOWN_PLIES);
    putchar('\n');
}

static void take_report(void *context, const search_report *report) {
    search_run *run = context;
    if (report->bound == BOUND_UPPER)
        return;
    best_lines_add(&run->lines, report);
    if (!run->as_json && report->bound == BOUND_EXACT)
        print_line(&run->game.pos, report);
}

static void print_summary(const position *pos, const search_result *result) {
    const search_report *best = &result->best;
    char san[MOVE_TEXT_BYTES];
    char coordinates[MOVE_TEXT_BYTES];
    char score[SCORE_TEXT_BYTES];
    chess_move move = search_best_move(result);
    if (!move) {
        printf("\nNo legal move: %s.\n", pos->checkers ? "checkmate" : "stalemate");
        return;
    }
    if (result->is_from_book) {
        printf("\nBook move: %s (%s), score %s\n", notation_san(pos, move, san),
               notation_uci(move, coordinates), output_score(best->score, score));
        return;
    }
    double seconds = (double)best->elapsed_ns / NS_PER_SECOND;
    uint64_t nodes = search_nodes(&best->counters);
    printf("\nBest move: %s (%s), score %s at depth %d\n", notation_san(pos, move, san),
           notation_uci(move, coordinates), output_score(best->score, score), best->depth);
    wdl_chances chances = wdl_of(best->score, pos);
    printf("Chances: win %.1f%%, draw %.1f%%, loss %.1f%%\n", chances.win / 10.0,
           chances.draw / 10.0, chances.loss / 10.0);
    printf("%" PRIu64 " nodes in %.2f s, %.0f nodes/s\n", nodes, seconds, (double)nodes / seconds);
    output_division(result->by_rank, result->ranks);
}

static void put_line(json_writer *json, const position *start, const search_report *line) {
    char text[MOVE_TEXT_BYTES];
    if (score_is_mate(line->score))
        json_put_int(json, "mate", score_mate_moves(line->score));
    else
        json_put_int(json, "score_cp", line->score);
    wdl_chances chances = wdl_of(line->score, start);
    json_put_value(json, "wdl", json_pack("[iii]", chances.win, chances.draw, chances.loss));
    json_put_int(json, "depth", line->depth);
    json_open_array(json, "pv");
    for (int i = 0; i < line->pv.length; i++)
        json_put_string(json, NULL, notation_uci(line->pv.moves[i], text));
    json_close_array(json);
}

static void print_json(const search_run *run) {
    const search_result *result = &run->result;
    const search_report *best = &result->best;
    double seconds = (double)best->elapsed_ns / NS_PER_SECOND;
    char text[MOVE_TEXT_BYTES];
    json_writer json = json_begin(stdout);
    json_put_string(&json, "bestmove", notation_uci(search_best_move(result), text));
    put_line(&json, &run->game.pos, best);
    json_open_array(&json, "lines");
    for (int i = 0; i < run->lines.count; i++) {
        json_open_object(&json, NULL);
        json_put_string(&json, "move", notation_uci(run->lines.items[i].pv.moves[0], text));
        put_line(&json, &run->game.pos, &run->lines.items[i]);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_put_int(&json, "ranks", result->ranks);
    json_put_bool(&json, "book", result->is_from_book);
    if (result->news.text[0])
        json_put_string(&json, "news", result->news.text);
    output_counters_json(&json, &best->counters, seconds);
    json_open_array(&json, "by_rank");
    for (int rank = 0; rank < result->ranks; rank++) {
        json_open_object(&json, NULL);
        output_counters_json(&json, &result->by_rank[rank], seconds);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_end(&json);
}

static int search(engine *player, search_run *run) {
    search_listener listener = {.context = run, .report = take_report};
    error_message error;
    if (!run->as_json)
        printf("%5s %8s %12s %8s  %s\n", "depth", "score", "nodes", "seconds", "line");
    status outcome =
        engine_search(player, &run->game, &run->limits, &listener, &run->result, &error);
    if (outcome != STATUS_OK)
        return cli_fail(outcome, &error);
    best_lines_add(&run->lines, &run->result.best);
    cli_note(&run->result.news);
    if (run->as_json)
        print_json(run);
    else
        print_summary(&run->game.pos, &run->result);
    return EXIT_DONE;
}

static status read_root_moves(const flag_list *lists, search_run *run, error_message *error) {
    search_limits *limits = &run->limits;
    status result = STATUS_OK;
    for (int i = 0; i < lists->count && result == STATUS_OK; i++)
        result = problem_read_moves(&run->game.pos, lists->items[i], limits->moves,
                                    &limits->move_count, error);
    if (result == STATUS_OK && lists->count > 0 && limits->move_count == 0)
        result = error_set(error, STATUS_BAD_INPUT, "it names no move");
    return result == STATUS_OK ? result : error_prefix(error, result, "--searchmoves: ");
}

/* `--searchmoves e4 d4` leaves the later moves as operands. */
static int add_loose_moves(flag_list *root_moves, const flag_list *operands) {
    if (operands->count > 0 && root_moves->count == 0)
        return cli_bad_input("unexpected '%s'; a value with spaces needs quotes, and --help lists "
                             "the options",
                             operands->items[0]);
    if (root_moves->count + operands->count > FLAG_LIST_MAX)
        return cli_bad_input("more than the limit of %d --searchmoves", FLAG_LIST_MAX);
    for (int i = 0; i < operands->count; i++)
        root_moves->items[root_moves->count++] = operands->items[i];
    return EXIT_DONE;
}

static int parse_and_search(search_run *run, int argc, char **argv) {
    const char *fen = NULL;
    const char *moves = "";
    limit_flags given = {0};
    flag_list root_moves = {0};
    flag_list operands = {0};
    bool chess960 = false;
    engine_flags shared;
    const flag flags[] = {
        {"--fen", "FEN", "the position (default: the start)", .text = &fen},
        {"--chess960", NULL, "castle as in Chess960; --fen may then be a start's number, 0 to 959",
         .on = &chess960},
        {"--moves", "MOVES", "play these first, such as '1.e4 c6'; they count for repetition",
         .text = &moves},
        LIMIT_FLAGS(given),
        {"--multipv", "N", "find the N best lines (default 1)", .integer = &shared.multi_pv,
         .min = 1, .max = MOVES_MAX},
        {"--searchmoves", "MOVES", "choose among these alone, such as 'e4 Nf3'",
         .list = &root_moves},
        {"--json", NULL, "print the result as one JSON object", .on = &run->as_json},
        {0},
    };
    flag_syntax syntax = {"search [options]",
                          "Searches a position until the first limit is reached, or for 5 seconds "
                          "if none is given. Scores are in pawns, for the side to move.",
                          flags, engine_flags_start(&shared), &operands};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status) ||
        (exit_status = add_loose_moves(&root_moves, &operands)) != EXIT_DONE)
        return exit_status;
    engine_options options;
    error_message error;
    if (engine_flags_read(&shared, &options, &error) != STATUS_OK)
        return cli_fail(STATUS_BAD_INPUT, &error);
    if (!cli_read_game_as(fen, chess960 || options.is_chess960, moves, &run->game))
        return EXIT_BAD_INPUT;
    run->limits = limit_flags_read(given, (limit_flags){.movetime_ms = DEFAULT_MOVETIME_MS});
    if (read_root_moves(&root_moves, run, &error) != STATUS_OK)
        return cli_fail(STATUS_BAD_INPUT, &error);

    engine *player = engine_flags_open(&shared, &exit_status);
    if (player)
        exit_status = search(player, run);
    engine_close(player);
    return exit_status;
}

static int run_command(int argc, char **argv) {
    search_run *run = calloc(1, sizeof *run);
    int exit_status = run ? parse_and_search(run, argc, argv)
                          : cli_fail(STATUS_FAILED, &(error_message){"out of memory"});
    free(run);
    return exit_status;
}

const cli_command cmd_search = {"search", "find the best move in a position", run_command};
