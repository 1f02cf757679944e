/* What stands between the ranks' processes and the simulator. */
#ifndef RH_LIVE_FEEDER_STATE_H
#define RH_LIVE_FEEDER_STATE_H

#include "base/pool.h"
#include "live/accesses.h"
#include "live/jitter.h"
#include "live/partition_matching.h"
#include "live/process_manager.h"
#include "live/recording.h"
#include "live/side_by_side.h"
#include "live/single_copies.h"
#include "live/stream_edits.h"
#include "live/threads.h"
#include "live/warnings.h"
#include "sim/live.h"
#include "trace/numbering.h"

/* Owns `partitions` and the fields from `feeds` on, and borrows the rest. */
typedef struct {
    rh_live live;
    rh_shared_segment *segment;
    rh_definitions *definitions;
    rh_processes *processes;
    rh_sites *sites;
    rh_comm_creations *creations;
    rh_partition_matching *partitions;
    rh_process_manager *manager;
    rh_recording *recording; /* may be NULL */
    rh_warnings *warnings;
    rh_feed *feeds; /* by rank, of its first stream */
    rh_accesses accesses;
    rh_live_edits edits;
    rh_numbering *numbering;  /* of regions */
    rh_jitter_filter *jitter; /* may be NULL */
    rh_side_by_side *side_by_side;
    rh_single_copies *copies;
} rh_feeder;

static inline rh_feeder *rh_feeder_of(rh_live *live) {
    return RH_CONTAINER_OF(live, rh_feeder, live);
}

static inline void *rh_feeder_at(const rh_feeder *feeder, rh_offset offset) {
    return rh_arena_at(&feeder->segment->arena, offset);
}

static inline rh_offset rh_feeder_offset(const rh_feeder *feeder, const void *block) {
    return rh_arena_offset(&feeder->segment->arena, block);
}

static inline rh_threads rh_feeder_threads(const rh_feeder *feeder, rh_job *job, int rank) {
    return (rh_threads){job, &feeder->segment->channels[rank], &feeder->feeds[rank], feeder->recording};
}

#endif
