#include "tune/spsa.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fingerprint.h"
#include "base/journal.h"
#include "base/text.h"
#include "base/util.h"
#include "cluster/cluster.h"
#include "match/local_player.h"
#include "match/play.h"

/* Spall's exponents, which OpenBench uses too. */
static const double RATE_EXPONENT = 0.602, STEP_EXPONENT = 0.101, STABILITY_SHARE = 0.1;
static const adjudication rules = {.resign_moves = 3,
                                   .resign_cp = 400,
                                   .draw_moves = 6,
                                   .draw_cp = 10,
                                   .draw_from_move = 34,
                                   .max_moves = 200};

enum { JOURNAL_VERSION = 1, NUMBER_BYTES = 26, SETTINGS_BYTES = 384, ENGINES = 2 };

static rng generator(const spsa_plan *plan, int64_t pair, int purpose) {
    rng random = {plan->seed};
    random.state = rng_next(&random) + (uint64_t)(2 * pair + purpose);
    return (rng){rng_next(&random)};
}

static double pairs_of(const spsa_plan *plan) {
    return (double)plan->batches * SPSA_BATCH_PAIRS;
}

static double widening(const spsa_plan *plan, int64_t pair) {
    return pow(pairs_of(plan) / (double)(pair + 1), STEP_EXPONENT);
}

void spsa_perturb(const spsa_plan *plan, int64_t pair, double *offsets) {
    rng random = generator(plan, pair, 0);
    for (int i = 0; i < plan->count; i++)
        offsets[i] = (rng_below(&random, 2) ? 1 : -1) * widening(plan, pair) *
                     search_number_table[plan->numbers[i]].step;
}

void spsa_add_drift(const spsa_plan *plan, int64_t pair, int lead, double *drifts) {
    double settled = STABILITY_SHARE * pairs_of(plan);
    double rate = plan->last_rate *
                  pow((settled + pairs_of(plan)) / (settled + (double)pair + 1), RATE_EXPONENT) /
                  pow(widening(plan, pair), 2);
    double offsets[SEARCH_NUMBER_COUNT];
    spsa_perturb(plan, pair, offsets);
    for (int i = 0; i < plan->count; i++)
        drifts[i] += rate * lead * offsets[i];
}

typedef struct {
    const spsa_options *options;
    cluster *ranks; /* NULL for one */
    int rank, rank_count;
    engine *engines[ENGINES];
    opening_set *openings;
    game_record game;
    struct {
        int batches;
        double values[SEARCH_NUMBER_COUNT];
    } state;
    char settings[SETTINGS_BYTES];
    bool has_settings;
    journal *log;
} tuner;

/* Rounds at random, so that a value between two whole numbers is right on average. */
static status equip(tuner *self, int64_t pair, error_message *error) {
    const spsa_plan *plan = &self->options->plan;
    double offsets[SEARCH_NUMBER_COUNT];
    spsa_perturb(plan, pair, offsets);
    status result = STATUS_OK;
    for (int which = 0; which < ENGINES && result == STATUS_OK; which++) {
        engine_options options = self->options->engine;
        rng random = generator(plan, pair, 1);
        for (int i = 0; i < plan->count; i++) {
            double value = self->state.values[i] + (which ? -offsets[i] : offsets[i]);
            search_number_set(&options.search.numbers, plan->numbers[i],
                              (int)floor(value + ldexp((double)rng_next(&random), -64)));
        }
        result = engine_configure(self->engines[which], &options, error);
    }
    return result;
}

/* The first engine's wins, less its losses. */
static int play_pair(tuner *self, int64_t pair) {
    local_player players[ENGINES] = {local_player_of(self->engines[0]),
                                     local_player_of(self->engines[1])};
    int lead = 0;
    for (int color = WHITE; color < COLORS; color++) {
        const player_limits *limits = &self->options->limits;
        game_setup setup = {.limits = {limits, limits}, .rules = rules};
        setup.players[color] = &players[0].base;
        setup.players[!color] = &players[1].base;
        openings_start_game(self->openings, (int)pair, &self->game);
        play_game(&setup, &self->game);
        if (self->game.result != PGN_DRAW)
            lead += (self->game.result == PGN_WHITE_WINS) == (color == WHITE) ? 1 : -1;
    }
    return lead;
}

static status play_batch(tuner *self, error_message *error) {
    const spsa_plan *plan = &self->options->plan;
    int64_t first = (int64_t)self->state.batches * SPSA_BATCH_PAIRS;
    double leads[SPSA_BATCH_PAIRS] = {0};
    status result = STATUS_OK;
    for (int i = self->rank; i < SPSA_BATCH_PAIRS && result == STATUS_OK; i += self->rank_count)
        if ((result = equip(self, first + i, error)) == STATUS_OK)
            leads[i] = play_pair(self, first + i);
    if (self->ranks && (result = cluster_agree(self->ranks, result, error)) == STATUS_OK)
        cluster_sum(self->ranks, leads, SPSA_BATCH_PAIRS);
    for (int i = 0; i < SPSA_BATCH_PAIRS; i++)
        spsa_add_drift(plan, first + i, (int)leads[i], self->state.values);
    for (int i = 0; i < plan->count; i++) {
        const search_number *row = &search_number_table[plan->numbers[i]];
        self->state.values[i] = fmin(fmax(self->state.values[i], row->min), row->max);
    }
    self->state.batches++;
    return result;
}

