/* Gives jobs hosts of their own, and takes them back. */
#ifndef RH_SIM_QUEUE_ALLOTMENT_H
#define RH_SIM_QUEUE_ALLOTMENT_H

#include "platform/placement.h"

typedef enum {
    RH_ALLOT_CONTIGUOUS, /* the first stretch of free hosts that is long enough */
    RH_ALLOT_SCATTERED,  /* evenly spaced among the free ones */
    RH_ALLOT_RANDOM,
} rh_allotment;

typedef struct rh_host_pool rh_host_pool;

/* The pool has the first `usable` hosts in natural order, or all for 0. The machine must outlive it. */
rh_host_pool *rh_host_pool_new(const rh_machine *machine, int usable, rh_allotment allotment, uint32_t seed);
void rh_host_pool_free(rh_host_pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_host_pool, rh_host_pool_free)

/* These take an array of the machine's numbers, as ints. */
void rh_host_pool_mark(rh_host_pool *pool, const GArray *hosts, bool are_free);
int64_t rh_slots_of_hosts(const rh_machine *machine, const GArray *hosts, const rh_placement_rule *rule);

/* The most ranks that one job could be given now. */
int64_t rh_host_pool_room(const rh_host_pool *pool, const rh_placement_rule *rule);

/* Such an array, in natural order. The hosts are then no longer free. NULL if there is no room. */
GArray *rh_host_pool_take(rh_host_pool *pool, int ranks, const rh_placement_rule *rule);

#endif
