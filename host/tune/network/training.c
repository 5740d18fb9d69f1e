#include "tune/network/training.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/huge_pages.h"
#include "base/output.h"
#include "base/safe_file.h"
#include "base/threads.h"
#include "eval/network/file.h"
#include "tune/network/feed.h"
#include "tune/network/gradient.h"
#include "tune/network/learner.h"
#include "tune/network/snapshot.h"

static const double LAST_RATE_SHARE = 0.005;

typedef struct {
    const training_options *options;
    training_history *history;
    label_feed feed;
    learner pupil;
    int round; /* the next */
    float *gradients[THREADS_MAX];

    /* The batch under way. */
    const packed_family *families;
    int family_count;
    bool learns;
    float rate;
    double squares[THREADS_MAX];
} trainer;

static status study_part(void *context, int part, const atomic_bool *has_failed,
                         error_message *error) {
    (void)has_failed, (void)error;
    trainer *self = context;
    int64_t count = self->family_count, threads = self->options->threads;
    const packed_family *end = self->families + count * (part + 1) / threads;
    double squares = 0;
    for (const packed_family *one = self->families + count * part / threads; one < end; one++) {
        label_family family;
        label_family_unpack(one->bytes, one->length, &family);
        if (one + 1 < end)
            for (int at = 0; at < one[1].length; at += 64)
                prefetch(one[1].bytes + at);
        squares += gradient_add_family(self->pupil.net, &family,
                                       self->learns ? self->gradients[part] : NULL);
    }
    self->squares[part] += squares;
    return STATUS_OK;
}

static status step_part(void *context, int part, const atomic_bool *has_failed,
                        error_message *error) {
    (void)has_failed, (void)error;
    trainer *self = context;
    learner_step(&self->pupil, self->gradients, self->options->threads, part, self->rate);
    return STATUS_OK;
}

static status learn_from_batch(trainer *self, int labels, error_message *error) {
    const training_options *options = self->options;
    training_history *history = self->history;
    double done = (double)history->positions_done / (double)history->positions_wanted;
    self->rate = (float)(options->rate *
                         (LAST_RATE_SHARE + (1 - LAST_RATE_SHARE) * (1 + cos(M_PI * done)) / 2));
    status result = threads_run(options->threads, step_part, self, error);
    self->pupil.steps++;
    history->positions_done += labels;
    options->on_progress(options->context, history);
    return result;
}

/* Goes through a round in batches, and gives its error. Only the held-out round teaches nothing. */
static status study_round(trainer *self, int round, double *percent, error_message *error) {
    const label_feed *feed = &self->feed;
    status result = feed_load(&self->feed, round, error);
    self->learns = round != FEED_HELD_OUT;
    memset(self->squares, 0, sizeof self->squares);
    int64_t total = 0;
    for (int first = 0; first < feed->family_count && result == STATUS_OK;
         first += self->family_count) {
        int labels = 0;
        self->families = feed->families + first;
        for (self->family_count = 0;
             labels < self->options->batch && first + self->family_count < feed->family_count;)
            labels += self->families[self->family_count++].label_count;
        total += labels;
        result = threads_run(self->options->threads, study_part, self, error);
        if (result == STATUS_OK && self->learns)
            result = learn_from_batch(self, labels, error);
    }
    double squares = 0;
    for (int part = 0; part < self->options->threads; part++)
        squares += self->squares[part];
    *percent = 100 * sqrt(squares / (double)total);
    return result;
}

static status train_round(trainer *self, int64_t rounds, error_message *error) {
    training_history *history = self->history;
    int point = history->point_count;
    status result = study_round(self, self->round++, &history->training_errors[point], error);
    if (result != STATUS_OK || (int64_t)self->round * TRAINING_POINTS_MAX / rounds <= point)
        return result;
    history->epochs[point] = (double)self->round / self->feed.rounds_per_epoch;
    result = study_round(self, FEED_HELD_OUT, &history->held_out_errors[point], error);
    history->point_count++;
    return result;
}

