#include "support/check.h"

#include "base/util.h"
#include "knowledge/player_name.h"

static void expect(const char *const pairs[][2], int count, bool matches) {
    for (int i = 0; i < count; i++) {
        player_name one = player_name_read(pairs[i][0]);
        player_name other = player_name_read(pairs[i][1]);
        if (player_name_matches(&one, &other) != matches ||
            player_name_matches(&other, &one) != matches)
            fail_msg("%s and %s", pairs[i][0], pairs[i][1]);
    }
}

static void one_player_has_many_spellings(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"Polgar, Judit", "Polgar,Ju"},
        {"Judit Polgár", "POLGAR, J."},
        {"Kasparov, Garry", "Kasparov, Gary"},
        {"Mikhail Tal", "Tal, Mihail"},
        {"tal", "Tal, Mihail"},
        {"Ding Liren", "Ding,L"},
        {"Maxime Vachier-Lagrave", "Vachier Lagrave,M"},
        {"Loek van Wely", "Van Wely,L"},
        {"Short, Nigel", "Short, Nigel D"},
        {"Ljubojević", "Ljubojevic,L"},
        {"Deep Blue", "Deep Blue (Computer)"},
        {"Таль", "Таль, М"},
    };
    expect(pairs, COUNT_OF(pairs), true);
}

static void others_are_strangers(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"Tal", "Taleb,M"},
        {"Tal", "Shaked, Tal"},
        {"Polgar, Judit", "Polgar,S"},
        {"Anand, Viswanathan", "Anand,Vignesh"},
        {"Deep Blue", "Deep Junior"},
        {"?", "?"},
        {"a b c d e f g h i j k", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\xC3"},
    };
    expect(pairs, COUNT_OF(pairs), false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_player_has_many_spellings),
        cmocka_unit_test(others_are_strangers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
