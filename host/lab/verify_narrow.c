#include "lab/verify_narrow.h"

#include <string.h>

typedef struct {
    verify_config config;
    verify_mismatch *mismatch;
    status result;
    error_message *error;
} narrowing;

/* If these jobs show a mismatch, it takes the old one's place. */
static bool shows(narrowing *self, const verify_job_list *jobs) {
    verify_report report;
    self->config.replay = *jobs;
    if (self->result == STATUS_OK)
        self->result = verify_run(&self->config, &report, self->error);
    if (self->result != STATUS_OK || !report.mismatches)
        return false;
    *self->mismatch = report.first;
    return true;
}

static verify_job_list without(verify_job_list jobs, int index) {
    jobs.count--;
    memmove(jobs.numbers + index, jobs.numbers + index + 1,
            (size_t)(jobs.count - index) * sizeof jobs.numbers[0]);
    return jobs;
}

/* Most faults show with the jobs of one slot, whatever the others stored in the hash table. */
static bool find_fewest(narrowing *self) {
    verify_job_list all = self->mismatch->in_slot;
    if (shows(self, &(verify_job_list){1, {self->mismatch->job.tag}}))
        return true;
    if (!shows(self, &all))
        return false;
    for (int i = 0; i < self->mismatch->in_slot.count - 1;) {
        verify_job_list fewer = without(self->mismatch->in_slot, i);
        i = shows(self, &fewer) ? 0 : i + 1;
    }
    return true;
}

status verify_narrow(const verify_config *config, verify_mismatch *mismatch,
                     verify_job_list *replay, error_message *error) {
    narrowing self = {*config, mismatch, STATUS_OK, error};
    self.config.seed = mismatch->seed;
    self.config.jobs = mismatch->jobs;
    self.config.trace_path = NULL;
    self.config.stop_at_mismatch = self.config.compares_turns = true;
    replay->count = 0;
    if (shows(&self, &config->replay)) {
        int slot = mismatch->rtl.slot;
        int number = mismatch->job.tag;
        if (find_fewest(&self))
            *replay = mismatch->in_slot;
        if (mismatch->job.tag == number)
            mismatch->rtl.slot = slot; /* a replay always takes the first */
    }
    return self.result;
}
