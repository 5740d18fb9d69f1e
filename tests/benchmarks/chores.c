/* Checks what a counted clock charges the host for its dealings with a board, against their time.
 *
 * A board's answers are taped from the virtual board, as the bytes of its link. The same searches
 * are then timed on that tape, through the code that a real board is behind, and with no model to
 * push the host out of its caches. Only USB's own transfers are left out, as they are charged
 * apart.
 */
#include <stdio.h>
#include <stdlib.h>

#include "accel/backend.h"
#include "base/huge_pages.h"
#include "board/session.h"
#include "chess/movegen.h"
#include "eval/network/file.h"
#include "eval/weights.h"
#include "lab/bench_positions.h"
#include "search/root/searcher.h"

enum { GAMES = 12, PLIES = 6, MOVE_MS = 22, NODE_NS = 700, ROUNDS = 7 };
enum { TABLE_BYTES = 16 << 20, TAPE_BYTES = 1 << 25, TAPE_MARKS = 1 << 20 };
static const double UNDERCHARGE_MAX = 1.03;

static struct {
    accel_device base, *board; /* the virtual one; NULL while the tape is played */
    board_session session;
    link_stream stream;
    link_receiver *receive;
    job_line line;
    int64_t slept_ns;
    size_t byte_count, mark_count;
    uint8_t bytes[TAPE_BYTES];
    int64_t marks[TAPE_MARKS]; /* each reading of the clock, and where each poll's bytes end */
} tape;

static int64_t mark(int64_t value) {
    if (tape.mark_count == TAPE_MARKS)
        abort();
    if (tape.board)
        tape.marks[tape.mark_count] = value;
    return tape.marks[tape.mark_count++];
}

static int64_t read_clock(const time_source *clock) {
    (void)clock;
    return mark(tape.board ? clock_now_ns(tape.board->clock) : 0);
}

static void sleep_on_clock(const time_source *clock, int64_t duration_ns) {
    (void)clock;
    tape.slept_ns += duration_ns;
    if (tape.board)
        clock_sleep_ns(tape.board->clock, duration_ns);
}

static const time_source tape_clock = {read_clock, sleep_on_clock};

static size_t record(size_t end, const uint32_t *frame) {
    if (end + LINK_FRAME_BYTES_MAX > TAPE_BYTES)
        abort();
    return end + link_encode(frame, wire_read_header(frame[0]).words, tape.bytes + end);
}

static size_t record_answers(size_t end) {
    core_result results[LINK_TICKETS];
    uint32_t frame[WIRE_FRAME_WORDS_MAX];
    int count = tape.board->poll(tape.board, results, LINK_TICKETS);
    for (const core_result *result = results; result < results + count; result++) {
        const job_ticket *ticket = tape.session.tickets;
        while (!ticket->job || ticket->job->tag != result->tag)
            ticket++;
        wire_encode_result(ticket->job, result, ticket->tag, frame);
        end = record(end, frame);
    }
    for (core_entry entry; entry_queue_take(&tape.board->reported, &entry);) {
        wire_encode_entry(&entry, frame);
        end = record(end, frame);
    }
    return end;
}

static bool run_link(link_stream *self, int wait_us) {
    (void)self, (void)wait_us;
    size_t start = tape.byte_count;
    tape.byte_count = (size_t)mark(tape.board ? (int64_t)record_answers(start) : 0);
    tape.receive(&tape.session, tape.bytes + start, tape.byte_count - start);
    return true;
}

static void write_link(link_stream *self, const uint8_t *bytes, size_t length) {
    (void)self, (void)bytes, (void)length;
}

static status open_link(const link_address *self, link_receiver *receive, void *context,
                        link_stream **opened, error_message *error) {
    (void)self, (void)context, (void)error;
    tape.receive = receive;
    tape.stream = (link_stream){.write = write_link, .run = run_link};
    *opened = &tape.stream;
    return STATUS_OK;
}

static void load(accel_device *self, const core_weights *weights, const core_margins *margins) {
    (void)self;
    tape.board->load(tape.board, weights, margins);
}

static void forget(accel_device *self) {
    (void)self;
    if (tape.board)
        tape.board->forget(tape.board);
}

static void submit(accel_device *self, const core_job *job) {
    (void)self;
    board_session_submit(&tape.session, job);
    if (tape.board)
        tape.board->submit(tape.board, job);
}

static void cancel(accel_device *self, const core_job *job) {
    (void)self;
    board_session_cancel(&tape.session, job, true);
    if (tape.board)
        tape.board->cancel(tape.board, job);
}

static int poll_tape(accel_device *self, core_result *results, int max_results) {
    (void)self;
    board_session_step(&tape.session, 0);
    return job_line_collect(&tape.line, results, max_results);
}

static void give_entry(accel_device *self, const core_entry *entry) {
    (void)self;
    uint32_t frame[WIRE_ENTRY_WORDS];
    wire_encode_entry(entry, frame);
    board_session_advise(&tape.session, frame);
    if (tape.board)
        tape.board->give_entry(tape.board, entry);
}

static void give_residuals(accel_device *self, const core_residual *residuals, int count) {
    (void)self;
    uint32_t frame[1 + WIRE_RESIDUALS_MAX];
    wire_encode_residuals(residuals, count, frame);
    board_session_advise(&tape.session, frame);
    if (tape.board)
        tape.board->give_residuals(tape.board, residuals, count);
}

