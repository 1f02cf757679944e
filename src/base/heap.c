#include "base/heap.h"

enum {
    ARITY = 4
};

static inline bool precedes(const rh_heap_entry *a, const rh_heap_entry *b) {
    return a->key < b->key || (a->key == b->key && a->order < b->order);
}

static inline void place(rh_heap *heap, size_t index, rh_heap_entry entry) {
    heap->entries[index] = entry;
    entry.node->slot = index + 1;
}

static void sift_up(rh_heap *heap, size_t index, rh_heap_entry entry) {
    while (index > 0 && precedes(&entry, &heap->entries[(index - 1) / ARITY])) {
        place(heap, index, heap->entries[(index - 1) / ARITY]);
        index = (index - 1) / ARITY;
    }
    place(heap, index, entry);
}

static void sift_down(rh_heap *heap, size_t index, rh_heap_entry entry) {
    for (size_t first = index * ARITY + 1; first < heap->count; first = index * ARITY + 1) {
        size_t least = first;
        size_t end = MIN(first + ARITY, heap->count);
        for (size_t child = first + 1; child < end; child++) {
            if (precedes(&heap->entries[child], &heap->entries[least]))
                least = child;
        }
        if (!precedes(&heap->entries[least], &entry))
            break;
        place(heap, index, heap->entries[least]);
        index = least;
    }
    place(heap, index, entry);
}

void rh_heap_set(rh_heap *heap, rh_heap_node *node, double key) {
    rh_heap_entry entry = {key, heap->next_order++, node};
    if (node->slot == 0) {
        if (heap->count == heap->room) {
            heap->room = heap->room * 2 + 64;
            heap->entries = g_renew(rh_heap_entry, heap->entries, heap->room);
        }
        sift_up(heap, heap->count++, entry);
    } else if (precedes(&entry, &heap->entries[node->slot - 1])) {
        sift_up(heap, node->slot - 1, entry);
    } else {
        sift_down(heap, node->slot - 1, entry);
    }
}

rh_heap_node *rh_heap_pop(rh_heap *heap) {
    rh_heap_node *least = heap->entries[0].node;
    if (--heap->count > 0)
        sift_down(heap, 0, heap->entries[heap->count]);
    least->slot = 0;
    return least;
}

void rh_heap_clear(rh_heap *heap) {
    g_free(heap->entries);
    *heap = (rh_heap){0};
}
