/* NCCL cuts a collective's data over several channels. Each channel is a ring or a tree of all the ranks, and
 * passes between hosts at other ranks, so that together they use every network port of a host. */
#ifndef RH_COLL_NCCL_CHANNELS_H
#define RH_COLL_NCCL_CHANNELS_H

#include "coll/peers.h"

#define RH_NCCL_PAPER "NVIDIA's NCCL 2.18"

#define RH_CHANNELS_PARAMETER \
    { "channels", "how many share the data; if 0, as many as its size and the ranks of a host allow" }
#define RH_CHANNEL_SEGMENTS_PARAMETER \
    { "segments", "how many a channel's data is cut into; if 0, they have 32 to 512 KiB" }

/* Channel number `index` of `count`, whose first ranks lie evenly among those of each host. */
typedef struct {
    const rh_call *call;
    int index, count;
} rh_nccl_channel;

/* For an algorithm whose first parameter is the channels, and that has `each` of them for a rank of a host.
 */
int rh_nccl_channel_count(const rh_call *call, int each);

/* For one whose second parameter is the segments. They pass `depth` ranks, one after another. */
int rh_nccl_segment_count(const rh_call *call, int channels, int depth);

/* Where the channel starts among the ranks of the host, as a position of rh_layout. */
int rh_nccl_first_position(const rh_nccl_channel *channel, int host);

/* A ring takes the hosts in order, and all the ranks of each. Its places are numbered from 0. */
int rh_nccl_ring_place(const rh_nccl_channel *channel, int rank);
int rh_nccl_ring_rank(const rh_nccl_channel *channel, int place);

/* The rank `distance` places further round the ring, for at most one turn either way. */
static inline int rh_nccl_ring_ahead(const rh_nccl_channel *channel, int place, int distance) {
    return rh_nccl_ring_rank(channel, rh_ahead(channel->call, place, distance));
}

/* The channel's part of a range. */
static inline rh_range rh_nccl_share(const rh_nccl_channel *channel, rh_range whole) {
    return rh_piece_of(channel->call, whole, channel->count, channel->index);
}

#endif
