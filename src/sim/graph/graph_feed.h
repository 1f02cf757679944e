/* Feeds a graph trace to the streams. A rank has one for each of its CPUs, and one for its collectives. Each
 * takes the operation that its CPU is granted to, and stands by in between. */
#ifndef RH_SIM_GRAPH_GRAPH_FEED_H
#define RH_SIM_GRAPH_GRAPH_FEED_H

#include "sim/feed/feed.h"
#include "sim/messages/point_to_point.h"

/* The arguments must outlive the feed. `messages` need not be filled in before the job runs. */
rh_feed *rh_graph_feed_new(const rh_job_context *job, rh_point_to_point *messages);

#endif
