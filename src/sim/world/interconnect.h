/* What joins the hosts of a machine: its network, and the file system on it. */
#ifndef RH_SIM_WORLD_INTERCONNECT_H
#define RH_SIM_WORLD_INTERCONNECT_H

#include "sim/world/file_system.h"

/* It owns both. */
typedef struct {
    rh_network *network;
    rh_file_system *file_system; /* NULL on a network that has no flows of ours */
    rh_router router;            /* of the links as they are now */
} rh_interconnect;

/* Our flow model, on links that stay as they are. The arguments must outlive it. */
rh_interconnect rh_interconnect_of_flows(const rh_net_model *model, const rh_machine *machine,
                                         const rh_ports *ports, rh_event_queue *event_queue, GError **error);

void rh_interconnect_clear(rh_interconnect *interconnect);

#endif
