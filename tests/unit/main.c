#include "suites.h"

static void add_suite(SRunner *runner, const char *name, void (*add_tests)(TCase *tests)) {
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, 120);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    srunner_add_suite(runner, suite);
}

/* CK_RUN_SUITE=fold runs one suite. */
int main(void) {
    SRunner *runner = srunner_create(NULL);
#define ADD_SUITE(name) add_suite(runner, #name, add_##name##_tests);
    SUITES(ADD_SUITE)
    srunner_run_all(runner, CK_ENV);
    int status = srunner_ntests_failed(runner) > 0 || srunner_ntests_run(runner) == 0;
    srunner_free(runner);
    return status;
}
