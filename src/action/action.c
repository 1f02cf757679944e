#include "action/action.h"

#include "base/spelling.h"

static const struct {
    const char *name;
    bool has_root, has_private_sizes;
} COLLECTIVES[RH_COLLECTIVE_COUNT] = {
    [RH_BARRIER] = {"barrier", false, false},
    [RH_BCAST] = {"bcast", true, false},
    [RH_REDUCE] = {"reduce", true, false},
    [RH_ALLREDUCE] = {"allreduce", false, false},
    [RH_REDUCE_SCATTER] = {"reduce_scatter", false, false},
    [RH_SCAN] = {"scan", false, false},
    [RH_EXSCAN] = {"exscan", false, false},
    [RH_GATHER] = {"gather", true, false},
    [RH_GATHERV] = {"gatherv", true, true},
    [RH_SCATTER] = {"scatter", true, false},
    [RH_SCATTERV] = {"scatterv", true, true},
    [RH_ALLGATHER] = {"allgather", false, false},
    [RH_ALLGATHERV] = {"allgatherv", false, false},
    [RH_ALLTOALL] = {"alltoall", false, false},
    [RH_ALLTOALLV] = {"alltoallv", false, true},
    [RH_NEIGHBOR_ALLGATHER] = {"neighbor_allgather", false, true},
    [RH_NEIGHBOR_ALLTOALL] = {"neighbor_alltoall", false, true},
};

const char *rh_collective_name(rh_collective collective) {
    return COLLECTIVES[collective].name;
}

bool rh_collective_from_name(const char *name, rh_collective *collective) {
    for (*collective = 0; *collective < RH_COLLECTIVE_COUNT; ++*collective) {
        if (rh_same_name(name, COLLECTIVES[*collective].name))
            return true;
    }
    return false;
}

bool rh_collective_has_root(rh_collective collective) {
    return COLLECTIVES[collective].has_root;
}

bool rh_collective_has_private_sizes(rh_collective collective) {
    return COLLECTIVES[collective].has_private_sizes;
}
