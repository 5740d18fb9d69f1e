#include "eval/weights.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *dimensions;
    const char *help;
    size_t offset, size;
    eval_term term;
    weight_prior prior;
} host_group;

static const host_group host_groups[] = {
#define X(field, shape, shown_under, belief, meaning)                                              \
    {.name = #field,                                                                               \
     .dimensions = #shape,                                                                         \
     .help = (meaning),                                                                            \
     .offset = offsetof(host_weights, field),                                                      \
     .size = sizeof(((host_weights *)NULL)->field),                                                \
     .term = TERM_##shown_under,                                                                   \
     .prior = PRIOR_##belief},
    HOST_WEIGHT_GROUPS(X)
#undef X
};

int weights_group_count(void) {
    return COUNT_OF(host_groups) + CORE_GROUP_COUNT;
}

static int last_dimension(const char *dimensions) {
    return (int)strtol(strrchr(dimensions, '[') + 1, NULL, 10);
}

weight_group weights_group(int index) {
    static const weight_group unfitted[UNFITTED_GROUPS] = {
        {"chip", "neurons", "[own, enemy][type][square][neuron]", WEIGHT_PAIRS,
         OUTPUTS_FIRST_PAIR - WEIGHT_PAIRS, 8, CORE_NEURON_WEIGHT_MAX, TERM_COUNT, PRIOR_FIXED},
        {"chip", "outputs", "[men, in fours][mover, other side][group of neurons]",
         OUTPUTS_FIRST_PAIR, SCALES_FIRST_PAIR - OUTPUTS_FIRST_PAIR, CORE_NEURON_GROUPS, INT8_MAX,
         TERM_COUNT, PRIOR_FIXED},
        {"chip", "scale", "added to 128, by address", SCALES_FIRST_PAIR,
         FILE_PAIRS - SCALES_FIRST_PAIR, 8, INT8_MAX, TERM_COUNT, PRIOR_FIXED},
    };
    if (index >= weights_group_count()) {
        return unfitted[index - weights_group_count()];
    }
    if (index >= COUNT_OF(host_groups)) {
        const core_weight_group *group = &core_weight_groups[index - COUNT_OF(host_groups)];
        return (weight_group){.owner = "chip",
                              .name = group->name,
                              .first = HOST_PAIRS + group->first,
                              .count = group->count,
                              .columns = group->columns,
                              .limit = CORE_WEIGHT_MAX,
                              .term = TERM_COUNT,
                              .prior = group->first == CORE_MATERIAL ? PRIOR_FREE : PRIOR_TABLE};
    }
    const host_group *group = &host_groups[index];
    return (weight_group){.owner = "host",
                          .name = group->name,
                          .help = group->help,
                          .first = (int)(group->offset / sizeof(score_pair)),
                          .count = (int)(group->size / sizeof(score_pair)),
                          .columns = last_dimension(group->dimensions),
                          .limit = HOST_WEIGHT_MAX,
                          .term = group->term,
                          .prior = group->prior};
}

eval_term weights_term(int pair) {
    int low = 0;
    int high = COUNT_OF(host_groups) - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (host_groups[middle].offset <= (size_t)pair * sizeof(score_pair)) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return host_groups[low].term;
}

static_assert(offsetof(core_weights, scale) - offsetof(core_weights, neurons) ==
                  (size_t)2 * (SCALES_FIRST_PAIR - WEIGHT_PAIRS),
              "the unfitted groups are one run of bytes");

static size_t byte_pair_offset(int pair) {
    return offsetof(core_weights, neurons) + 2 * (size_t)(pair - WEIGHT_PAIRS);
}

score_pair weights_get(const eval_weights *weights, int pair) {
    if (pair >= WEIGHT_PAIRS) {
        const int8_t *two = (const int8_t *)&weights->core + byte_pair_offset(pair);
        return pair_make(two[0], two[1]);
    }
    if (pair >= HOST_PAIRS) {
        core_weight weight = weights->core.weight[pair - HOST_PAIRS];
        return pair_make(weight.mg, weight.eg);
    }
    score_pair value = 0;
    memcpy(&value, (const char *)&weights->host + (size_t)pair * sizeof value, sizeof value);
    return value;
}

void weights_set(eval_weights *weights, int pair, score_pair value) {
    if (pair >= WEIGHT_PAIRS) {
        int8_t *two = (int8_t *)&weights->core + byte_pair_offset(pair);
        two[0] = (int8_t)pair_middle(value);
        two[1] = (int8_t)pair_end(value);
    } else if (pair >= HOST_PAIRS) {
        weights->core.weight[pair - HOST_PAIRS] =
            (core_weight){(int16_t)pair_middle(value), (int16_t)pair_end(value)};
    } else {
        memcpy((char *)&weights->host + (size_t)pair * sizeof value, &value, sizeof value);
    }
}

static score_pair in_any_phase(int value) {
    return pair_make(value, value);
}

void weights_set_plain(eval_weights *weights) {
    static const int piece_values[KING] = {100, 325, 325, 500, 975};
    static const int mop_up[] = {300, 30, 15, 60};
    memset(weights, 0, sizeof *weights);
    weights->core = core_weights_plain;
    host_weights *host = &weights->host;
    for (int type = PAWN; type < KING; type++) {
        host->material[type] = in_any_phase(piece_values[type]);
    }
    for (int rule = 0; rule < COUNT_OF(mop_up); rule++) {
        host->mop_up[rule] = in_any_phase(mop_up[rule]);
    }
    host->scale_no_win[0] = in_any_phase(-4 * SCALE_ONE); /* outweighs any other scale */
    /* It cancels between the kings, but a danger of zero would have no gradient. */
    for (int force = 0; force < COUNT_OF(host->danger_base); force++) {
        host->danger_base[force] = pair_make(150, 0);
    }
}

size_t eval_weights_size(void) {
    return sizeof(eval_weights);
}

const core_weights *eval_weights_core(const eval_weights *weights) {
    return &weights->core;
}
