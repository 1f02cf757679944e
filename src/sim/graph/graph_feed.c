#include "sim/graph/graph_feed.h"

#include "sim/graph/dependencies.h"

typedef struct {
    rh_feed interface;
    rh_graph_run run;
} graph_feed;

static void begin_rank(rh_graph_run *run, int number) {
    const rh_job_context *job = run->job;
    const rh_rank_graph *graph = rh_graph_of_rank(run->graphs, number);
    rh_graph_rank *rank = &run->ranks[number];
    *rank = (rh_graph_rank){.run = run,
                            .graph = graph,
                            .number = number,
                            .unfinished = graph->count,
                            .joins = run->join_numbers + run->operations_begun,
                            .lanes = g_new0(rh_lane, (size_t)rh_graph_streams(run->graphs, number))};
    run->operations_begun += graph->count;
    for (rh_stream *stream = rh_ranks_stream(job->ranks, number); stream != NULL;
         stream = rh_stream_next_sibling(stream)) {
        int lane = rh_stream_number(stream);
        /* LogGOPS takes a message in on the CPU with its sender's number, so the last lane is past all. */
        rank->lanes[lane] =
            (rh_lane){.cpu = rh_cpus_at(job->cpus, number, lane < graph->cpus ? lane : run->graphs->cpus),
                      .stream = stream};
    }
    rh_graph_rank_begin(rank);
}

static rh_lane *lane_of(const rh_graph_rank *rank, const rh_stream *stream) {
    return &rank->lanes[rh_stream_number(stream)];
}

/* `action` is NULL when the lane's operation ends. */
static void count_overlap(const rh_graph_rank *rank, rh_lane *lane, const rh_action *action) {
    const rh_job_context *job = rank->run->job;
    int computations = action != NULL && rh_action_is_computation(action);
    int collectives = action != NULL && action->kind == RH_ACTION_COLLECTIVE;
    if (lane->computations != computations || lane->collectives != collectives)
        rh_overlap_change(&job->result->overlaps[rank->number], rh_scheduler_now(job->scheduler),
                          computations - lane->computations, collectives - lane->collectives);
    lane->computations = computations;
    lane->collectives = collectives;
}

/* A pushed send keeps its stream until it has arrived. Any other goes on by itself. */
static void post_send(void *context, rh_stream *stream) {
    rh_active_operation *active = context;
    rh_point_to_point *messages = active->rank->run->messages;
    if (active->operation->is_pushed) {
        rh_post_operation_send(messages, stream, rh_stream_operations(stream), true);
        return;
    }
    lane_of(active->rank, stream)->running = NULL;
    rh_post_operation_send(messages, stream, &active->message, false);
    if (active->message.pending == 0)
        rh_active_ended(active);
}

static void begin_send(rh_active_operation *active, rh_stream *stream) {
    const rh_graph_run *run = active->rank->run;
    const rh_graph_operation *operation = active->operation;
    bool is_overlapped = operation->first_edge < operation[1].first_edge &&
                         rh_edge_is_from_start(active->rank->graph->edges[operation->first_edge]);
    rh_stream_begin_call(stream, "send");
    rh_stream_set_activity(stream, RH_IN_MESSAGES, RH_WAIT_TRANSFERS);
    rh_protocol protocol = rh_prepare_operation_send(run->messages, stream, !is_overlapped);
    if (run->job->loggops != NULL && rh_protocol_frees_sender(protocol) && !operation->is_pushed)
        rh_active_release_early(active, RH_EVERY_CPU);
    rh_stream_then(stream, post_send, active);
}

static rh_fed begin_operation(rh_lane *lane, rh_action *action) {
    rh_active_operation *active = lane->running = g_steal_pointer(&lane->granted);
    const rh_graph_operation *operation = active->operation;
    rh_task *task = rh_stream_task(lane->stream);
    rh_task_follow(task, active->ideal_time);
    active->ideal_time = rh_task_ideal_time(task);
    rh_task_set_units(task, operation->cpu, operation->nic);
    rh_task_set_holds_cpu(task, !rh_operation_has_own_stream(operation));
    rh_active_action(active, action);
    /* A message that has come is here only to have its overhead paid. */
    if (active->message.owed > 0) {
        rh_stream_begin_call(lane->stream, "recv");
        rh_stream_set_activity(lane->stream, RH_IN_MESSAGES, RH_WAIT_TRANSFERS);
        rh_task_sleep(task, active->message.owed);
        return RH_FED_PAUSE;
    }
    rh_active_started(active);
    if (operation->type == RH_OPERATION_SEND)
        begin_send(active, lane->stream);
    else if (operation->type == RH_OPERATION_WORK && !active->rank->graph->goes_by_position)
        rh_active_release_early(active, operation->cpu);
    rh_graph_rank_queue_ready(active->rank);
    count_overlap(active->rank, lane, action);
    return operation->type == RH_OPERATION_SEND ? RH_FED_PAUSE : RH_FED_ACTION;
}

