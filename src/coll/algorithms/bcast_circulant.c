#include "coll/catalogue.h"
#include "coll/spread.h"

static const rh_about ABOUT = {
    .idea = "Every rank sends the same distance ahead in a round, and the distances cycle through p / 2, "
            "p / 4... rounded up. Each rank works out alone which segment comes when. No broadcast of s "
            "segments has fewer rounds.",
    .cost = "(L - 1 + s)(a + nb / s)",
    .accuracy = RH_EXACT,
    .paper = "Träff, Optimal broadcast schedules in logarithmic time, arXiv 2407.18004",
};

enum {
    MOST_LEVELS = 32
};

/* The search for what a position receives in each of the L rounds of a cycle. The root sends segment e over
 * skip e, and it travels on over longer skips; so a path from the root names a segment by its shortest skip.
 */
typedef struct {
    int levels, found;
    int skips[MOST_LEVELS], segments[MOST_LEVELS];
    uint32_t taken;
    int target, bound; /* the position, one turn on; and the end of the last path that was taken */
} search;

static void follow_paths(search *it, int reached, int longest) {
    for (int skip = longest;
         skip >= 0 && it->found < it->levels && reached <= it->target - it->skips[it->found + 1]; skip--) {
        int next = reached + it->skips[skip];
        if ((it->taken >> skip & 1) != 0 || next > it->target - it->skips[it->found] || next >= it->bound)
            continue;
        follow_paths(it, next, skip);
        if (it->found < it->levels && reached <= it->target - it->skips[it->found + 1] && next < it->bound) {
            it->bound = next;
            it->segments[it->found++] = skip;
            it->taken |= 1U << skip;
        }
    }
}

/* Counted from the cycle's first segment: one is of this cycle, and the others of the one before. */
static int segment_received(int ranks, int position, int level) {
    search it = {.levels = rh_ceil_log2(ranks), .target = ranks + position, .bound = 2 * ranks};
    int first = it.levels;
    for (int skip = it.levels, rest = position; skip >= 0; skip--) {
        it.skips[skip] = rh_circulant_skip(ranks, it.levels - skip);
        if (it.skips[skip] <= rest) {
            rest -= it.skips[skip];
            first = skip;
        }
    }
    it.taken = 1U << first;
    follow_paths(&it, 0, it.levels);
    return it.segments[level] == it.levels ? first : it.segments[level] - it.levels;
}

static int count_rounds(const rh_call *call) {
    return call->ranks > 1 ? rh_segments(call) - 1 + rh_ceil_log2(call->ranks) : 1;
}

/* The first cycle starts part of the way through, so that the last one is whole. */
static void make_edges(rh_spreading *spreading, int position, int round) {
    const rh_call *call = spreading->call;
    int levels = rh_ceil_log2(call->ranks);
    if (levels == 0)
        return;
    int last = rh_segments(call) - 1;
    int level = (round + levels - last % levels) % levels;
    int skip = rh_circulant_skip(call->ranks, levels - level);
    for (int sends = 0; sends <= 1; sends++) {
        int receiver = rh_ahead(call, position, sends * skip);
        int segment = round - level + segment_received(call->ranks, receiver, level);
        if (receiver != 0 && segment >= 0)
            (sends ? rh_spread_send : rh_spread_receive)(
                spreading, rh_ahead(call, position, sends ? skip : -skip),
                rh_segment(call, rh_output(0, rh_call_bytes(call)), MIN(segment, last)));
    }
}

const rh_spread rh_circulant_spread = {count_rounds, make_edges, NULL};

const rh_algorithm rh_bcast_circulant = {
    .name = "circulant",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BCAST),
    .rounds = rh_spread_rounds,
    .round = rh_spread_down,
    .detail = &rh_circulant_spread,
    .parameters = RH_SEGMENT_PARAMETERS,
};
