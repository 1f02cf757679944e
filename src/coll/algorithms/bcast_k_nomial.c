#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "Like binomial, but a rank that has the data sends it to k - 1 others at once. There are "
            "fewer rounds, and each is longer.",
    .cost = "K(a + (k - 1)nb)",
    .accuracy = RH_EXACT_FOR_POWERS_OF_RADIX,
};

static int count_rounds(const rh_call *call) {
    return MAX(1, rh_ceil_log(call->ranks, rh_parameter_of(call, 0)));
}

static int most_children(const rh_call *call) {
    return (int)MIN(rh_parameter_of(call, 0), call->ranks) - 1;
}

static void make_edges(rh_spreading *spreading, int position, int round) {
    const rh_call *call = spreading->call;
    int64_t radix = rh_parameter_of(call, 0);
    int64_t distance = rh_power(radix, count_rounds(call) - 1 - round);
    int64_t head = position - position % (distance * radix);
    rh_range data = rh_output(0, rh_call_bytes(call));
    if (position != head && position % distance == 0)
        rh_spread_receive(spreading, (int)head, data);
    for (int64_t child = head + distance;
         position == head && child < MIN(call->ranks, head + distance * radix); child += distance)
        rh_spread_send(spreading, (int)child, data);
}

const rh_spreading_tree rh_k_nomial_spread = {count_rounds, make_edges, most_children};

const rh_algorithm rh_bcast_k_nomial = {
    .name = "k-nomial",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BCAST),
    .rounds = rh_spread_rounds,
    .round = rh_spread_down,
    .detail = &rh_k_nomial_spread,
    .parameters = {{"radix", "how many times the ranks that are reached grow in a round", .preset = 4,
                    .least = 2}},
};
