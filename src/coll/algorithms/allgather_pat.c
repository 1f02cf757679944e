#include "coll/catalogue.h"
#include "coll/shifted_trees.h"

static const rh_about ABOUT = {
    .idea = "Parallel aggregated trees: each block spreads along a binomial tree of its own, farthest "
            "rank first, and blocks that go the same way share a message. Past a limit on a message's "
            "blocks, the subtrees are walked one edge at a time, which bounds the buffers.",
    .cost = "(p / 4 + 1)a + fnb",
    .paper = "arXiv 2506.20252",
};

static int count_rounds(const rh_call *call, int rank) {
    return rh_shifted_rounds(call, rh_parameter_of(call, 0));
}

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_shifted_allgather(call, rh_parameter_of(call, 0), rank, round, steps);
}

const rh_algorithm rh_allgather_pat = {
    .name = "pat",
    .about = &ABOUT,
    .collectives = RH_ALLGATHERS,
    .works_in_place = true,
    .rounds = count_rounds,
    .round = make_round,
    .scratch_bytes = rh_two_vectors,
    .parameters = {{"blocks", "the most in one message, rounded down to a power of two", .preset = 4,
                    .least = 1}},
};
