/* The keys with which a graph trace is read. Their target is an rh_graph_options. */
#ifndef RH_API_GRAPH_KEYS_H
#define RH_API_GRAPH_KEYS_H

#include "api/keys.h"

extern const rh_key rh_groups_keys[];

/* A sweep has a key of this name already, for programs and patterns, so it is a table of its own. */
extern const rh_key rh_copies_keys[];

static inline void rh_config_add_graph_keys(rh_config *config, void *options) {
    rh_config_add_table(config, rh_copies_keys, options);
    rh_config_add_table(config, rh_groups_keys, options);
}

#endif
