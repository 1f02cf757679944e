/* MPI_Comm_split_type, which follows the simulated hardware. */
#include "mpi/comm/comm.h"
#include "mpi/core/info.h"
#include "mpi/core/link.h"

#include <string.h>

/* From the outside in. */
typedef enum {
    HOST,
    SOCKET,
    NUMA_DOMAIN,
    CACHE,
    CORE,
    NO_LEVEL,
} level;

#define PREFIX "hwloc://"
#define RESOURCE_KEY "mpi_hw_resource_type"

/* The first name of a level is the one that hwloc prints. */
static const char *const NAMES[NO_LEVEL][4] = {
    [HOST] = {PREFIX "Machine", "mpi_shared_memory", "node"},
    [SOCKET] = {PREFIX "Package", "socket"},
    [NUMA_DOMAIN] = {PREFIX "NUMANode", "numa"},
    [CACHE] = {PREFIX "L3Cache", "l3", "cache"},
    [CORE] = {PREFIX "Core", "pu", "hwthread"},
};

static const char *without_prefix(const char *name) {
    return strncasecmp(name, PREFIX, strlen(PREFIX)) == 0 ? name + strlen(PREFIX) : name;
}

static level level_named(const char *name) {
    for (level each = HOST; name != NULL && each < NO_LEVEL; each++) {
        for (const char *const *known = NAMES[each]; *known != NULL; known++) {
            if (strcasecmp(without_prefix(*known), without_prefix(name)) == 0)
                return each;
        }
    }
    return NO_LEVEL;
}

static int number_at(const rh_shared_core_place *place, level at) {
    return (int[]){0, place->socket, place->numa_domain, place->cache, place->core}[at];
}

/* A rank with several cores may lie across the parts of a level. */
static bool is_within_one_part(level at) {
    return number_at(&rh_mpi_channel->first_core, at) == number_at(&rh_mpi_channel->last_core, at);
}

static bool is_beside(int world_rank, level at) {
    const rh_rank_channel *other = &rh_mpi_segment->channels[world_rank];
    return other->host == rh_mpi_channel->host &&
           number_at(&other->first_core, at) == number_at(&rh_mpi_channel->first_core, at);
}

/* The lowest world rank in the same part of the hardware names that part, to both groups of an
 * inter-communicator. */
static int color_at(level at) {
    int lowest = 0;
    while (!is_beside(lowest, at))
        lowest++;
    return lowest;
}

static level first_level_that_divides(const rh_mpi_group *group) {
    for (level at = HOST; at < NO_LEVEL; at++) {
        for (int i = 0; i < group->size; i++) {
            if (!is_beside(group->members[i], at))
                return at;
        }
    }
    return NO_LEVEL;
}

static int color_of_process_set(const char *name) {
    if (strcasecmp(name, "mpi://WORLD") == 0)
        return rh_mpi_world.group->members[0];
    return strcasecmp(name, "mpi://SELF") == 0 ? rh_mpi_world_rank() : MPI_UNDEFINED;
}

bool rh_mpi_comm_split_type(rh_mpi_comm *comm, int split_type, int key, rh_mpi_info *info,
                            MPI_Comm *newcomm) {
    const char *process_set = rh_mpi_info_value(info, "mpi_pset_name");
    if (split_type == MPI_COMM_TYPE_RESOURCE_GUIDED && process_set != NULL)
        return rh_mpi_comm_split(comm, color_of_process_set(process_set), key, newcomm);
    level at = split_type == MPI_COMM_TYPE_SHARED ? HOST : NO_LEVEL;
    if (split_type == MPI_COMM_TYPE_HW_GUIDED || split_type == MPI_COMM_TYPE_RESOURCE_GUIDED)
        at = level_named(rh_mpi_info_value(info, RESOURCE_KEY));
    else if (split_type == MPI_COMM_TYPE_HW_UNGUIDED)
        at = first_level_that_divides(comm->group);
    else if (at == NO_LEVEL && split_type != MPI_UNDEFINED)
        return rh_mpi_fail(MPI_ERR_ARG, "%d is not a kind of split", split_type);
    if (at == NO_LEVEL || !is_within_one_part(at))
        return rh_mpi_comm_split(comm, MPI_UNDEFINED, key, newcomm);
    if (split_type == MPI_COMM_TYPE_HW_UNGUIDED && info != rh_mpi_take_info(MPI_INFO_NULL))
        rh_mpi_info_set(info, RESOURCE_KEY, NAMES[at][0]);
    return rh_mpi_comm_split(comm, at == HOST ? rh_mpi_channel->host : color_at(at), key, newcomm);
}

bool rh_mpi_get_hw_resource_info(MPI_Info *newinfo) {
    rh_mpi_info *info = rh_mpi_info_copy(NULL);
    for (level at = HOST; at < NO_LEVEL; at++)
        rh_mpi_info_set(info, NAMES[at][0], is_within_one_part(at) ? "true" : "false");
    *newinfo = rh_mpi_hand_out(info);
    return true;
}
