#include "exhibition/checkup.h"

#include "base/clock.h"
#include "base/util.h"
#include "board/usb_find.h"
#include "exhibition/fields.h"

enum { PATIENCE_SECONDS = 60 };

#define MIDDLEGAME "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9"
#define ROOK_ENDING "8/8/8/4k3/8/8/8/R3K3 w - - 0 1"

static void await(seat *engine, seat_state wanted) {
    while (engine->state != wanted && engine->state != SEAT_FAILED)
        seat_wait(engine);
}

/* The first rank that has not worked, or whose cores have not; or -1. */
static int find_idle_rank(const json_t *ranks, int count) {
    /* A launcher may have started more. */
    count = max_int(count, (int)field_number(json_array_get(ranks, 0), "of"));
    for (int rank = 0; rank < count; rank++) {
        const json_t *counters = json_array_get(ranks, (size_t)rank);
        bool has_cores = json_object_get(counters, "core_nodes");
        if (!field_number(counters, has_cores ? "chip_nodes" : "host_nodes"))
            return rank;
    }
    return -1;
}

const char *checkup_core_nature(accel_kind kind) {
    static const char *const natures[ACCEL_KINDS] = {"none", "modelled", "simulated", "FPGA"};
    return kind == ACCEL_USB && usb_slowdown() > 1 ? "emulated" : natures[kind];
}

static void describe_cores(const json_t *ranks, accel_kind kind, json_t *findings) {
    static const char *const details[ACCEL_KINDS] = {"", "in C", "from the RTL",
                                                     "behind USB, with bitstream "};
    const char *bitstream = "";
    size_t cores = 0;
    for (size_t rank = json_array_size(ranks); rank-- > 0;) {
        const json_t *counters = json_array_get(ranks, rank);
        cores += json_array_size(json_object_get(counters, "core_nodes"));
        if (*field_text(counters, "bitstream"))
            bitstream = field_text(counters, "bitstream");
    }
    json_array_append_new(findings,
                          cores ? json_sprintf("cores: %zu answering, %s %s%s", cores,
                                               checkup_core_nature(kind), details[kind], bitstream)
                                : json_string("cores: none"));
}

static status check_ranks(seat *engine, const engine_options *options, json_t *findings,
                          error_message *error) {
    int64_t start_ns = clock_now_ns(clock_real());
    seat_go(engine, "position fen " MIDDLEGAME "\n", "go infinite\n");
    const json_t *ranks = json_object_get(engine->thought, "ranks");
    int idle = 0;
    while (idle >= 0 && engine->state == SEAT_THINKING &&
           clock_seconds_since(clock_real(), start_ns) < PATIENCE_SECONDS) {
        seat_wait(engine);
        idle = find_idle_rank(ranks, options->ranks);
    }
    if (idle >= 0 && engine->state != SEAT_FAILED)
        return error_set(error, STATUS_FAILED, "rank %d or its cores did no work in %d seconds",
                         idle, PATIENCE_SECONDS);
    json_array_append_new(findings, json_sprintf("ranks: %zu searching", json_array_size(ranks)));
    describe_cores(ranks, options->accelerator, findings);
    seat_cancel(engine);
    return STATUS_OK;
}

static bool answers_from(seat *engine, const char *position_command, const char *source) {
    await(engine, SEAT_IDLE);
    seat_go(engine, position_command, "go depth 1\n");
    await(engine, SEAT_ANSWERED);
    seat_cancel(engine);
    return field_is(engine->thought, "source", source);
}

status checkup_run(seat *engine, const engine_options *options, json_t *findings,
                   error_message *error) {
    await(engine, SEAT_IDLE);
    status result = check_ranks(engine, options, findings, error);
    if (result != STATUS_OK)
        return result;
    const char *book = !options->own_book ? "book: none"
                       : answers_from(engine, "position startpos\n", "book")
                           ? "book: answering"
                           : "book: open, but with no first move for White";
    const char *tables = !*options->syzygy_path ? "tables: none"
                         : answers_from(engine, "position fen " ROOK_ENDING "\n", "tables")
                             ? "tables: answering"
                             : "tables: open, but without king and rook against king";
    json_array_append_new(findings, json_string(book));
    json_array_append_new(findings, json_string(tables));
    await(engine, SEAT_IDLE);
    return engine->state == SEAT_FAILED
               ? error_set(error, STATUS_FAILED, "the engine: %s", engine->fault.text)
               : STATUS_OK;
}
