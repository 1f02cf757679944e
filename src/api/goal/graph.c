/* An operation keeps its place and its edges. A collective becomes its messages, between two empty calcs. */
#include "api/goal/ranks.h"

#include "action/codec.h"
#include "base/arrays.h"

/* The labels that stand for an operation's start and its end. */
typedef struct {
    uint32_t first, last;
} span;

/* The operations, in an order that their dependencies allow. For g_free. */
static uint32_t *sorted(const rh_rank_graph *graph) {
    uint32_t *order = g_new(uint32_t, graph->count + 1);
    rh_graph_sort(graph, order);
    return order;
}

/* Collectives get their turns as ranks first have them. That can miss an order, but never finds a false one.
 */
bool rh_collectives_have_one_order(const rh_source *source) {
    const rh_graphs *graphs = source->graphs;
    g_autofree uint32_t *turns = rh_new_zeroed(uint32_t, graphs->collectives + 1);
    rh_list_storage storage = {0};
    uint32_t given = 0;
    bool rises = true;
    for (int rank = 0; rank < graphs->count && graphs->collectives > 0; rank++) {
        const rh_rank_graph *graph = &graphs->of_rank[rank];
        g_autofree uint32_t *order = sorted(graph);
        for (uint32_t i = 0, last = 0; i < graph->count; i++) {
            if (graph->operations[order[i]].type != RH_OPERATION_COLLECTIVE)
                continue;
            rh_action action;
            rh_operation_action(graphs, rank, order[i], &action, &storage);
            turns[action.number] = turns[action.number] != 0 ? turns[action.number] : ++given;
            rises = rises && turns[action.number] > last;
            last = turns[action.number];
        }
    }
    rh_list_storage_clear(&storage);
    return rises;
}

static span write_operation(rh_goal_writing *writing, const rh_graph_operation *operation,
                            const rh_action *action, bool follows_push) {
    rh_goal_schedule *schedule = writing->schedule;
    rh_goal_units units = {operation->cpu, operation->nic};
    bool is_message = operation->type == RH_OPERATION_SEND || operation->type == RH_OPERATION_RECEIVE;
    double seconds = operation->type == RH_OPERATION_WORK ? rh_goal_seconds(writing, action) : 0;
    uint32_t first = is_message
                         ? rh_goal_side(schedule, action, operation->type == RH_OPERATION_SEND, units, NULL)
                         : rh_goal_calc(schedule, seconds, units, NULL);
    rh_goal_count_mode(writing, action);
    writing->lost.pushes += operation->is_pushed;
    if (operation->type != RH_OPERATION_COLLECTIVE && !follows_push)
        return (span){first, first};
    g_autoptr(GArray) front = rh_goal_front_new();
    rh_goal_front_add(front, first, false);
    if (operation->type == RH_OPERATION_COLLECTIVE) {
        /* A graph's collectives run beside all its CPUs. */
        uint8_t spare_cpu = (uint8_t)MIN(writing->source->graphs->cpus, RH_MOST_CPUS - 1);
        rh_goal_expand(writing->expander, action, (uint32_t)action->number, units, spare_cpu, front);
        writing->collectives |= RH_FOR(action->collective);
    }
    return (span){first, rh_goal_calc(schedule, 0, units, front)};
}

/* A send of GOAL's may wait for its receive. So a receive that follows a pushed send is posted when that
 * starts, and only its end waits for the send's. Otherwise a ring would deadlock. */
static bool is_receive_after_push(const rh_rank_graph *graph, uint32_t index, rh_edge edge) {
    return graph->operations[index].is_pushed && !rh_edge_is_from_start(edge) &&
           graph->operations[rh_edge_target(edge)].type == RH_OPERATION_RECEIVE;
}

static void write_edges(const rh_goal_schedule *schedule, const rh_rank_graph *graph, uint32_t index,
                        const span *spans) {
    for (uint32_t i = graph->operations[index].first_edge; i < graph->operations[index + 1].first_edge; i++) {
        rh_edge edge = graph->edges[i];
        span target = spans[rh_edge_target(edge)];
        bool is_eased = is_receive_after_push(graph, index, edge);
        if (is_eased || rh_edge_is_from_start(edge))
            rh_goal_require(schedule, target.first, rh_edge_to(spans[index].first, true));
        if (!rh_edge_is_from_start(edge))
            rh_goal_require(schedule, is_eased ? target.last : target.first,
                            rh_edge_to(spans[index].last, false));
    }
}

static void chain_collectives(const rh_goal_schedule *schedule, const rh_rank_graph *graph,
                              const span *spans) {
    g_autofree uint32_t *order = sorted(graph);
    for (uint32_t i = 0, last = 0; i < graph->count; i++) {
        if (graph->operations[order[i]].type != RH_OPERATION_COLLECTIVE)
            continue;
        if (last > 0)
            rh_goal_require(schedule, spans[order[i]].first, rh_edge_to(last, false));
        last = spans[order[i]].last;
    }
}

void rh_goal_write_graph(rh_goal_writing *writing, bool is_ordered) {
    const rh_graphs *graphs = writing->source->graphs;
    int rank = writing->schedule->rank;
    const rh_rank_graph *graph = rh_graph_of_rank(graphs, rank);
    g_autofree span *spans = rh_new_zeroed(span, graph->count + 1);
    g_autofree bool *follows_push = rh_new_zeroed(bool, graph->count + 1);
    for (uint32_t index = 0; index < graph->count; index++) {
        for (uint32_t i = graph->operations[index].first_edge; i < graph->operations[index + 1].first_edge;
             i++)
            follows_push[rh_edge_target(graph->edges[i])] |=
                is_receive_after_push(graph, index, graph->edges[i]);
    }
    rh_list_storage storage = {0};
    for (uint32_t index = 0; index < graph->count; index++) {
        rh_action action;
        rh_operation_action(graphs, rank, index, &action, &storage);
        spans[index] = write_operation(writing, &graph->operations[index], &action, follows_push[index]);
    }
    rh_list_storage_clear(&storage);
    for (uint32_t index = 0; index < graph->count; index++)
        write_edges(writing->schedule, graph, index, spans);
    if (is_ordered)
        chain_collectives(writing->schedule, graph, spans);
}
