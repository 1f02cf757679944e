/* In a graph trace, a rank's actions are operations, which start when those that they depend on allow it.
 * Dependencies can point anywhere, so a graph is held whole, in about 30 bytes for an operation.
 *
 * As a sequence, for writing and counting, each operation is two actions: RH_ACTION_OPERATION and its own. */
#ifndef RH_ACTION_GRAPH_H
#define RH_ACTION_GRAPH_H

#include "action/action.h"

enum {
    RH_MOST_CPUS = 256, /* of one rank; so too its NICs */
    RH_MOST_OPERATIONS = 1 << 27,
    RH_MOST_DEPENDENCIES = 1 << 30,
};

/* Operations that become ready together are taken in this order, as in LogGOPSim. */
typedef enum {
    RH_OPERATION_SEND,
    RH_OPERATION_RECEIVE,
    RH_OPERATION_WORK,
    RH_OPERATION_COLLECTIVE,
} rh_operation_type;

typedef struct {
    uint32_t record;     /* where its action starts in the rank's records */
    uint32_t first_edge; /* its edges end where the next operation's start */
    uint32_t needs;      /* how many edges lead to it */
    uint8_t type, cpu, nic;
    bool is_pushed;
} rh_graph_operation;

/* An edge leads to an operation that waits for the end of this one, or for its start. Those of the second
 * kind come first. */
typedef uint32_t rh_edge;

static inline rh_edge rh_edge_to(uint32_t target, bool is_from_start) {
    return target << 1 | is_from_start;
}

static inline uint32_t rh_edge_target(rh_edge edge) {
    return edge >> 1;
}

static inline bool rh_edge_is_from_start(rh_edge edge) {
    return (edge & 1) != 0;
}

typedef struct {
    rh_graph_operation *operations; /* and one more, which marks the ends of the records and of the edges */
    rh_edge *edges;
    uint8_t *records;
    const char *file;
    uint64_t first_line; /* the records count from here, which makes them shorter */
    uint32_t count;
    int cpus;
    bool goes_by_position; /* of the operations that are ready, the first listed starts, not the oldest */
    bool has_communication_stream;
} rh_rank_graph;

typedef struct {
    rh_rank_graph *of_rank;
    int count;            /* of those */
    int copies;           /* the ranks that the one graph stands for; otherwise 0 */
    int cpus, nics;       /* the most of any rank */
    uint32_t collectives; /* each is counted once for all its members */
} rh_graphs;

static inline const rh_rank_graph *rh_graph_of_rank(const rh_graphs *graphs, int rank) {
    return &graphs->of_rank[graphs->copies > 0 ? 0 : rank];
}

static inline int rh_graph_streams(const rh_graphs *graphs, int rank) {
    return rh_graph_of_rank(graphs, rank)->cpus + rh_graph_of_rank(graphs, rank)->has_communication_stream;
}

/* Collectives and pushed sends run one at a time, beside all the rank's CPUs. */
static inline bool rh_operation_has_own_stream(const rh_graph_operation *operation) {
    return operation->type == RH_OPERATION_COLLECTIVE || operation->is_pushed;
}

/* Zeros, for g_free. A run reads a little of each rank's graph by turns, which on small pages takes a third
 * of its time, so this asks for huge ones. */
void *rh_graph_allocate(size_t bytes);

struct rh_list_storage;

/* A collective's `number` is the same on all its members, and below `graphs->collectives`. */
void rh_operation_action(const rh_graphs *graphs, int rank, uint32_t index, rh_action *action,
                         struct rh_list_storage *storage);

/* Fills `order` with the operations, each after all that it depends on and otherwise by position. Returns how
 * many those are: fewer than all if there is a cycle. */
uint32_t rh_graph_sort(const rh_rank_graph *graph, uint32_t *order);

#endif
