/* Flows over shared links. A flow waits for its delay, and then moves at its share of its links until it has
 * no size left.
 *
 * Flows with the same links, weights, penalty and limit always move alike. They form an aggregate, which the
 * solver sees as one share, and which has one event: the end of its first flow. */
#ifndef RH_NET_FLOWS_H
#define RH_NET_FLOWS_H

#include "base/event_queue.h"
#include "net/sharing.h"

typedef struct rh_flows rh_flows;
typedef struct rh_aggregate rh_aggregate;

typedef struct {
    rh_link *link;
    double weight; /* its load on the link, for each unit of its rate */
} rh_flow_link;

typedef struct {
    const rh_flow_link *links; /* at least one, each named once. They are copied */
    uint32_t link_count;
    double size, delay;
    double most;       /* of its rate, which overfills none of its links */
    double penalty;    /* flows that one link holds back have rates in inverse proportion to this */
    double efficiency; /* the part of its rate that takes from its size */
    /* Where the caller keeps the aggregate of the last flow that may have been like this one, starting with
     * NULL. Without it, the flow has an aggregate of its own. */
    rh_aggregate **last_alike;
} rh_flow;

/* The event queue must outlive the flows.
 *
 * With a `precision` of 0, links are shared anew whenever a flow begins or ends. Otherwise that may wait, so
 * that one solve serves many flows: until the flow would have moved that part of its size. */
rh_flows *rh_flows_new(rh_event_queue *event_queue, double precision);
void rh_flows_free(rh_flows *flows);

/* For adding links. The flows own it. */
rh_sharing *rh_flows_sharing(rh_flows *flows);

/* Fires `arrival` at its end. */
void rh_flows_start(rh_flows *flows, const rh_flow *wanted, rh_event *arrival);

/* Takes away a flow that has an aggregate of its own, and that moved when the flows were last rescheduled.
 * Call after an instant's events. Returns the part of its size that is left. Its `arrival` does not fire. */
double rh_flows_stop(rh_aggregate *aggregate);

size_t rh_flows_in_progress(const rh_flows *flows);

/* Brings the event queue up to date with the flows that began and ended. Call once per instant, after its
 * events. */
void rh_flows_reschedule(rh_flows *flows);

/* Is given a flow's `arrival`, and the part of its size that is left. */
typedef void rh_progress_visitor(rh_event *arrival, double part_left, void *context);

/* For flows that will not go on. Each flow's size has been counted as carried, so this takes
 * back what it has yet to send, and visits it. `has_parts` says that weights below 1 were counted too. A
 * second call finds no flows. `visit` may be NULL. */
void rh_flows_cut_short(rh_flows *flows, bool has_parts, rh_progress_visitor *visit, void *context);

/* Whether sharing the links exactly has been most of the work of a run that is long by now. */
bool rh_flows_are_slow_to_share(const rh_flows *flows);

/* After rescheduling: aborts unless the shares are max-min fair, or the next solve is still to come. */
void rh_flows_check(const rh_flows *flows);

#endif