/* After a send, LogGOPS releases the CPU itself. */
static void end_operation(rh_graph_rank *rank, rh_lane *lane) {
    rh_task *task = rh_stream_task(lane->stream);
    bool is_communication = rh_stream_number(lane->stream) == rank->graph->cpus;
    bool has_lane = rh_task_holds_cpu(task) || (is_communication && lane->running != NULL);
    count_overlap(rank, lane, NULL);
    if (lane->running != NULL) {
        lane->running->ideal_time = rh_task_ideal_time(task);
        rh_active_ended(g_steal_pointer(&lane->running));
    }
    rh_task_set_holds_cpu(task, false);
    if (has_lane)
        rh_cpu_release(lane->cpu);
}

/* While no stream of a rank is at work, the first one's waiting is the rank's. */
static void stand_by(const rh_graph_rank *rank, rh_stream *stream, rh_action *action) {
    bool is_first = rh_stream_number(stream) == 0;
    bool awaits_collective = is_first && rank->collectives > 0;
    *action =
        (rh_action){.kind = RH_ACTION_OPERATION,
                    .place = awaits_collective ? rank->last_collective : (rh_place){rank->graph->file, 0}};
    rh_stream_begin_call(stream, is_first ? "wait" : "idle");
    rh_stream_stand_by(stream, (rh_blocked_on){.kind = RH_ON_GRAPH}, NULL, NULL);
    if (is_first)
        rh_stream_set_activity(stream, awaits_collective ? RH_IN_COLLECTIVES : RH_IN_MESSAGES,
                               awaits_collective ? RH_WAIT_COLLECTIVES : RH_WAIT_TRANSFERS);
}

static rh_fed next(rh_feed *interface, rh_stream *stream, rh_action *action) {
    rh_graph_run *run = &RH_CONTAINER_OF(interface, graph_feed, interface)->run;
    rh_graph_rank *rank = &run->ranks[rh_stream_rank_number(stream)];
    if (rank->lanes == NULL)
        begin_rank(run, rh_stream_rank_number(stream));
    rh_lane *lane = lane_of(rank, stream);
    end_operation(rank, lane);
    if (lane->granted != NULL)
        return begin_operation(lane, action);
    if (rank->unfinished > 0) {
        stand_by(rank, stream, action);
        return RH_FED_PAUSE;
    }
    rh_task_follow(rh_stream_task(stream), rank->ideal_time);
    return RH_FED_END;
}

static void cut_short(rh_feed *interface, rh_stream *stream) {
    const rh_graph_rank *rank =
        &RH_CONTAINER_OF(interface, graph_feed, interface)->run.ranks[rh_stream_rank_number(stream)];
    if (rank->lanes != NULL)
        count_overlap(rank, lane_of(rank, stream), NULL);
}

static void free_feed(rh_feed *interface) {
    graph_feed *feed = RH_CONTAINER_OF(interface, graph_feed, interface);
    rh_graph_run *run = &feed->run;
    for (int number = 0; number < run->job->definitions->ranks; number++) {
        g_free(run->ranks[number].lanes);
        g_clear_pointer(&run->ranks[number].newly_ready, g_array_unref);
        rh_heap_clear(&run->ranks[number].ready);
        g_queue_clear(&run->ranks[number].promised);
    }
    g_free(run->ranks);
    g_free(run->meetings);
    g_free(run->join_numbers);
    rh_pool_clear(&run->operations);
    g_array_unref(run->joins);
    rh_list_storage_clear(&run->lists);
    interface->data->free(interface->data);
    g_free(feed);
}

rh_feed *rh_graph_feed_new(const rh_job_context *job, rh_point_to_point *messages) {
    const rh_source *source = job->scenario->source;
    graph_feed *feed = g_new(graph_feed, 1);
    *feed = (graph_feed){
        {.data = rh_replay_data_new(job), .next = next, .free = free_feed, .cut_short = cut_short},
        {.job = job,
         .graphs = source->graphs,
         .messages = messages,
         .ranks = g_new0(rh_graph_rank, (size_t)source->ranks),
         .join_numbers = rh_graph_allocate((source->actions + 1) * sizeof(uint32_t)),
         .meetings = g_new0(rh_meeting, source->graphs->collectives),
         .operations.item_size = sizeof(rh_active_operation),
         .joins = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(rh_join)), 1)}};
    return &feed->interface;
}
