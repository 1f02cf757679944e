#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "The double-binary-tree broadcast run backwards: each rank reduces what its children send, "
            "and passes it on.",
    .cost = "(L - 1 + s)(a + n(b + g) / s)",
    .paper = RH_SANDERS_2009,
};

const rh_algorithm rh_reduce_double_binary_tree = {
    .name = "double-binary-tree",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_REDUCE),
    .needs_commutativity = true,
    .works_in_place = true,
    .rounds = rh_spread_rounds,
    .round = rh_spread_up,
    .scratch_bytes = rh_spread_scratch,
    .detail = &rh_double_binary_tree_spread,
    .parameters = RH_SEGMENT_PARAMETERS,
};
