/* The machine's file system. An access waits for the latency. Its bytes are then a flow over the file
 * system's bandwidth, which all accesses share, and over its host's link, which messages use too. */
#ifndef RH_SIM_WORLD_FILE_SYSTEM_H
#define RH_SIM_WORLD_FILE_SYSTEM_H

#include "net/model.h"
#include "net/ports.h"

typedef struct rh_file_system rh_file_system;

/* Accesses that one rank makes one after another. */
typedef struct {
    int rank, host;
    uint64_t count;
    double bytes; /* of all of them; 0 if they are only latencies */
    bool is_write;
    double waited; /* seconds of their latency that have passed already */
} rh_file_accesses;

struct rh_file_system {
    /* Fires `end` after the last of them. */
    void (*access)(rh_file_system *system, const rh_file_accesses *accesses, rh_event *end);
    void (*free)(rh_file_system *system);
};

/* The network must have flows. An access from a host that is cut off sets the error, and never ends. The
 * arguments must outlive the file system. */
rh_file_system *rh_file_system_new(const rh_machine *machine, const rh_net_model *model, rh_network *network,
                                   const rh_ports *ports, rh_event_queue *event_queue, GError **error);

#endif
