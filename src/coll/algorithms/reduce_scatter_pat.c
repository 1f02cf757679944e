#include "coll/catalogue.h"
#include "coll/shifted_trees.h"

static const rh_about ABOUT = {
    .idea = "The PAT allgather run backwards: the sums for each rank climb a binomial tree of its own, "
            "nearest rank first.",
    .cost = "(p / 4 + 1)a + fn(b + g)",
    .paper = "arXiv 2506.20252",
};

static int count_rounds(const rh_call *call, int rank) {
    return rh_shifted_rounds(call, rh_parameter_of(call, 0));
}

static uint64_t scratch_bytes(const rh_call *call, int rank) {
    return 3 * rh_call_total(call);
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_shifted_reduce_scatter(call, rh_parameter_of(call, 0), rank, round, steps);
}

const rh_algorithm rh_reduce_scatter_pat = {
    .name = "pat",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE_SCATTER),
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = scratch_bytes,
    .needs_commutativity = true,
    .parameters = {{"blocks", "the most in one message, rounded down to a power of two", .preset = 4,
                    .least = 1}},
};
