/* Carries the messages, accesses and computations of a job's world over to what the jobs share, and their
 * ends back. Private to this folder. */
#ifndef RH_SIM_QUEUE_RELAY_H
#define RH_SIM_QUEUE_RELAY_H

#include "base/pool.h"
#include "sim/hosts/time_sharing.h"
#include "sim/queue/interference.h"
#include "sim/world/world.h"

/* What the relays of all jobs use. */
typedef struct {
    rh_event_queue *event_queue;
    rh_interconnect interconnect;
    rh_time_sharing *time_sharing;
    rh_interference *interference; /* may be NULL */
    uint32_t link_count;
    rh_pool relayed;
    GHashTable *long_lists; /* a set that owns the lists of links which are too long to be inline */
} rh_shared_resources;

/* The arguments must outlive them. With one job there is no interference. */
void rh_shared_resources_init(rh_shared_resources *shared, const rh_scenario *scenario, int jobs,
                              const rh_ports *ports, rh_event_queue *event_queue, GError **error);
void rh_shared_resources_clear(rh_shared_resources *shared);

typedef struct rh_relay rh_relay;

typedef struct {
    void (*before_end)(rh_relay *relay); /* of something that it has carried */
    void (*drained)(rh_relay *relay);    /* it is closed, and nothing is under way any more */
} rh_relay_owner;

struct rh_relay {
    rh_network network;
    rh_file_system file_system;
    rh_shared_hosts hosts;
    rh_shared_resources *shared;
    int job, first_rank;
    size_t under_way;
    bool has_crossed_fatpipe; /* between hosts. Flows may slow each other there, although they do not meet */
    bool is_closed;           /* its world is gone, so what is still under way ends unseen */
    rh_relay_owner owner;
};

void rh_relay_init(rh_relay *relay, rh_shared_resources *shared, int job, int first_rank,
                   rh_relay_owner owner);

#endif
