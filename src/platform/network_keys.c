#include "platform/network_keys.h"

#include "base/factor.h"
#include "base/limits.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "base/units.h"
#include "platform/typing.h"

#include <inttypes.h>

static const char *const NAMES[RH_NETWORK_KEY_COUNT] = {"routing",    "nics",        "stripe",
                                                        "switch-lat", "global-bw",   "global-lat",
                                                        "storage-bw", "storage-lat", "remove"};

const char *rh_network_key_name(rh_network_key key) {
    return NAMES[key];
}

bool rh_network_key_find(const char *name, rh_network_key *key) {
    for (*key = 0; *key < RH_NETWORK_KEY_COUNT; ++*key) {
        if (rh_same_name(name, NAMES[*key]))
            return true;
    }
    return false;
}

static bool read_figure(rh_network_key key, const char *value, double before, double *figure, rh_place place,
                        GError **error) {
    rh_dimension dimension =
        key == RH_NETWORK_GLOBAL_BW || key == RH_NETWORK_STORAGE_BW ? RH_BANDWIDTH : RH_SECONDS;
    if (!rh_is_factor(value))
        return rh_parse_platform_quantity(value, dimension, NAMES[key], place, figure, error) ||
               rh_explain_number(value, error);
    double factor = 0;
    if (!rh_parse_factor(value, &factor) || (factor == 0 && dimension == RH_BANDWIDTH))
        return rh_refuse(error, place, "'%.60s' is not a factor above 0, as in x4 or x0.5", value);
    *figure = before * factor;
    return (*figure <= RH_MAX_QUANTITY && (*figure >= RH_MIN_RATE || dimension == RH_SECONDS)) ||
           rh_refuse(error, place, "%s=%.60s gives %g%s, which is beyond the limits of %g and %g", NAMES[key],
                     value, *figure, rh_base_unit(dimension), RH_MIN_RATE, RH_MAX_QUANTITY);
}

/* A message of no bytes has nothing to stripe, so the size 0 can stand for never. */
static bool read_stripe(const char *value, uint64_t *bytes, rh_place place, GError **error) {
    *bytes = 0;
    if (rh_same_name(value, "never"))
        return true;
    if (!rh_parse_size(value, "stripe", place, bytes, NULL))
        return rh_refuse(error, place, "stripe is '%.60s'; it takes a size, as in 64kB, or never", value);
    *bytes = MAX(1, *bytes);
    return true;
}

static bool read_value(rh_network_key key, const char *value, rh_cluster *cluster, rh_place place,
                       GError **error) {
    int64_t count = 0;
    switch (key) {
    case RH_NETWORK_ROUTING:
        cluster->states_routing = true;
        return rh_routing_parse(value, place, &cluster->routing, error);
    case RH_NETWORK_NICS:
        if (!rh_parse_count(value, 1, RH_MAX_PORTS, "nics", place, &count, error))
            return false;
        cluster->nics = (uint32_t)count;
        return true;
    case RH_NETWORK_STRIPE:
        return read_stripe(value, &cluster->stripe_bytes, place, error);
    case RH_NETWORK_SWITCH_LAT:
        return read_figure(key, value, cluster->switch_latency, &cluster->switch_latency, place, error);
    case RH_NETWORK_GLOBAL_BW:
        return read_figure(key, value,
                           cluster->global_bandwidth > 0 ? cluster->global_bandwidth : cluster->bandwidth,
                           &cluster->global_bandwidth, place, error);
    case RH_NETWORK_GLOBAL_LAT:
        cluster->global_latency = cluster->has_global_latency ? cluster->global_latency : cluster->latency;
        cluster->has_global_latency = true;
        return read_figure(key, value, cluster->global_latency, &cluster->global_latency, place, error);
    case RH_NETWORK_STORAGE_BW:
        return read_figure(key, value, cluster->storage.bandwidth, &cluster->storage.bandwidth, place, error);
    case RH_NETWORK_STORAGE_LAT:
        cluster->storage.has_latency = true;
        return read_figure(key, value, cluster->storage.latency, &cluster->storage.latency, place, error);
    default:
        return *value != '\0' ||
               rh_refuse(error, place, "remove takes a pattern of links, as in 'spine0_*', or none");
    }
}

bool rh_network_key_check(rh_network_key key, const char *value, bool takes_factor, rh_place place,
                          GError **error) {
    if (rh_is_factor(value) && !takes_factor && key >= RH_NETWORK_SWITCH_LAT)
        return rh_refuse(error, place, "%s is '%.60s', but only --set takes a factor", NAMES[key], value);
    return read_value(key, value, &(rh_cluster){.bandwidth = 1, .storage.bandwidth = 1}, place, error);
}

