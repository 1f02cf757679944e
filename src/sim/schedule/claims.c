#include "sim/schedule/claims.h"

static inline rh_claim *meld(rh_claim *one, rh_claim *other) {
    if (one == NULL || other == NULL)
        return one != NULL ? one : other;
    bool is_other_first = rh_is_senior(other->seniority, one->seniority);
    rh_claim *first = is_other_first ? other : one;
    rh_claim *second = is_other_first ? one : other;
    second->sibling = first->child;
    first->child = second;
    return first;
}

void rh_claims_add(rh_claim **queue, rh_claim *claim) {
    claim->child = NULL;
    *queue = meld(*queue, claim);
}

void rh_claims_join(rh_claim **queue, rh_claim **emptied) {
    *queue = meld(*queue, g_steal_pointer(emptied));
}

rh_claim *rh_claims_take_first(rh_claim **queue) {
    rh_claim *first = *queue;
    rh_claim *pairs = NULL;
    for (rh_claim *one = first->child, *rest; one != NULL; one = rest) {
        rh_claim *other = one->sibling;
        rest = other != NULL ? other->sibling : NULL;
        rh_claim *pair = meld(one, other);
        pair->sibling = pairs;
        pairs = pair;
    }
    *queue = NULL;
    for (rh_claim *next; pairs != NULL; pairs = next) {
        next = pairs->sibling;
        *queue = meld(pairs, *queue);
    }
    return first;
}
