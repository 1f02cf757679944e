/* A spec as it is being read, and the step that sizes its shape. Private to spec.c. */
#ifndef RH_PLATFORM_SPEC_SHAPES_H
#define RH_PLATFORM_SPEC_SHAPES_H

#include "machine/cluster.h"
#include "platform/node_kinds.h"

typedef enum {
    CLUSTER,
    FAT_TREE,
    TORUS,
    DRAGONFLY,
    DRAGONFLY_PLUS,
    HYPERX,
    RAIL,
    IDEAL,
    KINDS
} spec_kind;

/* In the order of a description. Those from DOWN to GLOBAL_LINKS give the shape. */
typedef enum {
    HOSTS,
    DOWN,
    UP,
    RADIX,
    TAPER,
    LEVELS,
    DIMS,
    GROUPS,
    CHASSIS,
    ROUTERS,
    LEAVES,
    SPINES,
    NODES,
    LINKS,
    GLOBAL_LINKS,
    NODE,
    CORES,
    SPEED,
    BW,
    LAT,
    ONE_PORT,
    BACKBONE_BW,
    BACKBONE_LAT,
    LIMITER_BW,
    LOOPBACK_BW,
    LOOPBACK_LAT,
    ROUTING,
    NICS,
    STRIPE,
    SWITCH_LAT,
    GLOBAL_BW,
    GLOBAL_LAT,
    STORAGE_BW,
    STORAGE_LAT,
    WATTS,
    KEYS
} spec_key;

typedef struct {
    spec_kind kind;
    char *texts[KEYS]; /* NULL where a key is left out */
    double numbers[KEYS];
    rh_node_kind node_kind;
    rh_node_keys node_keys;
} spec;

/* Gives a value to a key that has none. */
void rh_spec_set_default(spec *parsed, spec_key key, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Fills in the shape's keys that are left out, so that it has at least that many hosts if they allow. */
bool rh_spec_size_shape(spec *parsed, double hosts, rh_shape *shape, GError **error);

#endif
