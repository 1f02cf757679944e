/* The state of a graph trace as it runs. Private to this folder. */
#ifndef RH_SIM_GRAPH_STATE_H
#define RH_SIM_GRAPH_STATE_H

#include "action/codec.h"
#include "base/heap.h"
#include "sim/messages/point_to_point.h"
#include "sim/schedule/cpus.h"

typedef struct rh_graph_run rh_graph_run;
typedef struct rh_graph_rank rh_graph_rank;

enum {
    RH_NO_CPU = -1,
    RH_EVERY_CPU = -2,
};

/* An operation, from when it is ready until it has ended. */
typedef struct rh_active_operation {
    rh_claim claim;
    rh_counter message; /* of a send or a receive that goes on without a stream */
    rh_graph_rank *rank;
    const rh_graph_operation *operation;
    double ideal_time;
    int released_cpu; /* whose operations no longer wait for this one's end */
    /* Of one that needs the communication stream. */
    uint32_t collective;
    rh_heap_node in_queue;
    struct rh_active_operation *next_member;
} rh_active_operation;

/* One of a rank's CPUs, or its communication stream. */
typedef struct {
    rh_cpu *cpu;
    rh_stream *stream;
    rh_active_operation *granted, *running;
    int computations, collectives; /* 1 while its operation is one */
} rh_lane;

struct rh_graph_rank {
    rh_graph_run *run;
    const rh_rank_graph *graph;
    int number;
    uint32_t unfinished;
    uint32_t *joins; /* by operation: where it is in the run's `joins`, while some of its needs are met */
    rh_lane *lanes;
    GArray *newly_ready;
    double ideal_time;
    /* For the communication stream. */
    rh_claim claim;
    bool has_claimed;
    rh_heap ready;
    GQueue promised;          /* collectives that another member has begun */
    int collectives;          /* that it has reached, and not finished */
    rh_place last_collective; /* that it has reached */
};

/* An operation that waits for several others. */
typedef struct {
    double ideal_time;
    uint32_t missing; /* or, while it is unused, the next unused one */
} rh_join;

typedef struct {
    rh_active_operation *members; /* that have reached it */
    int count;
} rh_meeting;

struct rh_graph_run {
    const rh_job_context *job;
    const rh_graphs *graphs;
    rh_point_to_point *messages;
    rh_graph_rank *ranks;
    rh_meeting *meetings;
    rh_pool operations;
    GArray *joins; /* the first is never used */
    uint32_t unused_join;
    uint32_t *join_numbers; /* the ranks' `joins`, one after another */
    uint64_t operations_begun, finished;
    rh_list_storage lists;
};

static inline void rh_active_action(const rh_active_operation *active, rh_action *action) {
    const rh_graph_rank *rank = active->rank;
    rh_operation_action(rank->run->graphs, rank->number,
                        (uint32_t)(active->operation - rank->graph->operations), action, &rank->run->lists);
}

static inline void rh_lane_grant(rh_lane *lane, rh_active_operation *active) {
    g_assert(lane->granted == NULL && rh_stream_blocked_on(lane->stream)->kind == RH_ON_GRAPH);
    lane->granted = active;
    rh_stream_wake(lane->stream, RH_ON_GRAPH);
}

#endif
