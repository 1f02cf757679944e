/* What to simulate: a trace or a program, a machine, and the choices that shape the run. */
#ifndef RH_SIM_SCENARIO_H
#define RH_SIM_SCENARIO_H

#include "action/source.h"
#include "base/progress.h"
#include "coll/rules.h"
#include "engine/engine.h"
#include "fold/fold.h"
#include "platform/conditions/conditions.h"
#include "platform/placement.h"
#include "platform/settings.h"
#include "sim/live.h"

typedef enum {
    RH_NETWORK_FLOW,    /* our solver */
    RH_NETWORK_SIMGRID, /* SimGrid's own network and CPU models */
    RH_NETWORK_LOGGOPS, /* chosen by its spec. Each job has its own, and the flows carry only I/O */
} rh_network_kind;

/* The caller owns all that this points to, and keeps it until the simulation has ended. */
typedef struct {
    rh_source *source;
    rh_live *live; /* NULL in a replay */
    const rh_machine *machine;
    rh_engine *engine;
    const rh_settings *settings;
    rh_placement *placement; /* only a live run that spawns changes it */
    rh_selection selection;
    rh_network_kind network;
    rh_buffer_mode buffers;
    double recorded_speed;    /* overrides the settings' unless it is 0 */
    double reduce_rate;       /* bytes a second; 0 if reducing is free */
    double memory_traffic;    /* bytes for each second of measured computation that gives none itself */
    const char *only;         /* the region to analyse; NULL for the whole run */
    double until;             /* the time at which to stop; 0 for none */
    rh_conditions conditions; /* a shallow copy */
    double start;             /* of the job, on the machine's clock. The job's own times count from there */
    bool shares_machine;      /* the job is one of several */
    bool waiting_spins;       /* a rank that waits in MPI keeps its core at work */
    bool counts_pairs, keeps_journal, keeps_calls;
    rh_notes *notes;
    rh_progress *progress; /* may be NULL */
} rh_scenario;

/* The speed at which the platform takes recorded computation to have run, if no option says. */
static inline double rh_platforms_recorded_speed(const rh_scenario *scenario) {
    if (scenario->settings->recorded_speed > 0)
        return scenario->settings->recorded_speed;
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(scenario->machine, &count);
    return rh_first_host(hosts, count)->speed_before_edits;
}

static inline double rh_recorded_speed(const rh_scenario *scenario) {
    return scenario->recorded_speed > 0 ? scenario->recorded_speed : rh_platforms_recorded_speed(scenario);
}

static inline rh_work_clock rh_work_clock_of(const rh_scenario *scenario, int host) {
    return (rh_work_clock){rh_history_of_host(&scenario->conditions, host).speed, scenario->start};
}

#endif
