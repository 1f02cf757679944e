#include "platform/host_edits.h"

#include "base/factor.h"
#include "base/limits.h"
#include "base/quantity.h"
#include "base/random_bits.h"
#include "platform/host_steps.h"
#include "platform/typing.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

static const rh_place OPTION = {"--set", 0};
static const char *const NAMES[RH_HOST_KEY_COUNT] = {"pstate", "speed", "watts", "clock", "speed-spread"};

/* Speeds lie within so many standard deviations, and so stay above zero. */
static const double WIDEST_DEVIATION = 3;
enum {
    WIDEST_SPREAD = 30 /* percent */
};

static rh_host_key key_of(const char *name) {
    g_autofree char *bare = g_strstrip(g_strndup(name, strcspn(name, ":")));
    rh_host_key key = 0;
    while (key < RH_HOST_KEY_COUNT && !rh_same_name(bare, NAMES[key]))
        key++;
    return key;
}

bool rh_is_host_key(const char *name) {
    return key_of(name) < RH_HOST_KEY_COUNT && key_of(name) != RH_HOST_SPEED;
}

void rh_host_keys_suggest(rh_suggestion *suggestion) {
    for (rh_host_key key = 0; key < RH_HOST_KEY_COUNT; key++)
        rh_suggestion_offer(suggestion, NAMES[key]);
}

bool rh_host_edit_parse(rh_host_edit *edit, const char *name, const char *value, rh_place place,
                        GError **error) {
    const char *colon = strchr(name, ':');
    g_autofree char *text = g_strconcat(name, "=", value, NULL);
    *edit = (rh_host_edit){g_intern_string(text), g_intern_string(colon != NULL ? colon + 1 : NULL),
                           .key = key_of(name)};
    int64_t state = 0;
    switch (edit->key) {
    case RH_HOST_PSTATE:
        if (!rh_parse_count(value, 0, INT32_MAX, "pstate", place, &state, error))
            return false;
        edit->number = (double)state;
        return true;
    case RH_HOST_WATTS:
        return rh_power_parse(&edit->power, value, "watts", place, error);
    case RH_HOST_CLOCK:
        return (rh_parse_factor(value, &edit->number) && edit->number >= 1e-3 && edit->number <= 1e3) ||
               rh_refuse(error, place, "clock is '%.60s'; it takes a factor from x0.001 to x1000, as in x0.8",
                         value) ||
               rh_explain_number(value, error);
    default:
        return rh_parse_percentage(value, WIDEST_SPREAD, "speed-spread", place, &edit->number, error);
    }
}

void rh_host_edits_take_speeds(GArray *host_edits, const GArray *edits) {
    for (guint i = 0; i < edits->len; i++) {
        const rh_edit *edit = &g_array_index(edits, rh_edit, i);
        rh_host_edit taken = {edit->text, edit->pattern, RH_HOST_SPEED, .speed = *edit};
        if (edit->dimension == RH_SPEED)
            g_array_append_val(host_edits, taken);
    }
}

typedef struct {
    const rh_host *host;
    int number;
    double speed;
    const rh_power_states *states; /* may be NULL */
    guint state;
    const rh_host_edit *chooser; /* of that state; NULL if it is the platform's */
    rh_power power;
} edited_host;

static bool choose_state(edited_host *edited, const rh_host_edit *edit, GError **error) {
    const rh_power_states *states = edited->states;
    guint count = states != NULL ? states->count : 1;
    if (edit->number >= count)
        return rh_refuse(error, OPTION, "%s: the power states of host '%s' are numbered 0 to %u%s",
                         edit->text, edited->host->name, count - 1,
                         count == 1 ? "; clock=x0.8 slows any host" : "");
    if (states == NULL)
        return true;
    const rh_power_state *chosen = &states->states[(guint)edit->number];
    if (chosen->speed < RH_MIN_RATE)
        return rh_refuse(error, OPTION, "%s: host '%s' has no speed in that state", edit->text,
                         edited->host->name);
    if (edited->power.is_given && !chosen->power.is_given)
        return rh_refuse(error, OPTION,
                         "%s: host '%s' has watts for one state only; give it wattage_per_state", edit->text,
                         edited->host->name);
    edited->speed *= chosen->speed / states->states[edited->state].speed;
    edited->state = (guint)edit->number;
    edited->chooser = edit;
    edited->power = chosen->power;
    return true;
}

