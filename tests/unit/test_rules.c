/* The expected choices are read from MPICH 4.0.2's selection files, Open MPI 4.0's fixed rules and
 * SimGrid 3.32's selectors. */
#include "coll/layout.h"
#include "coll/rules.h"
#include "suites.h"

typedef struct {
    rh_collective collective;
    int ranks;
    uint64_t bytes; /* of the vector, or of one block */
    const char *expected;
    bool nonblocking;
    int ranks_per_host;
} choice;

static const rh_algorithm *choose(const char *rules, const choice *wanted, bool commutative) {
    g_autofree int *hosts = g_new(int, wanted->ranks);
    for (int rank = 0; rank < wanted->ranks; rank++)
        hosts[rank] = rank / MAX(1, wanted->ranks_per_host);
    rh_layout layout;
    rh_layout_init(&layout, wanted->ranks, hosts, wanted->ranks);
    rh_call call = {wanted->collective,         wanted->ranks,
                    .recv.each = wanted->bytes, .element_bytes = 1,
                    .commutative = commutative, .nonblocking = wanted->nonblocking,
                    .layout = &layout};
    const rh_algorithm *chosen =
        rh_select(&(rh_selection){.rules = rh_rules_find(rules, RH_NOWHERE, NULL)}, &call, NULL)->algorithm;
    rh_layout_clear(&layout);
    return chosen;
}

static void assert_choices(const char *rules, const choice *choices, size_t count) {
    for (const choice *wanted = choices; wanted < choices + count; wanted++) {
        const char *chosen = choose(rules, wanted, true)->name;
        ck_assert_msg(strcmp(chosen, wanted->expected) == 0, "%s of %d bytes on %d ranks: %s",
                      rh_collective_name(wanted->collective), (int)wanted->bytes, wanted->ranks, chosen);
    }
}

START_TEST(mpich_chooses_by_its_thresholds) {
    static const choice choices[] = {
        {RH_BARRIER, 8, 0, .expected = "dissemination"},
        {RH_BARRIER, 8, 0, "two-level", .ranks_per_host = 2},
        {RH_BCAST, 7, 1 << 20, .expected = "binomial"},
        {RH_BCAST, 8, 12288, .expected = "binomial"},
        {RH_BCAST, 8, 12289, .expected = "scatter-doubling"},
        {RH_BCAST, 8, 524288, .expected = "scatter-doubling"},
        {RH_BCAST, 8, 524289, .expected = "scatter-ring"},
        {RH_BCAST, 9, 12289, .expected = "scatter-ring"},
        {RH_REDUCE, 8, 2048, .expected = "binomial"},
        {RH_REDUCE, 8, 2049, .expected = "rabenseifner"},
        {RH_REDUCE, 5000, 4095, .expected = "binomial"},
        {RH_ALLREDUCE, 4, 8, .expected = "recursive-doubling"},
        {RH_ALLREDUCE, 4, 9, .expected = "rabenseifner"},
        {RH_ALLREDUCE, 100, 63, .expected = "recursive-doubling"},
        {RH_ALLREDUCE, 100, 64, .expected = "rabenseifner"},
        {RH_ALLREDUCE, 4, 2048, "recursive-doubling", .nonblocking = true},
        {RH_REDUCE_SCATTER, 8, 65535, .expected = "recursive-halving"},
        {RH_REDUCE_SCATTER, 8, 65536, .expected = "pairwise"},
        {RH_ALLGATHER, 8, 65535, .expected = "recursive-doubling"},
        {RH_ALLGATHER, 8, 65536, .expected = "ring"},
        {RH_ALLGATHERV, 10, 8191, .expected = "bruck"},
        {RH_ALLGATHERV, 10, 8192, .expected = "ring"},
        {RH_ALLTOALL, 7, 1, .expected = "scattered"},
        {RH_ALLTOALL, 8, 256, .expected = "bruck"},
        {RH_ALLTOALL, 8, 257, .expected = "scattered"},
        {RH_ALLTOALL, 8, 32768, .expected = "scattered"},
        {RH_ALLTOALL, 7, 32769, .expected = "pairwise"},
        {RH_ALLTOALLV, 8, 1 << 20, .expected = "scattered"},
        {RH_GATHER, 8, 1, .expected = "binomial"},
        {RH_SCATTERV, 8, 1, .expected = "flat"},
        {RH_SCAN, 8, 1, "two-level", .ranks_per_host = 4},
        {RH_EXSCAN, 8, 1, "recursive-doubling", .ranks_per_host = 4},
    };
    assert_choices("mpich-flat", choices, G_N_ELEMENTS(choices));
}
END_TEST

