/* What a trace may hold that the first release did not know. A packed trace names those that it uses, so that
 * a reader can refuse one that it does not know. */
#ifndef RH_ACTION_FEATURES_H
#define RH_ACTION_FEATURES_H

#include "action/parallelism.h"

typedef enum {
    RH_USES_MEMORY_TRAFFIC = 1 << 0,
    RH_USES_STREAMS = 1 << 1,
    RH_USES_FILES = 1 << 2,
    RH_USES_SITES = 1 << 3,
    RH_USES_THREADS = 1 << 4,
    RH_USES_GRAPH = 1 << 5,
    RH_ALL_FEATURES = (1 << 6) - 1,
    RH_FEATURES_OF_VERSION_1 = RH_USES_MEMORY_TRAFFIC,
} rh_feature;

/* The name of the first of a set of rh_feature. */
static inline const char *rh_feature_name(unsigned features) {
    static const char *const NAMES[] = {"memory_traffic", "streams", "files", "sites", "threads", "graph"};
    _Static_assert((1 << sizeof NAMES / sizeof *NAMES) - 1 == RH_ALL_FEATURES, "a feature has no name");
    return NAMES[__builtin_ctz(features)];
}

/* The set of rh_feature that the action needs. */
static inline unsigned rh_action_features(const rh_action *action) {
    unsigned features = action->site != 0 ? RH_USES_SITES : 0U;
    if (rh_kind_has(action->kind, RH_KIND_ORDERS_STREAMS | RH_KIND_ON_FILE | RH_KIND_OF_GRAPH))
        return features | (rh_kind_is_on_file(action->kind)      ? RH_USES_FILES
                           : action->kind == RH_ACTION_OPERATION ? RH_USES_GRAPH
                                                                 : RH_USES_STREAMS);
    return features | (rh_action_has_memory_traffic(action) ? RH_USES_MEMORY_TRAFFIC : 0U) |
           (rh_action_is_parallel(action) ? RH_USES_THREADS : 0U);
}

#endif
