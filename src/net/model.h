/* What the flow model needs to know of a platform. docs/model.md gives the rules. */
#ifndef RH_NET_MODEL_H
#define RH_NET_MODEL_H

#include "base/size_table.h"

typedef struct {
    rh_size_table bandwidth_factor, latency_factor;
    double weight_s;  /* bytes; each link adds weight_s / bandwidth to a flow's penalty */
    double tcp_gamma; /* the TCP window in bytes; 0 for none */
    bool cross_traffic;
} rh_net_model;

typedef struct {
    uint32_t link; /* numbered from 0, in the order in which paths first name them */
    bool is_fatpipe;
    double bandwidth;
} rh_hop;

typedef struct {
    const rh_hop *hops;
    size_t count;
    double latency;
} rh_path;

/* Finds the path between two hosts. Its hops last until the next call. Where there is none, the path is
 * empty, or, if it is `required`, there is an error. */
typedef struct {
    bool (*find)(void *context, int from, int to, bool required, rh_path *path, GError **error);
    void *context;
} rh_router;

#endif
