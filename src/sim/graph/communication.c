#include "sim/graph/communication.h"

static void begin_next(rh_claim *claim, rh_task *running);

static void claim_stream(rh_graph_rank *rank) {
    if (rank->has_claimed || (rank->ready.count == 0 && rank->promised.length == 0))
        return;
    rh_cpus *cpus = rank->run->job->cpus;
    rank->has_claimed = true;
    rank->claim.grant = begin_next;
    rank->claim.seniority =
        rh_cpus_seniority(cpus, rh_cpus_turn(cpus), rank->number, RH_OPERATION_COLLECTIVE);
    rh_cpu_claim(rank->lanes[rank->graph->cpus].cpu, &rank->claim, NULL);
}

static void promise_to_others(const rh_active_operation *begun) {
    for (rh_active_operation *member = begun->rank->run->collectives[begun->collective].members;
         member != NULL; member = member->next_member) {
        if (member == begun)
            continue;
        rh_heap_remove(&member->rank->ready, &member->in_queue);
        g_queue_push_tail(&member->rank->promised, member);
    }
}

static void begin_next(rh_claim *claim, rh_task *running) {
    rh_graph_rank *rank = RH_CONTAINER_OF(claim, rh_graph_rank, claim);
    rh_active_operation *next = g_queue_pop_head(&rank->promised);
    if (next == NULL) {
        next = RH_CONTAINER_OF(rh_heap_pop(&rank->ready), rh_active_operation, in_queue);
        if (next->operation->type == RH_OPERATION_COLLECTIVE)
            promise_to_others(next);
    }
    rh_lane_grant(&rank->lanes[rank->graph->cpus], next);
    rank->has_claimed = false;
    claim_stream(rank);
}

static void make_ready(rh_active_operation *active) {
    const rh_rank_graph *graph = active->rank->graph;
    active->in_queue = (rh_heap_node){0};
    rh_heap_set(&active->rank->ready, &active->in_queue,
                graph->goes_by_position ? (double)(active->operation - graph->operations) : 0);
    claim_stream(active->rank);
}

void rh_communication_enqueue(rh_active_operation *active) {
    rh_graph_rank *rank = active->rank;
    if (active->operation->type != RH_OPERATION_COLLECTIVE) {
        make_ready(active);
        return;
    }
    rh_action action;
    rh_active_action(active, &action);
    rh_graph_collective *collective = &rank->run->collectives[action.number];
    active->collective = (uint32_t)action.number;
    active->next_member = collective->members;
    collective->members = active;
    rank->last_collective = action.place;
    /* The first stream says what an idle rank waits for. */
    if (rank->collectives++ == 0)
        rh_stream_wake(rank->lanes[0].stream, RH_ON_GRAPH);
    const rh_group *group = rh_comm_defined(rank->run->job->definitions, action.comm)->group;
    if (group != NULL && ++collective->count < group->size)
        return;
    for (rh_active_operation *member = active; member != NULL; member = member->next_member) {
        make_ready(member);
    }
}
