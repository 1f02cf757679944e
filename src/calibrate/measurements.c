#include "calibrate/measurements.h"

#include "base/ordering.h"
#include "base/quantity.h"

#include <gsl/gsl_statistics_double.h>

static const double LEAST_ONE_WAY = 5e-9;
static const double LEAST_SECONDS = 1e-12, MOST_SECONDS = 1e4;
static const double MOST_BYTES = 0x1p36, MOST_BANDWIDTH = 2e13;

/* NetPIPE measures 3 bytes to each side of a size. So close, a slope would be all noise, unless it is a step.
 */
static const double NEAR_SIZES = 1.02, NEAR_TIMES = 1.15;

void rh_measurements_init(rh_measurements *measurements) {
    for (rh_level level = 0; level < RH_LEVEL_COUNT; level++) {
        measurements->timings[level] = g_array_new(FALSE, FALSE, sizeof(rh_timing));
        measurements->benchmarks[level] = g_ptr_array_new_with_free_func(g_free);
    }
}

void rh_measurements_clear(rh_measurements *measurements) {
    for (rh_level level = 0; level < RH_LEVEL_COUNT; level++) {
        g_clear_pointer(&measurements->timings[level], g_array_unref);
        g_clear_pointer(&measurements->benchmarks[level], g_ptr_array_unref);
    }
}

bool rh_measurements_add(rh_measurements *measurements, rh_level level, const char *benchmark,
                         rh_timing timing, rh_place place, GError **error) {
    double least = timing.experiment == RH_ONE_WAY ? LEAST_ONE_WAY : LEAST_SECONDS;
    if (timing.bytes > MOST_BYTES)
        return rh_refuse(error, place, "the size is above the limit of %s",
                         rh_format_bytes((uint64_t)MOST_BYTES).text);
    if (!(timing.seconds >= least && timing.seconds <= MOST_SECONDS) ||
        timing.bytes > MOST_BANDWIDTH * timing.seconds)
        return rh_refuse(error, place, "no machine passes %.0f bytes in %g microseconds; is the unit right?",
                         timing.bytes, timing.seconds * 1e6);
    g_array_append_val(measurements->timings[level], timing);
    if (!g_ptr_array_find_with_equal_func(measurements->benchmarks[level], benchmark, g_str_equal, NULL))
        g_ptr_array_add(measurements->benchmarks[level], g_strdup(benchmark));
    return true;
}

int rh_most_pairs(const rh_measurements *measurements, rh_level level, rh_experiment experiment) {
    int most = 0;
    for (guint i = 0; i < measurements->timings[level]->len; i++) {
        const rh_timing *timing = &g_array_index(measurements->timings[level], rh_timing, i);
        if (timing->experiment == experiment)
            most = MAX(most, timing->pairs);
    }
    return most;
}

static bool have_one_size(rh_curve_point first, rh_curve_point other) {
    return other.bytes == first.bytes;
}

static bool are_near(rh_curve_point first, rh_curve_point other) {
    return other.bytes <= NEAR_SIZES * first.bytes && other.seconds <= NEAR_TIMES * first.seconds &&
           first.seconds <= NEAR_TIMES * other.seconds;
}

/* Replaces each run of points that belong with its first by their median. */
static void merge_runs(rh_curve *curve, bool (*belong_together)(rh_curve_point first, rh_curve_point other)) {
    rh_curve_point *points = curve->points;
    size_t merged = 0;
    for (size_t first = 0, end = 0; first < curve->count; first = end) {
        while (end < curve->count && belong_together(points[first], points[end]))
            end++;
        double median =
            gsl_stats_median(&points[first].seconds, sizeof *points / sizeof(double), end - first);
        points[merged++] = (rh_curve_point){points[(first + end) / 2].bytes, median};
    }
    curve->count = merged;
}

rh_curve rh_measured_curve(const rh_measurements *measurements, rh_level level, rh_experiment experiment,
                           int pairs) {
    const GArray *timings = measurements->timings[level];
    rh_curve_point *points = g_new(rh_curve_point, timings->len + 1);
    size_t count = 0;
    for (guint i = 0; i < timings->len; i++) {
        const rh_timing *timing = &g_array_index(timings, rh_timing, i);
        if (timing->experiment == experiment && timing->pairs == pairs)
            points[count++] = (rh_curve_point){timing->bytes, timing->seconds};
    }
    qsort(points, count, sizeof *points, rh_order_curve_points);
    rh_curve curve = {points, count};
    merge_runs(&curve, have_one_size);
    merge_runs(&curve, are_near);
    return curve;
}
