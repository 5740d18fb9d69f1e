#include "tune/evolution.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"

enum { TRIALS_PER_GENERATION_MAX = 1 << 20, MUTATED_NUMBERS = 8 };

double evolution_range(const evolution *plan, int generation) {
    if (plan->kick_every && (generation + 1) % plan->kick_every == 0)
        return 2 * plan->first_range;
    double progress = fmin(1, generation / fmax(plan->generations - 1, 1));
    return plan->first_range * pow(plan->last_range / plan->first_range, progress);
}

/* A child differs in only a few numbers, or the good changes would drown among the bad. */
static void mutate(const evolution *plan, double range, rng *random, double *child) {
    int sure = rng_below(random, plan->size);
    for (int i = 0; i < plan->size; i++) {
        double step = range * rng_between(random, -1000, 1000) / 1000;
        if (i == sure || rng_below(random, plan->size + MUTATED_NUMBERS) < MUTATED_NUMBERS)
            child[i] +=
                expm1(step) * copysign(fmax(fabs(child[i]), plan->least_scale[i]), child[i]);
    }
}

static void sort_best_first(const double **children, double *scores, int count) {
    for (int i = 1; i < count; i++) {
        const double *child = children[i];
        double score = scores[i];
        int at = i;
        for (; at > 0 && scores[at - 1] < score; at--) {
            children[at] = children[at - 1];
            scores[at] = scores[at - 1];
        }
        children[at] = child;
        scores[at] = score;
    }
}

/* Each heat keeps the better third, and gives them twice the trials. The last child has partly been
 * lucky, so it must win a final, with its score back at nought. */
status evolution_step(const evolution *plan, int generation, double *parent, double *score,
                      error_message *error) {
    size_t size = (size_t)plan->size;
    double *brood = malloc((size_t)plan->children * size * sizeof *brood);
    if (!brood)
        return error_set(error, STATUS_FAILED, "out of memory for the children");
    rng random = {rng_next(&(rng){plan->seed}) ^ rng_next(&(rng){~(uint64_t)generation})};
    const double *children[EVOLUTION_CHILDREN_MAX] = {brood};
    double scores[EVOLUTION_CHILDREN_MAX] = {0};
    for (int i = 0; i < plan->children; i++) {
        double *child = memcpy(brood + (size_t)i * size, parent, size * sizeof *parent);
        mutate(plan, evolution_range(plan, generation), &random, child);
        children[i] = child;
    }
    uint64_t trial = (uint64_t)generation * TRIALS_PER_GENERATION_MAX;
    int trials = plan->trials;
    status result = STATUS_OK;
    for (int left = plan->children; left > 1 && result == STATUS_OK;
         left = (left + 2) / 3, trials *= 2) {
        result = plan->judge(plan->context, parent, children, left, trial, trials, scores, error);
        sort_best_first(children, scores, left);
        trial += (uint64_t)trials;
    }
    *score = 0;
    if (result == STATUS_OK)
        result = plan->judge(plan->context, parent, children, 1, trial, trials, score, error);
    *score = fmax(*score / trials, 0.5);
    if (result == STATUS_OK && *score > 0.5)
        memcpy(parent, children[0], size * sizeof *parent);
    free(brood);
    return result;
}
