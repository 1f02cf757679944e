#include "platform/topology.h"

#include "base/limits.h"
#include "base/quantity.h"

#include <limits.h>
#include <string.h>

enum {
    MOST_DIMENSIONS = 16
};

typedef struct {
    double values[MOST_DIMENSIONS];
    int count;
} number_list;

static bool append_range(GArray *numbers, const char *range, GError **error) {
    g_auto(GStrv) ends = g_strsplit(range, "-", 2);
    int64_t first = 0;
    int64_t last = 0;
    if (ends[0] == NULL || !rh_parse_count(ends[0], 0, INT_MAX - 1, "", RH_NOWHERE, &first, NULL) ||
        !rh_parse_count(ends[ends[1] != NULL], first, INT_MAX - 1, "", RH_NOWHERE, &last, NULL))
        return rh_refuse(error, RH_NOWHERE,
                         "the radical has '%.60s'; it lists numbers and rising ranges, as in 0-15,20", range);
    if (last - first >= RH_MAX_HOSTS - (int64_t)numbers->len)
        return rh_refuse(error, RH_NOWHERE, "the radical lists more than the limit of %d hosts",
                         RH_MAX_HOSTS);
    for (int number = (int)first; number <= last; number++)
        g_array_append_val(numbers, number);
    return true;
}

GArray *rh_radical_parse(const char *text, GError **error) {
    g_auto(GStrv) ranges = g_strsplit(text, ",", -1);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(int));
    if (ranges[0] == NULL && !append_range(numbers, "", error))
        return NULL;
    for (char **range = ranges; *range != NULL; range++) {
        if (!append_range(numbers, *range, error))
            return NULL;
    }
    return g_steal_pointer(&numbers);
}

/* Reads "A,B;C,D;...", which must have `count` groups, of whole numbers from 1. */
static bool parse_groups(const char *text, number_list *groups, guint count) {
    g_auto(GStrv) parts = g_strsplit(text, ";", -1);
    if (g_strv_length(parts) != count)
        return false;
    for (guint group = 0; group < count; group++) {
        g_auto(GStrv) numbers = g_strsplit(parts[group], ",", -1);
        groups[group].count = (int)g_strv_length(numbers);
        if (groups[group].count == 0 || groups[group].count > MOST_DIMENSIONS)
            return false;
        for (int i = 0; i < groups[group].count; i++) {
            guint64 value = 0;
            if (!g_ascii_string_to_unsigned(g_strstrip(numbers[i]), 10, 1, INT_MAX, &value, NULL))
                return false;
            groups[group].values[i] = (double)value;
        }
    }
    return true;
}

static double product(const number_list *list) {
    double result = 1;
    for (int i = 0; i < list->count; i++)
        result *= list->values[i];
    return result;
}

typedef struct {
    double hosts, links;
} size;

static bool check_torus(const char *parameters, size *found, GError **error) {
    number_list dimensions = {0};
    if (!parse_groups(parameters, &dimensions, 1))
        return rh_refuse(error, RH_NOWHERE, "a torus takes its dimensions, as in 4,4,8, not '%.60s'",
                         parameters);
    *found = (size){product(&dimensions), product(&dimensions) * dimensions.count};
    return true;
}

static bool check_fat_tree(const char *parameters, size *found, GError **error) {
    number_list groups[4] = {0};
    bool valid = parse_groups(parameters, groups, 4) && groups[0].count == 1;
    for (int i = 1; valid && i < 4; i++)
        valid = groups[i].count == groups[0].values[0];
    if (!valid)
        return rh_refuse(
            error, RH_NOWHERE,
            "a fat tree takes LEVELS;CHILDREN;PARENTS;LINKS, with one number a level in each list, "
            "as in 2;16,8;1,4;1,1, not '%.60s'",
            parameters);
    *found = (size){product(&groups[1]), 0};
    double nodes = found->hosts;
    for (int level = 0; level < groups[1].count; level++) {
        found->links += nodes * groups[2].values[level] * groups[3].values[level];
        nodes = nodes / groups[1].values[level] * groups[2].values[level];
    }
    return true;
}

static bool check_dragonfly(const char *parameters, size *found, GError **error) {
    number_list levels[4] = {0};
    if (!parse_groups(parameters, levels, 4) || levels[0].count != 2 || levels[1].count != 2 ||
        levels[2].count != 2 || levels[3].count != 1)
        return rh_refuse(
            error, RH_NOWHERE,
            "a dragonfly takes GROUPS,LINKS;CHASSIS,LINKS;ROUTERS,LINKS;NODES, as in 4,2;2,2;8,1;4, "
            "not '%.60s'",
            parameters);
    double groups = levels[0].values[0];
    double chassis = levels[1].values[0];
    double routers = levels[2].values[0];
    /* SimGrid reaches group g through router g of a chassis, and reads past its tables if there is none. */
    if (groups > routers)
        return rh_refuse(
            error, RH_NOWHERE,
            "a dragonfly of %.0f groups needs at least as many routers in each chassis, not %.0f", groups,
            routers);
    double all_routers = groups * chassis * routers;
    found->hosts = all_routers * levels[3].values[0];
    found->links = found->hosts + all_routers * (routers + chassis - 2) / 2 + groups * (groups - 1) / 2;
    return true;
}

bool rh_topology_check(const char *topology, const char *parameters, int64_t *hosts, GError **error) {
    size found = {0};
    bool is_torus = strcmp(topology, "TORUS") == 0;
    bool is_tree = strcmp(topology, "FAT_TREE") == 0;
    if (!(is_torus ? check_torus : is_tree ? check_fat_tree : check_dragonfly)(parameters, &found, error))
        return false;
    if (found.hosts > RH_MAX_HOSTS || found.links > RH_MAX_LINKS)
        return rh_refuse(error, RH_NOWHERE,
                         "the topology has %.3g hosts and %.3g links; the limits are %d and %d", found.hosts,
                         found.links, RH_MAX_HOSTS, RH_MAX_LINKS);
    *hosts = (int64_t)found.hosts;
    return true;
}