static void report(const tuner *self, bool is_replayed) {
    self->options->report(self->options->context, self->state.batches, self->state.values,
                          is_replayed);
}

/* The first record is the settings, and each of the others the values after a batch. */
static status replay(void *context, char *record, error_message *error) {
    tuner *self = context;
    if (!self->has_settings) {
        self->has_settings = true;
        return strcmp(record, self->settings) == 0
                   ? STATUS_OK
                   : error_set(error, STATUS_BAD_INPUT,
                               "this journal is of another run (%.300s): give those flags, or name "
                               "another",
                               record);
    }
    if (self->state.batches++ == self->options->plan.batches)
        return error_set(error, STATUS_BAD_INPUT, "it has more batches than its run");
    for (int i = 0; i < self->options->plan.count; i++) {
        const char *word = text_next_word(&record);
        if (!word || !text_to_double(word, &self->state.values[i]))
            return error_set(error, STATUS_BAD_INPUT, "a batch lacks some of its numbers");
    }
    report(self, true);
    return STATUS_OK;
}

static status resume(tuner *self, error_message *error) {
    const spsa_options *options = self->options;
    const spsa_plan *plan = &options->plan;
    uint64_t start = openings_fingerprint(self->openings);
    for (int i = 0; i < plan->count; i++) {
        int length = snprintf(self->settings, SETTINGS_BYTES, "%s %.0f,",
                              search_number_table[plan->numbers[i]].name, self->state.values[i]);
        start = fingerprint_add(start, self->settings, (size_t)length);
    }
    char control[TIME_CONTROL_TEXT_BYTES];
    time_control_format(&options->limits.clock, control);
    snprintf(self->settings, SETTINGS_BYTES,
             "start %016" PRIx64 " pairs %.0f rate %g seed %" PRIu64 " nodes %" PRId64 " tc %s",
             start, pairs_of(plan), plan->last_rate, plan->seed, options->limits.nodes, control);
    journal_format format = {"zaffre-spsa-journal", JOURNAL_VERSION, replay, self};
    report(self, true);
    status result = journal_open(options->journal_path, &format, &self->log, error);
    return result == STATUS_OK && !self->has_settings
               ? journal_append(self->log, self->settings, error)
               : result;
}

static status record_batch(tuner *self, error_message *error) {
    char record[SEARCH_NUMBER_COUNT * NUMBER_BYTES];
    for (int i = 0, length = 0; i < self->options->plan.count; i++)
        length +=
            snprintf(record + length, NUMBER_BYTES, "%s%.17g", i ? " " : "", self->state.values[i]);
    status result = journal_append(self->log, record, error);
    if (result == STATUS_OK)
        report(self, false);
    return result;
}

static status tune(tuner *self, error_message *error) {
    const spsa_options *options = self->options;
    for (int i = 0; i < options->plan.count; i++)
        self->state.values[i] =
            search_number_get(&options->engine.search.numbers, options->plan.numbers[i]);
    status result = openings_open(&options->openings, &self->openings, error);
    for (int i = 0; i < ENGINES && result == STATUS_OK; i++)
        result = engine_open(&options->engine, &self->engines[i], error);
    if (result == STATUS_OK && self->rank == 0)
        result = resume(self, error);
    if (self->ranks)
        cluster_broadcast(self->ranks, &self->state, sizeof self->state);
    while ((result = self->ranks ? cluster_agree(self->ranks, result, error) : result) ==
               STATUS_OK &&
           self->state.batches < options->plan.batches) {
        result = play_batch(self, error);
        if (result == STATUS_OK && self->rank == 0)
            result = record_batch(self, error);
    }
    return result;
}

status spsa_run(const spsa_options *options, error_message *error) {
    tuner *self = calloc(1, sizeof *self);
    if (!self)
        return error_set(error, STATUS_FAILED, "out of memory for the games");
    self->options = options;
    self->ranks = cluster_was_launched() ? cluster_join(clock_real()) : NULL;
    self->rank = self->ranks ? cluster_transport(self->ranks)->rank : 0;
    self->rank_count = self->ranks ? cluster_transport(self->ranks)->size : 1;
    status result = tune(self, error);
    result = self->rank == 0 ? result : STATUS_END;
    journal_close(self->log);
    openings_close(self->openings);
    for (int i = 0; i < ENGINES; i++)
        engine_close(self->engines[i]);
    if (self->ranks)
        cluster_leave(self->ranks);
    free(self);
    return result;
}