static status train(trainer *self, training_result *outcome, error_message *error) {
    const training_options *options = self->options;
    network_shape shape = options->shape;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.checkpoint", options->output);
    size_t array_bytes = self->pupil.count * sizeof(float);
    const snapshot_part parts[] = {
        {&self->round, sizeof self->round},     {&self->pupil.steps, sizeof self->pupil.steps},
        {self->history, sizeof *self->history}, {self->pupil.weights, array_bytes},
        {self->pupil.momenta, array_bytes},     {self->pupil.variances, array_bytes}};
    snapshot state = {path, "", parts, COUNT_OF(parts)};
    snprintf(state.settings, sizeof state.settings,
             "%" PRId64 " labels, --width %d --weight-bits %d --zones %d --epochs %d --batch %d "
             "--rate %g --seed %" PRIu64,
             outcome->labels, shape.width, shape.weight_bits, shape.zones, options->epochs,
             options->batch, options->rate, options->seed);
    status result = snapshot_load(&state, error);
    if (result != STATUS_OK && result != STATUS_END)
        return result;
    safe_file_tidy(path);
    learner_round(&self->pupil);
    outcome->resumed_positions = self->history->positions_done;

    int64_t rounds = (int64_t)options->epochs * self->feed.rounds_per_epoch;
    int64_t period_ns = (int64_t)options->checkpoint_seconds * NS_PER_SECOND;
    int64_t saved_ns = clock_now_ns(clock_real());
    for (result = STATUS_OK; result == STATUS_OK && self->round < rounds;) {
        result = train_round(self, rounds, error);
        if (result == STATUS_OK && clock_now_ns(clock_real()) - saved_ns >= period_ns) {
            result = snapshot_save(&state, error);
            saved_ns = clock_now_ns(clock_real());
        }
    }
    memcpy(self->pupil.net->teacher, outcome->teacher, sizeof outcome->teacher);
    if (result == STATUS_OK)
        result = network_save(options->output, self->pupil.net, error);
    if (result == STATUS_OK)
        unlink(path);
    return result;
}

static status train_on(const label_set *labels, const training_options *options,
                       training_result *outcome, error_message *error) {
    trainer self = {.options = options, .history = &outcome->history};
    bool has_room = learner_open(&self.pupil, options->shape, options->seed);
    size_t gradient_bytes = self.pupil.gradient_count * sizeof(float);
    for (int part = 0; part < options->threads && has_room; part++)
        has_room = (self.gradients[part] = huge_pages_alloc(gradient_bytes)) != NULL;
    status result = has_room ? feed_open(&self.feed, labels, options->seed, error)
                             : error_set(error, STATUS_FAILED, "out of memory for the training");
    outcome->labels = labels->label_count;
    outcome->history.positions_wanted = self.feed.labels_per_epoch * options->epochs;
    if (result == STATUS_OK)
        result = label_set_teachers(labels, outcome->teacher, sizeof outcome->teacher, error);
    if (result == STATUS_OK)
        result = train(&self, outcome, error);
    for (int part = 0; part < options->threads; part++)
        huge_pages_free(self.gradients[part], gradient_bytes);
    feed_close(&self.feed);
    learner_close(&self.pupil);
    return result;
}

status training_run(const training_options *options, training_result *result,
                    error_message *error) {
    *result = (training_result){0};
    output_claim claim = {0};
    label_set labels;
    status outcome = label_set_open(options->inputs, options->input_count, &labels, error);
    if (outcome == STATUS_OK)
        outcome = output_claim_take(&claim, options->output, error);
    if (outcome == STATUS_OK)
        outcome = network_check_output(options->output, error);
    if (outcome == STATUS_OK)
        outcome = train_on(&labels, options, result, error);
    output_claim_release(&claim);
    label_set_close(&labels);
    return outcome;
}
