#include "engine/team.h"

#include <stdlib.h>
#include <string.h>

#include "engine/table_memory.h"
#include "eval/network/file.h"
#include "knowledge/syzygy.h"

typedef enum {
    ORDER_CONFIGURE,
    ORDER_NEW_GAME,
    ORDER_ROLL_CALL,
    ORDER_SEARCH,
    ORDER_QUIT
} order_kind;

typedef struct {
    order_kind kind;
    engine_options options; /* ORDER_CONFIGURE; the weights follow */
} order;

struct team {
    cluster *ranks; /* NULL for one */
    searcher *search;
    search_resources resources;
    table_memory memory;
    engine_options options;
    eval_weights *weights;  /* in use */
    eval_weights *proposed; /* by the configuration under way */
    network *net;           /* loaded, though perhaps not in use */
    counted_clock node_clock;
    unsigned serial;
};

static void give_order(team *self, order given) {
    if (self->ranks)
        cluster_give_order(self->ranks, &given, sizeof given);
}

static status agree(team *self, status own, error_message *error) {
    return self->ranks ? cluster_agree(self->ranks, own, error) : own;
}

static void new_game(team *self) {
    if (!self->ranks || cluster_leads_host(self->ranks))
        hash_table_clear(&self->resources.table);
    searcher_forget(self->search);
    if (self->resources.cores)
        accel_forget(self->resources.cores);
    self->serial = (self->serial / HASH_GENERATIONS + 1) * HASH_GENERATIONS;
    agree(self, STATUS_OK, NULL); /* no rank may search before the table is clear */
}

/* The parts of a configuration that can fail. Those that do not change stay empty. */
typedef struct {
    evaluator *eval;
    bool changes_network;
    network *net;
    bool changes_cores;
    accel *cores;
    table_memory memory;
    int table_men;
} replacements;

static const time_source *host_clock(const team *self, const engine_options *options) {
    return options->search.node_ns ? &self->node_clock.base : clock_real();
}

static accel_config describe_cores(const team *self, const engine_options *options) {
    bool is_virtual = options->board != BOARD_LINK_NONE;
    accel_config config = {.kind = is_virtual && options->accelerator == ACCEL_NONE
                                       ? ACCEL_MODEL
                                       : options->accelerator,
                           .cores = options->accelerator == ACCEL_USB ? 1 : options->cores,
                           .board = {options->board, options->board_mhz, host_clock(self, options),
                                     options->board_slots, options->search.node_ns},
                           .usb = {.share = self->ranks ? cluster_rank_on_host(self->ranks) : 0,
                                   .sharers = self->ranks ? cluster_ranks_on_host(self->ranks) : 1,
                                   .is_optional = self->ranks != NULL}};
    memcpy(config.usb.serials, options->board_serials, sizeof config.usb.serials);
    return config;
}

static bool are_same_cores(const accel_config *a, const accel_config *b) {
    if (a->kind == ACCEL_USB && b->kind == ACCEL_USB && a->board.link == b->board.link)
        return strcmp(a->usb.serials, b->usb.serials) == 0;
    return a->kind == b->kind && a->cores == b->cores && a->board.link == b->board.link &&
           a->board.clock_mhz == b->board.clock_mhz && a->board.slots == b->board.slots &&
           a->board.host_clock == b->board.host_clock && a->board.node_ns == b->board.node_ns;
}

/* A rank with no board searches alone, but some rank must have one. */
static status open_cores(team *self, accel_config *config, accel **cores, error_message *error) {
    /* The new list may name a board that we hold, and a board cannot be opened twice. */
    if (config->kind == ACCEL_USB && self->options.accelerator == ACCEL_USB) {
        accel_close(self->resources.cores);
        self->resources.cores = NULL;
        self->options.accelerator = ACCEL_NONE;
    }
    status result = accel_open(config, eval_weights_core(self->proposed), cores, error);
    if (self->ranks && !cluster_any(self->ranks, result != STATUS_END) && config->usb.share == 0) {
        config->usb.is_optional = false; /* for its reason */
        result = accel_open(config, eval_weights_core(self->proposed), cores, error);
    }
    return agree(self, result == STATUS_END ? STATUS_OK : result, error);
}

