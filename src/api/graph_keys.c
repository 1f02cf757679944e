#include "api/graph_keys.h"

#include "base/limits.h"
#include "trace/chakra/chakra.h"

/* clang-format off */
const rh_key rh_groups_keys[] = {
    {"groups", "FILE.json", "The process groups of a Chakra trace, as in {\"1\": [0, 2]}",
     rh_read_text, offsetof(rh_graph_options, groups),
     .traits = RH_KEY_SHAPES | RH_KEY_OF_READING | RH_KEY_INPUT | RH_KEY_ANY_TEXT},
    {0},
};

const rh_key rh_copies_keys[] = {
    {"ranks", "N", "Let one rank's graph, such as one Chakra file, stand for\n"
                   "so many ranks of a data-parallel job",
     rh_read_count, offsetof(rh_graph_options, ranks), .traits = RH_KEY_SHAPES | RH_KEY_OF_READING,
     .noun = "the number of ranks", .least = 1, .most = RH_MAX_RANKS, .letter = 'n'},
    {0},
};
/* clang-format on */
