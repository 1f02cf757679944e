#include "api/condition_notes.h"

#include "sim/nodes/nodes.h"

static void note_changes(const rh_scenario *scenario, const int *ranks_on_host, double seconds) {
    const GArray *changes = scenario->conditions.changes;
    for (guint i = 0; i < changes->len; i++) {
        const rh_change *change = &g_array_index(changes, rh_change, i);
        if (change->time >= seconds)
            rh_note_recurring(scenario->notes, RH_NOWHERE,
                              "%s at %s changes nothing: the run has ended by then", change->edit.text,
                              rh_format_seconds(change->time).text);
        else if (rh_change_is_of_hosts(change) && !rh_hosts_have_ranks(change->targets, ranks_on_host))
            rh_note_recurring(scenario->notes, RH_NOWHERE, "%s at %s changes nothing: no rank runs there",
                              change->edit.text, rh_format_seconds(change->time).text);
    }
}

static void note_noise_source(const rh_scenario *scenario, guint number, const int *ranks_on_host) {
    const rh_conditions *conditions = &scenario->conditions;
    const rh_noise_source *source = &g_array_index(conditions->noise_sources, rh_noise_source, number);
    int count = 0;
    rh_machine_hosts(scenario->machine, &count);
    bool is_felt = false;
    bool meets_changing_speed = false;
    for (int host = 0; host < count; host++) {
        if (ranks_on_host[host] > 0 && rh_noise_is_on_host(conditions->noise, number, host)) {
            is_felt = true;
            meets_changing_speed = meets_changing_speed || rh_history_of_host(conditions, host).speed != NULL;
        }
    }
    if (meets_changing_speed)
        rh_note(scenario->notes, RH_NOWHERE,
                "a computation that spans a change of speed takes its detours after its work, so it can be "
                "off by their length, times the ratio of the speeds");
    if (source->has_bare_numbers)
        rh_note(scenario->notes, (rh_place){source->file, 0}, "its numbers without a unit are nanoseconds");
    if (!is_felt && source->hosts != NULL)
        rh_note(scenario->notes, RH_NOWHERE, "the noise on %s changes nothing: no rank runs there",
                source->hosts);
}

void rh_note_gaps_in_energy(const rh_scenario *scenario, const int *ranks_on_host) {
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(scenario->machine, &count);
    const rh_power *power = rh_machine_power(scenario->machine);
    for (int host = 0; power != NULL && host < count; host++) {
        if (ranks_on_host[host] > 0 && !power[host].is_given)
            rh_note_recurring(scenario->notes, RH_NOWHERE,
                              "host '%s' has no watts, so the energy leaves it out", hosts[host].name);
    }
    if (power != NULL && scenario->only != NULL)
        rh_note(scenario->notes, RH_NOWHERE,
                "--only narrows the time, but the energy is that of the whole run");
    if (power != NULL && !scenario->waiting_spins &&
        (scenario->settings->has_loggops || scenario->reduce_rate > 0 || rh_scenario_has_nodes(scenario)))
        rh_note(scenario->notes, RH_NOWHERE,
                "a rank that sleeps while it waits counts as idle in all of an MPI call, even while it "
                "copies, reduces or pays an overhead. So the energy is a lower bound; --waiting spin gives "
                "the upper");
}

void rh_note_conditions(const rh_scenario *scenario, const int *ranks_on_host, double seconds) {
    rh_platform_note_idle_edits(scenario->conditions.platform, scenario->machine, ranks_on_host);
    note_changes(scenario, ranks_on_host, seconds);
    for (guint source = 0; source < scenario->conditions.noise_sources->len; source++)
        note_noise_source(scenario, source, ranks_on_host);
}
