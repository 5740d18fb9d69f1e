#include "tune/label/labelling.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/threads.h"
#include "tune/label/parents.h"
#include "tune/label/set.h"

/* So many parents in a row with no label mean that the teacher gives no scores. */
enum { BARREN_PARENTS_MAX = 1000 };

typedef struct {
    const labelling_options *options;
    int64_t share;        /* what each rank has to add */
    pthread_mutex_t lock; /* guards the rest */
    int64_t done;
} labelling;

typedef struct {
    teacher *teacher;
    parent_source *parents;
    label_file file;
    rng random;
    position parent; /* the next to ask about */
    label_family family;
    label_block block;
} labeller;

static status open_labeller(const labelling_options *options, int rank, labeller *self,
                            error_message *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed%lld-rank%d" LABEL_FILE_SUFFIX, options->folder,
             (long long)options->seed, rank);
    status result = teacher_open(&options->teacher, &self->teacher, error);
    if (result == STATUS_OK)
        result = label_file_extend(path, teacher_name(self->teacher), &self->file, error);
    /* A run that resumes must not play the same games again. */
    self->random.state = (uint64_t)options->seed;
    self->random.state = rng_next(&self->random) + (uint64_t)rank;
    self->random.state = rng_next(&self->random) + (uint64_t)self->file.block_count;
    if (result == STATUS_OK)
        result =
            parent_source_open(rng_next(&self->random), options->game_nodes, &self->parents, error);
    return result == STATUS_OK ? parent_source_next(self->parents, &self->parent, error) : result;
}

/* The next parent is found while the teacher works on this one. */
static status label_family_of_parent(labeller *self, error_message *error) {
    for (int barren = 0; barren < BARREN_PARENTS_MAX; barren++) {
        teacher_ask(self->teacher, &self->parent, &self->random);
        status result = parent_source_next(self->parents, &self->parent, error);
        if (result == STATUS_OK)
            result = teacher_answer(self->teacher, &self->family, error);
        if (result != STATUS_OK || self->family.count > 0)
            return result;
    }
    return error_set(error, STATUS_BAD_INPUT, "the teacher, %s, prints no line with a score",
                     teacher_name(self->teacher));
}

static status add_block(labeller *self, int64_t wanted, error_message *error) {
    label_block *block = &self->block;
    block->length = block->label_count = 0;
    while (block->length + FAMILY_BYTES_MAX <= LABEL_BLOCK_BYTES && block->label_count < wanted) {
        status result = label_family_of_parent(self, error);
        if (result != STATUS_OK)
            return result;
        block->length += (uint32_t)label_family_pack(&self->family, block->bytes + block->length);
        block->label_count += (uint32_t)self->family.count;
    }
    return label_file_append(&self->file, block, error);
}

static void report(labelling *run, const labeller *self) {
    const labelling_options *options = run->options;
    pthread_mutex_lock(&run->lock);
    run->done += (int64_t)self->block.label_count * options->ranks / options->local_ranks;
    options->on_progress(options->context,
                         run->done < options->positions ? run->done : options->positions,
                         options->positions);
    pthread_mutex_unlock(&run->lock);
}

static status label_share(void *context, int index, const atomic_bool *has_failed,
                          error_message *error) {
    labelling *run = context;
    labeller *self = calloc(1, sizeof *self);
    if (!self)
        return error_set(error, STATUS_FAILED, "out of memory for the labels");
    status result = open_labeller(run->options, run->options->first_rank + index, self, error);
    int64_t goal = self->file.label_count + run->share;
    while (result == STATUS_OK && self->file.label_count < goal && !atomic_load(has_failed)) {
        result = add_block(self, goal - self->file.label_count, error);
        if (result == STATUS_OK)
            report(run, self);
    }
    parent_source_close(self->parents);
    label_file_close(&self->file);
    teacher_close(self->teacher);
    free(self);
    return result;
}

static status survey(const char *folder, labelling_result *found, error_message *error) {
    label_set set;
    status result = label_set_open(&folder, 1, &set, error);
    *found = (labelling_result){.positions = set.label_count};
    if (result == STATUS_OK)
        result = label_set_teachers(&set, found->teacher, sizeof found->teacher, error);
    label_set_close(&set);
    return result;
}

status labelling_run(const labelling_options *options, labelling_result *result,
                     error_message *error) {
    if (mkdir(options->folder, 0777) != 0 && errno != EEXIST)
        return error_set(error, STATUS_BAD_INPUT, "cannot make the folder %s: %s", options->folder,
                         strerror(errno));
    labelling run = {.options = options, .lock = PTHREAD_MUTEX_INITIALIZER};
    status outcome;
    while ((outcome = survey(options->folder, result, error)) == STATUS_OK &&
           result->positions < options->positions) {
        run.done = result->positions;
        run.share = (options->positions - run.done + options->ranks - 1) / options->ranks;
        outcome = threads_run(options->local_ranks, label_share, &run, error);
        if (outcome != STATUS_OK)
            break;
    }
    return outcome;
}
