/* The two groups in which a two-level algorithm works: the ranks of a host, and the hosts' leaders. */
#ifndef RH_COLL_TWO_LEVEL_H
#define RH_COLL_TWO_LEVEL_H

#include "coll/algorithm.h"

/* `call` is the outer call among the group alone, rooted at its first member. */
typedef struct {
    rh_call call;
    int rank;
    const int *members;
} rh_subgroup;

static inline rh_subgroup rh_subgroup_of(const rh_call *call, int ranks, int rank, const int *members) {
    rh_subgroup group = {*call, rank, members};
    group.call.ranks = ranks;
    group.call.root = 0;
    return group;
}

static inline rh_subgroup rh_host_group(const rh_call *call, int rank) {
    const rh_layout *layout = call->layout;
    int host = layout->host_of[rank];
    return rh_subgroup_of(call, rh_layout_ranks_on(layout, host), layout->position_of[rank],
                          rh_layout_members_of(layout, host));
}

static inline rh_subgroup rh_leader_group(const rh_call *call, int rank) {
    return rh_subgroup_of(call, call->layout->hosts, call->layout->host_of[rank], call->layout->leaders);
}

/* Of an algorithm that runs once on the rank's host, and once among the leaders. */
static inline int rh_rounds_on_two_levels(const rh_algorithm *algorithm, const rh_call *call, int rank) {
    rh_subgroup host = rh_host_group(call, rank);
    rh_subgroup leaders = rh_leader_group(call, rank);
    return algorithm->rounds(&host.call, host.rank) + algorithm->rounds(&leaders.call, leaders.rank);
}

/* A reduction host by host keeps the ranks in order only if each host's are consecutive. */
static inline bool rh_may_reduce_by_host(const rh_call *call) {
    return call->commutative || call->layout->consecutive;
}

#define RH_NEEDS_TO_REDUCE_BY_HOST "a commutative operation, or consecutive ranks on each host"

/* One phase of a two-level algorithm. If `*round` falls within it, runs that round where `takes_part`, and
 * returns true; otherwise makes `*round` count from the next phase. */
static inline bool rh_run_phase(const rh_algorithm *algorithm, const rh_subgroup *group, bool takes_part,
                                rh_view view, int *round, rh_steps *steps) {
    int rounds = algorithm->rounds(&group->call, group->rank);
    if (*round >= rounds) {
        *round -= rounds;
        return false;
    }
    view.members = group->members;
    if (takes_part)
        rh_delegate(algorithm, &group->call, group->rank, *round, &view, steps);
    return true;
}

#endif
