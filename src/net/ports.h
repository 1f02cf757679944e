/* Which of its host's network ports a message uses. A rank has the port nearest its core. */
#ifndef RH_NET_PORTS_H
#define RH_NET_PORTS_H

#include "base/notes.h"
#include "machine/machine.h"
#include "net/network.h"

typedef struct rh_ports rh_ports;

/* The machine must outlive the ports. The arrays are by rank, and are only read here. */
rh_ports *rh_ports_new(const rh_machine *machine, int ranks, const int *host_of_rank,
                       const int *core_of_rank);
void rh_ports_free(rh_ports *ports);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_ports, rh_ports_free)

/* For ranks that come later, each to a core of its own. `ranks` counts them all. */
void rh_ports_add_ranks(rh_ports *ports, const rh_machine *machine, int ranks, const int *host_of_rank,
                        const int *core_of_rank);

/* For a network that several jobs share, with so many ranks in all. Each job's own ports then give those of
 * its ranks, from `first_rank` on. */
rh_ports *rh_ports_new_for_jobs(const rh_machine *machine, int ranks);
void rh_ports_adopt(rh_ports *ports, int first_rank, const rh_ports *of_job);

/* The most that any host has. */
uint32_t rh_ports_most(const rh_ports *ports);

/* A transfer between two hosts is cut into this many equal stripes; 1 if it is not striped. */
uint32_t rh_ports_stripes(const rh_ports *ports, const rh_net_transfer *transfer);

/* The ports at the two ends of one of them. */
void rh_ports_of_stripe(const rh_ports *ports, const rh_net_transfer *transfer, uint32_t stripe,
                        rh_port *from, rh_port *to);

/* Notes it if a host's ranks share a port while another of its ports has none. */
void rh_ports_note_idle(const rh_ports *ports, rh_notes *notes);

#endif
