/* A message that is divided among paths crosses dozens of links, and would tie every flow's max-min rate to
 * every other's. So between switches such messages are not flows: each link works through the bytes booked on
 * it, in order. Those of one instant end together. A message overtakes if an even share of the link would be
 * quicker than its turn, and those that wait are delayed by as much. It arrives when all its links are done,
 * and its flow over the hosts' own links has ended. Private to this folder. */
#ifndef RH_NET_LINK_QUEUES_H
#define RH_NET_LINK_QUEUES_H

#include "net/multipath.h"

typedef struct rh_link_queues rh_link_queues;

/* The arguments must outlive the queues. */
rh_link_queues *rh_link_queues_new(rh_multipath *multipath, rh_flows *flows, rh_event_queue *event_queue);
void rh_link_queues_free(rh_link_queues *queues);

/* Starts `flow`, which is that of the route that was last finished. Fires `arrival` at its end. */
void rh_link_queues_start(rh_link_queues *queues, rh_flow flow, rh_event *arrival);

/* Once for each instant, after its messages have started. */
void rh_link_queues_settle(rh_link_queues *queues);

/* Whether a message waits for that. */
bool rh_link_queues_are_busy(const rh_link_queues *queues);

/* As rh_flows_cut_short, of the booked messages and of all other flows. */
void rh_link_queues_cut_short(rh_link_queues *queues, rh_progress_visitor *visit, void *context);

#endif