static bool edit_speed(edited_host *edited, const rh_edit *edit, rh_notes *notes, GError **error) {
    if (edited->chooser != NULL && !edit->is_factor)
        rh_note(notes, OPTION, "%s hides the speed that %s gives", edit->text, edited->chooser->text);
    return rh_edit_apply(edit, 1, &edited->speed, error);
}

/* The voltage falls with the clock, and the power of switching goes with the clock and the voltage squared.
 */
static void scale_clock(edited_host *edited, double factor, rh_notes *notes) {
    rh_power *power = &edited->power;
    edited->speed *= factor;
    power->least = power->idle + (power->least - power->idle) * pow(factor, 3);
    power->busy = power->idle + (power->busy - power->idle) * pow(factor, 3);
    if (power->is_given)
        rh_note(
            notes, OPTION,
            "the power above idle is taken to go with the cube of the clock. If you have measured it, give "
            "speed and watts instead");
}

static double random_deviation(uint32_t seed, int host) {
    rh_random generator = rh_random_with((rh_random){~(uint64_t)seed}, (uint64_t)host);
    double tail = gsl_cdf_ugaussian_P(-WIDEST_DEVIATION);
    return gsl_cdf_ugaussian_Pinv(tail + (1 - 2 * tail) * rh_random_fraction(&generator));
}

static bool apply(edited_host *edited, const rh_host_edit *edit, uint32_t seed, rh_notes *notes,
                  GError **error) {
    if (edit->key == RH_HOST_PSTATE)
        return choose_state(edited, edit, error);
    if (edit->key == RH_HOST_SPEED)
        return edit_speed(edited, &edit->speed, notes, error);
    if (edit->key == RH_HOST_WATTS)
        edited->power = edit->power;
    else if (edit->key == RH_HOST_CLOCK)
        scale_clock(edited, edit->number, notes);
    else
        edited->speed *= 1 + edit->number * random_deviation(seed, edited->number);
    return true;
}

static GArray *steps_of(const GArray *edits) {
    GArray *steps = rh_host_steps_new();
    for (guint i = 0; i < edits->len; i++) {
        const rh_host_edit *edit = &g_array_index(edits, rh_host_edit, i);
        bool is_value = edit->key == RH_HOST_SPEED
                            ? !edit->speed.is_factor
                            : edit->key == RH_HOST_PSTATE || edit->key == RH_HOST_WATTS;
        rh_host_step step = {edit,
                             edit->text,
                             edit->pattern,
                             (int)edit->key,
                             .stage = (int)edit->key,
                             .is_value = is_value,
                             .is_of_spec = edit->is_of_spec,
                             .keeps_typed_order = edit->key == RH_HOST_SPEED};
        g_array_append_val(steps, step);
    }
    return steps;
}

bool rh_host_edits_apply(const GArray *edits, GHashTable *states, uint32_t seed, rh_machine *machine,
                         rh_notes *notes, GError **error) {
    if (edits->len == 0 && (states == NULL || g_hash_table_size(states) == 0))
        return true;
    g_autoptr(GArray) steps = steps_of(edits);
    if (!rh_host_steps_order(steps, machine, notes, error))
        return false;
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(machine, &count);
    for (int host = 0; host < count; host++) {
        edited_host edited = {&hosts[host], host, hosts[host].speed,
                              .states =
                                  states != NULL ? g_hash_table_lookup(states, hosts[host].name) : NULL};
        if (edited.states != NULL) {
            edited.state = edited.states->chosen;
            edited.power = edited.states->states[edited.state].power;
        }
        for (guint i = 0; i < steps->len; i++) {
            const rh_host_step *step = &g_array_index(steps, rh_host_step, i);
            if (rh_host_step_names(step, host) && !apply(&edited, step->edit, seed, notes, error))
                return false;
        }
        rh_machine_set_speed(machine, host, edited.speed);
        if (edited.power.is_given)
            rh_machine_set_power(machine, host, edited.power);
    }
    return true;
}
