#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "The bine broadcast run backwards: each rank reduces what its children send, and passes it "
            "on.",
    .cost = "L(a + nb + ng)",
    .accuracy = RH_EXACT_FOR_POWERS_OF_TWO,
    .paper = RH_BINE_2025,
};

const rh_algorithm rh_reduce_bine = {
    .name = "bine",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .needs_commutativity = true,
    .works_in_place = true,
    .rounds = rh_spread_rounds,
    .round = rh_spread_up,
    .scratch_bytes = rh_spread_scratch,
    .detail = &rh_bine_spread,
};
