/* A board and its link, simulated beside the host on a virtual clock. That clock runs with the
 * machine's while the host works, and stands still while the model catches up with it. So the host
 * sees each result when a board would have delivered it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "accel/backend.h"
#include "board/framing.h"
#include "core/model.h"

enum {
    WORD_BYTES = 4,
    RESULT_BYTES = WIRE_RESULT_WORDS * WORD_BYTES + LINK_OVERHEAD_BYTES,
    ENTRY_BYTES = WIRE_ENTRY_WORDS * WORD_BYTES + LINK_OVERHEAD_BYTES,
    BACKLOG_BYTES = LINK_BACKLOG_WORDS / WIRE_ENTRY_WORDS * ENTRY_BYTES,
    /* Slots take this many turns at a time, so each sees the others' entries and paths that much
       late or early. */
    STEP_TURNS = 40,
    /* Allowed for the system calls of a USB transfer, in either direction. A slow host takes
       longer. */
    TRANSFER_COST_NS = 5 * NS_PER_US,
    TRANSFER_COST_NODES = 7,
};

#define NEVER INT64_MAX

/* A job on its way to a slot, or in one. */
typedef struct {
    const core_job *job;
    int64_t arrives_ns, cancelled_ns;
} parcel;

typedef struct {
    core_model_slot *model;
    parcel held;
    int64_t free_ns; /* since when it has held no job */
    double at_ns;    /* how far it has been run, from the board's epoch */
} timed_slot;

typedef struct {
    core_result result;
    int64_t ready_ns;
} reply;

/* An entry or a residual on the link. */
typedef struct {
    int64_t arrives_ns;
    bool is_entry;
    core_entry entry;
    core_residual residual;
} note;

typedef struct {
    int first, count;
    note notes[ENTRY_QUEUE_LENGTH]; /* earliest first */
} note_queue;

typedef struct virtual_board virtual_board;

typedef struct {
    time_source base;
    virtual_board *board;
} board_clock;

struct virtual_board {
    accel_device base;
    board_clock clock;
    const time_source *host_clock;
    int64_t offset_ns; /* the virtual clock less the host's */
    const board_link_facts *link;
    accel_meter meter;
    double cycle_ns;
    int stages;
    int64_t down_free_ns, up_free_ns;
    int64_t transfer_ns;
    int64_t transfer_until_ns; /* frames given before this share one transfer */

    int waiting_count, reply_count;
    parcel waiting[DEVICE_CAPACITY_MAX]; /* oldest first */
    reply replies[DEVICE_CAPACITY_MAX];  /* earliest first; the first `sent_count` have left the
                                            board */
    int sent_count;
    note_queue down, up;
    int64_t run_to_ns;
    int64_t epoch_ns; /* when it last forgot, so that rounding is the same in every game */
    int core_count;
    core_model *cores; /* only the first has an annex */
    int slot_count;
    timed_slot slots[];
};

