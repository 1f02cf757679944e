/* Decodes one rank's file of a Chakra trace. */
#ifndef RH_TRACE_CHAKRA_NODES_H
#define RH_TRACE_CHAKRA_NODES_H

#include "base/error.h"

typedef enum {
    RH_CHAKRA_INVALID,
    RH_CHAKRA_METADATA,
    RH_CHAKRA_LOAD,
    RH_CHAKRA_STORE,
    RH_CHAKRA_COMPUTE,
    RH_CHAKRA_SEND,
    RH_CHAKRA_RECEIVE,
    RH_CHAKRA_COLLECTIVE,
} rh_chakra_type;

typedef enum {
    RH_CHAKRA_IS_CPU_OP,
    RH_CHAKRA_COMM_TYPE,
    RH_CHAKRA_COMM_SIZE,
    RH_CHAKRA_COMM_SRC,
    RH_CHAKRA_COMM_DST,
    RH_CHAKRA_COMM_TAG,
    RH_CHAKRA_NUM_OPS,
    RH_CHAKRA_NUMBER_COUNT
} rh_chakra_number;

extern const char *const rh_chakra_number_names[RH_CHAKRA_NUMBER_COUNT];

typedef struct {
    uint64_t id, microseconds;
    double numbers[RH_CHAKRA_NUMBER_COUNT]; /* NaN where the node has no such attribute */
    const char *group;                      /* interned, or NULL */
    uint32_t type;
    uint32_t position; /* in the file, from 1. It stands for a line */
    uint32_t first_dependency, dependencies;
} rh_chakra_node;

typedef struct {
    GArray *nodes;        /* in the order of their ids */
    GArray *dependencies; /* ids. Control dependencies are left out, since they form cycles */
    GPtrArray *metadata;  /* the input values of its metadata nodes */
} rh_chakra_rank;

/* It needs clearing even after an error. */
bool rh_chakra_rank_read(rh_chakra_rank *rank, const char *path, GError **error);
void rh_chakra_rank_clear(rh_chakra_rank *rank);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_chakra_rank, rh_chakra_rank_clear)

/* False if no node has that id. */
bool rh_chakra_rank_find(const rh_chakra_rank *rank, uint64_t id, uint32_t *index);

#endif
