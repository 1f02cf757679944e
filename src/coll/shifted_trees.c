#include "coll/shifted_trees.h"

/* From the nodes `first`, `first + stride`... to those `length` farther. */
typedef struct {
    int first, stride, length;
} edges;

/* The top levels take a round each. Below them are subtrees, which are walked side by side. */
static int top_levels(const rh_call *call, int64_t limit) {
    return MIN(rh_floor_log2((int)limit), MAX(0, rh_ceil_log2(call->ranks) - 1));
}

int rh_shifted_rounds(const rh_call *call, int64_t limit) {
    int top = top_levels(call, limit);
    return MAX(1, top + (1 << (rh_ceil_log2(call->ranks) - top)) - 1);
}

/* A subtree is walked depth first, and its farthest child first. */
static edges edges_in(const rh_call *call, int64_t limit, int round) {
    int top = top_levels(call, limit);
    int stride = 1 << (rh_log_rounds(call, 0) - MIN(round, top));
    edges found = {0, stride, stride / 2};
    for (int ahead = round - top; ahead > 0; found.length /= 2) {
        bool descends = ahead < found.length;
        found.first += descends ? found.length : 0;
        ahead -= descends ? 1 : found.length;
    }
    return found;
}

/* Calls for each block of the message that reaches `end`, with its place in that message. Returns its bytes.
 */
static uint64_t for_blocks(const rh_call *call, edges used, int end, rh_buffer buffer, rh_range message,
                           void (*step)(rh_steps *, rh_range, rh_range), rh_steps *steps) {
    uint64_t bytes = 0;
    for (int node = used.first + used.length; node < call->ranks; node += used.stride) {
        int owner = rh_ahead(call, end, -node);
        rh_range block = rh_blocks_in(buffer, &call->recv, owner, owner + 1);
        if (step != NULL)
            step(steps, block, rh_part(message, bytes, block.bytes));
        bytes += block.bytes;
    }
    return bytes;
}

static void pack(rh_steps *steps, rh_range block, rh_range packed) {
    rh_copy(steps, packed, block);
}

static void absorb(rh_steps *steps, rh_range block, rh_range packed) {
    rh_reduce(steps, block, packed, false);
}

/* `direction` is 1 away from the roots, and -1 towards them. */
static void use_edges(const rh_call *call, edges used, int rank, int direction, rh_steps *steps) {
    if (used.first + used.length >= call->ranks)
        return;
    bool spreads = direction > 0;
    rh_buffer buffer = spreads ? RH_OUTPUT : RH_SCRATCH;
    int child = rh_ahead(call, rank, used.length);
    rh_range outgoing = rh_slot(spreads ? 0 : 2, rh_call_total(call));
    rh_range incoming = rh_slot(1, rh_call_total(call));
    outgoing.bytes = for_blocks(call, used, spreads ? child : rank, buffer, outgoing, pack, steps);
    incoming.bytes = for_blocks(call, used, spreads ? rank : child, buffer, incoming, NULL, steps);
    rh_exchange(steps, rh_ahead(call, rank, direction * used.length), outgoing,
                rh_ahead(call, rank, -direction * used.length), incoming);
    for_blocks(call, used, spreads ? rank : child, buffer, incoming, spreads ? rh_copy : absorb, steps);
}

void rh_shifted_allgather(const rh_call *call, int64_t limit, int rank, int round, rh_steps *steps) {
    if (round == 0)
        rh_copy(steps, rh_block_from(call, rank), rh_whole_input(call, rank));
    use_edges(call, edges_in(call, limit, round), rank, 1, steps);
}

void rh_shifted_reduce_scatter(const rh_call *call, int64_t limit, int rank, int round, rh_steps *steps) {
    int last = rh_shifted_rounds(call, limit) - 1;
    if (round == 0)
        rh_copy(steps, rh_slot(0, rh_call_total(call)), rh_whole_input(call, rank));
    use_edges(call, edges_in(call, limit, last - round), rank, -1, steps);
    if (round == last)
        rh_copy(steps, rh_whole_output(call, rank), rh_blocks_in(RH_SCRATCH, &call->recv, rank, rank + 1));
}
