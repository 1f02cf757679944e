/* Which host each rank runs on. Ranks fill the slots, and start again when they run out. */
#ifndef RH_PLATFORM_PLACEMENT_H
#define RH_PLATFORM_PLACEMENT_H

#include "base/notes.h"
#include "engine/engine.h"
#include "platform/inputs.h"

/* The domains round which a host's ranks are dealt. */
typedef enum {
    RH_MAP_BY_CORE,
    RH_MAP_BY_NUMA,
    RH_MAP_BY_SOCKET,
} rh_mapping;

typedef struct {
    const char
        *hostfile; /* without one, each host in natural order has a slot for each rank that its cores hold */
    int ranks_per_host; /* in place of the slots, unless it is 0 */
    enum {
        RH_BY_BLOCK,
        RH_ROUND_ROBIN,
        RH_SHUFFLED, /* by block, and then the ranks swap places */
    } order;
    uint32_t seed;
    rh_inputs *inputs; /* borrowed, to keep the host file's bytes; may be NULL */
    rh_mapping mapping;
    int cores_per_rank;  /* 0 for one */
    const GArray *hosts; /* of int: those of one job among several, in place of all. Borrowed; may be NULL */
} rh_placement_rule;

static inline int rh_cores_per_rank(const rh_placement_rule *rule) {
    return MAX(rule->cores_per_rank, 1);
}

/* The ranks that one command of a spawn started. They are numbered after all the ranks before them. */
typedef struct {
    int first_rank, ranks;
    int first_of_world; /* the rank that is 0 in their MPI_COMM_WORLD */
    int parent;
    double start;
    const char *program; /* interned */
} rh_spawned_ranks;

/* It owns its arrays. It grows when a live run spawns, and then its arrays stay where they are. */
typedef struct {
    int ranks;
    int *host_of_rank;
    int *ranks_on_host; /* the most at one time */
    int hosts_used;
    int *core_of_rank;  /* its first, within its host. Ranks share cores only where they outnumber them */
    int spawnable;      /* how many more ranks may yet be added */
    bool *has_left;     /* by rank: it has given its slot back. NULL until there is a spawn */
    GArray *spawned;    /* of rh_spawned_ranks. NULL until there is a spawn */
    int64_t free_slots; /* at the start. A slot that lacks a core of its own is not free */
    rh_placement_rule rule;
    int usable_hosts;
} rh_placement;

/* The length of an array by rank that must never move. Its entries beyond `ranks` should stay untouched, so
 * that they take no memory. */
static inline size_t rh_most_ranks(const rh_placement *placement) {
    return (size_t)placement->ranks + (size_t)placement->spawnable;
}

/* The cores that each rank of a host has for its threads: fewer than the rule's where the host is too full.
 */
static inline double rh_cores_of_rank_on(const rh_placement *placement, const rh_host *host, int number) {
    double share = (double)host->cores / MAX(placement->ranks_on_host[number], 1);
    return CLAMP(share, 1, rh_cores_per_rank(&placement->rule));
}

/* Takes block, round-robin, shuffle or shuffle:SEED. */
bool rh_placement_order_parse(rh_placement_rule *rule, const char *text, rh_place place, GError **error);

/* `usable_hosts` is 0 for all. */
bool rh_placement_make(rh_placement *placement, int ranks, const rh_host *hosts, int host_count,
                       int usable_hosts, const rh_placement_rule *rule, rh_notes *notes, GError **error);
void rh_placement_clear(rh_placement *placement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_placement, rh_placement_clear)

/* Lets that many ranks be added. Call it before anything borrows the arrays. */
void rh_placement_reserve(rh_placement *placement, int spawnable);

/* By host: its slots, but no more than its cores hold. The caller frees them. NULL on error. */
int *rh_placement_slots(const rh_placement *placement, const rh_host *hosts, int host_count, GError **error);

/* How many ranks have cores of their own on the host. */
int rh_room_of_host(const rh_host *host, const rh_placement_rule *rule);

/* The first core of a host's rank, counting those from 0. */
int rh_core_of_slot(const rh_host *host, int slot, const rh_placement_rule *rule);

/* Natural order puts n2 before n10. The caller frees the numbers. */
int *rh_hosts_in_natural_order(const rh_host *hosts, int count);
const rh_host *rh_first_host(const rh_host *hosts, int count);

#endif
