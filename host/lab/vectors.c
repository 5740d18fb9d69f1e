#include "lab/vectors.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/safe_file.h"
#include "core/model.h"
#include "core/wire_tables.h"
#include "lab/bench_positions.h"

typedef struct {
    const core_weights *weights;
    core_job jobs[CORE_SLOTS];
    core_model model;
} vectors;

typedef int frame_maker(vectors *self, int number, uint32_t *words);

static int make_weights(vectors *self, int number, uint32_t *words) {
    return wire_encode_weights(self->weights, &core_margins_usual, number, words);
}

static int make_job(vectors *self, int slot, uint32_t *words) {
    return wire_encode_job(&self->jobs[slot], slot, words);
}

static int make_result(vectors *self, int slot, uint32_t *words) {
    core_model_slot *modelled = &self->model.slots[slot];
    core_model_start(modelled, &self->jobs[slot]);
    core_model_run(modelled, INT64_MAX);
    return wire_encode_result(&self->jobs[slot], &modelled->result, slot, words);
}

/* A frame on each line. */
static status save(vectors *self, const char *folder, const char *name, frame_maker *make,
                   int frames, error_message *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    safe_file file;
    status result = safe_file_open(&file, path, error);
    if (result != STATUS_OK)
        return result;
    for (int frame = 0; frame < frames; frame++) {
        uint32_t words[WIRE_FRAME_WORDS_MAX];
        int count = make(self, frame, words);
        for (int i = 0; i < count; i++)
            fprintf(file.stream, "%08" PRIx32 "%c", words[i], i + 1 < count ? ' ' : '\n');
    }
    return safe_file_commit(&file, error);
}

status vectors_write(const char *folder, const core_weights *weights, int depth,
                     error_message *error) {
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return error_set(error, STATUS_BAD_INPUT, "cannot make %s: %s", folder, strerror(errno));
    vectors *self = calloc(1, sizeof *self);
    if (!self)
        return error_set(error, STATUS_FAILED, "out of memory for the model");
    self->weights = weights;
    core_model_load(&self->model, weights, &core_margins_usual);
    for (int slot = 0; slot < CORE_SLOTS; slot++) {
        core_job job = {.features = CORE_FEATURES_PLAY,
                        .pos = bench_position(slot % bench_position_count),
                        .depth = depth};
        job.beta = core_eval(weights, &job.pos);
        core_job_normalize(&job, &self->jobs[slot]);
    }
    status result = save(self, folder, "weights.hex", make_weights, WIRE_WEIGHT_FRAMES, error);
    if (result == STATUS_OK)
        result = save(self, folder, "jobs.hex", make_job, CORE_SLOTS, error);
    if (result == STATUS_OK)
        result = save(self, folder, "results.hex", make_result, CORE_SLOTS, error);
    free(self);
    return result;
}
