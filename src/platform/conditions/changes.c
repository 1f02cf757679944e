#include "platform/conditions/changes.h"

#include "base/limits.h"
#include "base/spelling.h"
#include "platform/host_sets.h"
#include "platform/link_patterns.h"
#include "platform/typing.h"

#include <math.h>
#include <string.h>

static const rh_place OPTION = {"--at", 0};

static void clear_change(void *change) {
    g_clear_pointer(&((rh_change *)change)->targets, g_array_unref);
}

GArray *rh_changes_new(void) {
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(rh_change));
    g_array_set_clear_func(changes, clear_change);
    return changes;
}

static bool read_time(const char *text, rh_place place, double *time, GError **error) {
    return rh_parse_quantity(text, RH_SECONDS, "the time", place, time, error) ||
           rh_explain_number(text, error);
}

bool rh_changes_add(GArray *changes, const char *time_and_key, const char *value, rh_place place,
                    GError **error) {
    g_auto(GStrv) halves = g_strsplit(time_and_key, ":", 2);
    rh_change change = {.kind = RH_CHANGE_FIGURE};
    if (g_strv_length(halves) != 2 || g_ascii_isalpha(*time_and_key))
        return rh_refuse(error, place, "'%.60s=%.60s' has no time; write it like 2ms:bandwidth=x0.5",
                         time_and_key, value);
    if (!read_time(halves[0], place, &change.time, error))
        return false;
    const char *key = g_strstrip(halves[1]);
    if (rh_same_name(key, "remove") || rh_same_name(key, "restore")) {
        g_autofree char *text = g_strconcat(key, "=", value, NULL);
        change.kind = rh_same_name(key, "remove") ? RH_CHANGE_REMOVE : RH_CHANGE_RESTORE;
        change.edit = (rh_edit){.text = g_intern_string(text), .pattern = g_intern_string(value)};
        if (rh_same_name(value, "none"))
            return true;
    } else if (!rh_is_edit_key(key)) {
        return rh_refuse(
            error, place,
            "'%.60s' cannot change during a run; bandwidth, latency, speed, remove and restore can", key);
    } else if (!rh_edit_parse(&change.edit, key, value, place, error)) {
        return false;
    }
    g_array_append_val(changes, change);
    return changes->len <= RH_MOST_CHANGES ||
           rh_refuse(error, place, "the limit is %d changes; a profile can have more", RH_MOST_CHANGES);
}

bool rh_changes_move(GArray *changes, const char *time, rh_place place, GError **error) {
    double wanted = 0;
    double earliest = INFINITY;
    if (!read_time(time, place, &wanted, error))
        return false;
    for (guint i = 0; i < changes->len; i++)
        earliest = fmin(earliest, g_array_index(changes, rh_change, i).time);
    for (guint i = 0; i < changes->len; i++)
        g_array_index(changes, rh_change, i).time =
            g_array_index(changes, rh_change, i).time - earliest + wanted;
    return changes->len > 0 || rh_refuse(error, place, "there is no change whose time could vary");
}

/* NULL on error. */
static GArray *targets_of(const rh_change *change, const rh_machine *machine, GError **error) {
    if (rh_change_is_of_hosts(change))
        return rh_hosts_named(machine, change->edit.pattern, OPTION, error);
    if (change->edit.pattern == NULL && change->edit.dimension == RH_SECONDS)
        return rh_links_with_latency(machine);
    return change->kind != RH_CHANGE_FIGURE && rh_machine_graph(machine) != NULL
               ? rh_links_of_cables_named(machine, change->edit.pattern)
               : rh_links_named(machine, change->edit.pattern);
}

static int by_time(const void *a, const void *b) {
    double one = ((const rh_change *)a)->time;
    double other = ((const rh_change *)b)->time;
    return (one > other) - (one < other);
}

/* A search reads every name, and a long list of changes mostly repeats a few patterns. */
static GArray *targets_of_earlier(const rh_change *first, const rh_change *change) {
    for (const rh_change *earlier = first; earlier < change; earlier++) {
        if (earlier->edit.pattern == change->edit.pattern &&
            (earlier->kind == RH_CHANGE_FIGURE) == (change->kind == RH_CHANGE_FIGURE) &&
            earlier->edit.dimension == change->edit.dimension)
            return g_array_ref(earlier->targets);
    }
    return NULL;
}

bool rh_changes_find_targets(GArray *changes, const rh_machine *machine, GError **error) {
    uint64_t changed = 0;
    g_array_sort(changes, by_time);
    for (guint i = 0; i < changes->len; i++) {
        rh_change *change = &g_array_index(changes, rh_change, i);
        change->targets = targets_of_earlier(&g_array_index(changes, rh_change, 0), change);
        if (change->targets == NULL)
            change->targets = targets_of(change, machine, error);
        if (change->targets == NULL)
            return false;
        if (change->targets->len == 0)
            return rh_refuse(error, OPTION, "%.200s matches no %s; 'rehearse platform' lists the names",
                             change->edit.text,
                             rh_change_is_of_hosts(change)      ? "host"
                             : change->kind == RH_CHANGE_FIGURE ? "link"
                                                                : "link or switch");
        changed += change->targets->len;
        if (changed > RH_MOST_CHANGED)
            return rh_refuse(error, OPTION, "the limit is %d hosts and links, summed over all the changes",
                             RH_MOST_CHANGED);
    }
    return true;
}

double rh_change_apply(const rh_change *change, double before) {
    double after = change->edit.is_factor ? before * change->edit.value : change->edit.value;
    return CLAMP(after, change->edit.dimension == RH_SECONDS ? 0 : RH_MIN_RATE, RH_MAX_QUANTITY);
}
