/* A GOAL schedule as it is written, one rank after another. */
#ifndef RH_API_GOAL_SCHEDULE_H
#define RH_API_GOAL_SCHEDULE_H

#include "action/definitions.h"
#include "action/graph.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    const rh_definitions *definitions;
    int rank;
    uint32_t labels;  /* of that rank so far */
    double unwritten; /* the nanoseconds that rounding has left out of its calcs */
    /* GOAL has no communicators, so each of their tags, and each collective call, gets a tag of its own. */
    GHashTable *tags;
    rh_place any_tag; /* of the first receive that takes any */
} rh_goal_schedule;

typedef struct {
    uint8_t cpu, nic;
} rh_goal_units;

/* A front is a GArray of rh_edge: the labels for whose end, or start, the next operation is to wait. */
static inline GArray *rh_goal_front_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(rh_edge));
}

static inline void rh_goal_front_add(GArray *front, uint32_t label, bool is_from_start) {
    g_array_append_vals(front, &(rh_edge){rh_edge_to(label, is_from_start)}, 1);
}

/* These write an operation that waits for the front, which they empty, and return its label. The front may be
 * NULL. Peers are world ranks. */
uint32_t rh_goal_calc(rh_goal_schedule *schedule, double seconds, rh_goal_units units, GArray *front);
uint32_t rh_goal_message(rh_goal_schedule *schedule, bool is_send, rh_side side, rh_goal_units units,
                         GArray *front);

/* The same for one side of an action, with its peer and its tag translated. */
uint32_t rh_goal_side(rh_goal_schedule *schedule, const rh_action *action, bool is_send, rh_goal_units units,
                      GArray *front);

void rh_goal_require(const rh_goal_schedule *schedule, uint32_t label, rh_edge awaited);

/* For the messages of one collective call, which `number` tells from the others of its communicator. */
int32_t rh_goal_collective_tag(rh_goal_schedule *schedule, uint32_t comm, uint32_t number);

#endif
