/* Stands in for tests/unit/suites.h on Windows, for which Debian has neither Check nor GLib. It has what the
 * fold module's tests use, and runs them in one process. */
#ifndef RH_TESTS_UNIT_SUITES_H
#define RH_TESTS_UNIT_SUITES_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int passed;
} TCase;

#define START_TEST(name) static void name(__attribute__((unused)) int _i)
#define END_TEST

#define ck_assert(condition) \
    ((condition) ? (void)0 : (printf("%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), exit(1)))
#define ck_assert_int_eq(a, b) ck_assert((a) == (b))
#define ck_assert_mem_eq(a, b, bytes) ck_assert(memcmp(a, b, bytes) == 0)
#define ck_assert_str_eq(a, b) ck_assert(strcmp(a, b) == 0)
#define ck_assert_ptr_null(pointer) ck_assert((pointer) == NULL)
#define ck_assert_ptr_nonnull(pointer) ck_assert((pointer) != NULL)

#define tcase_add_loop_test(tests, test, first, end)       \
    for (int i = first; i < (end); i++, (tests)->passed++) \
    test(i)
#define tcase_add_test(tests, test) tcase_add_loop_test(tests, test, 0, 1)

#define SUITE(name)                                                      \
    static void add_tests(TCase *tests);                                 \
    int main(void) {                                                     \
        TCase tests = {0};                                               \
        add_tests(&tests);                                               \
        printf("%s: %d tests passed on Windows\n", #name, tests.passed); \
        return tests.passed == 0;                                        \
    }                                                                    \
    static void add_tests(TCase *tests)

#endif
