#include "action/graph.h"

#include "action/codec.h"
#include "base/arrays.h"
#include "base/heap.h"

#include <sys/mman.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20
};

void *rh_graph_allocate(size_t bytes) {
    char *memory = g_malloc0(bytes);
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE_BYTES;
    if (bytes > skipped + HUGE_PAGE_BYTES)
        madvise(memory + skipped, bytes - skipped, MADV_HUGEPAGE);
    return memory;
}

void rh_operation_action(const rh_graphs *graphs, int rank, uint32_t index, rh_action *action,
                         rh_list_storage *storage) {
    const rh_rank_graph *graph = rh_graph_of_rank(graphs, rank);
    const uint8_t *at = graph->records + graph->operations[index].record;
    uint64_t length = 0;
    bool is_whole = rh_varint_take(&at, graph->records + graph->operations[index + 1].record, &length) &&
                    rh_action_decode(at, length, action, storage);
    g_assert(is_whole);
    action->place = (rh_place){graph->file, graph->first_line + action->place.line};
    if (graphs->copies <= 1 || action->kind != RH_ACTION_COLLECTIVE)
        return;
    /* A rank's input stays the same, so these cut it into more blocks, of whole elements. */
    if (action->collective == RH_ALLTOALL || action->collective == RH_REDUCE_SCATTER ||
        action->collective == RH_SCATTER) {
        uint64_t element = MAX(action->element_bytes, 1);
        uint64_t row = element * (uint64_t)graphs->copies;
        action->recv.bytes = (action->recv.bytes + row - 1) / row * element;
    }
}

/* A scan finds most operations ready when it reaches them. The heap holds those that it had to pass. */
uint32_t rh_graph_sort(const rh_rank_graph *graph, uint32_t *order) {
    g_autofree uint32_t *met = rh_new_zeroed(uint32_t, graph->count + 1);
    g_autofree rh_heap_node *nodes = rh_new_zeroed(rh_heap_node, graph->count + 1);
    rh_heap passed = {0};
    uint32_t sorted = 0;
    for (uint32_t scanned = 0; scanned < graph->count || passed.count > 0;) {
        uint32_t index = passed.count > 0 ? (uint32_t)(rh_heap_pop(&passed) - nodes) : scanned++;
        const rh_graph_operation *operation = &graph->operations[index];
        if (met[index] < operation->needs)
            continue;
        order[sorted++] = index;
        for (uint32_t edge = operation->first_edge; edge < operation[1].first_edge; edge++) {
            uint32_t target = rh_edge_target(graph->edges[edge]);
            if (++met[target] == graph->operations[target].needs && target < scanned)
                rh_heap_set(&passed, &nodes[target], target);
        }
    }
    rh_heap_clear(&passed);
    return sorted;
}
