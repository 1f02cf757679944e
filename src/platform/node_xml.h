/* Node keys in XML: properties called rehearse/KEY, which hosts inherit from the elements around them. */
#ifndef RH_PLATFORM_NODE_XML_H
#define RH_PLATFORM_NODE_XML_H

#include "machine/machine.h"
#include "platform/document.h"
#include "platform/host_nodes.h"

/* The key that a property's id names, with "node" as RH_NODE_KEY_COUNT. */
bool rh_is_node_property(const char *id, rh_node_key *key);

/* The hosts that an element with a speed makes. For g_ptr_array_unref. */
GPtrArray *rh_names_of_hosts(const xmlNode *element);

/* Checks the node keys of a checked platform, and finds each host's. `nodes` needs clearing even on error. */
bool rh_host_nodes_from_xml(rh_host_nodes *nodes, rh_document *document, rh_notes *notes, GError **error);

/* Gives the keys to all hosts, in place of those of the same names. */
void rh_xml_give_node_keys(rh_document *document, const rh_node_keys *keys);

/* Replaces all node keys by those of the machine. Refuses a difference between the hosts of a cluster. */
bool rh_xml_write_nodes(rh_document *document, const rh_machine *machine, GError **error);

#endif
