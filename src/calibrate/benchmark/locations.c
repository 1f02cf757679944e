#include "calibrate/benchmark/locations.h"

#include <hwloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Ranks with the same request compete for the same cores. */
typedef struct {
    char machine[MPI_MAX_PROCESSOR_NAME];
    int first_core, cores;
} core_request;

static _Noreturn void give_up(const char *reason) {
    (void)fprintf(stderr, "rehearse calibrate: %s\n", reason);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (memory == NULL)
        give_up("the benchmark is out of memory");
    return memory;
}

static hwloc_obj_t core_at(hwloc_topology_t topology, int index) {
    return hwloc_get_obj_by_depth(topology, hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE),
                                  (unsigned)index);
}

static hwloc_obj_t last_cache_of(hwloc_obj_t core) {
    hwloc_obj_t cache = NULL;
    for (hwloc_obj_t part = core; part != NULL; part = part->parent)
        cache = hwloc_obj_type_is_dcache(part->type) ? part : cache;
    return cache;
}

/* Memory without cores of its own, such as HBM, makes no domain, so a core's first node counts. */
static location location_on(hwloc_topology_t topology, int index) {
    hwloc_obj_t core = core_at(topology, index);
    hwloc_obj_t socket = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_PACKAGE, core);
    hwloc_obj_t cache = last_cache_of(core);
    return (location){.socket = socket != NULL ? (int)socket->logical_index : 0,
                      .numa_domain = hwloc_bitmap_first(core->nodeset),
                      .cache = cache != NULL ? (int)cache->logical_index : 0,
                      .core = index};
}

/* hwloc numbers cores so that each domain's are consecutive. A cache that spans domains counts once in each.
 */
static node_shape shape_of(hwloc_topology_t topology) {
    node_shape shape = {0};
    for (location before = {-1, -1, -1, -1, -1, 0}; core_at(topology, shape.cores) != NULL; shape.cores++) {
        location here = location_on(topology, shape.cores);
        bool starts_socket = here.socket != before.socket;
        bool starts_domain = starts_socket || here.numa_domain != before.numa_domain;
        shape.sockets += starts_socket;
        shape.numa_domains += starts_domain;
        shape.caches += starts_domain || here.cache != before.cache;
        hwloc_obj_t cache = last_cache_of(core_at(topology, shape.cores));
        if (cache != NULL && here.cache != before.cache)
            shape.cache_bytes += (double)cache->attr->cache.size;
        before = here;
    }
    return shape;
}

/* Which of its `cores` this rank takes. Sets `has_room` to whether each competitor gets one of its own. */
static int choose_turn(int first_core, int cores, bool *has_room) {
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    core_request own = {.first_core = first_core, .cores = cores};
    MPI_Get_processor_name(own.machine, &(int){0});
    core_request *all = allocate((size_t)size * sizeof own);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, MPI_COMM_WORLD);
    int ahead = 0;
    int competitors = 1;
    for (int other = 0; other < size; other++) {
        bool competes = other != rank && strcmp(all[other].machine, own.machine) == 0 &&
                        all[other].first_core == first_core && all[other].cores == cores;
        ahead += competes && other < rank;
        competitors += competes;
    }
    free(all);
    *has_room = competitors <= cores;
    return (int)((long long)ahead * cores / competitors);
}

static location pin_rank(hwloc_topology_t topology, int cores) {
    hwloc_cpuset_t allowed = hwloc_bitmap_alloc();
    if (hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_fill(allowed);
    int *usable = allocate((size_t)cores * sizeof *usable);
    int count = 0;
    for (int core = 0; core < cores; core++) {
        if (hwloc_bitmap_intersects(core_at(topology, core)->cpuset, allowed))
            usable[count++] = core;
    }
    bool has_room = false;
    location own = location_on(topology, usable[choose_turn(usable[0], count, &has_room)]);
    free(usable);
    hwloc_bitmap_and(allowed, allowed, core_at(topology, own.core)->cpuset);
    own.is_pinned =
        has_room && (count == 1 || hwloc_set_cpubind(topology, allowed, HWLOC_CPUBIND_THREAD) == 0);
    hwloc_bitmap_free(allowed);
    return own;
}

location *locate_ranks(MPI_Comm neighbours, node_shape *shape) {
    /* The shape is that of the whole node, even if the job has only a part of it. */
    hwloc_topology_t topology = NULL;
    if (hwloc_topology_init(&topology) != 0 ||
        hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) != 0 ||
        hwloc_topology_load(topology) != 0)
        give_up("hwloc cannot read the node's shape");
    *shape = shape_of(topology);
    location own = pin_rank(topology, shape->cores);
    hwloc_topology_destroy(topology);
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_rank(MPI_COMM_WORLD, &own.host);
    MPI_Bcast(&own.host, 1, MPI_INT, 0, neighbours);
    location *locations = allocate((size_t)size * sizeof own);
    const int ints = sizeof own / sizeof(int);
    MPI_Allgather(&own, ints, MPI_INT, locations, ints, MPI_INT, MPI_COMM_WORLD);
    return locations;
}
