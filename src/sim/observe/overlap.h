/* Communication is hidden while its rank computes, and is in a collective or has a message on its way. */
#ifndef RH_SIM_OBSERVE_OVERLAP_H
#define RH_SIM_OBSERVE_OVERLAP_H

/* Of one rank. Starts as zeros. */
typedef struct {
    double hidden, since;
    int computations, communications; /* that are under way */
} rh_overlap;

/* Takes the changes in those two counts. */
static inline void rh_overlap_change(rh_overlap *overlap, double now, int computations, int communications) {
    if (overlap->computations > 0 && overlap->communications > 0)
        overlap->hidden += now - overlap->since;
    overlap->since = now;
    overlap->computations += computations;
    overlap->communications += communications;
}

#endif
