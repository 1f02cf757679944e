/* These run on both builds: with mmap, and without. `make check-windows` runs them under Wine. */
#include "config.h"

#include "fold/fold.h"
#include "suites.h"

#include <string.h>

#define MIB ((size_t)1 << 20)

START_TEST(private_buffers_keep_their_bytes) {
    rh_fold *fold = rh_fold_new(RH_BUFFERS_PRIVATE);
    char *first = rh_fold_alloc(fold, 3 * MIB);
    char *second = rh_fold_alloc(fold, 3 * MIB);
    memset(first, 'a', 3 * MIB);
    memset(second, 'b', 3 * MIB);
    rh_fold_copy(fold, second + 1, first, 2);
    ck_assert_mem_eq(second, "baab", 4);
    ck_assert_int_eq(first[3 * MIB - 1], 'a');
    ck_assert(!rh_fold_contains(fold, first, 1));
    rh_fold_free(fold, first);
    rh_fold_destroy(fold);
}
END_TEST

START_TEST(impossible_sizes_fail_and_empty_ones_do_not) {
    rh_fold *fold = rh_fold_new(_i == 0 ? RH_BUFFERS_FOLDED : RH_BUFFERS_PRIVATE);
    ck_assert_ptr_null(rh_fold_alloc(fold, SIZE_MAX));
    ck_assert_ptr_null(rh_fold_alloc(fold, SIZE_MAX / 4));
    ck_assert_ptr_nonnull(rh_fold_alloc(fold, 0));
    rh_fold_free(fold, NULL);
    rh_fold_destroy(fold);
}
END_TEST

#if defined(HAVE_MMAP) && defined(HAVE_MEMFD_CREATE)

#include <sys/resource.h>

START_TEST(folded_buffers_alias_one_block) {
    rh_fold *fold = rh_fold_new(RH_BUFFERS_FOLDED);
    volatile char *large = rh_fold_alloc(fold, 64 * MIB);
    volatile char *small = rh_fold_alloc(fold, 100);
    large[63 * MIB + 5] = 'x';
    ck_assert_int_eq(large[5], 'x');
    ck_assert_int_eq(small[5], 'x');
    rh_fold_destroy(fold);
}
END_TEST

START_TEST(terabytes_take_no_memory_and_few_mappings) {
    struct rusage before;
    struct rusage after;
    getrusage(RUSAGE_SELF, &before);
    rh_fold *fold = rh_fold_new(RH_BUFFERS_FOLDED);
    size_t bytes = (size_t)32 << 30;
    for (int i = 0; i < 100000; i++) {
        char *buffer = rh_fold_alloc(fold, bytes);
        buffer[bytes - 1] = 1;
        rh_fold_copy(fold, buffer, buffer + 1, bytes - 1);
    }
    getrusage(RUSAGE_SELF, &after);
    ck_assert_int_lt(after.ru_maxrss - before.ru_maxrss, 10000);
    rh_fold_destroy(fold);
}
END_TEST

START_TEST(folded_bytes_are_never_copied) {
    rh_fold *fold = rh_fold_new(RH_BUFFERS_FOLDED);
    char *folded = rh_fold_alloc(fold, 4);
    char own[] = "own";
    g_strlcpy(folded, "fld", 4);
    rh_fold_copy(fold, own, folded, 4);
    rh_fold_copy(fold, folded, own, 4);
    ck_assert_str_eq(own, "own");
    ck_assert_str_eq(folded, "fld");
    rh_fold_destroy(fold);
}
END_TEST

START_TEST(a_buffer_outlives_growth_and_is_not_folded_once_freed) {
    rh_fold *fold = rh_fold_new(RH_BUFFERS_FOLDED);
    char *small = rh_fold_alloc(fold, MIB);
    char *large = rh_fold_alloc(fold, 100 * MIB);
    small[MIB - 1] = 1;
    ck_assert(rh_fold_contains(fold, small + 8, MIB - 8) && rh_fold_contains(fold, large, 100 * MIB));
    rh_fold_free(fold, large);
    ck_assert(rh_fold_contains(fold, small, 1) && !rh_fold_contains(fold, large + 1, 1));
    rh_fold_free(fold, small);
    ck_assert(!rh_fold_contains(fold, small, 1));
    rh_fold_destroy(fold);
}
END_TEST

START_TEST(unread_buffers_are_aliased_as_far_as_addresses_go) {
    rh_fold *fold = rh_fold_new(RH_BUFFERS_FOLDED);
    volatile char *possible = rh_fold_alloc_unread(fold, 64 * MIB);
    volatile char *impossible = rh_fold_alloc_unread(fold, SIZE_MAX);
    possible[63 * MIB + 5] = 'x';
    ck_assert_int_eq(impossible[5], 'x');
    rh_fold_destroy(fold);
}
END_TEST

static void add_tests_of_this_build(TCase *tests) {
    tcase_add_test(tests, unread_buffers_are_aliased_as_far_as_addresses_go);
    tcase_add_test(tests, folded_buffers_alias_one_block);
    tcase_add_test(tests, terabytes_take_no_memory_and_few_mappings);
    tcase_add_test(tests, folded_bytes_are_never_copied);
    tcase_add_test(tests, a_buffer_outlives_growth_and_is_not_folded_once_freed);
}

#else

START_TEST(without_mmap_folded_buffers_are_private) {
    rh_fold *fold = rh_fold_new(RH_BUFFERS_FOLDED);
    char *first = rh_fold_alloc(fold, 4);
    char *second = rh_fold_alloc(fold, 4);
    rh_fold_copy(fold, first, "one", 4);
    rh_fold_copy(fold, second, "two", 4);
    ck_assert_str_eq(first, "one");
    ck_assert(!rh_fold_is_available() && rh_fold_mode(fold) == RH_BUFFERS_PRIVATE);
    rh_fold_destroy(fold);
}
END_TEST

static void add_tests_of_this_build(TCase *tests) {
    tcase_add_test(tests, without_mmap_folded_buffers_are_private);
}

#endif

SUITE(fold) {
    tcase_add_test(tests, private_buffers_keep_their_bytes);
    tcase_add_loop_test(tests, impossible_sizes_fail_and_empty_ones_do_not, 0, 2);
    add_tests_of_this_build(tests);
}
