/* zaffre verify: the RTL against the model. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/util.h"
#include "cli/command.h"
#include "cli/engine_flags.h"
#include "cli/epd_files.h"
#include "cli/verify_output.h"
#include "lab/verify_narrow.h"

enum { DEFAULT_JOBS = 1000, POSITIONS_MAX = 100000 };
enum { DEFAULT_VCD_JOBS = 4 }; /* which is not compressed, and takes megabytes for each */

typedef struct {
    int count;
    position items[POSITIONS_MAX];
} position_list;

typedef struct {
    const char *kind, *serials, *replay;
    flag_list fens, epd_paths;
    bool json;
} verify_flags;

static status add_position(position_list *list, const position *pos, error_message *error) {
    if (list->count == POSITIONS_MAX)
        return error_set(error, STATUS_FAILED, "more than the limit of %d positions",
                         POSITIONS_MAX);
    if (position_has_chess960_rights(pos))
        return error_set(error, STATUS_BAD_INPUT, "a core does not know Chess960's castling");
    list->items[list->count++] = *pos;
    return STATUS_OK;
}

static status add_record(void *list, const epd_record *record, const char *place,
                         error_message *error) {
    (void)place;
    return add_position(list, &record->pos, error);
}

static int read_positions(const verify_flags *given, position_list *list) {
    for (int i = 0; i < given->fens.count; i++) {
        position pos;
        error_message error;
        if (!cli_read_fen(given->fens.items[i], &pos))
            return EXIT_BAD_INPUT;
        if (add_position(list, &pos, &error) != STATUS_OK)
            return cli_fail(STATUS_BAD_INPUT, &error);
    }
    return epd_files_visit(&given->epd_paths, add_record, list) == EXIT_DONE ? EXIT_DONE
                                                                             : EXIT_BAD_INPUT;
}

static status read_flags(const verify_flags *given, verify_config *config, error_message *error) {
    accel_kind kind;
    if (accel_kind_parse(given->kind, &kind, error) != STATUS_OK || kind < ACCEL_SIM)
        return error_set(error, STATUS_BAD_INPUT,
                         "verify checks sim or usb against the model, not '%s'", given->kind);
    config->on_boards = kind == ACCEL_USB;
    if (config->on_boards && (given->replay || config->compares_turns))
        return error_set(error, STATUS_BAD_INPUT,
                         "a board does not show its turns: --replay and --every-turn need sim");
    if (given->replay &&
        !(config->replay.count = text_to_rising_ints(given->replay, 0, VERIFY_BATCH_JOBS - 1,
                                                     config->replay.numbers, VERIFY_BATCH_JOBS)))
        return error_set(error, STATUS_BAD_INPUT,
                         "--replay takes rising numbers from 0 to %d with commas between",
                         VERIFY_BATCH_JOBS - 1);
    return cli_read_serials(given->serials, &config->usb, error);
}

static int verify(const verify_flags *given, verify_config *config) {
    int64_t start_ns = clock_now_ns(clock_real());
    verify_outcome outcome = {config, .fens = &given->fens, .epd_paths = &given->epd_paths};
    verify_report *report = &outcome.report;
    error_message error;
    status result = read_flags(given, config, &error);
    if (result == STATUS_OK)
        result = verify_run(config, report, &error);
    if (result == STATUS_OK && report->mismatches && !config->on_boards)
        result = verify_narrow(config, &report->first, &outcome.replay, &error);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    cli_note(&report->news);
    outcome.seconds = clock_seconds_since(clock_real(), start_ns);
    verify_print(&outcome, given->json);
    return report->mismatches ? EXIT_CHECK_FAILED : EXIT_DONE;
}

static int run(int argc, char **argv) {
    verify_config config = {.seed = 1};
    verify_flags given = {.kind = "sim"};
    const flag flags[] = {
        {"--accel", "KIND", "what to check: sim (default) or usb", .text = &given.kind},
        SERIAL_FLAG(given.serials),
        {"--jobs", "N",
         "how many jobs to compare (default 1000, or one a position if more; 4 for VCD)",
         .integer = &config.jobs, .min = 1, .max = INT64_MAX},
        {"--seed", "S", "picks the jobs (default 1)", .integer = &config.seed, .max = INT64_MAX},
        {"--fen", "FEN", "a position for the jobs; may be repeated", .list = &given.fens},
        {"--epd", "FILE", "a file of them; may be repeated", .list = &given.epd_paths},
        {"--every-turn", NULL, "compare the state in every turn too, which is slower",
         .on = &config.compares_turns},
        {"--replay", "LIST", "run only the jobs with these numbers, in one slot, turn by turn",
         .text = &given.replay},
        {"--trace", "FILE.fst", "write a waveform of the first 500 jobs; FILE.vcd gives VCD",
         .text = &config.trace_path},
        {"--json", NULL, "end with one line of JSON", .on = &given.json},
        {0},
    };
    const flag_syntax syntax = {
        .usage = "verify [options]",
        .description =
            "Gives the same random jobs to the simulated search core, or to a board, and to the C "
            "model, and compares their scores, moves, nodes and cycles. A mismatch is narrowed "
            "down to a turn, and to the few jobs that repeat it.",
        .flags = flags,
    };
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    position_list *positions = calloc(1, sizeof *positions);
    if (!positions)
        return cli_fail(STATUS_FAILED, &(error_message){"out of memory for the positions"});
    exit_status = read_positions(&given, positions);
    config.positions = positions->items;
    config.position_count = positions->count;
    if (!config.jobs)
        config.jobs = accel_trace_is_vcd(config.trace_path)
                          ? DEFAULT_VCD_JOBS
                          : max_int(DEFAULT_JOBS, positions->count);
    if (exit_status == EXIT_DONE)
        exit_status = verify(&given, &config);
    free(positions);
    return exit_status;
}

const cli_command cmd_verify = {"verify", "check the search core's RTL against its model", run};
