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

static void follow_paths(search *searching, int reached, int longest) {
    for (int skip = longest; skip >= 0 && searching->found < searching->levels &&
                             reached <= searching->target - searching->skips[searching->found + 1];
         skip--) {
        int next = reached + searching->skips[skip];
        if ((searching->taken >> skip & 1) != 0 ||
            next > searching->target - searching->skips[searching->found] || next >= searching->bound)
            continue;
        follow_paths(searching, next, skip);
        if (searching->found < searching->levels &&
            reached <= searching->target - searching->skips[searching->found + 1] &&
            next < searching->bound) {
            searching->bound = next;
            searching->segments[searching->found++] = skip;
            searching->taken |= 1U << skip;
        }
    }
}

/* Counted from the cycle's first segment: one is of this cycle, and the others of the one before. */
static int segment_received(int ranks, int position, int level) {
    search searching = {.levels = rh_ceil_log2(ranks), .target = ranks + position, .bound = 2 * ranks};
    int first = searching.levels;
    for (int skip = searching.levels, rest = position; skip >= 0; skip--) {
        searching.skips[skip] = rh_circulant_skip(ranks, searching.levels - skip);
        if (searching.skips[skip] <= rest) {
            rest -= searching.skips[skip];
            first = skip;
        }
    }
    searching.taken = 1U << first;
    follow_paths(&searching, 0, searching.levels);
    return searching.segments[level] == searching.levels ? first
                                                         : searching.segments[level] - searching.levels;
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
            rh_spread_send_or_receive(
                spreading, sends, rh_ahead(call, position, sends ? skip : -skip),
                rh_segment(call, rh_output(0, rh_call_bytes(call)), MIN(segment, last)));
    }
}

const rh_spreading_tree rh_circulant_spread = {count_rounds, make_edges, NULL};

const rh_algorithm rh_bcast_circulant = {
    .name = "circulant",
    .about = &ABOUT,
    .collectives = RH_FOR(RH_BCAST),
    .rounds = rh_spread_rounds,
    .round = rh_spread_down,
    .detail = &rh_circulant_spread,
    .parameters = RH_SEGMENT_PARAMETERS,
};
