/* What verify is asked, and what it finds. */
#pragma once
#include "accel/accel.h"
#include "lab/shadow.h"

/* Jobs come in batches, each with its own seed, weights and freshly powered core. So a short run
 * can repeat any job of a long one, with all that went before it on that core. Every slot is kept
 * busy, the link stalls at random, advice arrives, and some jobs are cancelled. */
enum { VERIFY_BATCH_JOBS = 500 };

/* Some of a batch's jobs, by their numbers from 0, rising. */
typedef struct {
    int count;
    int numbers[VERIFY_BATCH_JOBS];
} verify_job_list;

typedef struct {
    int64_t jobs;
    int64_t seed; /* not negative */
    /* A waveform of the first batch, or NULL. That of a replay which meets a difference holds only
     * the turns around it. */
    const char *trace_path;
    bool stop_at_mismatch;
    bool on_boards;    /* in place of the simulated core */
    bool is_unwatched; /* the simulated core shows no turns, so it is checked as a board is */
    usb_config usb;
    const position *positions; /* if any, the jobs take these in turn */
    int position_count;
    bool compares_turns; /* as well as results; not on boards */
    /* If any, only these jobs of the first batch run: one by one, in one slot, with no cancel,
     * and each after some advice. */
    verify_job_list replay;
} verify_config;

typedef struct {
    int64_t seed, jobs; /* a run with these meets this job */
    accel_job job;      /* its tag is its number */
    accel_result model, rtl;
    bool is_unanswered;
    bool is_of_entries; /* and not of results. One with depth 0 is missing. */
    core_entry model_entry, rtl_entry;
    turn_difference turn;
    verify_job_list in_slot; /* the jobs that its slot has run, itself the last */
} verify_mismatch;

typedef struct {
    int64_t jobs, mismatches, cancelled, sharing_jobs, entries;
    uint64_t nodes, model_cycles, rtl_cycles;
    verify_mismatch first; /* if there is any */
    error_message news;    /* of a board's troubles, or empty */
} verify_report;
