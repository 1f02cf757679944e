/* What a sweep is asked for. */
#ifndef RH_API_SWEEP_REQUEST_H
#define RH_API_SWEEP_REQUEST_H

#include "analysis/scaling.h"
#include "api/program.h"

typedef struct {
    rh_setup setup;
    rh_sweep sweep;
    rh_program program; /* its ranks are a pattern's too */
    rh_scaling_kind scaling;
    GArray *targets; /* of int: the numbers of ranks to extrapolate to; owned */
    const char *csv_path;
    GPtrArray *reports;        /* paths; the request owns the array */
    const char *slurm_options; /* NULL to simulate on this machine */
    int points_at_once;        /* 0 if not given */
    int part, parts;           /* `parts` is 0 for the whole sweep */

    /* Either may be NULL. The first is for a note that cannot wait for the answer. The second is called once
     * the request has been checked, before any point is simulated. */
    void (*tell)(const char *note);
    void (*on_start)(const char *csv_path);
} rh_sweep_request;

void rh_sweep_request_init(rh_sweep_request *request);
void rh_sweep_request_clear(rh_sweep_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_sweep_request, rh_sweep_request_clear)

/* Gives the setup a point's keys, but for the subject's. That cannot be undone, so do it in a child process.
 */
bool rh_sweep_request_vary(rh_sweep_request *request, size_t point, GError **error);

/* What the key of an axis sets, at the axis's value number `index`. */
rh_given_key rh_axis_key(const rh_axis *axis, guint index);

/* Whether it is bw or lat on a platform without those keys, where they do what they do in --set. */
bool rh_varies_links_by_set(const rh_options *options, const rh_given_key *given);

#endif