/* A named file is read even while it is not used, so that a wrong name is reported at once. */
static status open_network(team *self, const engine_options *options, replacements *fresh,
                           error_message *error) {
    const char *path = options->network_path;
    fresh->changes_network =
        strcmp(path, self->options.network_path) != 0 || (options->use_network && !self->net);
    status result = fresh->changes_network && (*path || options->use_network)
                        ? network_load(*path ? path : NULL, &fresh->net, error)
                        : STATUS_OK;
    uint32_t own = fresh->net ? fresh->net->checksum : 0, first = own;
    if (self->ranks)
        cluster_broadcast(self->ranks, &first, sizeof first);
    if (result == STATUS_OK && own != first)
        result = error_set(error, STATUS_BAD_INPUT, "its network is not the same as rank 0's");
    return result;
}

static status prepare(team *self, const engine_options *options, replacements *fresh,
                      error_message *error) {
    status result = open_network(self, options, fresh, error);
    if (!self->resources.eval || memcmp(self->weights, self->proposed, eval_weights_size()) != 0) {
        fresh->eval = eval_create(self->proposed);
        if (!fresh->eval)
            result = error_set(error, STATUS_FAILED, "out of memory for the evaluation");
    }
    accel_config config = describe_cores(self, options);
    accel_config present = describe_cores(self, &self->options);
    core_margins margins = search_core_margins(&options->search.numbers);
    config.margins = &margins;
    fresh->changes_cores = !are_same_cores(&config, &present);
    fresh->table_men = self->resources.table_men;
    if (result == STATUS_OK && strcmp(options->syzygy_path, self->options.syzygy_path) != 0)
        result = syzygy_open(options->syzygy_path, &fresh->table_men, error);
    /* Ranks could not share one virtual clock. */
    if (result == STATUS_OK && (options->board != BOARD_LINK_NONE || options->search.node_ns) &&
        self->ranks)
        result = error_set(error, STATUS_BAD_INPUT, "a virtual board or clock needs a single rank");
    result = agree(self, result, error);
    if (result == STATUS_OK && fresh->changes_cores && config.kind != ACCEL_NONE)
        result = open_cores(self, &config, &fresh->cores, error);
    if (result == STATUS_OK && options->hash_mb != self->options.hash_mb)
        result = table_memory_open(self->ranks, options->hash_mb, &fresh->memory, error);
    return result;
}

static void reload_cores(team *self, const engine_options *options, bool has_new_weights) {
    core_margins margins = search_core_margins(&options->search.numbers);
    core_margins loaded = search_core_margins(&self->options.search.numbers);
    if (memcmp(&margins, &loaded, sizeof margins) != 0)
        accel_load_margins(self->resources.cores, &margins);
    if (has_new_weights)
        accel_load_weights(self->resources.cores, eval_weights_core(self->weights));
}

static status configure(team *self, const engine_options *options, error_message *error) {
    if (self->ranks)
        cluster_broadcast(self->ranks, self->proposed, eval_weights_size());
    replacements fresh = {0};
    status result = prepare(self, options, &fresh, error);
    if (result != STATUS_OK) {
        eval_destroy(fresh.eval);
        network_destroy(fresh.net);
        accel_close(fresh.cores);
        return result;
    }

    search_resources *resources = &self->resources;
    if (fresh.eval) {
        eval_destroy(resources->eval);
        resources->eval = fresh.eval;
        memcpy(self->weights, self->proposed, eval_weights_size());
    }
    if (fresh.changes_network) {
        network_destroy(self->net);
        self->net = fresh.net;
    }
    resources->net = options->use_network ? self->net : NULL;
    if (fresh.changes_cores) {
        accel_close(resources->cores);
        resources->cores = fresh.cores;
    } else if (resources->cores) {
        reload_cores(self, options, fresh.eval != NULL);
    }
    if (self->ranks)
        resources->ranks_with_cores =
            cluster_count(self->ranks, resources->cores != NULL, &resources->such_ranks_before);
    resources->clock = resources->cores && accel_clock(resources->cores)
                           ? accel_clock(resources->cores)
                           : host_clock(self, options);
    if (fresh.memory.address) {
        table_memory_close(&self->memory);
        self->memory = fresh.memory;
        resources->table = hash_table_over(fresh.memory.address, fresh.memory.bytes);
    }
    /* Stored scores belong to the evaluation and the techniques that made them. */
    bool scores_are_stale = fresh.eval || fresh.changes_network ||
                            options->use_network != self->options.use_network ||
                            fresh.changes_cores || fresh.table_men != resources->table_men ||
                            !search_settings_score_alike(&options->search, &self->options.search);
    self->options = *options;
    resources->table_men = fresh.table_men;
    resources->settings = options->search;
    if (fresh.memory.address || scores_are_stale)
        new_game(self);
    return STATUS_OK;
}

