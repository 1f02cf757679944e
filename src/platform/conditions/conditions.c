#include "platform/conditions/conditions.h"

#include "base/arrays.h"

#include <string.h>

static const rh_place OPTION = {"--at", 0};

static rh_host_history *history_of(rh_conditions *conditions, const rh_machine *machine, int host) {
    int count = 0;
    rh_machine_hosts(machine, &count);
    if (conditions->hosts == NULL)
        conditions->hosts = g_new0(rh_host_history, (size_t)count);
    return &conditions->hosts[host];
}

static void list_link(const rh_link_facts *link, void *numbers) {
    g_hash_table_insert(numbers, g_strdup(link->name), g_memdup2(&link->number, sizeof link->number));
}

/* A split link's profile is that of both its directions. */
static bool give_to_link(rh_conditions *conditions, const rh_profile *profile, GHashTable *numbers) {
    guint before = conditions->link_profiles->len;
    for (const char *const *ending = (const char *[]){"", "_UP", "_DOWN", NULL}; *ending != NULL; ending++) {
        g_autofree char *name = g_strconcat(profile->element, *ending, NULL);
        const uint32_t *link = g_hash_table_lookup(numbers, name);
        if (link != NULL)
            g_array_append_vals(conditions->link_profiles,
                                &(rh_link_profile){profile->kind, *link, profile->values}, 1);
        if (link != NULL && **ending == '\0')
            break;
    }
    conditions->changes_links = true;
    return conditions->link_profiles->len > before;
}

static bool give_to_host(rh_conditions *conditions, const rh_machine *machine, const rh_profile *profile,
                         int host) {
    if (host < 0)
        return false;
    rh_host_history *history = history_of(conditions, machine, host);
    history->has_speed_profile = history->has_speed_profile || profile->kind == RH_PROFILE_SPEED;
    *(profile->kind == RH_PROFILE_SPEED ? &history->speed : &history->state) = profile->values;
    return true;
}

static bool give_profiles(rh_conditions *conditions, const GArray *profiles, const rh_machine *machine,
                          const rh_host_index *index, GError **error) {
    g_autoptr(GHashTable) links = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < profiles->len; i++) {
        const rh_profile *profile = &g_array_index(profiles, rh_profile, i);
        bool is_of_host = profile->kind == RH_PROFILE_SPEED || profile->kind == RH_PROFILE_HOST_STATE;
        if (!is_of_host && g_hash_table_size(links) == 0)
            rh_machine_visit_links(machine, list_link, links);
        if (is_of_host
                ? !give_to_host(conditions, machine, profile, rh_host_index_find(index, profile->element))
                : !give_to_link(conditions, profile, links))
            return rh_refuse(error, profile->place, "the profile is for %s '%.100s', which there is not",
                             is_of_host ? "a host" : "a link", profile->element);
    }
    return true;
}

/* Hosts with one past share one function. */
typedef struct {
    rh_conditions *conditions;
    const rh_machine *machine;
    GHashTable *users; /* from a function to the number of its hosts, as a guint */
    uint64_t jumps;    /* in all functions */
} speed_builder;

static double factor_after(const rh_change *change, const rh_host_history *history, double speed) {
    double before = history->speed != NULL ? rh_step_function_last(history->speed) : 1;
    double after = rh_change_apply(change, before * speed);
    /* Dividing by each host's speed would round the same factor in many ways. */
    return change->edit.is_factor && after == before * speed * change->edit.value
               ? before * change->edit.value
               : after / speed;
}

/* A function with that past, of which those hosts are the only users. */
static rh_step_function *own_function(speed_builder *builder, const rh_step_function *past, guint hosts) {
    rh_step_function *own = NULL;
    guint *users = NULL;
    if (g_hash_table_lookup_extended(builder->users, past, (void **)&own, (void **)&users) && *users == hosts)
        return own;
    g_ptr_array_add(builder->conditions->functions, own = rh_step_function_new(1));
    g_hash_table_insert(builder->users, own, g_memdup2(&hosts, sizeof hosts));
    if (past != NULL && users != NULL) {
        *users -= hosts;
        builder->jumps += past->jumps->len;
        g_array_append_vals(own->jumps, past->jumps->data, past->jumps->len);
    }
    return own;
}

static bool change_speeds(speed_builder *builder, const rh_change *change, GError **error) {
    const rh_host *hosts = rh_machine_hosts(builder->machine, &(int){0});
    const uint32_t *targets = (const uint32_t *)(void *)change->targets->data;
    rh_host_history *histories = history_of(builder->conditions, builder->machine, 0);
    for (guint first = 0, end = 0; first < change->targets->len;) {
        const rh_step_function *past = histories[targets[first]].speed;
        double speed = hosts[targets[first]].speed;
        double factor = factor_after(change, &histories[targets[first]], speed);
        if (histories[targets[first]].has_speed_profile)
            return rh_refuse(error, OPTION,
                             "%.200s is for host '%s', whose speed follows a profile; put the change there",
                             change->edit.text, hosts[targets[first]].name);
        while (end < change->targets->len && histories[targets[end]].speed == past &&
               (hosts[targets[end]].speed == speed ||
                factor_after(change, &histories[targets[end]], hosts[targets[end]].speed) == factor))
            end++;
        rh_step_function *changed = own_function(builder, past, end - first);
        rh_step_function_add(changed, change->time, factor);
        if (++builder->jumps > RH_MOST_SPEED_CHANGES)
            return rh_refuse(
                error, OPTION,
                "the limit is %d changes of speed, counted for each host whose speeds are its own",
                RH_MOST_SPEED_CHANGES);
        while (first < end)
            histories[targets[first++]].speed = changed;
    }
    return true;
}

