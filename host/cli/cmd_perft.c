#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/json.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "chess/notation.h"
#include "cli/command.h"
#include "cli/engine_flags.h"
#include "cli/epd_files.h"
#include "lab/perft_run.h"

enum { DEFAULT_DEPTH = 5, NO_DEPTH = -1 };

static status divide(perft_run *run, const position *pos, error_message *error) {
    chess_move moves[MOVES_MAX];
    int move_count = movegen_all(pos, moves);
    for (int i = 0; i < move_count; i++) {
        position next;
        uint64_t leaves;
        char text[MOVE_TEXT_BYTES];
        position_play(pos, moves[i], &next);
        status result = perft_count(run, &next, (int)run->depth - 1, &leaves, error);
        if (result != STATUS_OK)
            return result;
        printf("%s: %" PRIu64 "\n", notation_uci(moves[i], text), leaves);
    }
    return STATUS_OK;
}

static status check_record(void *context, const epd_record *record, const char *place,
                           error_message *error) {
    status result = perft_check(context, record, error);
    if (result == STATUS_OK && error->text[0])
        printf("%s: %s\n", place, error->text);
    return result;
}

static void print_totals(const perft_run *run, bool has_files, double seconds, bool as_json) {
    if (as_json) {
        json_writer json = json_begin(stdout);
        json_put_count(&json, "nodes", run->nodes);
        json_put_real(&json, "seconds", seconds);
        json_put_count(&json, "chip_cycles", run->core_cycles);
        if (has_files) {
            json_put_int(&json, "passed", run->passed);
            json_put_int(&json, "failed", run->failed);
            json_put_int(&json, "skipped", run->skipped);
        }
        json_end(&json);
        return;
    }
    if (has_files)
        printf("positions: %d exact, %d wrong, %d skipped for size\n", run->passed, run->failed,
               run->skipped);
    printf("%" PRIu64 " nodes in %.3f s, %.0f nodes/s\n", run->nodes, seconds,
           (double)run->nodes / seconds);
}

static int count_position(perft_run *run, const char *fen, bool chess960, bool by_move) {
    position pos;
    error_message error;
    uint64_t leaves;
    if (chess960) {
        if (fen_parse_as(fen ? fen : FEN_START, true, &pos, &error) != STATUS_OK)
            return cli_fail(STATUS_BAD_INPUT, &error);
        cli_note(&error);
    } else if (!cli_read_fen(fen, &pos)) {
        return EXIT_BAD_INPUT;
    }
    status result = by_move && run->depth > 0
                        ? divide(run, &pos, &error)
                        : perft_count(run, &pos, (int)run->depth, &leaves, &error);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}

static status open_cores(const char *name, const char *serials, accel **cores,
                         error_message *error) {
    accel_config config = {.cores = 1};
    status result = accel_kind_parse(name, &config.kind, error);
    if (result == STATUS_OK)
        result = cli_read_serials(serials, &config.usb, error);
    if (result != STATUS_OK || config.kind == ACCEL_NONE)
        return result;
    return accel_open(&config, &core_weights_plain, cores, error);
}

static int run_command(int argc, char **argv) {
    const char *fen = NULL;
    const char *accelerator = "none";
    const char *serials = NULL;
    flag_list files = {0};
    bool by_move = false;
    bool chess960 = false;
    bool as_json = false;
    perft_run run = {.depth = NO_DEPTH, .max_nodes = INT64_MAX};
    const flag flags[] = {
        {"--fen", "FEN", "the position (default: the start)", .text = &fen},
        {"--chess960", NULL, "the FEN is Chess960, even if it says KQkq and not the rooks' files",
         .on = &chess960},
        {"--depth", "D",
         "plies to count (default 5); with --epd, check no deeper than this, or than a line's "
         "lowest depth",
         .integer = &run.depth, .min = 0, .max = PERFT_DEPTH_MAX},
        {"--divide", NULL, "show the count after each first move", .on = &by_move},
        {"--epd", "FILE", "check lines of the form 'FEN ;D1 20 ;D2 400'; more files may follow",
         .list = &files},
        {"--max-nodes", "N", "with --epd, skip counts above this", .integer = &run.max_nodes,
         .min = 1, .max = INT64_MAX},
        {"--accel", "KIND", "count on the host (none, the default), or on cores: model, sim or usb",
         .text = &accelerator},
        SERIAL_FLAG(serials),
        {"--json", NULL, "end with the totals as one JSON object", .on = &as_json},
        {0},
    };
    flag_syntax syntax = {"perft [--fen FEN | --epd FILE...] [options]",
                          "Counts the legal move sequences of a given length, which tests a move "
                          "generator. Exits with 1 if a count differs from a file's.",
                          flags, NULL, &files};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    bool has_files = files.count > 0;
    if (has_files && (fen || by_move))
        return cli_bad_input("'%s' is read as an EPD file, which does not go with %s",
                             files.items[0], fen ? "--fen; a FEN needs quotes" : "--divide");
    if (has_files && chess960)
        return cli_bad_input(
            "--chess960 goes with --fen; in a file, name the rooks' files, as in HAha");
    if (run.depth == NO_DEPTH)
        run.depth = has_files ? PERFT_DEPTH_MAX : DEFAULT_DEPTH;
    error_message error;
    status opened = open_cores(accelerator, serials, &run.cores, &error);
    if (opened != STATUS_OK)
        return cli_fail(opened, &error);

    int64_t start_ns = clock_now_ns(clock_real());
    exit_status = has_files ? epd_files_visit(&files, check_record, &run)
                            : count_position(&run, fen, chess960, by_move);
    if (exit_status == EXIT_DONE || run.passed + run.failed + run.skipped > 0)
        print_totals(&run, has_files, clock_seconds_since(clock_real(), start_ns), as_json);
    accel_close(run.cores);
    return exit_status == EXIT_DONE && run.failed ? EXIT_CHECK_FAILED : exit_status;
}

const cli_command cmd_perft = {"perft", "count move sequences, on the host or a core", run_command};
