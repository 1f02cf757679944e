/* Checks that the members of a communicator make the same collective calls, and gives each call one
 * algorithm. */
#ifndef RH_SIM_COMM_H
#define RH_SIM_COMM_H

#include "sim/state.h"

typedef struct {
    const rh_algorithm *algorithm;
    uint64_t element_bytes;
    int32_t tag;
} rh_agreement;

void rh_comm_init(rh_comm *comm, uint32_t id, const rh_placement *placement, int host_count);
void rh_comm_clear(rh_comm *comm);

/* Enters the rank's next collective. False, with the simulation's error set, if it differs from the others'.
 */
bool rh_comm_enter(rh_comm *comm, rh_rank *rank, const rh_call *call, rh_agreement *agreement);

/* At the end: describes a call that some rank finished without making. The caller frees it. NULL if none. */
char *rh_comm_describe_missed_call(const rh_comm *comm, const rh_sim *sim);

#endif
