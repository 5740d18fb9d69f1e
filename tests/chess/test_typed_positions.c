#include "support/check.h"

#include <stdio.h>
#include <string.h>

#include "base/util.h"
#include "chess/epd.h"
#include "chess/fen.h"

#define BOARD "7k/8/6K1/8/8/8/8/R7"

static void a_fen_is_read_as_its_clean_text(void **state) {
    (void)state;
    static const char *const typed[] = {
        BOARD " w - - - -",
        BOARD "\u00A0w\u00A0-\u00A0-\u00A00\u00A01",
        BOARD " w \u2013 \u2014 0 1",
        BOARD "\xA0w \x96 \x96",
        "\uFEFF" BOARD " w -- -- 0 1;",
        "\u201C" BOARD " w - - 0 1\u201D.",
        "\"" BOARD " w \u2013 - 0 1\"",
    };
    for (int i = 0; i < COUNT_OF(typed); i++) {
        position pos;
        char text[FEN_MAX_BYTES];
        assert_int_equal(fen_parse(typed[i], &pos, NULL), STATUS_OK);
        fen_format(&pos, text);
        assert_string_equal(text, BOARD " w - - 0 1");
    }
}

static void a_foreign_character_is_named(void **state) {
    (void)state;
    position pos;
    error_message error;
    assert_int_equal(fen_parse("7\u043A/8/6K1/8/8/8/8/R7 w", &pos, &error), STATUS_BAD_INPUT);
    assert_string_equal(error.text, "bad FEN: character 2 is '\u043A', which is not ASCII");
    assert_int_equal(fen_parse(BOARD "\x01 w", &pos, &error), STATUS_BAD_INPUT);
    assert_non_null(strstr(error.text, "0x01"));
}

static void an_epd_line_is_read_as_its_clean_text(void **state) {
    (void)state;
    static const char *const typed[] = {
        BOARD " w - - bm #1; id \"a \u2013 b\";",
        BOARD " w - - - - dm #1; id \"a \u2013 b\"",
        BOARD "\u00A0w \u2013 \u2013\u00A0bm\u00A0M1; id \"a \u2013 b\";",
    };
    for (int i = 0; i < COUNT_OF(typed); i++) {
        char line[100];
        epd_record record;
        snprintf(line, sizeof line, "%s", typed[i]);
        assert_int_equal(epd_parse(line, &record, NULL), STATUS_OK);
        assert_null(epd_find(&record, "bm"));
        assert_string_equal(epd_find(&record, "dm"), "1");
        assert_string_equal(epd_find(&record, "id"), "a \u2013 b");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fen_is_read_as_its_clean_text),
        cmocka_unit_test(a_foreign_character_is_named),
        cmocka_unit_test(an_epd_line_is_read_as_its_clean_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
