/* A priority queue whose members can change their key. Equal keys leave in the order they were set. */
#ifndef RH_BASE_HEAP_H
#define RH_BASE_HEAP_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

G_BEGIN_DECLS

/* Embedded in each member. All zeros means "not in a heap". */
typedef struct {
    size_t slot;
} rh_heap_node;

typedef struct {
    double key;
    uint64_t order;
    rh_heap_node *node;
} rh_heap_entry;

typedef struct {
    rh_heap_entry *entries;
    size_t count, room;
    uint64_t next_order;
} rh_heap;

/* Inserts the node, or moves it if it is in the heap. */
void rh_heap_set(rh_heap *heap, rh_heap_node *node, double key);
rh_heap_node *rh_heap_pop(rh_heap *heap);
void rh_heap_clear(rh_heap *heap);

static inline bool rh_heap_holds(const rh_heap_node *node) {
    return node->slot != 0;
}

static inline double rh_heap_least_key(const rh_heap *heap) {
    return heap->entries[0].key;
}

G_END_DECLS

#endif
