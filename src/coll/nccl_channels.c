#include "coll/nccl_channels.h"

#include "base/limits.h"

/* NCCL's figures, for its protocol Simple. */
enum {
    MOST_CHANNELS = 32,
    LEAST_CHANNEL_BYTES = 32 << 10,
    LONGEST_SEGMENT = 512 << 10,
};

/* On one host, more channels would only share the same ports of its fabric. */
int rh_nccl_channel_count(const rh_call *call, int each) {
    if (rh_parameter_of(call, 0) > 0)
        return (int)rh_parameter_of(call, 0);
    int most = call->layout->hosts > 1 ? MIN(each * rh_usual_ranks_on_a_host(call), MOST_CHANNELS) : 1;
    return (int)CLAMP(rh_whole_bytes(call) / LEAST_CHANNEL_BYTES, 1, (uint64_t)most);
}

/* Segments are halved while there are too few of them to keep a pipeline of that depth full. */
int rh_nccl_segment_count(const rh_call *call, int channels, int depth) {
    static const struct {
        uint64_t for_each_rank, down_to;
    } WANTED[] = {{8, 128 << 10}, {4, 64 << 10}, {1, 32 << 10}};
    if (rh_parameter_of(call, 1) > 0)
        return (int)rh_parameter_of(call, 1);
    uint64_t bytes = rh_call_bytes(call) / (uint64_t)channels;
    uint64_t segment = LONGEST_SEGMENT;
    for (size_t i = 0; i < G_N_ELEMENTS(WANTED); i++) {
        while (bytes / segment < WANTED[i].for_each_rank * (uint64_t)depth && segment > WANTED[i].down_to)
            segment /= 2;
    }
    return (int)CLAMP((bytes + segment - 1) / segment, 1, RH_MAX_RANKS);
}

int rh_nccl_first_position(const rh_nccl_channel *channel, int host) {
    return (int)((int64_t)channel->index * rh_layout_ranks_on(channel->call->layout, host) / channel->count);
}

/* A ring stays on one rail between two hosts if it leaves the one at the position where it enters the other.
 * It cannot enter and leave a host at the same rank, so neighbouring hosts are entered at different ones. */
static int shift_of_entry(const rh_layout *layout, int host) {
    return host == layout->hosts - 1 && host % 2 == 0 && host > 0 ? 2 : host % 2;
}

/* A ring's way through a host: it enters at position `entry`, and takes the next ones in turn, but keeps the
 * one that is `exit` further on for last. */
typedef struct {
    int ranks, entry, exit;
} way;

static way way_through(const rh_nccl_channel *channel, int host) {
    const rh_layout *layout = channel->call->layout;
    int ranks = rh_layout_ranks_on(layout, host);
    int shift = shift_of_entry(layout, host);
    int exit = (shift_of_entry(layout, (host + 1) % layout->hosts) - shift + 2 * ranks) % ranks;
    return (way){ranks, (rh_nccl_first_position(channel, host) + shift) % ranks, exit > 0 ? exit : ranks - 1};
}

int rh_nccl_ring_place(const rh_nccl_channel *channel, int rank) {
    const rh_layout *layout = channel->call->layout;
    int host = layout->host_of[rank];
    way through = way_through(channel, host);
    int further = (layout->position_of[rank] - through.entry + through.ranks) % through.ranks;
    int turn = further == through.exit ? through.ranks - 1 : further - (further > through.exit);
    return layout->first_member[host] + turn;
}

int rh_nccl_ring_rank(const rh_nccl_channel *channel, int place) {
    const rh_layout *layout = channel->call->layout;
    int host = layout->host_of[layout->members[place]];
    way through = way_through(channel, host);
    int turn = place - layout->first_member[host];
    int further = turn == through.ranks - 1 ? through.exit : turn + (turn >= through.exit);
    return rh_layout_members_of(layout, host)[(through.entry + further) % through.ranks];
}
