#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "The k-nomial broadcast run backwards: each rank reduces what its children send, and passes "
            "it on.",
    .cost = "K(a + (k - 1)n(b + g))",
    .accuracy = RH_EXACT_FOR_POWERS_OF_RADIX,
};

const rh_algorithm rh_reduce_k_nomial = {
    .name = "k-nomial",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .needs_commutativity = true,
    .works_in_place = true,
    .rounds = rh_spread_rounds,
    .round = rh_spread_up,
    .scratch_bytes = rh_spread_scratch,
    .detail = &rh_k_nomial_spread,
    .parameters = {{"radix", "how many times the ranks that are reached grow in a round", .preset = 4,
                    .least = 2}},
};
