#include "lab/annex_check.h"
#include "support/check.h"

static bool passes(board_link link) {
    accel_config config = {ACCEL_MODEL, .cores = 1, .board = {link, .clock_mhz = BOARD_CLOCK_MHZ}};
    accel *device;
    assert_int_equal(accel_open(&config, &core_weights_plain, &device, NULL), STATUS_OK);
    bool works = annex_check(device);
    accel_close(device);
    return works;
}

static void a_virtual_board_has_an_annex_and_the_bare_model_none(void **state) {
    (void)state;
    assert_true(passes(BOARD_LINK_FIFO));
    assert_false(passes(BOARD_LINK_NONE));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_virtual_board_has_an_annex_and_the_bare_model_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
