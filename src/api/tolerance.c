#include "api/tolerance.h"

#include "analysis/suggested_changes.h"
#include "analysis/tolerance.h"
#include "api/graph_keys.h"
#include "api/plugin.h"
#include "api/prediction.h"
#include "base/children.h"
#include "report/plain.h"
#include "report/platform.h"
#include "trace/absorb.h"

#include <math.h>

static const char *const NAMES[] = {[RH_SECONDS] = "latency", [RH_BANDWIDTH] = "bandwidth"};

static bool read_percentages(const rh_key *key, void *field, const char *value, rh_place place,
                             GError **error) {
    GArray *percentages = *(GArray **)field;
    g_auto(GStrv) texts = g_strsplit(*value != '\0' ? value : " ", ",", -1);
    g_array_set_size(percentages, g_strv_length(texts));
    for (guint i = 0; i < percentages->len; i++) {
        double *percentage = &g_array_index(percentages, double, i);
        if (!rh_parse_number(g_strstrip(g_strdelimit(texts[i], "%", ' ')), percentage) ||
            *percentage < 0.001 || *percentage > 1e6)
            return rh_refuse(error, place, "'%.60s' is not a percentage from 0.001 to 1000000", texts[i]);
    }
    return true;
}

/* clang-format off */
static const rh_key KEYS[] = {
    {"of", "latency|bandwidth", "Only one of the two",
     rh_read_choice, offsetof(rh_tolerance_request, of), .choices = {RH_OF_LATENCY, RH_OF_BANDWIDTH}},
    {"slowdown", "P1,P2...", "Other percentages",
     read_percentages, .field = offsetof(rh_tolerance_request, percentages)},
    {0},
};
/* clang-format on */

void rh_tolerance_request_init(rh_tolerance_request *request) {
    *request =
        (rh_tolerance_request){.percentages = g_array_append_vals(g_array_new(FALSE, TRUE, sizeof(double)),
                                                                  ((double[]){1, 2, 5}), 3)};
    rh_setup_init(&request->setup);
    request->setup.options.names_trace = true;
    rh_config_add_table(&request->setup.config, KEYS, request);
    rh_config_add_graph_keys(&request->setup.config, &request->setup.options.graph);
}

void rh_tolerance_request_clear(rh_tolerance_request *request) {
    rh_setup_clear(&request->setup);
    g_array_unref(request->percentages);
}

typedef struct {
    double seconds;
    double route[2]; /* by dimension, from the first rank's host to the last's */
} outcome;

typedef struct {
    rh_setup *setup;
    rh_dimension dimension;
    double cost;      /* the factor on the latency, or on the time of a byte; 0 for the platform as given */
    outcome base;     /* on the platform as given */
    GString *details; /* a child's notes and stuck ranks, as JSON */
} search;

static double factor_for(rh_dimension dimension, double cost) {
    return dimension == RH_SECONDS ? cost : 1 / cost;
}

static void scale_links(GArray *edits, rh_dimension dimension, double factor) {
    /* A value that is set by name would hide the factor on all links. */
    for (guint i = 0; i < edits->len; i++) {
        rh_edit *edit = &g_array_index(edits, rh_edit, i);
        if (edit->dimension == dimension && edit->pattern != NULL && !edit->is_factor)
            edit->value *= factor;
    }
    g_array_append_vals(
        edits,
        &(rh_edit){.text = NAMES[dimension], .dimension = dimension, .is_factor = true, .value = factor}, 1);
}

static bool gives_value(const rh_change *change, rh_dimension dimension) {
    return change->kind == RH_CHANGE_FIGURE && change->edit.dimension == dimension && !change->edit.is_factor;
}

static bool any_gives_value(const GArray *changes, rh_dimension dimension) {
    for (guint i = 0; i < changes->len; i++) {
        if (gives_value(&g_array_index(changes, rh_change, i), dimension))
            return true;
    }
    return false;
}

/* A value that --at gives would hide the factor too. */
static void scale_changes(GArray *changes, rh_dimension dimension, double factor) {
    for (guint i = 0; i < changes->len; i++) {
        rh_change *change = &g_array_index(changes, rh_change, i);
        if (gives_value(change, dimension))
            change->edit.value *= factor;
    }
}

static void note_values_over_time(const rh_setup *setup) {
    const rh_conditions *conditions = &setup->scenario.conditions;
    if (any_gives_value(conditions->changes, RH_SECONDS) ||
        any_gives_value(conditions->changes, RH_BANDWIDTH))
        rh_note(setup->notes, RH_NOWHERE,
                "the search scales the values of --at too, which --set alone does not");
    for (guint i = 0; i < conditions->link_profiles->len; i++) {
        if (g_array_index(conditions->link_profiles, rh_link_profile, i).kind != RH_PROFILE_LINK_STATE)
            rh_note(setup->notes, RH_NOWHERE, "the search does not change the values in a link's profile");
    }
}

static bool measure(rh_setup *setup, outcome *found, GError **error) {
    int ranks = setup->scenario.source->ranks;
    g_auto(rh_result) result = {0};
    if (!rh_setup_load(setup, ranks, error) || !rh_setup_start(setup, ranks, error))
        return false;
    if (!rh_simulate(&setup->scenario, &result, error)) {
        rh_answer_add_stuck_ranks(setup, &result);
        return false;
    }
    const int *hosts = setup->placement.host_of_rank;
    rh_route_facts route = rh_route_between(setup->scenario.engine, hosts[0], hosts[ranks - 1]);
    *found = (outcome){result.simulated_time, {route.latency, route.bandwidth}};
    rh_note_unused_choices(setup, &result);
    rh_note_conditions(&setup->scenario, setup->placement.ranks_on_host, result.whole_time);
    note_values_over_time(setup);
    if (setup->placement.hosts_used == 1)
        rh_note(setup->notes, RH_NOWHERE, "all ranks are on one host, and its loopback is not varied");
    return true;
}

