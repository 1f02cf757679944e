/* Simulates a sweep's points, and keeps each in a file. docs/what-if.md gives the files' format. */
#ifndef RH_API_SWEEP_POINTS_H
#define RH_API_SWEEP_POINTS_H

#include "api/sweep/state.h"

typedef enum {
    RH_PASS_SIMULATE, /* the points that are not kept */
    RH_PASS_SURVEY,   /* only count the kept points, and drop the errors of an earlier sweep */
    RH_PASS_VERIFY,   /* only work out what the files that other processes wrote should hold */
} rh_pass_kind;

/* One visit to the points, each in a child process. */
typedef struct rh_pass rh_pass;

/* Visits the points of the request's part, or all. NULL on error. `state` must outlive the pass. */
rh_pass *rh_pass_make(const rh_sweep_state *state, rh_pass_kind kind, GError **error);
void rh_pass_free(rh_pass *pass);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_pass, rh_pass_free)

/* How many points had a result that still holds, and how many had one for other inputs. */
size_t rh_pass_kept(const rh_pass *pass);
size_t rh_pass_stale(const rh_pass *pass);

/* How many points of an earlier release do not hold, and why. For g_free; NULL if there is none. */
char *rh_pass_describe_outdated(const rh_pass *pass);

/* Reads the files into the sweep's points, and their notes into the setup's. A file counts only if it is for
 * the inputs that the pass has loaded. Returns whether a point has failed that once had a result. */
bool rh_pass_gather(const rh_pass *pass);

#endif
