#include "sim/graph/dependencies.h"

#include "engine/std_sort.h"
#include "sim/graph/communication.h"
#include "sim/loggops/loggops.h"

enum {
    OPERATIONS_PER_REPORT = 1 << 12
};

static rh_active_operation *active_of(rh_claim *claim) {
    return RH_CONTAINER_OF(claim, rh_active_operation, claim);
}

static void give_to_stream(rh_claim *claim, rh_task *running) {
    rh_active_operation *active = active_of(claim);
    rh_lane_grant(&active->rank->lanes[active->operation->cpu], active);
}

/* A receive goes on without a stream. So the log of calls has it on a further one, as a non-blocking receive
 * and a wait, which take no time. Returns the call's number, or 0 if there is no log. */
static uint32_t log_receive(const rh_active_operation *active, rh_action action) {
    const rh_graph_rank *rank = active->rank;
    rh_call_log *log = rank->run->job->result->calls;
    if (log == NULL)
        return 0;
    rh_stream_name who = {rank->number, rh_graph_streams(rank->run->graphs, rank->number)};
    double now = rh_scheduler_now(rank->run->job->scheduler);
    action.request = 1 + (uint64_t)(active->operation - rank->graph->operations);
    rh_call_log_add(log, who, now, RH_LOGGED_ACTION, &action);
    uint32_t number = rh_call_log_latest(log, who);
    rh_call_log_add(log, who, now, RH_LOGGED_IDLE, NULL);
    return number;
}

static void post_receive(rh_claim *claim, rh_task *running) {
    rh_active_operation *active = active_of(claim);
    rh_graph_rank *rank = active->rank;
    const rh_graph_run *run = rank->run;
    rh_action action;
    rh_task_follow(running, active->ideal_time);
    rh_active_started(active);
    rh_active_action(active, &action);
    rh_post_operation_receive(run->messages, rh_ranks_at(run->job->ranks, rank->number), &action,
                              &active->message, log_receive(active, action));
    rh_graph_rank_queue_ready(rank);
}

static void set_claim(rh_active_operation *active, void (*grant)(rh_claim *, rh_task *)) {
    const rh_graph_rank *rank = active->rank;
    rh_cpus *cpus = rank->run->job->cpus;
    active->claim.grant = grant;
    active->claim.seniority =
        rank->graph->goes_by_position
            ? (rh_seniority){0, (uint64_t)(active->operation - rank->graph->operations) << 24 |
                                    (uint64_t)rank->number}
            : rh_cpus_seniority(cpus, rh_cpus_turn(cpus), rank->number, active->operation->type);
}

static void queue(rh_active_operation *active) {
    const rh_graph_rank *rank = active->rank;
    const rh_graph_operation *operation = active->operation;
    const rh_job_context *job = rank->run->job;
    rh_cpu *cpu = rank->lanes[operation->cpu].cpu;
    if (rh_operation_has_own_stream(operation)) {
        rh_communication_enqueue(active);
    } else if (operation->type == RH_OPERATION_RECEIVE) {
        set_claim(active, post_receive);
        rh_cpu_await(cpu, &active->claim);
    } else {
        bool needs_nic = operation->type == RH_OPERATION_SEND && job->loggops != NULL;
        set_claim(active, give_to_stream);
        rh_cpu_claim(cpu, &active->claim,
                     needs_nic ? rh_cpus_gate(job->cpus, rank->number, operation->nic, false) : NULL);
    }
}

/* LogGOPSim orders them by type with std::sort, which shuffles those of one type if there are more than 16.
 * That decides the time of a flat broadcast or all-to-all, so its model does the same here. */
void rh_graph_rank_queue_ready(rh_graph_rank *rank) {
    rh_sorted_item *items = (void *)rank->newly_ready->data;
    guint count = rank->newly_ready->len;
    if (count > 1 && rank->run->job->loggops != NULL)
        rh_std_sort(items, count);
    for (guint i = 0; i < count; i++)
        queue(items[i].value);
    if (count > 0)
        g_array_set_size(rank->newly_ready, 0);
}

static void make_ready(rh_graph_rank *rank, const rh_graph_operation *operation, double ideal_time) {
    rh_active_operation *active = rh_pool_take(&rank->run->operations);
    active->message = (rh_counter){.on_completion = rh_active_message_completes};
    active->rank = rank;
    active->operation = operation;
    active->ideal_time = ideal_time;
    active->released_cpu = RH_NO_CPU;
    /* Each rank's graph is read a little at a time, so the hardware does not see these coming. */
    rh_prefetch(rank->graph->records + operation->record, 2);
    rh_prefetch(&rank->graph->edges[operation->first_edge], 2);
    rh_prefetch(operation, 3);
    rh_prefetch(&rank->joins[operation - rank->graph->operations], 2);
    g_array_append_vals(rank->newly_ready, &(rh_sorted_item){operation->type, active}, 1);
}

void rh_graph_rank_begin(rh_graph_rank *rank) {
    rank->newly_ready = g_array_new(FALSE, FALSE, sizeof(rh_sorted_item));
    for (uint32_t index = 0; index < rank->graph->count; index++) {
        if (rank->graph->operations[index].needs == 0)
            make_ready(rank, &rank->graph->operations[index], 0);
    }
    rh_graph_rank_queue_ready(rank);
}

