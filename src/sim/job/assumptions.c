#include "sim/job/assumptions.h"

#include "base/quantity.h"
#include "sim/job/omissions.h"

static void list_count(GString *list, const char *what, uint64_t count) {
    if (count > 0)
        g_string_append_printf(list, "%s%s (%s)", list->len > 0 ? ", " : "", what,
                               rh_format_count(count).text);
}

static void note_outcomes(rh_notes *notes, const rh_outcomes *held) {
    g_autoptr(GString) list = g_string_new(NULL);
    list_count(list, "the senders that wildcards matched", held->wildcards);
    list_count(list, "the requests that waitany and its like picked", held->choices);
    list_count(list, "the polls that succeeded", held->spins);
    list_count(list, "the cancellations that took effect", held->cancellations);
    if (list->len > 0)
        rh_note(
            notes, RH_NOWHERE,
            "the replay holds the recorded run's outcomes fixed: %s. On this platform the program might have "
            "gone another way, which 'rehearse run' would show",
            list->str);
}

static void note_missing_ports(const rh_job_context *job) {
    const rh_graphs *graphs = job->scenario->source->graphs;
    if (graphs == NULL || graphs->nics == 1 || job->loggops != NULL)
        return;
    uint32_t ports = job->scenario->selection.ports;
    if (ports < (uint32_t)graphs->nics)
        rh_note(
            job->scenario->notes, RH_NOWHERE,
            "the trace uses %d NICs, which share the %u that a host has; --set nics=%d gives each its own",
            graphs->nics, ports, graphs->nics);
}

void rh_note_idle_until(const rh_scenario *scenario, const rh_result *result) {
    if (scenario->until > 0 && !result->was_stopped)
        rh_note(scenario->notes, RH_NOWHERE, "--until changes nothing: the run has ended by then");
}

void rh_note_assumptions(const rh_job_context *job, const rh_computation *computation,
                         const rh_polls *polls) {
    const rh_settings *settings = job->settings;
    rh_notes *notes = job->scenario->notes;
    if (settings->keeps_order && rh_world_network(job->world)->runs_in_engine)
        rh_note(notes, RH_NOWHERE,
                "on SimGrid's back end, a message that waits its turn under rehearse/in-order then pays its "
                "whole latency, so streams take too long");
    rh_note_idle_until(job->scenario, job->result);
    rh_note_omissions(job);
    note_missing_ports(job);
    rh_computation_note_speed(computation);
    rh_computation_note_threads(computation);
    rh_computation_note_reducing(computation);
    rh_shared_cores_note(computation->shared_cores);
    note_outcomes(notes, &job->result->held);
    rh_note_polls_in_vain(notes, rh_polls_most_seconds_in_vain(polls), job->result->simulated_time,
                          settings->failed_test_seconds, settings->failed_probe_seconds);
}
