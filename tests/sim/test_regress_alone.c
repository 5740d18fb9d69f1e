/* `regress` must blame the core only for the core. This program is linked without the host's
 * search, so a case that used it would not link; and no case may draw in the host's evaluation. */
#include "eval/eval.h"
#include "lab/regress_checks.h"
#include "support/check.h"

/* A weak use takes nothing from a library, so these are NULL unless something else needs them. */
#pragma weak eval_position
#pragma weak eval_weights_load

static void the_cases_run_with_no_search_or_evaluation_of_the_host(void **state) {
    (void)state;
    enum { TACTICS = 2 };
    static regress_list results;
    assert_int_equal(regress_run_group(TACTICS, &results, NULL), STATUS_OK);
    assert_true(results.count > 0);
    for (int i = 0; i < results.count; i++)
        assert_string_equal(results.cases[i].failure.text, "");
    assert_true(&eval_position == NULL && &eval_weights_load == NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cases_run_with_no_search_or_evaluation_of_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
