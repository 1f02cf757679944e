#include "sim/world/interconnect.h"

#include "net/multipath_network.h"

rh_interconnect rh_interconnect_of_flows(const rh_net_model *model, const rh_machine *machine,
                                         const rh_ports *ports, rh_event_queue *event_queue, GError **error) {
    rh_network *network = rh_network_of_machine(model, machine, ports, event_queue, error);
    return (rh_interconnect){network, rh_file_system_new(machine, model, network, ports, event_queue, error),
                             rh_machine_router(machine)};
}

void rh_interconnect_clear(rh_interconnect *interconnect) {
    if (interconnect->file_system != NULL)
        interconnect->file_system->free(interconnect->file_system);
    interconnect->network->free(interconnect->network);
}
