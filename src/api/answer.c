#include "api/answer.h"

#include "api/json_output.h"
#include "report/plain.h"

void rh_answer_set(rh_setup *setup, char *summary, char *json) {
    g_assert(setup->summary == NULL && setup->json == NULL);
    setup->summary = summary;
    setup->json = json_loads(json, 0, NULL);
    g_assert(json_is_object(setup->json));
    g_free(json);
}

void rh_answer_add_stuck_ranks(rh_setup *setup, const rh_result *result) {
    if (result->stuck == NULL)
        return;
    json_t *ranks = json_array();
    for (guint i = 0; i < result->stuck->len; i++) {
        const rh_stuck_rank *stuck = &g_array_index(result->stuck, rh_stuck_rank, i);
        json_array_append_new(ranks, json_pack("{si so so}", "rank", stuck->rank, "place",
                                               rh_json_text(stuck->place), "waits_for",
                                               rh_json_text(stuck->waits_for)));
    }
    if (setup->json == NULL)
        setup->json = json_object();
    json_object_set_new(setup->json, "stuck_count", json_integer(result->stuck_count));
    json_object_set_new(setup->json, "stuck_ranks", ranks);
}

json_t *rh_answer_json(const rh_setup *setup, const GError *error) {
    json_t *json = json_object();
    if (error != NULL)
        json_object_set_new(json, "error", rh_json_text(error->message));
    if (setup->json != NULL)
        json_object_update(json, setup->json);
    /* A child process that has made the answer may have been given more options. */
    if (json_object_get(json, "options") == NULL)
        json_object_set_new(json, "options", rh_config_json(&setup->config));
    json_object_set_new(json, "notes", rh_json_notes(setup->notes));
    return json;
}

char *rh_answer_json_text(const rh_setup *setup, const GError *error) {
    return rh_json_dump(rh_answer_json(setup, error));
}

bool rh_answer_write_json(const rh_setup *setup, const GError *outcome, GError **error) {
    const char *path = setup->options.json_path;
    if (path == NULL)
        return true;
    /* After an error, the outputs may not have been checked. */
    if (outcome != NULL && !rh_setup_check_output(setup, path, error))
        return false;
    return rh_write_json_text(path, rh_answer_json_text(setup, outcome), error);
}