/* Real libraries judge the rows for few ranks, in test_mpich_rules.py and test_openmpi_rules.py. */
START_TEST(mpich_splits_by_host_on_many_ranks) {
    static const choice choices[] = {
        {RH_BCAST, 1000, 12287, "by-host", .ranks_per_host = 50},
        {RH_BCAST, 1000, 12288, "binomial", .ranks_per_host = 50},
        {RH_BCAST, 1024, 12288, "by-host-root-first", .ranks_per_host = 64},
        {RH_BCAST, 1024, 524288, "scatter-doubling", .ranks_per_host = 64},
        {RH_REDUCE, 1024, 2048, "by-host-root-last", .ranks_per_host = 64},
        {RH_REDUCE, 1024, 2049, "by-host", .ranks_per_host = 64},
        {RH_ALLREDUCE, 129, 4096, "by-host", .ranks_per_host = 128},
        {RH_ALLREDUCE, 128, 4096, "rabenseifner", .ranks_per_host = 128},
        {RH_ALLREDUCE, 128, 4096, .expected = "rabenseifner"},
    };
    assert_choices("mpich", choices, G_N_ELEMENTS(choices));
}
END_TEST

START_TEST(old_openmpi_weighs_ranks_against_bytes) {
    /* The reduction's lines pass 256 ranks at 433,447.5 and 6,151,172.9 bytes. */
    static const choice choices[] = {
        {RH_REDUCE, 256, 433447, .expected = "segmented-binomial"},
        {RH_REDUCE, 256, 433448, .expected = "chain"},
        {RH_REDUCE, 256, 6151172, .expected = "chain"},
        {RH_REDUCE, 256, 6151173, .expected = "binary"},
        {RH_REDUCE_SCATTER, 1000, 826, .expected = "recursive-halving"},
        {RH_REDUCE_SCATTER, 1000, 827, .expected = "ring"},
        {RH_ALLREDUCE, 10000, 10000, .expected = "reduce-then-bcast"},
        {RH_ALLREDUCE, 10000, 10001, .expected = "ring"},
        {RH_GATHER, 60, 1024, .expected = "linear"},
        {RH_GATHER, 61, 1024, .expected = "binomial"},
    };
    assert_choices("openmpi-4.0", choices, G_N_ELEMENTS(choices));
}
END_TEST

/* smpirun judges the rows for few ranks, in the agreement tests. */
START_TEST(smpi_chooses_alltoall_for_many_ranks) {
    static const struct {
        int ranks;
        uint64_t bruck_below, pairwise_from;
    } rows[] = {{63, 512, 0},       {64, 1024, 262144}, {255, 1024, 262144}, {256, 1024, 32768},
                {511, 1024, 32768}, {512, 512, 262144}, {1023, 512, 262144}, {1024, 512, 0},
                {2048, 1024, 0},    {4096, 2048, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        uint64_t large = rows[i].pairwise_from > 0 ? rows[i].pairwise_from : 1 << 30;
        const choice choices[] = {
            {RH_ALLTOALL, rows[i].ranks, rows[i].bruck_below - 1, .expected = "bruck"},
            {RH_ALLTOALL, rows[i].ranks, rows[i].bruck_below, .expected = "flat"},
            {RH_ALLTOALL, rows[i].ranks, large - 1, .expected = "flat"},
            {RH_ALLTOALL, rows[i].ranks, large, .expected = rows[i].pairwise_from > 0 ? "pairwise" : "flat"},
        };
        assert_choices("smpi", choices, G_N_ELEMENTS(choices));
    }
}
END_TEST

START_TEST(every_call_has_a_rule) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 9000; round++) {
        choice call = {random_below(random, RH_COLLECTIVE_COUNT),
                       1 + random_below(random, 1 << random_below(random, 13)),
                       random_below(random, 1 << random_below(random, 24)),
                       NULL,
                       g_rand_boolean(random),
                       random_below(random, 3)};
        const rh_algorithm *chosen = choose(
            (const char *[]){"mpich", "mpich-flat", "openmpi", "openmpi-4.0", "smpi", "nccl"}[round % 6],
            &call, g_rand_boolean(random));
        ck_assert((chosen->collectives & RH_FOR(call.collective)) != 0);
    }
}
END_TEST

SUITE(rules) {
    tcase_add_test(tests, mpich_chooses_by_its_thresholds);
    tcase_add_test(tests, mpich_splits_by_host_on_many_ranks);
    tcase_add_test(tests, old_openmpi_weighs_ranks_against_bytes);
    tcase_add_test(tests, smpi_chooses_alltoall_for_many_ranks);
    tcase_add_test(tests, every_call_has_a_rule);
}
