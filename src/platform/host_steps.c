#include "platform/host_steps.h"

#include "base/arrays.h"
#include "platform/host_sets.h"

static const rh_place OPTION = {"--set", 0};

static void clear_step(void *step) {
    g_clear_pointer(&((rh_host_step *)step)->hosts, g_array_unref);
}

GArray *rh_host_steps_new(void) {
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(rh_host_step));
    g_array_set_clear_func(steps, clear_step);
    return steps;
}

bool rh_host_step_names(const rh_host_step *step, int host) {
    return step->hosts == NULL || rh_hosts_hold(step->hosts, host);
}

static int in_order_of_applying(const void *a, const void *b) {
    const rh_host_step *one = a;
    const rh_host_step *other = b;
    if (one->stage != other->stage)
        return one->stage - other->stage;
    return one->keeps_typed_order ? 0 : (one->pattern != NULL) - (other->pattern != NULL);
}

static void note_hiding(const rh_host_step *step, const rh_host_step *hider, bool is_everywhere,
                        rh_notes *notes) {
    if (hider->text == step->text || (step->is_noted_by_setup && hider->pattern == NULL))
        return;
    if (is_everywhere && step->is_of_spec)
        rh_note(notes, OPTION, "%s hides the spec's %s", hider->text, step->text);
    else if (hider->position < step->position ||
             (is_everywhere && step->pattern == NULL && hider->pattern != NULL))
        rh_note(notes, OPTION, "%s hides %s on the hosts that it names", hider->text, step->text);
    else if (is_everywhere)
        rh_note(notes, OPTION, "%s hides the earlier %s", hider->text, step->text);
}

/* `last_values` has, for each host, the last of the later steps that gives this key a value. */
static void check_hiding(const rh_host_step *step, const rh_host_step **last_values, int host_count,
                         rh_notes *notes) {
    int count = step->hosts != NULL ? (int)step->hosts->len : host_count;
    const rh_host_step *hider = NULL;
    int hidden = 0;
    for (int i = 0; i < count; i++) {
        const rh_host_step **last =
            &last_values[step->hosts != NULL ? g_array_index(step->hosts, int, i) : i];
        hidden += *last != NULL;
        if (*last != NULL && (hider == NULL || (*last)->position < hider->position))
            hider = *last;
        if (*last == NULL && step->is_value)
            *last = step;
    }
    if (hider != NULL)
        note_hiding(step, hider, hidden == count, notes);
}

static void check_key(const GArray *steps, int key, int host_count, rh_notes *notes) {
    g_autofree const rh_host_step **last_values = NULL;
    for (guint i = steps->len; i-- > 0;) {
        const rh_host_step *step = &g_array_index(steps, rh_host_step, i);
        if (step->key != key)
            continue;
        if (last_values == NULL)
            last_values = rh_new_zeroed(const rh_host_step *, (size_t)host_count);
        check_hiding(step, last_values, host_count, notes);
    }
}

bool rh_host_steps_order(GArray *steps, const rh_machine *machine, rh_notes *notes, GError **error) {
    int last_key = -1;
    for (guint i = 0; i < steps->len; i++) {
        rh_host_step *step = &g_array_index(steps, rh_host_step, i);
        step->position = i;
        last_key = MAX(last_key, step->key);
        if (step->pattern == NULL)
            continue;
        step->hosts = rh_hosts_named(machine, step->pattern, OPTION, error);
        if (step->hosts == NULL)
            return false;
        if (step->hosts->len == 0)
            return rh_refuse(error, OPTION, "no host is named '%.100s'; 'rehearse platform' lists the names",
                             step->pattern);
    }
    g_array_sort(steps, in_order_of_applying);
    int host_count = 0;
    rh_machine_hosts(machine, &host_count);
    for (int key = 0; key <= last_key; key++)
        check_key(steps, key, host_count, notes);
    return true;
}
