#include "api/mark.h"

#include "api/answer.h"
#include "api/replay.h"
#include "api/shipped.h"
#include "base/children.h"
#include "base/spelling.h"

#include <math.h>

static const rh_place COMMAND = {"rehearse mark", 0};

typedef struct {
    const char *name, *starter, *task, *hint;
    const char *platform;
    const char *trace; /* if the answer is a host file; otherwise the answer is the trace */
    double most_time;  /* as a share of the starter's */
} exercise;

static const exercise EXERCISES[] = {
    {"rendezvous", "shift.trace", "Make the ranks of a ring send at the same time.",
     "A large send waits until its receive is posted. Which call can post a receive and go on?",
     "cluster:bw=1GBps,lat=5us", NULL, 0.3},
    {"epochs", "fences.trace", "Let each rank wait only for the ranks that it exchanges with.",
     "A fence waits for every rank of the window. Post, start, complete and wait name their partners.",
     "cluster:bw=1GBps,lat=5us", NULL, 0.7},
    {"placement", "scattered.hosts", "Place the ranks of a ring so that few messages leave their switch.",
     "Hosts n0 to n3 share a switch, as do n4 to n7. Each line of the file takes the next rank.",
     "fat-tree:down=4x2,up=1x1,bw=1GBps", "ring.trace", 0.3},
};

/* For g_free. */
static char *path_of_example(const char *name) {
    g_autofree char *folder = rh_own_folder("examples", RH_DATA_DIR "/examples");
    return g_build_filename(folder, name, NULL);
}

void rh_list_exercises(GString *text) {
    for (const exercise *each = EXERCISES; each < EXERCISES + G_N_ELEMENTS(EXERCISES); each++) {
        g_autofree char *starter = path_of_example(each->starter);
        g_string_append_printf(
            text, "%-11s %s\n%11s Copy %s, and bring its time down to %.0f%%\n%11s on %s\n", each->name,
            each->task, "", starter, 100 * each->most_time, "", each->platform);
    }
}

typedef struct {
    const exercise *set;
    const char *path;
    GString *json;
} attempt;

static bool replay(void *context, void *unused, GError **error) {
    const attempt *tried = context;
    g_autofree char *trace =
        tried->set->trace != NULL ? path_of_example(tried->set->trace) : g_strdup(tried->path);
    g_auto(rh_replay_request) request;
    rh_replay_request_init(&request);
    request.setup.options.operands = (const char *[]){trace, NULL};
    if (!rh_config_give_named(&request.setup.config, "platform", tried->set->platform, error) ||
        (tried->set->trace != NULL &&
         !rh_config_give_named(&request.setup.config, "hostfile", tried->path, error)) ||
        !rh_replay(&request, error))
        return false;
    g_autofree char *json = rh_answer_json_text(&request.setup, NULL);
    g_string_assign(tried->json, json);
    return true;
}

static json_t *result_of(const exercise *set, const char *path, GError **error) {
    g_autoptr(GString) json = g_string_new(NULL);
    return rh_in_child_with_text(replay, &(attempt){set, path, json}, &(char){0}, 1, json, error)
               ? json_loads(json->str, 0, NULL)
               : NULL;
}

static double figure_of(const json_t *result, const char *group, const char *field) {
    return json_number_value(json_object_get(group != NULL ? json_object_get(result, group) : result, field));
}

static bool does_the_same_work(const json_t *starter, const json_t *answer, rh_place place, GError **error) {
    static const char *const KEPT[][3] = {{NULL, "ranks", "number of ranks"},
                                          {NULL, "hosts_used", "number of hosts"},
                                          {NULL, "p2p_messages", "number of sends"},
                                          {NULL, "p2p_bytes", "size of the sends"},
                                          {NULL, "rma_operations", "number of accesses"},
                                          {NULL, "rma_bytes", "size of the accesses"},
                                          {"mean_time", "computing", "computation"}};
    for (size_t i = 0; i < G_N_ELEMENTS(KEPT); i++) {
        double wanted = figure_of(starter, KEPT[i][0], KEPT[i][1]);
        if (fabs(figure_of(answer, KEPT[i][0], KEPT[i][1]) - wanted) > 1e-9 * wanted)
            return rh_program_failed(error, place, "Not yet: the %s must stay as it was.", KEPT[i][2]);
    }
    return true;
}

static bool compare(const exercise *set, const json_t *starter, const json_t *answer, rh_place place,
                    GString *text, GError **error) {
    double before = figure_of(starter, NULL, "simulated_time");
    double after = figure_of(answer, NULL, "simulated_time");
    if (!does_the_same_work(starter, answer, place, error))
        return false;
    if (after > set->most_time * before)
        return rh_program_failed(error, place, "Not yet: it takes %s, and must take at most %s.\n%s",
                                 rh_format_seconds(after).text,
                                 rh_format_seconds(set->most_time * before).text, set->hint);
    g_string_append_printf(text, "Right: the same work in %s, down from %s.\n", rh_format_seconds(after).text,
                           rh_format_seconds(before).text);
    return true;
}

bool rh_mark_answer(const char *exercise_name, const char *path, GString *text, GError **error) {
    const exercise *set = EXERCISES;
    while (set < EXERCISES + G_N_ELEMENTS(EXERCISES) && !rh_same_name(exercise_name, set->name))
        set++;
    if (set == EXERCISES + G_N_ELEMENTS(EXERCISES))
        return rh_refuse(error, COMMAND, "there is no exercise '%.60s'; 'rehearse mark' lists them",
                         exercise_name);
    g_autofree char *starter_path = path_of_example(set->starter);
    json_auto_t *starter = result_of(set, starter_path, error);
    json_auto_t *answer = starter != NULL ? result_of(set, path, error) : NULL;
    return answer != NULL && compare(set, starter, answer, (rh_place){path, 0}, text, error);
}
