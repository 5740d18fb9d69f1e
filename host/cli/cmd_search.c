#include <inttypes.h>

#include "base/clock.h"
#include "chess/notation.h"
#include "cli/command.h"
#include "cli/engine_flags.h"
#include "cli/search_output.h"

enum { DEFAULT_MOVETIME_MS = 5000, SHOWN_PLIES = 10 };

static void print_iteration(void *start, const search_report *report) {
    char score[SCORE_TEXT_BYTES];
    if (report->bound != BOUND_EXACT)
        return;
    printf("%5d %8s %12" PRIu64 " %8.2f  ", report->depth, output_score(report->score, score),
           search_nodes(&report->counters), (double)report->elapsed_ns / NS_PER_SECOND);
    output_variation(start, &report->pv, SHOWN_PLIES);
    putchar('\n');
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
        printf("\nBook move: %s (%s)\n", notation_san(pos, move, san),
               notation_uci(move, coordinates));
        return;
    }
    double seconds = (double)best->elapsed_ns / NS_PER_SECOND;
    uint64_t nodes = search_nodes(&best->counters);
    printf("\nBest move: %s (%s), score %s at depth %d\n", notation_san(pos, move, san),
           notation_uci(move, coordinates), output_score(best->score, score), best->depth);
    printf("%" PRIu64 " nodes in %.2f s, %.0f nodes/s\n", nodes, seconds, (double)nodes / seconds);
    output_division(result->by_rank, result->ranks);
}

static void print_json(const search_result *result) {
    const search_report *best = &result->best;
    double seconds = (double)best->elapsed_ns / NS_PER_SECOND;
    char text[MOVE_TEXT_BYTES];
    json_writer json = json_begin(stdout);
    json_put_string(&json, "bestmove", notation_uci(search_best_move(result), text));
    if (score_is_mate(best->score))
        json_put_int(&json, "mate", score_mate_moves(best->score));
    else
        json_put_int(&json, "score_cp", best->score);
    json_put_int(&json, "depth", best->depth);
    json_open_array(&json, "pv");
    for (int i = 0; i < best->pv.length; i++)
        json_put_string(&json, NULL, notation_uci(best->pv.moves[i], text));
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

static int search(engine *player, game_state *game, const search_limits *limits, bool as_json) {
    search_listener listener = {.context = &game->pos, .report = print_iteration};
    search_result result;
    error_message error;
    if (!as_json)
        printf("%5s %8s %12s %8s  %s\n", "depth", "score", "nodes", "seconds", "line");
    status outcome =
        engine_search(player, game, limits, as_json ? NULL : &listener, &result, &error);
    if (outcome != STATUS_OK)
        return cli_fail(outcome, &error);
    cli_note(&result.news);
    if (as_json)
        print_json(&result);
    else
        print_summary(&game->pos, &result);
    return EXIT_DONE;
}

static int run(int argc, char **argv) {
    const char *fen = NULL;
    const char *moves = "";
    limit_flags given = {0};
    bool as_json = false;
    engine_flags shared;
    const flag flags[] = {
        {"--fen", "FEN", "the position (default: the start)", .text = &fen},
        {"--moves", "MOVES", "play these first, such as '1.e4 c6'; they count for repetition",
         .text = &moves},
        LIMIT_FLAGS(given),
        {"--json", NULL, "print the result as one JSON object", .on = &as_json},
        {0},
    };
    flag_syntax syntax = {"search [options]",
                          "Searches a position until the first limit is reached, or for 5 seconds "
                          "if none is given. Scores are in pawns, for the side to move.",
                          flags, engine_flags_start(&shared), NULL};
    int exit_status;
    game_state game;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (!cli_read_game(fen, moves, &game))
        return EXIT_BAD_INPUT;

    engine *player = engine_flags_open(&shared, &exit_status);
    if (!player)
        return exit_status;
    search_limits limits =
        limit_flags_read(given, (limit_flags){.movetime_ms = DEFAULT_MOVETIME_MS});
    exit_status = search(player, &game, &limits, as_json);
    engine_close(player);
    return exit_status;
}

const cli_command cmd_search = {"search", "find the best move in a position", run};