/* What is known of a link while the changes are checked in the order of time. */
typedef struct {
    bool has_profile[RH_PROFILE_KIND_COUNT];
    bool is_removed;
} link_state;

static bool check_link_change(const rh_change *change, link_state *links, const rh_machine *machine,
                              rh_notes *notes, GError **error) {
    static const char *const FIGURES[RH_PROFILE_KIND_COUNT] = {[RH_PROFILE_BANDWIDTH] = "bandwidth",
                                                               [RH_PROFILE_LATENCY] = "latency",
                                                               [RH_PROFILE_LINK_STATE] = "state"};
    rh_profile_kind kind = change->kind != RH_CHANGE_FIGURE       ? RH_PROFILE_LINK_STATE
                           : change->edit.dimension == RH_SECONDS ? RH_PROFILE_LATENCY
                                                                  : RH_PROFILE_BANDWIDTH;
    bool names_removed_link = false;
    for (guint i = 0; i < change->targets->len; i++) {
        uint32_t link = g_array_index(change->targets, uint32_t, i);
        if (links[link].has_profile[kind])
            return rh_refuse(error, OPTION,
                             "%.200s is for link '%s', whose %s follows a profile; put the change there",
                             change->edit.text, rh_machine_link(machine, link).name, FIGURES[kind]);
        names_removed_link = names_removed_link || links[link].is_removed;
        if (kind == RH_PROFILE_LINK_STATE)
            links[link].is_removed = change->kind == RH_CHANGE_REMOVE;
    }
    if (change->kind == RH_CHANGE_RESTORE && !names_removed_link)
        rh_note_recurring(notes, RH_NOWHERE, "%s at %s changes nothing: none of its links is removed then",
                          change->edit.text, rh_format_seconds(change->time).text);
    return true;
}

static bool check_link_changes(const rh_conditions *conditions, const rh_machine *machine, rh_notes *notes,
                               GError **error) {
    g_autofree link_state *links = rh_new_zeroed(link_state, rh_machine_link_count(machine));
    for (uint32_t link = 0; link < rh_machine_link_count(machine); link++)
        links[link].is_removed = rh_machine_link_is_removed(machine, link);
    for (guint i = 0; i < conditions->link_profiles->len; i++) {
        const rh_link_profile *profile = &g_array_index(conditions->link_profiles, rh_link_profile, i);
        links[profile->link].has_profile[profile->kind] = true;
    }
    for (guint i = 0; i < conditions->changes->len; i++) {
        const rh_change *change = &g_array_index(conditions->changes, rh_change, i);
        if (!rh_change_is_of_hosts(change) && !check_link_change(change, links, machine, notes, error))
            return false;
    }
    return true;
}

bool rh_conditions_init(rh_conditions *conditions, const rh_platform *platform, const rh_machine *machine,
                        const GArray *noise_sources, GArray *changes, uint32_t seed, GError **error) {
    *conditions = (rh_conditions){
        .platform = platform,
        .noise_sources = noise_sources,
        .changes = changes,
        .link_profiles = g_array_new(FALSE, FALSE, sizeof(rh_link_profile)),
        .functions = g_ptr_array_new_with_free_func((GDestroyNotify)rh_step_function_free),
    };
    const GArray *profiles = platform->profiles.list;
    g_autoptr(rh_host_index) index =
        noise_sources->len + profiles->len > 0 ? rh_host_index_new(machine) : NULL;
    if (!give_profiles(conditions, profiles, machine, index, error) ||
        !rh_changes_find_targets(changes, machine, error))
        return false;
    g_autoptr(GHashTable) users = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    speed_builder speeds = {conditions, machine, users, 0};
    for (guint i = 0; i < changes->len; i++) {
        const rh_change *change = &g_array_index(changes, rh_change, i);
        if (!rh_change_is_of_hosts(change))
            conditions->changes_links = true;
        else if (!change_speeds(&speeds, change, error))
            return false;
    }
    if (conditions->changes_links && !check_link_changes(conditions, machine, platform->notes, error))
        return false;
    if (noise_sources->len > 0)
        conditions->noise = rh_noise_new(noise_sources, index, seed, error);
    return noise_sources->len == 0 || conditions->noise != NULL;
}

void rh_conditions_clear(rh_conditions *conditions) {
    g_clear_pointer(&conditions->noise, rh_noise_free);
    g_clear_pointer(&conditions->link_profiles, g_array_unref);
    g_clear_pointer(&conditions->hosts, g_free);
    g_clear_pointer(&conditions->functions, g_ptr_array_unref);
}
