#include "accel/job_line.h"

#include <string.h>

#include "base/util.h"

void job_line_add(job_line *line, const core_job *job) {
    line->waiting[line->waiting_count++] = job;
}

static const core_job *take_at(job_line *line, int index) {
    const core_job *job = line->waiting[index];
    line->waiting_count--;
    for (int i = index; i < line->waiting_count; i++)
        line->waiting[i] = line->waiting[i + 1];
    return job;
}

const core_job *job_line_take(job_line *line) {
    return take_at(line, 0);
}

bool job_line_cancel(job_line *line, const core_job *job) {
    for (int i = 0; i < line->waiting_count; i++) {
        if (line->waiting[i] == job) {
            job_line_end(line,
                         (core_result){.tag = take_at(line, i)->tag, .outcome = CORE_CANCELLED});
            return true;
        }
    }
    return false;
}

void job_line_end(job_line *line, core_result result) {
    line->ended[line->ended_count++] = result;
}

int job_line_collect(job_line *line, core_result *results, int max_results) {
    int count = min_int(line->ended_count, max_results);
    line->ended_count -= count;
    memcpy(results, line->ended, (size_t)count * sizeof *results);
    memmove(line->ended, line->ended + count, (size_t)line->ended_count * sizeof *results);
    return count;
}
