#include "api/diff.h"

#include "base/lines.h"
#include "report/difference.h"

#include <string.h>

static const rh_key KEYS[] = {
    RH_JSON_KEY(offsetof(rh_diff_request, json)),
    {0},
};

void rh_diff_request_init(rh_diff_request *request) {
    *request = (rh_diff_request){0};
    rh_config_init(&request->config);
    rh_config_add_table(&request->config, KEYS, request);
}

void rh_diff_request_clear(rh_diff_request *request) {
    rh_config_clear(&request->config);
}

static json_t *load(const char *path, GError **error) {
    g_autofree char *text = NULL;
    gsize bytes = 0;
    g_autoptr(GError) unread = NULL;
    if (!g_file_get_contents(path, &text, &bytes, &unread)) {
        (void)rh_refuse(error, ((rh_place){path, 0}), "%s", unread->message);
        return NULL;
    }
    size_t skipped = rh_byte_order_mark_length(text);
    json_error_t fault;
    json_t *json = json_loadb(text + skipped, bytes - skipped, 0, &fault);
    if (json == NULL)
        (void)rh_refuse(error, ((rh_place){path, (uint64_t)MAX(fault.line, 0)}),
                        "this is not JSON (%s); write it with 'replay --json=FILE' or 'run --json=FILE'",
                        fault.text);
    return json;
}

/* A point of a sweep keeps its result one level down. NULL on error. */
static const json_t *result_in(const json_t *file, const char *path, GError **error) {
    const json_t *result = json_object_get(file, "result") != NULL ? json_object_get(file, "result") : file;
    const char *failure = json_string_value(json_object_get(result, "error"));
    if (json_is_number(json_object_get(result, "simulated_time")) &&
        json_is_object(json_object_get(result, "analysis")))
        return result;
    if (failure != NULL)
        (void)rh_refuse(error, ((rh_place){path, 0}), "this run has no prediction, since it failed: %.200s",
                        failure);
    else if (file != NULL)
        (void)rh_refuse(error, ((rh_place){path, 0}),
                        "this is not the result of a replay, a run or one point of a sweep");
    return NULL;
}

char *rh_diff(rh_diff_request *request, GError **error) {
    const char *const *paths = request->paths;
    if (g_strv_length((char **)paths) != 2) {
        (void)rh_refuse(error, ((rh_place){"rehearse diff", 0}),
                        "name two results, as in 'rehearse diff a.json b.json'");
        return NULL;
    }
    if (!rh_json_output_check(&request->json, &request->config, paths, error))
        return NULL;
    json_auto_t *first_file = load(paths[0], error);
    const json_t *first = result_in(first_file, paths[0], error);
    json_auto_t *second_file = load(paths[1], error);
    const json_t *second = result_in(second_file, paths[1], error);
    if (first == NULL || second == NULL)
        return NULL;
    bool first_has_jobs = json_array_size(json_object_get(first, "jobs")) > 0;
    if (first_has_jobs != (json_array_size(json_object_get(second, "jobs")) > 0)) {
        (void)rh_refuse(
            error, ((rh_place){paths[!first_has_jobs], 0}),
            "a run with --job has no one critical path, so it cannot be compared with a run without");
        return NULL;
    }
    g_auto(rh_difference) difference;
    rh_difference_find(&difference, first, second);
    return rh_json_output_choose(&request->json, rh_difference_summary(&difference, paths),
                                 rh_difference_json(&difference), error);
}
