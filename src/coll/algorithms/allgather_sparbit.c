#include "coll/catalogue.h"
#include "coll/shifted_trees.h"

static const rh_about ABOUT = {
    .idea = "Bruck's with the distances reversed: the first message goes farthest and has one block, and "
            "the largest goes to a neighbour.",
    .cost = "La + fnb",
    .accuracy = RH_EXACT,
    .paper = "Loch and Koslovski, Sparbit: a new logarithmic-cost and data locality-aware MPI Allgather "
             "algorithm, 2021",
};

static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_shifted_allgather(call, call->ranks, rank, round, steps);
}

const rh_algorithm rh_allgather_sparbit = {
    .name = "sparbit",
    .about = &ABOUT,
    .collectives = RH_ALLGATHERS,
    .works_in_place = true,
    .rounds = rh_log_rounds,
    .round = make_round,
    .scratch_bytes = rh_two_vectors,
};