static bool simulate_in_child(void *context, void *answer, GError **error) {
    search *state = context;
    rh_setup *setup = state->setup;
    if (state->cost > 0) {
        scale_links(setup->options.edits, state->dimension, factor_for(state->dimension, state->cost));
        scale_changes(setup->options.changes, state->dimension, factor_for(state->dimension, state->cost));
    }
    setup->scenario.progress = NULL;
    bool is_measured = measure(setup, answer, error);
    g_autofree char *details = rh_answer_json_text(setup, NULL);
    g_string_assign(state->details, details);
    return is_measured;
}

/* The notes of the platform as given stand for all, but a failure brings its own details. */
static bool simulate(search *state, double cost, outcome *found, GError **error) {
    state->cost = cost;
    g_string_truncate(state->details, 0);
    bool is_measured =
        rh_in_child_with_text(simulate_in_child, state, found, sizeof *found, state->details, error);
    json_t *details = json_loads(state->details->str, 0, NULL);
    const json_t *notes = json_object_get(details, "notes");
    for (size_t i = 0; i < json_array_size(notes) && (cost == 0 || !is_measured); i++)
        rh_note(state->setup->notes, RH_NOWHERE, "%s", json_string_value(json_array_get(notes, i)));
    if (is_measured)
        json_decref(details);
    else
        state->setup->json = details;
    return is_measured;
}

static bool time_at(void *context, double cost, double *seconds, GError **error) {
    outcome found = {0};
    bool has_time = simulate(context, cost, &found, error);
    *seconds = found.seconds;
    return has_time;
}

static bool search_dimension(search *state, const GArray *percentages, GString *text, json_t *rows,
                             GError **error) {
    rh_dimension dimension = state->dimension;
    double before = state->base.route[dimension];
    bool is_replaced = any_gives_value(state->setup->options.changes, dimension);
    g_string_append_printf(text, "\nThe %s from the first rank to the last is %s%s\n", NAMES[dimension],
                           rh_format_quantity(before, dimension).text, is_replaced ? ", before --at" : "");
    for (guint i = 0; i < percentages->len; i++) {
        double percentage = g_array_index(percentages, double, i);
        double cost = 0;
        rh_progress_report(state->setup->scenario.progress, NAMES[dimension], (double)i / percentages->len);
        if (!rh_find_tolerance(&(rh_tolerance_search){time_at, state, state->base.seconds}, percentage / 100,
                               &cost, error))
            return false;
        double factor = isinf(cost) ? NAN : factor_for(dimension, cost);
        g_autofree char *label = g_strdup_printf("%g%% slower", percentage);
        if (isinf(cost))
            rh_add_row(text, label,
                       before > 0 ? "not within a factor of a billion"
                                  : "no factor changes 0; give one with --set");
        else if (is_replaced)
            rh_add_row(text, label, "at %.5g times each %s, of the platform and of --at", factor,
                       NAMES[dimension]);
        else
            rh_add_row(text, label, "at %-12s --set %s", rh_format_quantity(before * factor, dimension).text,
                       rh_edit_that_scales_links(state->setup->options.edits, dimension, factor));
        json_array_append_new(rows, json_pack("{ss sf so? so?}", "of", NAMES[dimension], "slowdown",
                                              percentage / 100, "factor", json_real(factor), "route_value",
                                              is_replaced ? NULL : json_real(before * factor)));
    }
    return true;
}

static bool read_inputs(rh_setup *setup, GError **error) {
    if (setup->options.operands[0] == NULL)
        return rh_refuse(error, ((rh_place){"rehearse tolerance", 0}), "name a trace; --help says more");
    if (!rh_setup_prepare(setup, error))
        return false;
    rh_setup_hold_inputs(setup);
    return rh_setup_read_trace(setup, error) && rh_plugins_prove(setup->scenario.source->ranks, error) &&
           rh_absorb_trace(&setup->scenario.source, NULL, error);
}

bool rh_search_tolerances(rh_tolerance_request *request, GError **error) {
    rh_setup *setup = &request->setup;
    g_autoptr(GString) details = g_string_new(NULL);
    search state = {.setup = setup, .details = details};
    if (!read_inputs(setup, error) || !simulate(&state, 0, &state.base, error))
        return false;
    if (state.base.seconds == 0)
        return rh_refuse(error, ((rh_place){setup->options.operands[0], 0}),
                         "it takes no time, so it has no slowdown");
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *options = rh_config_describe(&setup->config);
    g_string_printf(text, "Predicted time: %s\n\n", rh_format_seconds(state.base.seconds).text);
    rh_add_row(text, "Platform", "%s", setup->options.platform);
    rh_add_options_row(text, options);
    json_auto_t *rows = json_array();
    for (state.dimension = RH_SECONDS; state.dimension <= RH_BANDWIDTH; state.dimension++) {
        bool is_left_out = request->of == (state.dimension == RH_SECONDS ? RH_OF_BANDWIDTH : RH_OF_LATENCY);
        if (!is_left_out && !search_dimension(&state, request->percentages, text, rows, error))
            return false;
    }
    const rh_json_field fields[] = {{"simulated_time", json_real(state.base.seconds)},
                                    {"tolerances", json_incref(rows)}};
    rh_answer_set(setup, g_strdup(text->str), rh_json_document(fields, G_N_ELEMENTS(fields)));
    return true;
}
