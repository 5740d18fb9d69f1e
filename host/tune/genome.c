#include "tune/genome.h"

#include <math.h>
#include <strings.h>

#include "base/text.h"

status genome_add(genome *chosen, const char *name, error_message *error) {
    gene first = {-1, false, text_index_of(name, search_margin_names, SEARCH_MARGIN_COUNT)};
    int count = first.margin < SEARCH_MARGIN_COUNT;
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
            "search margin, such as FutilityMargin",
            name);
    if (chosen->size + count > GENES_MAX)
        return error_set(error, STATUS_BAD_INPUT,
                         "Highlander takes at most %d numbers: `tune regression` fits large tables",
                         GENES_MAX);
    for (int i = 0; i < count; i++)
        chosen->genes[chosen->size++] = (gene){first.pair + i / 2, i % 2, first.margin};
    return STATUS_OK;
}

void genome_read(const genome *chosen, const eval_weights *weights, const engine_options *options,
                 double *values) {
    for (const gene *one = chosen->genes; one < chosen->genes + chosen->size; one++)
        *values++ = one->pair < 0     ? options->search.use.margins[one->margin]
                    : one->is_endgame ? pair_end(weights_get(weights, one->pair))
                                      : pair_middle(weights_get(weights, one->pair));
}

void genome_write(const genome *chosen, const double *values, eval_weights *weights,
                  engine_options *options) {
    for (const gene *one = chosen->genes; one < chosen->genes + chosen->size; one++) {
        int value = (int)lround(fmin(fmax(*values++, -HOST_WEIGHT_MAX), HOST_WEIGHT_MAX));
        if (one->pair < 0) {
            options->search.use.margins[one->margin] =
                clamp_int(value, SEARCH_MARGIN_MIN, SEARCH_MARGIN_MAX);
            continue;
        }
        score_pair old = weights_get(weights, one->pair);
        weights_set(weights, one->pair,
                    one->is_endgame ? pair_make(pair_middle(old), value)
                                    : pair_make(value, pair_end(old)));
    }
}
