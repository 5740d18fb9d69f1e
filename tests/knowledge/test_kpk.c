/* The generated KPK table against Syzygy's, in every position. */
#include "support/check.h"

#include <stdio.h>
#include <string.h>

#include "chess/fen.h"
#include "eval/kpk.h"
#include "knowledge/syzygy.h"

static bool set_up(position *pos, const int squares[3], char pawn, char mover) {
    char fen[] = "11111111/11111111/11111111/11111111/11111111/11111111/11111111/11111111";
    const char men[] = {'K', 'k', pawn};
    for (int i = 0; i < 3; i++) {
        char *cell = &fen[squares[i] + squares[i] / 8];
        if (*cell != '1')
            return false;
        *cell = men[i];
    }
    char text[sizeof fen + 8];
    size_t length = 0;
    for (const char *cell = fen; *cell; cell++)
        if (*cell == '1' && length && text[length - 1] >= '1' && text[length - 1] <= '7')
            text[length - 1]++;
        else
            text[length++] = *cell;
    snprintf(text + length, sizeof text - length, " %c - -", mover);
    error_message error;
    return fen_parse(text, pos, &error) == STATUS_OK;
}

static void every_position_agrees(void **state) {
    (void)state;
    char path[TEST_PATH_BYTES];
    test_data_path("syzygy", path);
    int men;
    error_message error;
    assert_int_equal(syzygy_open(path, &men, &error), STATUS_OK);
    int compared = 0;
    for (int index = 0; index < 64 * 64 * 48 * 4; index++) {
        const int squares[] = {index % 64, index / 64 % 64, 8 + index / 4096 % 48};
        int variant = index / 4096 / 48;
        position pos;
        int outcome;
        if (set_up(&pos, squares, "Pp"[variant / 2], "wb"[variant % 2]) &&
            syzygy_probe(&pos, &outcome)) {
            assert_int_equal(kpk_is_won(&pos), outcome != 0);
            compared++;
        }
    }
    assert_true(compared > 660000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_position_agrees)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
