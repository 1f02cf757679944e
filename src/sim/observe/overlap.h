/* Communication is hidden while its rank computes and a message from it or to it is on its way. */
#ifndef RH_SIM_OBSERVE_OVERLAP_H
#define RH_SIM_OBSERVE_OVERLAP_H

/* Of one rank. Starts as zeros. */
typedef struct {
    double hidden, since;
    int computations, messages; /* that are under way */
} rh_overlap;

/* Takes the changes in those two counts. */
static inline void rh_overlap_change(rh_overlap *overlap, double now, int computations, int messages) {
    if (overlap->computations > 0 && overlap->messages > 0)
        overlap->hidden += now - overlap->since;
    overlap->since = now;
    overlap->computations += computations;
    overlap->messages += messages;
}

#endif
