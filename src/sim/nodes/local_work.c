#include "sim/nodes/local_work.h"

#include "sim/nodes/state.h"

/* Each further piece of a scattered copy starts with a cache miss, in which a core would have copied about
 * this much. */
static const double BYTES_A_PIECE_COSTS = 768;

/* Within its cache, a core copies as fast as the best message between its nearest neighbours. */
static double seconds_to_copy(const rh_node *node, double bytes, double miss_ratio) {
    if (node->copy_bandwidth == 0)
        return 0;
    const rh_curve *nearest = rh_node_curve(node, RH_LEVEL_CACHE);
    double in_cache = MAX(node->copy_bandwidth, nearest != NULL ? rh_curve_peak_rate(nearest) : 0);
    return bytes * (miss_ratio / node->copy_bandwidth + (1 - miss_ratio) / in_cache);
}

rh_work rh_local_work_on_core(const rh_scenario *scenario, const rh_core *core, int rank,
                              const rh_local_work *work) {
    double rate = scenario->reduce_rate > 0 ? scenario->reduce_rate : core->node->reduce_rate;
    double miss_ratio = rh_miss_ratio(core, (double)work->working_set);
    double copied = core->node->copy_bandwidth > 0 ? (double)work->copied : 0;
    double reduced = rate > 0 ? (double)work->reduced : 0;
    double calls = work->pieces > 1 ? (double)(work->pieces - 1) * BYTES_A_PIECE_COSTS : 0;
    double seconds = seconds_to_copy(core->node, copied, miss_ratio) + seconds_to_copy(core->node, calls, 1) +
                     (rate > 0 ? reduced / rate : 0);
    return rh_copy_work(rank, rank, rank, seconds, copied + reduced, miss_ratio);
}

double rh_local_work_alone(const rh_scenario *scenario, const rh_core *core, const rh_local_work *work) {
    rh_work on_core = rh_local_work_on_core(scenario, core, 0, work);
    return MAX(on_core.seconds, rh_seconds_in_memory(core, on_core.read + on_core.written));
}
