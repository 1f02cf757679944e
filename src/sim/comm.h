/* Checks that the members of a communicator make the same collective calls, and gives each call one
 * algorithm. A window has a communicator of its own. */
#ifndef RH_SIM_COMM_H
#define RH_SIM_COMM_H

#include "sim/state.h"

/* Stored once for all its members. RH_COMM_SELF's calls close at once, so all ranks share its state. */
typedef struct {
    const char *name;
    bool is_window;
    uint32_t context;
    const rh_group *group; /* NULL for one of a single rank that may be any */
    int size, split, frees;
    const rh_layout *layout;
    uint64_t *calls_entered; /* by member */
    GArray *open_calls; /* collectives that some members have yet to enter, oldest first, from `first_open` */
    guint first_open;
    uint64_t calls_closed;
} rh_comm;

typedef struct {
    const rh_choice *choice;
    uint64_t element_bytes;
    int32_t tag;
} rh_agreement;

/* The same members as communicator `id`. */
rh_comm *rh_comm_new(rh_sim *sim, uint32_t id);
void rh_comm_destroy(void *comm);

/* Its state is made on first use, and goes when every member has freed it. */
rh_comm *rh_comm_of(rh_sim *sim, uint32_t id);
void rh_comm_release(rh_sim *sim, uint32_t id);

const rh_layout *rh_layout_of(rh_sim *sim, const rh_group *group);
void rh_layout_destroy(void *layout);

/* Enters the next collective of the rank, which is member number `member`. `name` is the call that the
 * program made. False, with the simulation's error set, if it differs from the others'. */
bool rh_comm_enter(rh_comm *comm, rh_rank *rank, int member, const char *name, const rh_call *call,
                   rh_agreement *agreement);

/* At the end: describes a call that some rank finished without making. The caller frees it. NULL if none. */
char *rh_comm_describe_missed_call(const rh_comm *comm, const rh_sim *sim);

#endif
