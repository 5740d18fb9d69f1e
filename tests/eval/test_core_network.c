/* The limits of the core's network, and the conversion of the released one. */
#include "support/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "eval/core_network.h"
#include "random_input.h"

#define RELEASED_WEIGHTS TESTS_FOLDER "/released/20c5afd/tuned.weights"

static int old_weights[CORE_INPUTS][16];

static void read_old_weights(void) {
    static char text[1 << 18];
    FILE *file = fopen(RELEASED_WEIGHTS, "r");
    assert_non_null(file);
    assert_in_range(fread(text, 1, sizeof text, file), 1, sizeof text - 1);
    fclose(file);
    char *at = strchr(strstr(text, "chip.network"), '\n');
    for (int i = 0; i < CORE_INPUTS * 16; i++)
        old_weights[i / 16][i % 16] = (int)strtol(at + 1, &at, 10);
}

/* As release 20c5afd ran it. */
static double old_network_cp(const core_reading *reading) {
    int total = 0;
    for (int neuron = 0; neuron < 16; neuron++) {
        int own = 0, enemy = 0;
        for (int i = 0; i < reading->input_count; i++) {
            own += old_weights[reading->inputs[i]][neuron];
            enemy += old_weights[core_input_turned(reading->inputs[i])][neuron];
        }
        total += max_int(own, 0) - max_int(enemy, 0);
    }
    return total / 2.0;
}

static void the_released_network_is_converted_to_one_near_it(void **state) {
    (void)state;
    read_old_weights();
    eval_weights *loaded = NULL;
    assert_int_equal(eval_weights_load(RELEASED_WEIGHTS, &loaded, NULL), STATUS_OK);
    static game_state game;
    rng random = {1};
    double misses = 0, sizes = 0;
    for (int i = 0; i < 3000; i++) {
        core_reading reading;
        core_read_position(next_random_position(&game, &random), &reading);
        double old_cp = old_network_cp(&reading);
        misses += fabs(core_network_run(&loaded->core, reading.inputs, reading.input_count) / 32.0 -
                       old_cp);
        sizes += fabs(old_cp);
    }
    assert_true(misses / 3000 < 20 && misses < sizes / 5);
    free(loaded);
}

static void a_castling_rooks_change_fits_in_one_weight(void **state) {
    (void)state;
    static core_weights weights, confined;
    rng random = {1};
    for (int input = 0; input < CORE_INPUTS; input++)
        for (int neuron = 0; neuron < CORE_NEURONS; neuron++)
            weights.neurons[input][neuron] = (int8_t)rng_between(&random, -40, 40);
    core_network_confine(&weights);
    const int moves[][2] = {{H1, F1}, {A1, D1}, {H8, F8}, {A8, D8}};
    for (int i = 0; i < COUNT_OF(moves); i++) {
        const int8_t *from = weights.neurons[core_input(i >= 2, ROOK, moves[i][0])];
        const int8_t *to = weights.neurons[core_input(i >= 2, ROOK, moves[i][1])];
        for (int neuron = 0; neuron < CORE_NEURONS; neuron++)
            assert_true(abs(from[neuron]) <= 15 && abs(to[neuron]) <= 15 &&
                        abs(from[neuron] - to[neuron]) <= 15);
    }
    confined = weights;
    core_network_confine(&weights);
    assert_memory_equal(&weights, &confined, sizeof weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_released_network_is_converted_to_one_near_it),
        cmocka_unit_test(a_castling_rooks_change_fits_in_one_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
