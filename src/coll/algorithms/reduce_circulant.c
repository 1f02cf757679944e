#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "The circulant broadcast run backwards: each rank reduces what its children send, and passes "
            "it on.",
    .cost = "(L - 1 + s)(a + n(b + g) / s)",
    .accuracy = RH_EXACT,
    .paper = "Träff, Optimal broadcast schedules in logarithmic time, arXiv 2407.18004",
};

const rh_algorithm rh_reduce_circulant = {
    .name = "circulant",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .needs_commutativity = true,
    .works_in_place = true,
    .rounds = rh_spread_rounds,
    .round = rh_spread_up,
    .scratch_bytes = rh_spread_scratch,
    .detail = &rh_circulant_spread,
    .parameters = RH_SEGMENT_PARAMETERS,
};
