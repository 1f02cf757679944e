/* The routings that pay no heed to load: static, ecmp, spray and valiant. Private to this folder. */
#ifndef RH_NET_OBLIVIOUS_H
#define RH_NET_OBLIVIOUS_H

#include "net/multipath.h"
#include "net/random_paths.h"

/* A message is divided among paths no finer than this, InfiniBand's largest packet. */
#define RH_PACKET_BYTES 4096

/* The part of a transfer that goes between two ports, which a path joins. */
typedef struct {
    const rh_net_transfer *transfer;
    rh_port from, to;
    double part;
} rh_stripe;

typedef struct rh_oblivious rh_oblivious;

/* `multipath` must outlive it. */
rh_oblivious *rh_oblivious_new(rh_multipath *multipath);
void rh_oblivious_free(rh_oblivious *router);

/* Adds the stripe's links to the route being put together. Where links are bundled, every routing sprays. */
void rh_oblivious_route(rh_oblivious *router, rh_routing routing, const rh_stripe *stripe);

#endif
