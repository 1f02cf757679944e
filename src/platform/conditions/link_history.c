#include "platform/conditions/link_history.h"

#include <math.h>

static const rh_link_profile *profile_at(const rh_link_history *history, guint index) {
    return &g_array_index(history->conditions->link_profiles, rh_link_profile, index);
}

/* NULL after the last. */
static const rh_change *next_change(rh_link_history *history) {
    const GArray *changes = history->conditions->changes;
    for (; history->changes_done < changes->len; history->changes_done++) {
        if (!rh_change_is_of_hosts(&g_array_index(changes, rh_change, history->changes_done)))
            return &g_array_index(changes, rh_change, history->changes_done);
    }
    return NULL;
}

static void find_next_time(rh_link_history *history) {
    const rh_change *change = next_change(history);
    history->next_time = change != NULL ? change->time : INFINITY;
    for (guint i = 0; i < history->conditions->link_profiles->len; i++)
        history->next_time = fmin(history->next_time, history->profiles_due[i]);
}

void rh_link_history_init(rh_link_history *history, const rh_conditions *conditions,
                          const rh_machine *machine) {
    *history = (rh_link_history){conditions, machine, rh_machine_new_variant(machine),
                                 .profiles_due = g_new(double, conditions->link_profiles->len)};
    for (guint i = 0; i < conditions->link_profiles->len; i++)
        history->profiles_due[i] = rh_step_function_next(profile_at(history, i)->values, -1);
    find_next_time(history);
}

void rh_link_history_clear(rh_link_history *history) {
    g_clear_pointer(&history->machine, rh_machine_free);
    g_free(history->profiles_due);
}

/* As with --set, a value for all links is that of one cable, or on the ideal machine that of a route. */
static double scale_of_value(const rh_link_history *history, const rh_change *change, uint32_t link) {
    if (change->edit.is_factor || change->edit.pattern != NULL)
        return 1;
    if (change->edit.dimension == RH_SECONDS)
        return 1.0 / MAX(history->conditions->platform->links_per_latency, 1);
    const rh_graph *graph = rh_machine_graph(history->machine);
    const rh_cable *cable = graph != NULL ? rh_graph_cable_of(graph, link) : NULL;
    return cable != NULL ? cable->width : 1;
}

static double *figure_of(rh_link_history *history, uint32_t link, bool is_latency) {
    rh_link_figures *figures = rh_machine_figures_of_variant(history->machine, link);
    return is_latency ? &figures->latency : &figures->bandwidth;
}

static void make_change(rh_link_history *history, const rh_change *change) {
    for (guint i = 0; i < change->targets->len; i++) {
        uint32_t link = g_array_index(change->targets, uint32_t, i);
        double *figure = figure_of(history, link, change->edit.dimension == RH_SECONDS);
        if (change->kind == RH_CHANGE_FIGURE)
            *figure = rh_change_apply(change, *figure) * scale_of_value(history, change, link);
        else
            rh_machine_set_removed(history->machine, link, change->kind == RH_CHANGE_REMOVE);
    }
}

static void follow_profiles(rh_link_history *history, double time) {
    for (guint i = 0; i < history->conditions->link_profiles->len; i++) {
        const rh_link_profile *profile = profile_at(history, i);
        if (history->profiles_due[i] > time)
            continue;
        double value = rh_step_function_at(profile->values, time);
        history->profiles_due[i] = rh_step_function_next(profile->values, time);
        if (profile->kind == RH_PROFILE_LINK_STATE)
            rh_machine_set_removed(history->machine, profile->link, value == 0);
        else
            *figure_of(history, profile->link, profile->kind == RH_PROFILE_LATENCY) = value;
    }
}

bool rh_link_history_advance(rh_link_history *history, double time) {
    bool has_made_change = false;
    for (const rh_change *change; (change = next_change(history)) != NULL && change->time <= time;) {
        follow_profiles(history, change->time);
        make_change(history, change);
        history->changes_done++;
        has_made_change = true;
    }
    follow_profiles(history, time);
    find_next_time(history);
    return has_made_change;
}
