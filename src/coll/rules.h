/* How algorithms are chosen: by a flat table, in which the first row that fits wins. docs/collectives.md
 * gives the text that rules_text.c reads. */
#ifndef RH_COLL_RULES_H
#define RH_COLL_RULES_H

#include "base/notes.h"
#include "coll/choice.h"

typedef enum {
    RH_RANKS,
    RH_HOSTS,
    RH_RAILS, /* a host's network ports, up to one for each of the call's ranks on it */
    RH_BYTES, /* of the vector, or of all the blocks. From here on, the measures are sizes */
    RH_BLOCK, /* those over the ranks */
    RH_ELEMENTS,
    RH_MEASURE_COUNT
} rh_measure;

typedef enum {
    RH_IF_NONBLOCKING = 1 << 0,
    RH_IF_IN_PLACE = 1 << 1,
    RH_IF_COMMUTATIVE = 1 << 2,
    RH_IF_EQUAL_BLOCKS = 1 << 3,
    RH_IF_BLOCK_FORM = 1 << 4,
    RH_IF_POWER_OF_TWO = 1 << 5,
    RH_IF_SHARED_HOSTS = 1 << 6,
    RH_IF_FEW_ELEMENTS = 1 << 7, /* fewer than the ranks, rounded down to a power of two */
    RH_IF_ELEMENT_EACH = 1 << 8, /* at least one for each rank */
    RH_IF_DERIVED = 1 << 9,
    RH_IF_ONE_HOST = 1 << 10,
} rh_condition;

/* `left` against `factor` times `right` plus `offset`. The three flags say which outcomes fit; a row without
 * such a condition has none set. */
typedef struct {
    rh_measure left, right;
    double factor, offset;
    bool if_less, if_equal, if_greater;
} rh_relation;

static inline bool rh_relation_is_given(const rh_relation *relation) {
    return relation->if_less || relation->if_equal || relation->if_greater;
}

typedef struct {
    const rh_choice *choice;
    uint64_t least[RH_MEASURE_COUNT], most[RH_MEASURE_COUNT];
    rh_relation relation;
    unsigned required, excluded; /* sets of rh_condition */
    rh_place place;
} rh_rule;

typedef struct rh_rules {
    char *name;
    bool is_users;
    GArray *rows[RH_COLLECTIVE_COUNT];
    const struct rh_rules *otherwise; /* NULL if the rows cover every call */
    bool has_named_otherwise;
    bool skips_empty_messages; /* outside barriers */
    bool skips_empty_calls;
    bool is_for_blocking_calls;
} rh_rules;

/* One of the program's own, such as mpich, or a file. They last as long as the process. NULL on error. */
const rh_rules *rh_rules_find(const char *name, rh_place place, GError **error);

typedef struct {
    const rh_rules *rules;
    const rh_choice *forced[RH_COLLECTIVE_COUNT];
    uint32_t ports; /* of a host. With 0, each rank has its own */
} rh_selection;

/* A kept choice with all its phases. Whatever could not be as the user asked goes to `notes`, unless NULL. */
const rh_choice *rh_select(const rh_selection *selection, const rh_call *call, rh_notes *notes);

#endif
