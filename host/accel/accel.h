/* The one interface to search cores, whatever stands behind it. Asynchronous: submit jobs, poll
 * for results, cancel. One owner; not thread-safe; submitting, polling and cancelling never wait
 * for a core. */
#pragma once
#include "accel/config.h"
#include "core/job.h"
#include "core/margins.h"

/* The names under which this interface first gave the core's weights. */
typedef core_weights chip_weights;
#define chip_weights_plain core_weights_plain
#define chip_eval core_eval
#define eval_weights_chip eval_weights_core

/* The interface's names for what core/job.h describes. */
typedef core_job accel_job;
typedef core_job_mode accel_job_mode;
typedef core_outcome accel_outcome;
typedef core_result accel_result;
#define ACCEL_DEPTH_MAX CORE_JOB_DEPTH_MAX
#define ACCEL_HISTORY_MAX CORE_JOB_HISTORY_MAX
#define ACCEL_PERFT_DEPTH_MAX CORE_PERFT_DEPTH_MAX
#define ACCEL_PLY_MAX CORE_PLY_MAX
#define ACCEL_SLOTS CORE_SLOTS
#define ACCEL_JOB_SEARCH CORE_JOB_SEARCH
#define ACCEL_JOB_PERFT CORE_JOB_PERFT
#define ACCEL_CHECK_EXTENSION CORE_FEATURE_CHECK_EXTENSION
#define ACCEL_QUIESCENCE_LIMIT CORE_FEATURE_QUIESCENCE_LIMIT
#define ACCEL_KILLERS CORE_FEATURE_KILLERS
#define ACCEL_HISTORY CORE_FEATURE_HISTORY
#define ACCEL_EXCHANGES CORE_FEATURE_EXCHANGES
#define ACCEL_HASH CORE_FEATURE_HASH
#define ACCEL_NULL_MOVE CORE_FEATURE_NULL_MOVE
#define ACCEL_FUTILITY CORE_FEATURE_FUTILITY
#define ACCEL_REVERSE_FUTILITY CORE_FEATURE_REVERSE_FUTILITY
#define ACCEL_LATE_MOVE_REDUCTIONS CORE_FEATURE_LATE_MOVE_REDUCTIONS
#define ACCEL_LATE_MOVE_PRUNING CORE_FEATURE_LATE_MOVE_PRUNING
#define ACCEL_FEATURES_EXACT CORE_FEATURES_EXACT
#define ACCEL_FEATURES_ALL CORE_FEATURES_ALL
#define ACCEL_FEATURES_PLAY CORE_FEATURES_PLAY
#define ACCEL_DONE CORE_DONE
#define ACCEL_OUT_OF_BUDGET CORE_OUT_OF_BUDGET
#define ACCEL_CANCELLED CORE_CANCELLED
#define ACCEL_FAILED CORE_FAILED

typedef struct accel accel;

status accel_open(const accel_config *config, const core_weights *weights, accel **device,
                  error_message *error);
void accel_close(accel *device); /* takes NULL; drops jobs in flight */

/* All three clear the cores' killers, histories, hash tables and residuals. No job may be in
 * flight. */
void accel_load_weights(accel *device, const core_weights *weights);
void accel_load_margins(accel *device, const core_margins *margins);
void accel_forget(accel *device);

/* The weights that the cores score by: those loaded, or less if a board's cores are small. */
const core_weights *accel_weights(const accel *device);

/* A virtual board's clock, which leaves out the time spent on simulating; otherwise NULL. */
const time_source *accel_clock(const accel *device);

/* Whether the cores run on this processor, and have enough to do for now. */
bool accel_wants_processor(const accel *device);

/* The cycles that a poll gives each core if they run on this processor; otherwise 0. */
int accel_cycles_per_poll(const accel *device);

/* What has gone wrong with a board since the last call, or come right. False if nothing has. */
bool accel_take_news(accel *device, error_message *news);

/* A real board's last reading; it is also asked for the next. False if there is no board. */
bool accel_read_meter(accel *device, accel_meter *meter);

/* About how long the link takes to carry a job; 0 if there is no link. */
int64_t accel_job_interval_ns(const accel *device);

/* The source hash that the first board's bitstream gave; 0 if there is no board. */
uint32_t accel_bitstream(const accel *device);

/* How many jobs can run at once. */
int accel_slots(const accel *device);

/* How many jobs may be in flight at once, running or queued. */
int accel_capacity(const accel *device);

/* Copies the job. False, and nothing happens, when the capacity is used up. Every job taken gives
 * exactly one result, even if cancelled. */
bool accel_submit(accel *device, const accel_job *job);

/* Lets the cores run for a bounded time, about a millisecond, or brings a virtual board up to the
 * present. Returns how many results it wrote, perhaps none. */
int accel_poll(accel *device, accel_result *results, int max_results);

/* Ends a job soon, whether queued or running. Its result may still be ACCEL_DONE. An unknown tag
 * is ignored. */
void accel_cancel(accel *device, uint16_t tag);

/* Cancels every job, and does not wait for a board to answer: the next polls give their results,
 * perhaps with no counters. */
void accel_abandon(accel *device);

/* Jobs, cancels and advice gather into one transfer, which leaves with the next poll or with this.
 */
void accel_send(accel *device);

/* Advice goes to every core, ahead of any job that is queued. It is dropped if it is out of range,
 * or if the cores or the link have fallen behind. */
void accel_give_entry(accel *device, const core_entry *entry);
void accel_give_residuals(accel *device, const core_residual *residuals, int count);

/* Takes the oldest of the entries that jobs have reported, as far as polls have brought them. False
 * if there is none. Entries that nobody takes are dropped. */
bool accel_take_entry(accel *device, core_entry *entry);

/* Submits a job and waits for its result. No other may be in flight. */
accel_result accel_run(accel *device, const accel_job *job);
