#include "api/otf2_timeline.h"

#include "api/trace_output.h"
#include "trace/native/native.h"
#include "trace/otf2/exact.h"

#include <math.h>

/* Far below any error of the model, and above the rounding of a long run's clock. */
static const double NEGLIGIBLE_SHARE = 1e-6;

/* A replay takes the time between calls for work at the recorded speed. If the host, other ranks or noise
 * have stretched that time, the replay would stretch it again. Nor does the time tell its memory traffic. */
static bool hides_work(const rh_scenario *scenario, const rh_logged_call *logged, double speed,
                       rh_list_storage *lists) {
    if (logged->kind != RH_LOGGED_ACTION || logged->end < 0)
        return false;
    rh_action action = rh_logged_action(logged, lists);
    double seconds = action.kind == RH_ACTION_COMPUTE ? action.amount / speed : action.amount;
    bool is_stretched = fabs(logged->end - logged->begin - seconds) >
                        2 * scenario->settings->precision + NEGLIGIBLE_SHARE * seconds;
    return rh_action_is_computation(&action) &&
           (is_stretched || rh_action_has_memory_traffic(&action) || scenario->memory_traffic > 0);
}

bool rh_otf2_events_fall_short(const rh_scenario *scenario, const rh_result *result) {
    double speed = rh_recorded_speed(scenario);
    rh_list_storage lists = {0};
    /* Polls come back as a sleep of the same length, which takes less energy. Events do not tell that a rank
     * was spawned. */
    bool falls_short = scenario->source->graphs != NULL || rh_machine_power(scenario->machine) != NULL ||
                       scenario->placement->spawned != NULL;
    for (int rank = 0; rank < scenario->source->definitions.ranks && !falls_short; rank++) {
        for (const rh_logged_call *logged = rh_call_log_first(result->calls, rank);
             logged != NULL && !falls_short; logged = rh_call_log_next(result->calls, logged))
            falls_short = logged->who.stream > 0 || hides_work(scenario, logged, speed, &lists);
    }
    rh_list_storage_clear(&lists);
    return falls_short;
}

bool rh_add_trace_to_timeline(const rh_source *trace, const char *anchor, GError **error) {
    g_autofree char *path = rh_otf2_path_of_trace(anchor);
    return rh_write_unread_trace(rh_packed_write, trace, path, error);
}