static void release(team *self) {
    accel_close(self->resources.cores);
    eval_destroy(self->resources.eval);
    network_destroy(self->net);
    searcher_destroy(self->search);
    table_memory_close(&self->memory);
    if (self->ranks)
        cluster_leave(self->ranks);
    free(self->weights);
    free(self->proposed);
    free(self);
}

static void serve(team *self) {
    for (;;) {
        order given;
        error_message told_by_rank_zero;
        cluster_await_order(self->ranks, &given, sizeof given);
        switch (given.kind) {
        case ORDER_CONFIGURE:
            configure(self, &given.options, &told_by_rank_zero);
            break;
        case ORDER_NEW_GAME:
            new_game(self);
            break;
        case ORDER_ROLL_CALL:
            agree(self, STATUS_OK, NULL);
            break;
        case ORDER_SEARCH:
            searcher_help(self->search, &self->resources, ++self->serial);
            break;
        case ORDER_QUIT:
            return;
        }
    }
}

/* Ranks send each other structs as they lie in memory, so they must be one program. */
static status check_version(team *self, error_message *error) {
    enum { VERSION_BYTES = 64 };
    const uint16_t byte_order = 1;
    char own[VERSION_BYTES] = "";
    char first[VERSION_BYTES];
    snprintf(own, sizeof own, "%s (layout %zu.%zu.%zu.%d)", ZAFFRE_VERSION, sizeof(order),
             sizeof(search_result), eval_weights_size(), *(const char *)&byte_order);
    memcpy(first, own, sizeof first);
    cluster_broadcast(self->ranks, first, sizeof first);
    if (memcmp(first, own, sizeof own) == 0)
        return STATUS_OK;
    return error_set(error, STATUS_BAD_INPUT,
                     "it runs Zaffre %s, but rank 0 runs %.63s: install one build on every host",
                     own, first);
}

status team_open(bool join, team **opened, error_message *error) {
    team *self = calloc(1, sizeof *self);
    if (!self)
        return error_set(error, STATUS_FAILED, "out of memory for the search");
    clock_counted(&self->node_clock);
    self->ranks = join ? cluster_join(clock_real()) : NULL;
    self->search = searcher_create();
    self->weights = calloc(1, eval_weights_size());
    self->proposed = calloc(1, eval_weights_size());
    self->resources.clock = clock_real();
    self->resources.peers = self->ranks ? cluster_transport(self->ranks) : NULL;
    bool leads = !self->resources.peers || self->resources.peers->rank == 0;

    status result = self->ranks ? check_version(self, error) : STATUS_OK;
    bool is_whole = (!join || self->ranks) && self->search && self->weights && self->proposed;
    if (!is_whole)
        result = error_set(error, STATUS_FAILED, "out of memory for the search");
    else if (team_size(self) > RANKS_MAX)
        result = error_set(error, STATUS_BAD_INPUT, "more than the limit of %d ranks", RANKS_MAX);
    result = agree(self, result, error);
    if (result == STATUS_OK && leads) {
        *opened = self;
        return STATUS_OK;
    }
    if (result == STATUS_OK && is_whole)
        serve(self);
    release(self);
    return leads ? result : STATUS_END;
}

void team_close(team *self) {
    if (!self)
        return;
    give_order(self, (order){.kind = ORDER_QUIT});
    release(self);
}

int team_size(const team *self) {
    return self->resources.peers ? self->resources.peers->size : 1;
}

status team_configure(team *self, const engine_options *options, const eval_weights *weights,
                      error_message *error) {
    give_order(self, (order){ORDER_CONFIGURE, *options});
    memcpy(self->proposed, weights, eval_weights_size());
    return configure(self, options, error);
}

void team_new_game(team *self) {
    give_order(self, (order){.kind = ORDER_NEW_GAME});
    new_game(self);
}

void team_roll_call(team *self) {
    give_order(self, (order){.kind = ORDER_ROLL_CALL});
    agree(self, STATUS_OK, NULL);
}

void team_search(team *self, const game_state *game, const search_limits *limits,
                 const search_listener *listener, search_result *result) {
    give_order(self, (order){.kind = ORDER_SEARCH});
    searcher_lead(self->search, &self->resources, ++self->serial, game, limits, listener, result);
    result->is_virtual_time = self->resources.clock != clock_real();
}
