#include "analysis/point.h"

#include "analysis/difference.h"

#include <math.h>

const char *const rh_mean_time_names[] = {"computing", "sleeping", "p2p", "collectives", "rma", "io"};
const char *const rh_efficiency_names[] = {"parallel", "load_balance", "serialisation", "transfer"};

static double number_in(const json_t *object, const char *key) {
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

static void read_numbers(const json_t *object, const char *const *keys, size_t count, double *numbers) {
    for (size_t i = 0; i < count; i++)
        numbers[i] = number_in(object, keys[i]);
}

static GArray *read_jobs(const json_t *list) {
    GArray *jobs = list != NULL ? g_array_new(FALSE, FALSE, sizeof(rh_point_job)) : NULL;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *job = json_array_get(list, i);
        g_array_append_vals(jobs,
                            &(rh_point_job){g_intern_string(json_string_value(json_object_get(job, "name"))),
                                            number_in(job, "simulated_time"), number_in(job, "slowdown")},
                            1);
    }
    return jobs;
}

rh_point rh_point_of_result(const json_t *result, bool keeps_sites) {
    const json_t *analysis = json_object_get(result, "analysis");
    rh_point point = {
        .seconds = number_in(result, "simulated_time"),
        .messages = json_integer_value(json_object_get(result, "messages")),
        .bytes = json_integer_value(json_object_get(result, "bytes")),
        .limit = g_intern_string(json_string_value(json_object_get(analysis, "limit"))),
        .ranks = (int)json_integer_value(json_object_get(result, "ranks")),
        .hosts = (int)json_integer_value(json_object_get(result, "hosts_used")),
        .low = number_in(json_object_get(result, "spread"), "low"),
        .high = number_in(json_object_get(result, "spread"), "high"),
        .energy = number_in(result, "energy"),
        .mean_power = number_in(json_object_get(result, "power"), "mean"),
        .jobs = read_jobs(json_object_get(result, "jobs")),
        .sites = keeps_sites ? rh_sites_from_json(json_object_get(analysis, "sites")) : NULL,
    };
    point.spread = rh_spread_of_result(result, &point.is_spread_assumed);
    for (rh_path_part part = 0; part < RH_PART_COUNT; part++)
        point.path[part] = number_in(json_object_get(analysis, "critical_path"), rh_part_name(part));
    /* A result of an earlier release has had no noise. */
    if (isnan(point.path[RH_PART_NOISE]) && !isnan(point.path[RH_PART_COMPUTATION]))
        point.path[RH_PART_NOISE] = 0;
    read_numbers(json_object_get(result, "mean_time"), rh_mean_time_names, RH_MEAN_TIME_COUNT,
                 point.mean_times);
    read_numbers(json_object_get(analysis, "efficiency"), rh_efficiency_names, RH_EFFICIENCY_COUNT,
                 point.efficiencies);
    return point;
}

void rh_point_clear(rh_point *point) {
    g_clear_pointer(&point->sites, g_array_unref);
    g_clear_pointer(&point->jobs, g_array_unref);
}

rh_point_job rh_job_of_point(const rh_point *point, const char *name) {
    for (guint i = 0; point->jobs != NULL && i < point->jobs->len; i++) {
        if (g_array_index(point->jobs, rh_point_job, i).name == name)
            return g_array_index(point->jobs, rh_point_job, i);
    }
    return (rh_point_job){name, NAN, NAN};
}
