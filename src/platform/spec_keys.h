/* A spec's keys, from its text and back. Private to spec.c and spec_shapes.c. */
#ifndef RH_PLATFORM_SPEC_KEYS_H
#define RH_PLATFORM_SPEC_KEYS_H

#include "base/quantity.h"
#include "platform/network_keys.h"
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

typedef struct {
    const char *name;
    unsigned kinds;
    enum {
        COUNT,
        COUNTS,
        QUANTITY,
        NODE_KIND,
        RATIO,
        YES_OR_NO,
        POWER,
        NETWORK, /* one of network_keys.h */
    } form;
    rh_dimension dimension;
    const char *fallback;
} spec_key_rule;

extern const spec_key_rule rh_spec_keys[KEYS];

void rh_spec_clear(spec *parsed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(spec, rh_spec_clear)

/* KINDS if the text names none. */
spec_kind rh_spec_kind_of(const char *text);

/* Whether its kind takes the key. */
bool rh_spec_has_key(const spec *parsed, spec_key key);

/* For a key of the form NETWORK. */
rh_network_key rh_spec_network_key(spec_key key);

/* Only the keys that are typed. */
bool rh_spec_parse(spec *parsed, const char *text, GError **error);

/* Both are for a key that has no value yet. The first cuts `pair` in two. */
bool rh_spec_parse_pair(spec *parsed, char *pair, GError **error);
bool rh_spec_set_value(spec *parsed, spec_key key, const char *text, GError **error);

/* As it would be typed. For g_free. */
char *rh_spec_describe(const spec *parsed);

#endif
