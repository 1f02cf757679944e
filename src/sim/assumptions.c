/* What a finished replay of a recording has taken for granted, told to the user as notes. */
#include "base/quantity.h"
#include "sim/state.h"

void rh_sim_count_outcome(rh_sim *sim, const rh_action *action) {
    rh_outcomes *held = &sim->result->held;
    held->wildcards += rh_action_is(action, RH_WAS_ANY_SOURCE);
    held->choices += rh_action_is(action, RH_WAS_CHOSEN);
    held->spins += rh_action_is(action, RH_WAS_POLLED) || action->kind == RH_ACTION_WIN_AWAIT;
    held->cancellations += rh_action_is(action, RH_WAS_CANCELLED);
}

static void list_count(GString *list, const char *what, uint64_t count) {
    if (count > 0)
        g_string_append_printf(list, "%s%s (%s)", list->len > 0 ? ", " : "", what,
                               rh_format_count(count).text);
}

static void note_outcomes(const rh_sim *sim) {
    const rh_outcomes *held = &sim->result->held;
    g_autoptr(GString) list = g_string_new(NULL);
    list_count(list, "the senders that wildcards matched", held->wildcards);
    list_count(list, "the requests that waitany and its like picked", held->choices);
    list_count(list, "the polls that succeeded", held->spins);
    list_count(list, "the cancellations that took effect", held->cancellations);
    if (list->len > 0)
        rh_note(
            sim->scenario.notes, RH_NOWHERE,
            "the replay holds the recorded run's outcomes fixed: %s. On this platform the program might have "
            "gone another way, which 'rehearse run' would show",
            list->str);
}

static void note_speed(const rh_sim *sim) {
    bool is_live = sim->scenario.live != NULL;
    const char *given_by = sim->scenario.recorded_speed > 0    ? "--recorded-speed"
                           : sim->settings->recorded_speed > 0 ? "smpi/host-speed"
                                                               : NULL;
    if (sim->recorded_speed == 0 && given_by != NULL)
        rh_note(sim->scenario.notes, RH_NOWHERE, "%s changes nothing in this %s", given_by,
                is_live ? "run: no computation is measured"
                        : "replay: the trace has no computation in seconds");
    else if (sim->recorded_speed > 0 && given_by == NULL)
        rh_note(sim->scenario.notes, RH_NOWHERE,
                "a second of %s computation takes a second on host '%s' (%gGf, before any --set); "
                "--recorded-speed gives the "
                "speed of the machine that %s it",
                is_live ? "measured" : "recorded", rh_first_host(sim->hosts, sim->host_count)->name,
                sim->recorded_speed / 1e9, is_live ? "measured" : "recorded");
    else if (sim->scenario.recorded_speed > 0 && sim->settings->recorded_speed > 0)
        rh_note(sim->scenario.notes, RH_NOWHERE,
                "smpi/host-speed changes nothing, since --recorded-speed overrides it");
}

void rh_note_polls_in_vain(rh_notes *notes, double most, double whole, double test, double probe) {
    if (most > whole / 100)
        rh_note(
            notes, RH_NOWHERE,
            "polls that the program gave up on take up to %s of a rank's time, at %s a test and %s a probe; "
            "smpi/test and smpi/iprobe set those costs",
            rh_format_seconds(most).text, rh_format_seconds(test).text, rh_format_seconds(probe).text);
}

void rh_sim_note_assumptions(const rh_sim *sim) {
    if (sim->settings->keeps_order && sim->flows == NULL)
        rh_note(sim->scenario.notes, RH_NOWHERE,
                "on SimGrid's back end, a message that waits its turn under rehearse/in-order then pays its "
                "whole latency, so streams take too long");
    note_speed(sim);
    note_outcomes(sim);
    rh_note_polls_in_vain(sim->scenario.notes, sim->most_seconds_in_polls, sim->result->simulated_time,
                          sim->settings->failed_test_seconds, sim->settings->failed_probe_seconds);
}