/* Each further port has a copy of the first's cables. */
static double cables_of_a_port(const rh_shape *shape) {
    if (shape->kind == RH_SHAPE_FAT_TREE)
        return (double)shape->fat_tree.up[0] * shape->fat_tree.cables[0];
    return shape->kind == RH_SHAPE_TORUS ? shape->torus.dimensions : 1;
}

static bool lacks_figure(rh_network_key key, const rh_cluster *cluster) {
    return (key == RH_NETWORK_SWITCH_LAT && cluster->switch_latency == 0) ||
           (key == RH_NETWORK_STORAGE_BW && cluster->storage.bandwidth == 0) ||
           (key == RH_NETWORK_STORAGE_LAT && cluster->storage.latency == 0);
}

bool rh_network_key_apply(rh_network_key key, const char *value, rh_cluster *cluster, rh_place place,
                          GError **error) {
    const rh_shape *shape = &cluster->shape;
    bool has_groups = shape->kind == RH_SHAPE_DRAGONFLY || shape->kind == RH_SHAPE_DRAGONFLY_PLUS;
    if ((key == RH_NETWORK_GLOBAL_BW || key == RH_NETWORK_GLOBAL_LAT) && !has_groups)
        return rh_refuse(error, place,
                         "%s is for the links between a dragonfly's groups, and this is no dragonfly",
                         NAMES[key]);
    if (key == RH_NETWORK_NICS && shape->kind == RH_SHAPE_GRAPH)
        return true; /* the reader of its file has given the hosts their ports */
    if (rh_is_factor(value) && lacks_figure(key, cluster))
        return rh_refuse(error, place, "%s=%s has nothing to multiply; give a value", NAMES[key], value);
    if (!read_value(key, value, cluster, place, error))
        return false;
    double cables = cables_of_a_port(shape) * shape->hosts * cluster->nics;
    return cables <= RH_MAX_LINKS ||
           rh_refuse(error, place, "nics=%u gives the hosts %.3g links; the limit is %d", cluster->nics,
                     cables, RH_MAX_LINKS);
}

bool rh_network_value_is_default(rh_network_key key, const char *value) {
    if (key == RH_NETWORK_REMOVE)
        return rh_same_name(value, "none");
    rh_cluster cluster = {.bandwidth = 1};
    read_value(key, value, &cluster, RH_NOWHERE, NULL);
    return cluster.routing == RH_ROUTING_STATIC && cluster.nics <= 1 && cluster.stripe_bytes == 0 &&
           !rh_is_factor(value) && rh_cluster_is_simgrids(&cluster);
}

static char *figure_text(bool is_given, double figure, rh_dimension dimension) {
    return is_given ? g_strconcat(rh_format_exactly(figure).text, rh_base_unit(dimension), NULL) : NULL;
}

char *rh_network_key_value(rh_network_key key, const rh_cluster *cluster) {
    switch (key) {
    case RH_NETWORK_ROUTING:
        return cluster->states_routing ? g_strdup(rh_routing_name(cluster->routing)) : NULL;
    case RH_NETWORK_NICS:
        return cluster->nics > 0 ? g_strdup_printf("%u", cluster->nics) : NULL;
    case RH_NETWORK_STRIPE:
        return cluster->stripe_bytes > 0 ? g_strdup_printf("%" PRIu64, cluster->stripe_bytes) : NULL;
    case RH_NETWORK_SWITCH_LAT:
        return figure_text(cluster->switch_latency > 0, cluster->switch_latency, RH_SECONDS);
    case RH_NETWORK_GLOBAL_BW:
        return figure_text(cluster->global_bandwidth > 0, cluster->global_bandwidth, RH_BANDWIDTH);
    case RH_NETWORK_GLOBAL_LAT:
        return figure_text(cluster->has_global_latency, cluster->global_latency, RH_SECONDS);
    case RH_NETWORK_STORAGE_BW:
        return figure_text(cluster->storage.bandwidth > 0, cluster->storage.bandwidth, RH_BANDWIDTH);
    case RH_NETWORK_STORAGE_LAT:
        return figure_text(cluster->storage.has_latency, cluster->storage.latency, RH_SECONDS);
    default:
        return NULL;
    }
}

const char *rh_network_edit_of(const GArray *edits, rh_network_key key) {
    for (guint i = edits != NULL ? edits->len : 0; i-- > 0;) {
        if (g_array_index(edits, rh_network_edit, i).key == key)
            return g_array_index(edits, rh_network_edit, i).value;
    }
    return NULL;
}

const char *rh_key_beyond_simgrid(const rh_machine *machine) {
    if (rh_machine_routing(machine) == RH_ROUTING_STATIC)
        return rh_machine_has_several_ports(machine) ? "nics above 1" : NULL;
    g_autofree char *text = g_strconcat("routing=", rh_routing_name(rh_machine_routing(machine)), NULL);
    return g_intern_string(text);
}
