#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "A binomial tree on ranks written in base -2, whose messages go to both sides round the ring "
            "and about a third less far. Fewer of them leave a group of switches. Ranks beyond the "
            "largest power of two are served last.",
    .cost = "L(a + nb)",
    .accuracy = RH_EXACT,
    .paper = RH_BINE_2025,
};

static int count_rounds(const rh_call *call) {
    return rh_log_rounds(call, 0);
}

/* Before a round that flips `digits` digits, the ranks that have the data have one more than that alike. */
static bool ends_alike(int position, int digits, int size) {
    const uint32_t odd_digits = 0xAAAAAAAA;
    uint32_t negabinary = (((uint32_t)position + odd_digits) ^ odd_digits) & (uint32_t)(size - 1);
    uint32_t mask = (1U << digits) - 1;
    return (negabinary & mask) == 0 || (negabinary & mask) == mask;
}

static void make_edges(rh_spreading *spreading, int position, int round) {
    const rh_call *call = spreading->call;
    int levels = rh_floor_log2(call->ranks);
    int size = 1 << levels;
    int digits = levels - round;
    rh_range data = rh_output(0, rh_call_bytes(call));
    if (digits == 0) {
        rh_extra_round(spreading->steps, "the ranks beyond the largest power of two are outside the tree");
        if ((position ^ size) < call->ranks)
            rh_spread_send_or_receive(spreading, position < size, position ^ size, data);
    } else if (position < size && ends_alike(position, digits, size)) {
        rh_spread_send_or_receive(spreading, ends_alike(position, digits + 1, size),
                                  rh_swing_peer(position, digits - 1, size), data);
    }
}

const rh_spreading_tree rh_bine_spread = {count_rounds, make_edges, NULL};

const rh_algorithm rh_bcast_bine = {
    .name = "bine",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BCAST),
    .rounds = rh_spread_rounds,
    .round = rh_spread_down,
    .detail = &rh_bine_spread,
};
