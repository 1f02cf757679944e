/* The hosts, links and routes of a platform. A machine is built and edited through a plain pointer, and then
 * handed on as a const one, which nothing changes. One thread at a time may ask it for routes or names. */
#ifndef RH_MACHINE_MACHINE_H
#define RH_MACHINE_MACHINE_H

#include "machine/node.h"
#include "machine/paths.h"
#include "machine/power.h"
#include "machine/storage.h"

G_BEGIN_DECLS

typedef struct rh_machine rh_machine;

typedef struct {
    const char *name;
    double speed; /* of one core, in flops per second */
    int cores;
    double speed_before_edits;
    const rh_node *node; /* NULL if the platform does not describe it */
} rh_host;

typedef struct {
    const char *name;
    double bandwidth, latency;
    bool is_fatpipe;
    uint32_t number;
} rh_link_facts;

typedef struct {
    uint32_t link; /* below rh_machine_link_count */
    bool is_fatpipe;
    double bandwidth;
} rh_hop;

typedef struct {
    const rh_hop *hops;
    size_t count;
    double latency;
} rh_path;

/* Finds the static path between the first ports of two hosts. Its hops last until the next call. Where there
 * is none, the path is empty, or, if it is `required`, there is an error. */
typedef struct {
    bool (*find)(void *context, int from, int to, bool required, rh_path *path, GError **error);
    void *context;
    bool is_cheap; /* its paths come by arithmetic */
} rh_router;

/* The machine owns all that these return. */
const rh_host *rh_machine_hosts(const rh_machine *machine, int *count);
const char *rh_machine_host_property(const rh_machine *machine, int host, const char *key);
rh_router rh_machine_router(const rh_machine *machine);

/* In bytes a second, if all hosts reduce at one rate; otherwise 0. */
double rh_machine_reduce_rate(const rh_machine *machine);

/* By host; NULL if no host has any. */
const rh_power *rh_machine_power(const rh_machine *machine);

const rh_storage *rh_machine_storage(const rh_machine *machine);

rh_routing rh_machine_routing(const rh_machine *machine);
bool rh_machine_routing_is_chosen(const rh_machine *machine); /* by the user */
bool rh_machine_has_several_ports(const rh_machine *machine); /* on some host */
uint32_t rh_machine_ports_of(const rh_machine *machine, int host);
uint64_t rh_machine_stripe_bytes(const rh_machine *machine); /* from which a message uses all; 0 for never */

/* Made on the first call, and owned by the machine. NULL for a platform that is known only by its routes. */
const rh_graph *rh_machine_graph(const rh_machine *machine);

/* The same, for a machine that has a graph. */
rh_paths *rh_machine_paths(const rh_machine *machine);

/* As rh_paths_connect, for two different hosts. */
bool rh_machine_connect(const rh_machine *machine, rh_port *from, rh_port *to, GError **error);

/* Replaces the links of `route` by the static path between two ports. */
bool rh_machine_route_ports(const rh_machine *machine, rh_port from, rh_port to, rh_link_list *route,
                            GError **error);

uint32_t rh_machine_link_count(const rh_machine *machine);

/* The machine keeps each name that is asked for, so loops over many links use one of the next two. */
rh_link_facts rh_machine_link(const rh_machine *machine, uint32_t link);
rh_hop rh_machine_hop(const rh_machine *machine, uint32_t link);

/* Says which nodes the link joins, as rh_graph_name_link does. It is the link's name if it is no cable's, or
 * if there is no graph. The machine keeps it too. */
const char *rh_machine_link_label(const rh_machine *machine, uint32_t link);

/* What the link adds to a route's latency, with its share of the switches'. */
double rh_machine_link_delay(const rh_machine *machine, uint32_t link);
bool rh_machine_link_is_loopback(const rh_machine *machine, uint32_t link);
bool rh_machine_link_joins_switches(const rh_machine *machine, uint32_t link);
bool rh_machine_link_is_removed(const rh_machine *machine, uint32_t link);
bool rh_machine_has_removed_links(const rh_machine *machine);

/* The link and its name last for the one call of `visit`. */
void rh_machine_visit_links(const rh_machine *machine,
                            void (*visit)(const rh_link_facts *link, void *context), void *context);

/* The same for those that rh_machine_edit_links has changed. */
void rh_machine_visit_edited_links(const rh_machine *machine,
                                   void (*visit)(const rh_link_facts *link, void *context), void *context);

/* Building. The machine takes over the topology. */
rh_machine *rh_machine_new(rh_topology *topology);
void rh_machine_free(rh_machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_machine, rh_machine_free)

/* In the order of the topology's host numbers. Copies the name, and takes a reference to `properties`, a
 * table of strings that hosts may share; it may be NULL. */
void rh_machine_add_host(rh_machine *machine, const char *name, double speed, int cores,
                         GHashTable *properties);

void rh_machine_set_speed(rh_machine *machine, int host, double speed);
void rh_machine_set_power(rh_machine *machine, int host, rh_power power);
void rh_machine_set_reduce_rate(rh_machine *machine, double rate);
void rh_machine_set_storage(rh_machine *machine, rh_storage storage);

/* Copies the node and takes over its curves. The machine owns the result, which hosts may share. */
const rh_node *rh_machine_add_node(rh_machine *machine, const rh_node *node);
void rh_machine_set_node(rh_machine *machine, int host, const rh_node *node);

/* Routes go round a removed link, or fail where the machine has no graph. In a graph, both links of a cable
 * must be alike in this. */
void rh_machine_set_removed(rh_machine *machine, uint32_t link, bool is_removed);

/* As rh_machine_visit_links, but `edit` may change the bandwidth and the latency. */
void rh_machine_edit_links(rh_machine *machine,
                           void (*edit)(rh_link_facts *link, bool is_loopback, void *context), void *context);

typedef struct {
    double bandwidth, latency;
} rh_link_figures;

/* A variant stands for a finished machine whose links change during a run. It shares all but its links with
 * the original, which must outlive it. */
rh_machine *rh_machine_new_variant(const rh_machine *original);
rh_link_figures *rh_machine_figures_of_variant(rh_machine *variant, uint32_t link);

/* For two variants of one machine. */
bool rh_machine_variants_are_alike(const rh_machine *one, const rh_machine *other);

/* The original of a variant, or else the machine itself. */
const rh_machine *rh_machine_before_run(const rh_machine *machine);

G_END_DECLS

#endif
