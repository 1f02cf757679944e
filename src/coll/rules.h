/* How an MPI library chooses its algorithms: a flat table, in which the first row that fits wins. */
#ifndef RH_COLL_RULES_H
#define RH_COLL_RULES_H

#include "coll/algorithm.h"

typedef enum {
    RH_IF_NONBLOCKING = 1 << 0,
    RH_IF_EQUAL_BLOCKS = 1 << 1,
    RH_IF_FEW_ELEMENTS = 1 << 2, /* fewer than the ranks, rounded down to a power of two */
    RH_IF_SHARED_HOSTS = 1 << 3,
    RH_IF_IN_PLACE = 1 << 4,
} rh_condition;

/* A row fits if its algorithm can run the call and every bound that is not 0 holds. The size is that of the
 * vector, of one block of an all-to-all, or of all the blocks of an allgather or reduce_scatter. */
typedef struct {
    const rh_algorithm *algorithm;
    unsigned only; /* some of the algorithm's collectives; 0 for all */
    int ranks_below;
    uint64_t bytes_below, elements_below;
    unsigned conditions;
} rh_rule;

typedef struct {
    const char *name;
    const rh_rule *rows;
    size_t count;
    bool skips_empty_messages; /* outside barriers */
} rh_rules;

extern const rh_rules rh_rules_mpich, rh_rules_smpi;

const rh_rules *rh_rules_find(const char *name, rh_place place, GError **error);
const rh_algorithm *rh_rules_choose(const rh_rules *rules, const rh_call *call);

#endif
