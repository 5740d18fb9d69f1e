/* The model's annex, against a plain list of what was stored. */
#include <stdlib.h>

#include "base/random.h"
#include "core/model_annex.h"
#include "support/check.h"

enum { ENTRIES = 400 };

static core_model_hash hash;

/* It is asked twice, since a share of its answers is lost. */
static const core_model_entry *fetch(core_model_annex *annex, uint64_t key) {
    *core_model_pair_for(&hash, CORE_MODEL_NO_CORNER, key) = (core_model_pair){0};
    core_model_annex_fetch(annex, key, &hash);
    core_model_annex_fetch(annex, key, &hash);
    return core_model_find(&hash, CORE_MODEL_NO_CORNER, key);
}

static void an_entry_comes_back_whole_or_not_at_all(void **state) {
    (void)state;
    core_model_annex *annex = calloc(1, sizeof *annex);
    rng random = {1};
    for (int i = 0; i < ENTRIES; i++) {
        const core_entry entry = {
            rng_next(&random),
            .score = (int16_t)rng_between(&random, -SCORE_EVAL_MAX, SCORE_EVAL_MAX),
            .depth = (uint8_t)rng_between(&random, 1, CORE_JOB_DEPTH_MAX),
            .generation = (uint8_t)rng_below(&random, CORE_GENERATIONS), .is_lower_bound = i % 2};
        core_model_hint hint = {(uint8_t)rng_below(&random, SQUARES), (uint8_t)(i % (NO_TYPE + 1))};
        core_model_annex_store(annex, &entry, hint);
        const core_model_entry *found = fetch(annex, entry.key);
        assert_true(found && found->score == entry.score && (uint8_t)found->depth == entry.depth &&
                    found->serial == entry.generation &&
                    found->is_lower_bound == entry.is_lower_bound && found->hint.to == hint.to &&
                    found->hint.type == hint.type);
        assert_null(fetch(annex, entry.key ^ UINT64_C(1) << 40));

        uint64_t *word = &annex->words[entry.key % COUNT_OF(annex->words)];
        *word ^= UINT64_C(1) << i % 64;
        assert_null(fetch(annex, entry.key));
        *word ^= UINT64_C(1) << i % 64;
        core_model_annex_forget(annex);
        assert_null(fetch(annex, entry.key));
    }
    free(annex);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_entry_comes_back_whole_or_not_at_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
