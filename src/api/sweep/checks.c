#include "api/sweep/checks.h"

#include "api/sweep/subject.h"
#include "base/children.h"
#include "base/spelling.h"
#include "platform/spec.h"

enum {
    MOST_TRIED_POINTS = 64
};

typedef struct {
    const rh_sweep_state *state;
    size_t point;
} tried_point;

/* Tries points that are spread over the sweep, until `work` succeeds. The error is the first point's. */
static bool try_points(const rh_sweep_state *state, rh_child_work *work, double *answer, GError **error) {
    size_t count = state->request->sweep.count;
    size_t tries = MIN(count, MOST_TRIED_POINTS);
    g_autoptr(GError) first = NULL;
    for (size_t i = 0; i < tries; i++) {
        if (rh_in_child(work, &(tried_point){state, i * count / tries}, answer, sizeof *answer, &first))
            return true;
    }
    g_propagate_error(error, g_steal_pointer(&first));
    return false;
}

static bool take_values(void *context, void *answer, GError **error) {
    const tried_point *tried = context;
    const rh_options *options = &tried->state->request->setup.options;
    return rh_sweep_request_vary(tried->state->request, tried->point, error) &&
           (!rh_is_spec(options->platform) || rh_spec_check(options->platform, error));
}

bool rh_sweep_check_keys(rh_sweep_state *state, GError **error) {
    return try_points(state, take_values, &(double){0}, error);
}

static bool varies_platform(const rh_sweep *sweep) {
    for (guint axis = 0; axis < sweep->axes->len; axis++) {
        if (!rh_sweep_axis(sweep, axis)->sets_subject &&
            rh_is_platform_key(rh_axis_key(rh_sweep_axis(sweep, axis), 0).key))
            return true;
    }
    return false;
}

static bool names_recorded_speed(const rh_options *options) {
    bool is_named = options->recorded_speed > 0;
    for (guint i = 0; i < options->settings->len; i++)
        is_named = is_named ||
                   rh_same_name(g_array_index(options->settings, rh_named_value, i).name, "smpi/host-speed");
    return is_named;
}

/* This uses the source up. */
static bool has_computation_in_seconds(rh_source *source, GError **error) {
    rh_action action;
    for (int index = 0; index < rh_source_stream_total(source) && *error == NULL; index++) {
        while (source->next(source, index, &action, error)) {
            if (action.kind == RH_ACTION_COMPUTE_SECONDS)
                return true;
        }
    }
    return false;
}

static bool has_recorded_computation(const rh_setup *setup, GError **error) {
    const rh_job_queue *queue = &setup->jobs.queue;
    for (int i = 0; i < queue->count; i++) {
        if (has_computation_in_seconds(queue->jobs[i].source, error))
            return true;
    }
    return queue->count == 0 && has_computation_in_seconds(setup->scenario.source, error);
}

static bool find_reference_speed(void *context, void *answer, GError **error) {
    const tried_point *tried = context;
    rh_setup *setup = &tried->state->request->setup;
    if (!rh_subject_choose_point(tried->state, tried->point, error) || !rh_subject_start(tried->state, error))
        return false;
    if (varies_platform(&tried->state->request->sweep) && !names_recorded_speed(&setup->options) &&
        (tried->state->subject == RH_SUBJECT_PROGRAM ? tried->state->request->program.measures_computation
                                                     : has_recorded_computation(setup, error)))
        *(double *)answer = rh_platforms_recorded_speed(&setup->scenario);
    return *error == NULL;
}

bool rh_sweep_check_platforms(rh_sweep_state *state, GError **error) {
    return try_points(state, find_reference_speed, &state->reference_speed, error);
}

/* The dimension of the links that a key of a spec sets, or -1. */
static int link_dimension_of(const char *spec_key) {
    if (rh_same_name(spec_key, "lat"))
        return RH_SECONDS;
    return rh_same_name(spec_key, "bw") ? RH_BANDWIDTH : -1;
}

static bool sets_all_links(const rh_edit *edit, int dimension) {
    return (int)edit->dimension == dimension && !edit->is_factor &&
           (edit->pattern == NULL || g_str_equal(edit->pattern, "*"));
}

static bool axis_sets_all_links(const rh_axis *axis, int dimension) {
    bool does = rh_is_edit_key(axis->key) && !rh_is_platform_key(rh_axis_key(axis, 0).key);
    for (guint i = 0; does && i < axis->values->len; i++) {
        rh_edit edit;
        does = rh_edit_parse(&edit, axis->key, axis->values->pdata[i], RH_NOWHERE, NULL) &&
               sets_all_links(&edit, dimension);
    }
    return does;
}

/* The option that gives all links their value in that dimension, for g_free; or NULL. */
static char *setter_of_all_links(const rh_sweep_request *request, int dimension) {
    const GArray *edits = request->setup.options.edits;
    for (guint axis = 0; axis < request->sweep.axes->len; axis++) {
        if (axis_sets_all_links(rh_sweep_axis(&request->sweep, axis), dimension))
            return g_strconcat("--vary ", rh_sweep_axis(&request->sweep, axis)->key, NULL);
    }
    for (guint i = edits->len; i-- > 0;) {
        if (sets_all_links(&g_array_index(edits, rh_edit, i), dimension))
            return g_strconcat("--set ", g_array_index(edits, rh_edit, i).text, NULL);
    }
    return NULL;
}

static void note_replaced_spec_key(const char *spec, const char *key, rh_notes *notes) {
    g_autofree char *value = rh_is_spec(spec) ? rh_spec_typed_value(spec, key) : NULL;
    if (value != NULL)
        rh_note(notes, RH_NOWHERE, "the spec's %s=%s changes nothing, since --vary %s overrides it", key,
                value, key);
}

void rh_sweep_note_hidden_keys(rh_sweep_request *request) {
    const GArray *axes = request->sweep.axes;
    rh_notes *notes = request->setup.notes;
    for (guint number = 0; number < axes->len; number++) {
        rh_axis *axis = &g_array_index(axes, rh_axis, number);
        rh_given_key given = rh_axis_key(axis, 0);
        if (axis->sets_subject || !rh_is_platform_key(given.key) || given.part == NULL ||
            rh_varies_links_by_set(&request->setup.options, &given))
            continue;
        note_replaced_spec_key(request->setup.options.platform, axis->key, notes);
        for (guint other = 0; other < axes->len; other++) {
            const rh_axis *platforms = rh_sweep_axis(&request->sweep, other);
            for (guint i = 0; rh_same_name(platforms->key, "platform") && i < platforms->values->len; i++)
                note_replaced_spec_key(platforms->values->pdata[i], axis->key, notes);
        }
        g_autofree char *setter = setter_of_all_links(request, link_dimension_of(axis->key));
        axis->overridden_by = g_intern_string(setter);
        if (setter != NULL)
            rh_note(notes, RH_NOWHERE, "--vary %s changes nothing, since %s overrides it", axis->key, setter);
    }
}
