#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "The binary broadcast run backwards: each rank reduces what its children send, and passes it "
            "on.",
    .cost = "(L - 2 + s)(a + 2n(b + g) / s)",
    .paper = RH_PJESIVAC_2007,
};

const rh_algorithm rh_reduce_binary = {
    .name = "binary",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .needs_commutativity = true,
    .works_in_place = true,
    .rounds = rh_spread_rounds,
    .round = rh_spread_up,
    .scratch_bytes = rh_spread_scratch,
    .detail = &rh_binary_spread,
    .parameters = RH_SEGMENT_PARAMETERS,
    .smpi_names = {"ompi_binary"},
};