static void deliver(void *context, const core_result *result) {
    (void)context;
    job_line_end(&tape.line, *result);
}

/* Stands behind ACCEL_USB in this program. */
status usb_boards_open(const accel_config *config, accel_device **opened, error_message *error) {
    static counted_clock host_clock;
    /* So slow a session never asks for a status, which the tape does not have. */
    static const link_address address = {open_link, BOARD_LINK_FIFO, INT32_MAX, "tape"};
    accel_config model = {ACCEL_MODEL, config->cores,
                          .board = {BOARD_LINK_FIFO, BOARD_CLOCK_MHZ, clock_counted(&host_clock),
                                    .node_ns = NODE_NS}};
    status result = virtual_board_open(&model, &tape.board, error);
    if (result != STATUS_OK)
        return result;
    tape.base = (accel_device){.load = load,
                               .forget = forget,
                               .submit = submit,
                               .cancel = cancel,
                               .poll = poll_tape,
                               .give_entry = give_entry,
                               .give_residuals = give_residuals,
                               .job_interval_ns = tape.board->job_interval_ns,
                               .slots = tape.board->slots,
                               .queue_length = tape.board->queue_length};
    tape.session = (board_session){.address = &address,
                                   .deliver = deliver,
                                   .report = entry_queue_add,
                                   .context = &tape.base.reported,
                                   .status.cores = config->cores};
    board_session_open(&tape.session);
    tape.session.state = SESSION_RUNNING;
    *opened = &tape.base;
    return STATUS_OK;
}

typedef struct {
    double spent_ns, nodes, charged_nodes;
} tally;

/* The first pass chooses the moves, so that every pass has the same positions. */
static void play(searcher *rank, search_resources *resources, int game_number, tally *sum) {
    static chess_move moves[GAMES][PLIES];
    static search_result result;
    const search_limits limits = {.movetime_ms = MOVE_MS};
    static game_state game;
    position start = bench_position(game_number * bench_position_count / GAMES);
    game_start(&game, &start);
    hash_table_clear(&resources->table);
    searcher_forget(rank);
    if (resources->cores)
        accel_forget(resources->cores);
    for (int ply = 0; ply < PLIES && movegen_count(&game.pos) > 0; ply++) {
        int64_t start_ns = clock_now_ns(clock_real()), slept_ns = tape.slept_ns;
        searcher_lead(rank, resources, (unsigned)ply, &game, &limits, NULL, &result);
        sum->spent_ns += (double)(clock_now_ns(clock_real()) - start_ns);
        sum->nodes += (double)result.best.counters.host_nodes;
        sum->charged_nodes +=
            (double)(tape.slept_ns - slept_ns - result.best.counters.idle_ns) / NODE_NS;
        if (!moves[game_number][ply])
            moves[game_number][ply] = search_best_move(&result);
        game_play(&game, moves[game_number][ply]);
    }
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void) {
    eval_weights *weights;
    network *net;
    accel *cores;
    error_message error;
    if (eval_weights_load(NULL, &weights, &error) != STATUS_OK ||
        network_load(NULL, &net, &error) != STATUS_OK ||
        accel_open(&(accel_config){ACCEL_USB, .cores = 1}, eval_weights_core(weights), &cores,
                   &error) != STATUS_OK) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    searcher *rank = searcher_create();
    search_resources aided = {
        &tape_clock, eval_create(weights),
        net,         hash_table_over(huge_pages_alloc(TABLE_BYTES), TABLE_BYTES),
        cores,       .settings = search_default_settings()};
    aided.settings.node_ns = NODE_NS;
    aided.settings.use.mate_proofs = false; /* a fixed time has far more of them than a game */
    search_resources alone = aided;
    counted_clock own_clock;
    alone.clock = clock_counted(&own_clock);
    alone.cores = NULL;

    tally taped = {0};
    const board_session fresh = tape.session;
    for (int game = 0; game < GAMES; game++)
        play(rank, &aided, game, &taped);
    tape.board = NULL;
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        tally with = {0}, without = {0};
        tape.byte_count = tape.mark_count = 0;
        tape.session = fresh;
        for (int game = 0; game < GAMES; game++) {
            play(rank, &aided, game, &with);
            play(rank, &alone, game, &without);
        }
        if (with.charged_nodes != taped.charged_nodes) {
            fprintf(stderr, "the searches have left the tape\n");
            return 1;
        }
        ratios[round] = with.spent_ns / with.nodes / (without.spent_ns / without.nodes);
    }
    qsort(ratios, ROUNDS, sizeof ratios[0], compare);
    double taken = ratios[ROUNDS / 2], charged = taped.charged_nodes / taped.nodes;
    printf("With a board the host takes %.3f times as long for each node (quartiles %.3f, %.3f), "
           "and is charged %.3f times as much.\n",
           taken, ratios[ROUNDS / 4], ratios[ROUNDS * 3 / 4], charged);
    if (taken <= charged * UNDERCHARGE_MAX)
        return 0;
    fprintf(stderr, "The charges of host/search/offload/job.h flatter the board.\n");
    return 1;
}
