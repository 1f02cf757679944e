#include "sim/world/link_census.h"

#include "net/routing_advice.h"

typedef struct {
    const rh_machine *machine;
    rh_result *result;
} link_census;

static void count_link_load(uint32_t link, double bytes, void *context) {
    const link_census *census = context;
    rh_hop hop = rh_machine_hop(census->machine, link);
    double seconds = census->result->whole_time;
    if (!hop.is_fatpipe && seconds > 0)
        rh_result_count_link(census->result,
                             (rh_link_load){NULL, bytes, bytes / hop.bandwidth / seconds, link});
}

/* A shape makes a link's name on demand, so only those that are listed get one. */
void rh_count_link_loads(rh_network *network, const rh_machine *machine, rh_result *result, rh_notes *notes) {
    network->visit_loads(network, count_link_load, &(link_census){machine, result});
    for (size_t i = 0; i < MIN(result->links_used, RH_LINKS_LISTED); i++)
        result->busiest_links[i].name = rh_machine_link(machine, result->busiest_links[i].number).name;
    rh_advise_on_routing(network, machine, result->whole_time, notes);
}
