#include "tune/genome.h"

#include <math.h>
#include <strings.h>

status genome_add(genome *chosen, const char *name, error_message *error) {
    gene first = {-1, false, search_number_find(name)};
    int count = first.number >= 0;
    const char *bare = strncasecmp(name, "host.", 5) == 0 ? name + 5 : name;
    for (int i = 0; i < weights_group_count() && count == 0; i++) {
        weight_group group = weights_group(i);
        if (group.first < HOST_PAIRS && strcasecmp(bare, group.name) == 0) {
            first.pair = group.first;
            count = 2 * group.count;
        }
    }
    if (count == 0)
        return error_set(
            error, STATUS_BAD_INPUT,
            "'%.60s' is neither a group of the host's weights, such as material, nor a "
            "number of the search, such as FutilityMargin",
            name);
    if (chosen->size + count > GENES_MAX)
        return error_set(error, STATUS_BAD_INPUT,
                         "Highlander takes at most %d numbers: `tune regression` fits large tables",
                         GENES_MAX);
    for (int i = 0; i < count; i++)
        chosen->genes[chosen->size++] = (gene){first.pair + i / 2, i % 2, first.number};
    return STATUS_OK;
}

void genome_read(const genome *chosen, const eval_weights *weights, const engine_options *options,
                 double *values) {
    for (const gene *one = chosen->genes; one < chosen->genes + chosen->size; one++)
        *values++ = one->pair < 0     ? search_number_get(&options->search.numbers, one->number)
                    : one->is_endgame ? pair_end(weights_get(weights, one->pair))
                                      : pair_middle(weights_get(weights, one->pair));
}

void genome_write(const genome *chosen, const double *values, eval_weights *weights,
                  engine_options *options) {
    for (const gene *one = chosen->genes; one < chosen->genes + chosen->size; one++) {
        double most = one->pair < 0 ? INT32_MAX : HOST_WEIGHT_MAX;
        int value = (int)lround(fmin(fmax(*values++, -most), most));
        if (one->pair < 0) {
            search_number_set(&options->search.numbers, one->number, value);
            continue;
        }
        score_pair old = weights_get(weights, one->pair);
        weights_set(weights, one->pair,
                    one->is_endgame ? pair_make(pair_middle(old), value)
                                    : pair_make(value, pair_end(old)));
    }
}
