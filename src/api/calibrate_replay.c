#include "api/calibrate_replay.h"

#include "api/setup.h"
#include "base/children.h"
#include "base/scratch_file.h"
#include "platform/spec.h"

#include <string.h>

typedef struct {
    const char *spec;
    int core;
    size_t sizes;
} ping_pong;

/* The path of a file that lasts as long as this process. It is interned; NULL on error. */
static const char *scratch_path_of(const char *text, GError **error) {
    int file = rh_scratch_file_open(error);
    if (file < 0 || !rh_scratch_file_write(file, text, strlen(text), 0, error))
        return NULL;
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    return g_intern_string(path);
}

/* The ranks sleep after each size, so that the next finds their ports idle. */
static char *trace_of(const rh_curve_point *points, size_t count) {
    GString *trace = g_string_new("rehearse-trace 1\nranks 2\n");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(trace,
                               "0 enter \"%zu\"\n0 send to=1 bytes=%.0f\n0 recv from=1\n0 leave \"%zu\"\n"
                               "1 recv from=0\n1 send to=0 bytes=%.0f\nall sleep 10ms\n",
                               i, points[i].bytes, i, points[i].bytes);
    return g_string_free(g_string_append(trace, "end\n"), FALSE);
}

static bool replay(void *context, void *answer, GError **error) {
    const ping_pong *wanted = context;
    rh_curve_point *points = answer;
    g_autofree char *trace = trace_of(points, wanted->sizes);
    const char *operands[] = {scratch_path_of(trace, error), NULL};
    g_auto(rh_setup) setup;
    rh_setup_init(&setup);
    setup.options.operands = operands;
    g_auto(rh_result) result = {0};
    if (operands[0] == NULL || !rh_config_give_named(&setup.config, "platform", wanted->spec, error) ||
        !rh_config_give_named(&setup.config, "ranks-per-host", wanted->core > 0 ? "2" : "1", error) ||
        !rh_setup_prepare(&setup, error) || !rh_setup_read_trace(&setup, error) ||
        !rh_setup_load(&setup, 2, error) || !rh_setup_start(&setup, 2, error))
        return false;
    setup.placement.core_of_rank[1] = wanted->core;
    if (!rh_simulate(&setup.scenario, &result, error))
        return false;
    for (size_t i = 0; i < wanted->sizes; i++)
        points[i].seconds = rh_result_region(&result, i)->seconds / 2;
    return true;
}

bool rh_replay_ping_pong(const char *spec, int core, rh_curve *curve, GError **error) {
    g_autofree char *two_hosts = rh_spec_with(spec, "hosts", "2", error);
    ping_pong wanted = {two_hosts, core, curve->count};
    return two_hosts != NULL &&
           rh_in_child(replay, &wanted, curve->points, curve->count * sizeof *curve->points, error);
}