static int64_t later(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t now_ns(const virtual_board *board) {
    return clock_now_ns(board->host_clock) + board->offset_ns;
}

static int64_t read_clock(const time_source *clock) {
    return now_ns(((const board_clock *)clock)->board);
}

/* A host's clock that is itself simulated is moved on, since other ranks may share it. */
static void spend(virtual_board *board, int64_t duration_ns) {
    if (board->host_clock == clock_real())
        board->offset_ns += duration_ns;
    else if (duration_ns)
        clock_sleep_ns(board->host_clock, duration_ns);
}

static void skip_time(const time_source *clock, int64_t duration_ns) {
    spend(((const board_clock *)clock)->board, duration_ns);
}

static int64_t wire_time_ns(const virtual_board *board, int bytes) {
    return bytes * (int64_t)NS_PER_SECOND / board->link->bytes_per_second;
}

/* Returns when the frame has reached the board. */
static int64_t send_down(virtual_board *board, int bytes) {
    int64_t now = now_ns(board);
    if (now >= board->transfer_until_ns) {
        spend(board, board->transfer_ns);
        now += board->transfer_ns;
        board->transfer_until_ns = NEVER;
    }
    board->down_free_ns = later(board->down_free_ns, now + board->link->round_trip_ns / 2) +
                          wire_time_ns(board, bytes + LINK_OVERHEAD_BYTES);
    if (board->link->is_half_duplex)
        board->up_free_ns += wire_time_ns(board, bytes + LINK_OVERHEAD_BYTES);
    board->meter.bytes_down += (uint64_t)bytes + LINK_OVERHEAD_BYTES;
    return board->down_free_ns;
}

static void add_note(note_queue *queue, note added) {
    if (queue->count < ENTRY_QUEUE_LENGTH)
        queue->notes[(queue->first + queue->count++) % ENTRY_QUEUE_LENGTH] = added;
}

/* NULL if none has arrived by then. */
static const note *take_note(note_queue *queue, int64_t by_ns) {
    const note *first = &queue->notes[queue->first];
    if (queue->count == 0 || first->arrives_ns > by_ns)
        return NULL;
    queue->first = (queue->first + 1) % ENTRY_QUEUE_LENGTH;
    queue->count--;
    return first;
}

static void give_entry(accel_device *self, const core_entry *entry) {
    virtual_board *board = (virtual_board *)self;
    add_note(&board->down,
             (note){send_down(board, WIRE_ENTRY_WORDS * WORD_BYTES), true, .entry = *entry});
}

static void give_residuals(accel_device *self, const core_residual *residuals, int count) {
    virtual_board *board = (virtual_board *)self;
    int64_t arrives_ns = send_down(board, (1 + count) * WORD_BYTES);
    for (int i = 0; i < count; i++)
        add_note(&board->down, (note){arrives_ns, .residual = residuals[i]});
}

/* Returns when the frame has reached the host. */
static int64_t send_up(virtual_board *board, int64_t ready_ns, int bytes) {
    board->up_free_ns = later(board->up_free_ns, ready_ns) + wire_time_ns(board, bytes);
    if (board->link->is_half_duplex)
        board->down_free_ns += wire_time_ns(board, bytes);
    board->meter.bytes_up += (uint64_t)bytes;
    return board->up_free_ns + board->link->round_trip_ns / 2;
}

static void report(void *context, const core_entry *entry) {
    virtual_board *board = context;
    if (board->up_free_ns - board->run_to_ns < wire_time_ns(board, BACKLOG_BYTES))
        add_note(&board->up,
                 (note){send_up(board, board->run_to_ns, ENTRY_BYTES), true, .entry = *entry});
}

static bool has_job(const virtual_board *board) {
    bool any = board->waiting_count > 0;
    for (int i = 0; i < board->slot_count; i++)
        any |= board->slots[i].model->job != NULL;
    return any;
}

static void submit(accel_device *self, const core_job *job) {
    virtual_board *board = (virtual_board *)self;
    uint32_t words[WIRE_FRAME_WORDS_MAX]; /* unread, but the host would spend the time */
    int bytes = wire_encode_job(job, 0, words) * WORD_BYTES;
    int64_t arrives_ns = send_down(board, bytes);
    if (!has_job(board))
        board->run_to_ns = now_ns(board);
    board->waiting[board->waiting_count++] = (parcel){job, arrives_ns, NEVER};
}

static void cancel(accel_device *self, const core_job *job) {
    virtual_board *board = (virtual_board *)self;
    int64_t arrives_ns = send_down(board, WORD_BYTES);
    for (int i = 0; i < board->waiting_count; i++)
        if (board->waiting[i].job == job)
            board->waiting[i].cancelled_ns = arrives_ns;
    for (int i = 0; i < board->slot_count; i++)
        if (board->slots[i].model->job == job)
            board->slots[i].held.cancelled_ns = arrives_ns;
}

static void add_reply(virtual_board *board, core_result result, int64_t ready_ns) {
    int at = board->reply_count++;
    for (; at > board->sent_count && board->replies[at - 1].ready_ns > ready_ns; at--)
        board->replies[at] = board->replies[at - 1];
    board->replies[at] = (reply){result, ready_ns};
}

static void take_turns(virtual_board *board, timed_slot *slot, int64_t until_ns) {
    double turn_ns = board->cycle_ns * board->stages;
    int64_t turns = (int64_t)(((double)(until_ns - board->epoch_ns) - slot->at_ns) / turn_ns);
    double busy_ns = (double)core_model_run(slot->model, turns) * turn_ns;
    slot->at_ns += busy_ns;
    board->meter.busy_ns += (int64_t)busy_ns;
}

/* Runs a slot until the job that it searches ends, at most. Returns whether it did. */
static bool work(virtual_board *board, timed_slot *slot, int64_t until_ns) {
    timed_slot *holder = slot + (slot->model->holder - slot->model);
    if (holder->held.cancelled_ns <= until_ns) {
        take_turns(board, slot, holder->held.cancelled_ns);
        core_model_cancel(holder->model);
    }
    take_turns(board, slot, until_ns);
    if (holder->model->job)
        return false;
    slot->at_ns += board->cycle_ns * WIRE_RESULT_WORDS;
    holder->free_ns = board->epoch_ns + (int64_t)slot->at_ns;
    holder->model->result.slot = (int)(holder - board->slots);
    add_reply(board, holder->model->result, holder->free_ns);
    return true;
}

static bool join(const virtual_board *board, timed_slot *slot, int64_t from_ns) {
    if (!core_model_join(slot->model))
        return false;
    slot->at_ns =
        fmax(slot->at_ns, (double)(from_ns - board->epoch_ns)) + board->cycle_ns * board->stages;
    return true;
}

static void run_slot(virtual_board *board, timed_slot *slot, int64_t from_ns, int64_t until_ns) {
    while (slot->model->holder || join(board, slot, from_ns))
        if (!work(board, slot, until_ns))
            return;
}

static timed_slot *first_idle_slot(virtual_board *board) {
    timed_slot *first = NULL;
    for (timed_slot *slot = board->slots; slot < board->slots + board->slot_count; slot++)
        if (!slot->model->job && (!first || slot->free_ns < first->free_ns))
            first = slot;
    return first;
}

static void take_advice(virtual_board *board, int64_t until_ns) {
    for (const note *advice; (advice = take_note(&board->down, until_ns));) {
        for (int core = 0; core < board->core_count; core++) {
            if (advice->is_entry)
                core_model_take_entry(&board->cores[core], &advice->entry);
            else
                core_model_take_residual(&board->cores[core], advice->residual);
        }
    }
}

/* The dispatcher gives the oldest job to the slot that fell idle first. */
static void step(virtual_board *board, int64_t until_ns) {
    int64_t from_ns = board->run_to_ns;
    board->run_to_ns = until_ns;
    take_advice(board, until_ns);
    for (int i = 0; i < board->slot_count; i++)
        run_slot(board, &board->slots[i], from_ns, until_ns);
    int taken = 0;
    for (timed_slot *slot; taken < board->waiting_count &&
                           board->waiting[taken].arrives_ns <= until_ns &&
                           (slot = first_idle_slot(board));) {
        slot->held = board->waiting[taken++];
        int64_t start_ns = later(later(board->epoch_ns + (int64_t)slot->at_ns, slot->free_ns),
                                 slot->held.arrives_ns);
        if (slot->held.cancelled_ns <= start_ns) {
            core_result dropped = {.tag = slot->held.job->tag, .outcome = CORE_CANCELLED};
            add_reply(board, dropped, start_ns);
            continue;
        }
        slot->at_ns = (double)(start_ns - board->epoch_ns) +
                      board->cycle_ns * (wire_job_words(slot->held.job) + board->stages);
        core_model_start(slot->model, slot->held.job);
        work(board, slot, until_ns);
    }
    board->waiting_count -= taken;
    memmove(board->waiting, board->waiting + taken, (size_t)board->waiting_count * sizeof(parcel));

    for (; board->sent_count < board->reply_count; board->sent_count++) {
        reply *next = &board->replies[board->sent_count];
        next->ready_ns = send_up(board, next->ready_ns, RESULT_BYTES);
    }
}

static int64_t step_ns(const virtual_board *board) {
    return (int64_t)(STEP_TURNS * board->cycle_ns * board->stages) + 1;
}

static void catch_up(virtual_board *board, int64_t until_ns) {
    while (board->run_to_ns + step_ns(board) < until_ns && has_job(board))
        step(board, board->run_to_ns + step_ns(board));
    step(board, until_ns);
}

/* Nothing that the host sends next can overtake the cancels, so the board may be run ahead to them.
 */
static void abandon(accel_device *self) {
    virtual_board *board = (virtual_board *)self;
    int64_t now = now_ns(board);
    while (has_job(board))
        step(board, board->run_to_ns + step_ns(board));
    board->offset_ns = now - clock_now_ns(board->host_clock);
    for (reply *late = board->replies; late < board->replies + board->reply_count; late++)
        if (late->ready_ns > now)
            *late = (reply){{.tag = late->result.tag, .outcome = CORE_CANCELLED}, now};
}

static int poll_board(accel_device *self, core_result *results, int max_results) {
    virtual_board *board = (virtual_board *)self;
    int64_t now = now_ns(board);
    catch_up(board, now);
    int count = 0;
    for (;
         count < max_results && count < board->reply_count && board->replies[count].ready_ns <= now;
         count++)
        results[count] = board->replies[count].result;
    board->meter.elapsed_ns = now;
    bool has_read = count > 0;
    for (const note *heard; (heard = take_note(&board->up, now)); has_read = true)
        entry_queue_add(&self->reported, &heard->entry);
    board->reply_count -= count;
    board->sent_count -= count;
    memmove(board->replies, board->replies + count, (size_t)board->reply_count * sizeof(reply));
    board->transfer_until_ns = 0;
    board->offset_ns = now - clock_now_ns(board->host_clock);
    spend(board, has_read ? board->transfer_ns : 0);
    return count;
}

static void load(accel_device *self, const core_weights *weights, const core_margins *margins) {
    virtual_board *board = (virtual_board *)self;
    for (int core = 0; core < board->core_count; core++)
        core_model_load(&board->cores[core], weights, margins);
}

static void forget(accel_device *self) {
    virtual_board *board = (virtual_board *)self;
    board->down.count = board->up.count = 0;
    board->epoch_ns = board->run_to_ns = board->down_free_ns = board->up_free_ns = now_ns(board);
    board->transfer_until_ns = 0;
    for (int i = 0; i < board->slot_count; i++)
        board->slots[i] = (timed_slot){.model = board->slots[i].model};
    for (int core = 0; core < board->core_count; core++)
        core_model_forget(&board->cores[core]);
}

static void read_meter(accel_device *self, accel_meter *meter) {
    *meter = ((virtual_board *)self)->meter;
}

static void close_board(accel_device *self) {
    core_model *cores = ((virtual_board *)self)->cores;
    free(cores->annex);
    free(cores);
    free(self);
}

status virtual_board_open(const accel_config *config, accel_device **opened, error_message *error) {
    if (config->kind != ACCEL_MODEL)
        return error_set(error, STATUS_BAD_INPUT, "a virtual board runs on the model, not on %s",
                         accel_kind_name(config->kind));
    int stages = config->board.slots ? config->board.slots : CORE_SLOTS;
    int slot_count = config->cores * stages;
    virtual_board *board = calloc(1, sizeof *board + (size_t)slot_count * sizeof board->slots[0]);
    core_model *cores = board ? calloc((size_t)config->cores, sizeof *cores) : NULL;
    core_model_annex *annex = cores ? calloc(1, sizeof *annex) : NULL;
    if (!annex) {
        free(cores);
        free(board);
        return error_set(error, STATUS_FAILED, "out of memory for the virtual board");
    }
    for (int i = 0; i < slot_count; i++) {
        cores[i / stages].report = report;
        cores[i / stages].context = board;
        board->slots[i].model = &cores[i / stages].slots[i % stages];
    }
    board->cores = cores;
    cores->annex = annex;
    board->core_count = config->cores;
    board->clock = (board_clock){{read_clock, skip_time}, board};
    board->base = (accel_device){close_board,
                                 load,
                                 forget,
                                 submit,
                                 cancel,
                                 poll_board,
                                 give_entry,
                                 give_residuals,
                                 NULL,
                                 read_meter,
                                 &board->clock.base,
                                 board_link_job_ns(config->board.link),
                                 slot_count,
                                 .queue_length = DEVICE_QUEUE_LENGTH,
                                 .abandon = abandon};
    board->host_clock = config->board.host_clock ? config->board.host_clock : clock_real();
    board->link = board_link_facts_of(config->board.link);
    board->meter =
        (accel_meter){config->board.link, 1, config->board.clock_mhz * 1000, .is_simulated = true};
    board->cycle_ns = 1000.0 / config->board.clock_mhz;
    board->transfer_ns =
        later(TRANSFER_COST_NS, (int64_t)TRANSFER_COST_NODES * config->board.node_ns);
    board->stages = stages;
    board->slot_count = slot_count;
    *opened = &board->base;
    return STATUS_OK;
}
