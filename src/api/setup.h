/* A use case that simulates, on its way from its options, through a scenario, to its answer. */
#ifndef RH_API_SETUP_H
#define RH_API_SETUP_H

#include "api/algorithms.h"
#include "api/job_inputs.h"
#include "platform/inputs.h"
#include "platform/platform.h"

/* The setup owns all of this, and the scenario's source. The configuration points into the setup, which
 * therefore cannot be moved. */
typedef struct {
    rh_options options;
    rh_config config; /* has the keys of `options`; a use case adds its own */
    rh_algorithms algorithms;
    rh_settings settings;
    rh_notes *notes;
    rh_platform platform;
    rh_placement placement;
    rh_scenario scenario; /* of several jobs, it has no source, and its placement is that of one rank */
    rh_job_inputs jobs;
    rh_inputs *inputs;      /* the platform, its profiles and the host file, as they were read */
    GPtrArray *more_inputs; /* lasting paths of files that are read, beyond those that the keys name */
    const char *trace[2];   /* a shipped trace's path, which then takes the place of the operands */

    rh_source *loaded_trace; /* NULL, or what the operands name, if that was read beforehand */

    int repeating_parent;  /* a socket to it, in a run of --repeat; otherwise -1 */
    bool is_measured;      /* the computation is measured anew for each prediction */
    bool sets_reduce_rate; /* --set gave all hosts one; known once the setup has started */

    /* The answer. A use case that fails may still have one; see api/answer.h. */
    char *summary;
    json_t *json;
    bool notes_explain_errors; /* otherwise they would only clutter an error in the input */
} rh_setup;

void rh_setup_init(rh_setup *setup);
void rh_setup_clear(rh_setup *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_setup, rh_setup_clear)

/* The first step, once all keys have been given. Refuses an output that cannot be written, or that is an
 * input or another output. Then loads the plug-ins and the rules. */
bool rh_setup_prepare(rh_setup *setup, GError **error);

/* The same check for one path, which may be NULL. */
bool rh_setup_check_output(const rh_setup *setup, const char *path, GError **error);

/* Reads the platform and host files now, for child processes to share: a pipe can be read only once, and a
 * file may change while they work. A file that cannot be read is left for the child that needs it to report.
 */
void rh_setup_hold_inputs(rh_setup *setup);

/* The same for a value that a child will be given. */
void rh_setup_hold_input(rh_setup *setup, const rh_given_key *given);

/* Makes the trace that the operands name the scenario's source; or reads those of the jobs. */
bool rh_setup_read_trace(rh_setup *setup, GError **error);

/* After that: the ranks to load and start it for. */
static inline int rh_setup_ranks(const rh_setup *setup) {
    return setup->options.has_jobs ? 1 : setup->scenario.source->ranks;
}

/* Loads the platform and the settings. Only a spec needs the ranks. */
bool rh_setup_load(rh_setup *setup, int ranks, GError **error);

/* Starts SimGrid, which can be done once in a process, and fills in all of the scenario but its source.
 * A trace that has been read by then gets the changes of --set compute. */
bool rh_setup_start(rh_setup *setup, int ranks, GError **error);

/* Refuses, for --only, a name that no region has. */
bool rh_check_region(const rh_definitions *definitions, const char *name, GError **error);

#endif
