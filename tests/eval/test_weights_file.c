#include "support/check.h"

#include <stdlib.h>
#include <unistd.h>

#include "eval/core_network.h"
#include "random_input.h"

static void groups_cover_every_pair_once(void **state) {
    (void)state;
    int next = 0;
    for (int index = 0; index < weights_group_count(); index++) {
        weight_group group = weights_group(index);
        assert_int_equal(group.first, next);
        assert_int_equal(group.count % group.columns, 0);
        next += group.count;
        if (group.first < HOST_PAIRS) {
            assert_int_equal(weights_term(group.first), group.term);
            assert_int_equal(weights_term(next - 1), group.term);
        }
    }
    assert_int_equal(next, WEIGHT_PAIRS);
}

static void saved_weights_load_unchanged(void **state) {
    (void)state;
    static eval_weights saved;
    set_random_weights(&saved, &(rng){1}, 1000);
    rng random = {2};
    for (int input = 0; input < CORE_INPUTS; input++)
        for (int neuron = 0; neuron < CORE_NEURONS; neuron++)
            saved.core.neurons[input][neuron] = (int8_t)rng_between(&random, -15, 15);
    core_network_confine(&saved.core);
    for (size_t i = 0; i < sizeof saved.core.outputs; i++)
        ((int8_t *)saved.core.outputs)[i] = (int8_t)rng_between(&random, -INT8_MAX, INT8_MAX);
    char path[] = "/tmp/zaffre-weights-XXXXXX";
    close(mkstemp(path));
    assert_int_equal(weights_save(path, &saved, NULL), STATUS_OK);
    eval_weights *loaded = NULL;
    assert_int_equal(eval_weights_load(path, &loaded, NULL), STATUS_OK);
    unlink(path);
    assert_memory_equal(&loaded->host, &saved.host, sizeof saved.host);
    assert_memory_equal(eval_weights_core(loaded), &saved.core, sizeof saved.core);
    free(loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_cover_every_pair_once),
        cmocka_unit_test(saved_weights_load_unchanged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