static uint32_t open_join(rh_graph_run *run, uint32_t needs) {
    uint32_t number = run->unused_join != 0 ? run->unused_join : run->joins->len;
    if (number == run->joins->len)
        g_array_set_size(run->joins, number + 1);
    else
        run->unused_join = g_array_index(run->joins, rh_join, number).missing;
    g_array_index(run->joins, rh_join, number) = (rh_join){0, needs};
    return number;
}

static inline void meet_need(rh_graph_rank *rank, uint32_t index, double ideal_time) {
    rh_graph_run *run = rank->run;
    const rh_graph_operation *operation = &rank->graph->operations[index];
    if (operation->needs > 1) {
        if (rank->joins[index] == 0)
            rank->joins[index] = open_join(run, operation->needs);
        rh_join *join = &g_array_index(run->joins, rh_join, rank->joins[index]);
        ideal_time = join->ideal_time = MAX(join->ideal_time, ideal_time);
        if (--join->missing > 0)
            return;
        join->missing = run->unused_join;
        run->unused_join = rank->joins[index];
    }
    make_ready(rank, operation, ideal_time);
}

void rh_active_started(rh_active_operation *active) {
    const rh_edge *edges = active->rank->graph->edges;
    for (uint32_t edge = active->operation->first_edge;
         edge < active->operation[1].first_edge && rh_edge_is_from_start(edges[edge]); edge++)
        meet_need(active->rank, rh_edge_target(edges[edge]), active->ideal_time);
}

static bool is_on(const rh_graph_operation *operation, int cpu) {
    return cpu == RH_EVERY_CPU || (operation->cpu == cpu && !rh_operation_has_own_stream(operation));
}

/* Returns how many of the edges from its end it has not followed. */
static uint32_t release(rh_active_operation *active, int cpu, double ideal_time) {
    const rh_rank_graph *graph = active->rank->graph;
    uint32_t left = 0;
    for (uint32_t edge = active->operation->first_edge; edge < active->operation[1].first_edge; edge++) {
        uint32_t target = rh_edge_target(graph->edges[edge]);
        if (rh_edge_is_from_start(graph->edges[edge]) ||
            is_on(&graph->operations[target], active->released_cpu))
            continue;
        if (is_on(&graph->operations[target], cpu))
            meet_need(active->rank, target, ideal_time);
        else
            left++;
    }
    active->released_cpu = left > 0 ? cpu : RH_EVERY_CPU;
    return left;
}

void rh_active_release_early(rh_active_operation *active, int cpu) {
    release(active, cpu, active->ideal_time);
}

void rh_active_ended(rh_active_operation *active) {
    rh_graph_rank *rank = active->rank;
    rh_graph_run *run = rank->run;
    if (active->operation->type == RH_OPERATION_RECEIVE)
        log_receive(active, (rh_action){.kind = RH_ACTION_WAIT});
    if (active->released_cpu != RH_EVERY_CPU)
        release(active, RH_EVERY_CPU, active->ideal_time);
    rh_graph_rank_queue_ready(rank);
    rank->ideal_time = MAX(rank->ideal_time, active->ideal_time);
    if (active->operation->type == RH_OPERATION_COLLECTIVE && --rank->collectives == 0)
        rh_stream_wake(rank->lanes[0].stream, RH_ON_GRAPH);
    rh_pool_return(&run->operations, active);
    if (--rank->unfinished == 0)
        rh_ranks_wake(run->job->ranks, rank->number, RH_ON_GRAPH);
    if (++run->finished % OPERATIONS_PER_REPORT == 0)
        rh_progress_report(run->job->scenario->progress, "replaying",
                           (double)run->finished / (double)run->job->scenario->source->actions);
}

static void end_when_taken_in(rh_claim *claim, rh_task *running) {
    rh_active_ended(active_of(claim));
}

void rh_active_message_completes(rh_counter *message) {
    rh_active_operation *active = RH_CONTAINER_OF(message, rh_active_operation, message);
    const rh_graph_rank *rank = active->rank;
    const rh_job_context *job = rank->run->job;
    active->ideal_time = MAX(active->ideal_time, message->ideal_time);
    rh_counter_blame(rh_stream_operations(rank->lanes[0].stream), message->latest_partner.time,
                     message->latest_partner.cause);
    /* The first stream accounts for its waiting now, before the others' work blurs the cause. */
    if (rh_stream_has_siblings(rank->lanes[0].stream))
        rh_stream_wake(rank->lanes[0].stream, RH_ON_GRAPH);
    bool is_receive = active->operation->type == RH_OPERATION_RECEIVE;
    int busy_cpu = is_receive && job->loggops != NULL ? rh_loggops_receiving_cpu(job->loggops) : RH_NO_CPU;
    if (message->owed > 0) {
        set_claim(active, give_to_stream);
        rh_cpu_claim(rank->lanes[active->operation->cpu].cpu, &active->claim, NULL);
    } else if (busy_cpu != RH_NO_CPU && release(active, busy_cpu, active->ideal_time) > 0) {
        rh_graph_rank_queue_ready(active->rank);
        set_claim(active, end_when_taken_in);
        rh_cpu_await(rh_cpus_at(job->cpus, rank->number, busy_cpu), &active->claim);
    } else {
        rh_active_ended(active);
    }
}
