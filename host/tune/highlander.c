#include "tune/highlander.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/fingerprint.h"
#include "base/journal.h"
#include "base/output.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "match/local_player.h"
#include "match/openings.h"
#include "match/play.h"

enum { JOURNAL_VERSION = 1, LEAST_SCALE = 20, PARENT = 0, CHILD = 1, SETTINGS_BYTES = 256 };

static const adjudication rules = {.resign_moves = 2, .resign_cp = 900, .max_moves = 100};

typedef struct {
    int generation;
    double values[GENES_MAX];
} lineage;

typedef struct {
    const highlander_options *options;
    cluster *ranks; /* NULL for one */
    bool leads;
    output_claim claim;
    engine *engines[2];
    local_player players[2];
    opening_set *openings;
    eval_weights weights;
    game_record game;
    lineage state;
    char settings[SETTINGS_BYTES];
    bool has_settings;
    journal *log;
} arena;

static status equip(arena *self, int which, const double *values, error_message *error) {
    engine_options options = *engine_current_options(self->engines[which]);
    genome_write(self->options->chosen, values, &self->weights, &options);
    status result = engine_configure(self->engines[which], &options, error);
    return result == STATUS_OK ? engine_use_weights(self->engines[which], &self->weights, error)
                               : result;
}

/* The child's points. */
static double play(arena *self, uint64_t trial, int child_color) {
    player_limits limits = {.nodes = self->options->nodes};
    game_setup setup = {.limits = {&limits, &limits}, .rules = rules};
    setup.players[child_color] = &self->players[CHILD].base;
    setup.players[!child_color] = &self->players[PARENT].base;
    openings_start_game(self->openings, (int)(rng_next(&(rng){trial}) % INT32_MAX), &self->game);
    play_game(&setup, &self->game);
    return self->game.result == PGN_DRAW
               ? 0.5
               : (self->game.result == PGN_WHITE_WINS) == (child_color == WHITE);
}

static status judge(void *context, const double *parent, const double *const *children, int count,
                    uint64_t first_trial, int trials, double *scores, error_message *error) {
    arena *self = context;
    cluster *ranks = self->ranks;
    const transport *link = ranks ? cluster_transport(ranks) : &(transport){.size = 1};
    double points[EVOLUTION_CHILDREN_MAX] = {0};
    status result = equip(self, PARENT, parent, error);
    int equipped = -1;
    for (int task = link->rank; task < count * trials && result == STATUS_OK; task += link->size) {
        if (task / trials != equipped)
            result = equip(self, CHILD, children[equipped = task / trials], error);
        for (int color = WHITE; color < COLORS && result == STATUS_OK; color++)
            points[equipped] += play(self, first_trial + (uint64_t)(task % trials), color) / 2;
    }
    if (ranks && (result = cluster_agree(ranks, result, error)) == STATUS_OK)
        cluster_sum(ranks, points, count);
    for (int i = 0; i < count; i++)
        scores[i] += points[i];
    return result;
}

static status report(const arena *self, double score, bool is_replayed, error_message *error) {
    highlander_progress progress = {self->state.generation, score, self->state.values, is_replayed};
    return self->options->report(self->options->context, &progress, error);
}

/* The first record is the settings; each of the others a winner's score, then its numbers. */
static status replay(void *context, char *record, error_message *error) {
    arena *self = context;
    if (!self->has_settings) {
        self->has_settings = true;
        return strcmp(record, self->settings) == 0
                   ? STATUS_OK
                   : error_set(error, STATUS_BAD_INPUT,
                               "this journal is of another run (%.200s): give those flags, or name "
                               "another",
                               record);
    }
    double score = 0;
    for (int i = -1; i < self->options->chosen->size; i++) {
        const char *word = text_next_word(&record);
        if (!word || !text_to_double(word, i < 0 ? &score : &self->state.values[i]))
            return error_set(error, STATUS_BAD_INPUT, "a generation lacks some of its numbers");
    }
    self->state.generation++;
    return report(self, score, true, error);
}

static status resume(arena *self, error_message *error) {
    const highlander_options *options = self->options;
    const evolution *plan = &options->plan;
    uint64_t start = FINGERPRINT_EMPTY;
    for (int i = 0; i < options->chosen->size; i++) {
        const gene *one = &options->chosen->genes[i];
        int length = snprintf(self->settings, SETTINGS_BYTES, "%d %s %.0f,", one->pair,
                              one->pair < 0 ? search_number_table[one->number].name : "",
                              self->state.values[i]);
        start = fingerprint_add(start, self->settings, (size_t)length);
    }
    snprintf(self->settings, SETTINGS_BYTES,
             "start %016" PRIx64 " seed %" PRIu64 " children %d nodes %" PRId64, start, plan->seed,
             plan->children, options->nodes);
    journal_format format = {"zaffre-highlander-journal", JOURNAL_VERSION, replay, self};
    status result = report(self, 0.5, true, error);
    if (result == STATUS_OK)
        result = journal_open(options->journal_path, &format, &self->log, error);
    return result == STATUS_OK && !self->has_settings
               ? journal_append(self->log, self->settings, error)
               : result;
}

