/* A queue of claims, the oldest first. It is a pairing heap, so an empty one takes only a pointer. */
#ifndef RH_SIM_SCHEDULE_CLAIMS_H
#define RH_SIM_SCHEDULE_CLAIMS_H

#include "sim/schedule/task.h"

typedef struct {
    uint64_t turn;  /* how many claims had been granted when this one was made */
    uint64_t place; /* among those of that turn */
} rh_seniority;

static inline bool rh_is_senior(rh_seniority one, rh_seniority other) {
    return one.turn != other.turn ? one.turn < other.turn : one.place < other.place;
}

/* Its owner embeds it, and sets the first two fields. */
typedef struct rh_claim {
    rh_seniority seniority;
    void (*grant)(struct rh_claim *claim, rh_task *running);
    struct rh_claim *child, *sibling;
} rh_claim;

/* A queue is its first claim, or NULL. */
void rh_claims_add(rh_claim **queue, rh_claim *claim);
void rh_claims_join(rh_claim **queue, rh_claim **emptied);
rh_claim *rh_claims_take_first(rh_claim **queue);

#endif
