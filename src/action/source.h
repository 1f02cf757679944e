/* Whatever feeds actions to the simulator. Its peers and roots are valid ranks, and its sizes within limits.
 */
#ifndef RH_ACTION_SOURCE_H
#define RH_ACTION_SOURCE_H

#include "action/action.h"

typedef struct rh_source rh_source;

struct rh_source {
    int ranks;
    uint64_t actions; /* in all, for the progress bar */

    /* What the format does not record. A failure that the loss could explain says so. */
    bool lacks_communicators, lacks_sendrecv_tags;
    bool lacks_void_receives; /* which ones were cancelled, or from MPI_PROC_NULL */

    /* False after the rank's last action, or with `error` set. The action's arrays last until the next call.
     */
    bool (*next)(rh_source *source, int rank, rh_action *action, GError **error);
    void (*free)(rh_source *source);
};

static inline void rh_source_free(rh_source *source) {
    source->free(source);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_source, rh_source_free)

#endif