static status save(arena *self, double stored[GENES_MAX], error_message *error) {
    engine_options numbers = engine_default_options();
    genome_write(self->options->chosen, self->state.values, &self->weights, &numbers);
    genome_read(self->options->chosen, &self->weights, &numbers, stored);
    return weights_save(self->options->output_path, &self->weights, error);
}

static status record_generation(arena *self, double score, error_message *error) {
    enum { NUMBER_BYTES = 26 };
    char record[(GENES_MAX + 1) * NUMBER_BYTES];
    int length = snprintf(record, NUMBER_BYTES, "%.4f", score);
    for (int i = 0; i < self->options->chosen->size; i++)
        length += snprintf(record + length, NUMBER_BYTES, " %.17g", self->state.values[i]);
    double stored[GENES_MAX];
    status result = journal_append(self->log, record, error);
    if (result == STATUS_OK)
        result = save(self, stored, error);
    return result == STATUS_OK ? report(self, score, false, error) : result;
}

static status open_files(arena *self, error_message *error) {
    const char *output_path = self->options->output_path;
    eval_weights *start = NULL;
    status result = eval_weights_load(self->options->start_path, &start, error);
    if (start)
        self->weights = *start;
    free(start);
    if (result != STATUS_OK || !self->leads)
        return result;
    result = weights_check_output(output_path, error);
    return result == STATUS_OK ? output_claim_take(&self->claim, output_path, error) : result;
}

static status open_arena(arena *self, error_message *error) {
    engine_options options = engine_default_options();
    options.hash_mb = 1;
    options.search.use.mate_proofs = false;
    genome_read(self->options->chosen, &self->weights, &options, self->state.values);
    status result = openings_open(&(opening_options){.plies = -1, .seed = self->options->plan.seed},
                                  &self->openings, error);
    for (int i = 0; i < 2 && result == STATUS_OK; i++) {
        result = engine_open(&options, &self->engines[i], error);
        self->players[i] = local_player_of(self->engines[i]);
    }
    return result;
}

static status evolve(arena *self, error_message *error) {
    cluster *ranks = self->ranks;
    bool leads = self->leads;
    double scales[GENES_MAX];
    for (int i = 0; i < GENES_MAX; i++)
        scales[i] = LEAST_SCALE;
    evolution plan = self->options->plan;
    plan.size = self->options->chosen->size;
    plan.least_scale = scales;
    plan.judge = judge;
    plan.context = self;

    status result = open_files(self, error);
    if (result == STATUS_OK)
        result = open_arena(self, error);
    if (result == STATUS_OK && leads)
        result = resume(self, error);
    if (ranks)
        cluster_broadcast(ranks, &self->state, sizeof self->state);
    while ((result = ranks ? cluster_agree(ranks, result, error) : result) == STATUS_OK &&
           self->state.generation < plan.generations) {
        double score;
        result = evolution_step(&plan, self->state.generation++, self->state.values, &score, error);
        if (result == STATUS_OK && leads)
            result = record_generation(self, score, error);
    }
    return result;
}

evolution highlander_plan(int generations, int children, double range, uint64_t seed) {
    return (evolution){.children = children,
                       .trials = 1,
                       .first_range = range,
                       .last_range = range / 10,
                       .generations = generations,
                       .kick_every = 12,
                       .seed = seed};
}

status highlander_run(const highlander_options *options, double survivor[GENES_MAX],
                      error_message *error) {
    arena *self = calloc(1, sizeof *self);
    if (!self)
        return error_set(error, STATUS_FAILED, "out of memory for the games");
    self->options = options;
    self->ranks = cluster_was_launched() ? cluster_join(clock_real()) : NULL;
    self->leads = !self->ranks || cluster_transport(self->ranks)->rank == 0;
    status result = evolve(self, error);
    if (self->ranks)
        cluster_leave(self->ranks);
    if (!self->leads)
        result = STATUS_END;
    else if (result == STATUS_OK)
        result = save(self, survivor, error);
    output_claim_release(&self->claim);
    journal_close(self->log);
    openings_close(self->openings);
    for (int i = 0; i < 2; i++)
        engine_close(self->engines[i]);
    free(self);
    return result;
}
