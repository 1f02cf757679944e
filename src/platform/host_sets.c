#include "platform/host_sets.h"

#include "base/limits.h"
#include "base/quantity.h"
#include "base/wildcards.h"
#include "platform/host_names.h"
#include "platform/node_list.h"
#include "platform/placement.h"
#include "platform/typing.h"

#include <string.h>

struct rh_host_index {
    const rh_host *hosts;
    int count;
    int *in_order, *place_of;
    rh_host_names names;
};

rh_host_index *rh_host_index_new(const rh_machine *machine) {
    rh_host_index *index = g_new0(rh_host_index, 1);
    index->hosts = rh_machine_hosts(machine, &index->count);
    index->in_order = rh_hosts_in_natural_order(index->hosts, index->count);
    index->place_of = g_new(int, (size_t)index->count);
    rh_host_names_init(&index->names, index->hosts, index->count);
    for (int place = 0; place < index->count; place++)
        index->place_of[index->in_order[place]] = place;
    return index;
}

void rh_host_index_free(rh_host_index *index) {
    rh_host_names_clear(&index->names);
    g_free(index->in_order);
    g_free(index->place_of);
    g_free(index);
}

int rh_host_index_find(const rh_host_index *index, const char *name) {
    const rh_host *host = rh_host_names_find(&index->names, name);
    return host != NULL ? (int)(host - index->hosts) : -1;
}

typedef struct {
    const rh_host_index *index;
    GArray *hosts;
    GHashTable *taken; /* a set of rh_host */
    rh_place place;
    GError **error;
} reader;

static void take(reader *in, int host) {
    if (g_hash_table_add(in->taken, (void *)&in->index->hosts[host]))
        g_array_append_val(in->hosts, host);
}

static bool refuse_item(const reader *in, const char *item) {
    const rh_host_index *index = in->index;
    return rh_refuse(in->error, in->place,
                     "the platform has no host '%.100s'; its hosts are %s to %s, or by number 0 to %d", item,
                     index->hosts[index->in_order[0]].name,
                     index->hosts[index->in_order[index->count - 1]].name, index->count - 1) ||
           rh_explain_characters(item, in->error);
}

static bool take_named(const char *name, void *context) {
    reader *in = context;
    int host = rh_host_index_find(in->index, name);
    if (host >= 0)
        take(in, host);
    return host >= 0 || refuse_item(in, name);
}

/* Of a name or a number; -1 if it is neither. */
static int place_of(const rh_host_index *index, const char *text, size_t length) {
    g_autofree char *word = g_strstrip(g_strndup(text, length));
    int host = rh_host_index_find(index, word);
    int64_t number = -1;
    if (host >= 0)
        return index->place_of[host];
    return rh_parse_count(word, 0, index->count - 1, "", RH_NOWHERE, &number, NULL) ? (int)number : -1;
}

/* Names may have dashes of their own. */
static bool take_range(reader *in, const char *item) {
    int first = place_of(in->index, item, strlen(item));
    int last = first;
    for (const char *dash = strchr(item, '-'); (first < 0 || last < 0) && dash != NULL;
         dash = strchr(dash + 1, '-')) {
        first = place_of(in->index, item, (size_t)(dash - item));
        last = place_of(in->index, dash + 1, strlen(dash + 1));
    }
    if (first < 0 || last < 0)
        return refuse_item(in, item);
    for (int place = first; place <= last; place++)
        take(in, in->index->in_order[place]);
    return first <= last || rh_refuse(in->error, in->place, "the hosts '%.100s' run backwards", item);
}

static bool take_matching(reader *in, const char *pattern) {
    bool has_matched = false;
    for (int place = 0; place < in->index->count; place++) {
        int host = in->index->in_order[place];
        if (rh_wildcards_match(pattern, in->index->hosts[host].name)) {
            take(in, host);
            has_matched = true;
        }
    }
    return has_matched || refuse_item(in, pattern);
}

static bool take_item(reader *in, const char *item) {
    if (rh_host_index_find(in->index, item) >= 0)
        return take_named(item, in);
    if (strchr(item, '[') != NULL)
        return rh_node_list_visit(item, in->place, take_named, in, in->error);
    return strpbrk(item, "*?") != NULL ? take_matching(in, item) : take_range(in, item);
}

GArray *rh_host_set_parse(const rh_host_index *index, const char *text, rh_place place, GError **error) {
    g_autoptr(GArray) hosts = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) items = g_regex_split_simple("[+,](?![^[]*])", text, G_REGEX_RAW, 0);
    reader in = {index, hosts, taken, place, error};
    for (char **item = items; *item != NULL; item++) {
        if (*g_strstrip(*item) != '\0' && !take_item(&in, *item))
            return NULL;
    }
    return hosts->len > 0 || refuse_item(&in, text) ? g_steal_pointer(&hosts) : NULL;
}

static int by_number(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* Names come first, since they may hold the signs of a set, and need no index. */
GArray *rh_hosts_named(const rh_machine *machine, const char *text, rh_place place, GError **error) {
    g_autoptr(GArray) matching = g_array_new(FALSE, FALSE, sizeof(int));
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(machine, &count);
    for (int host = 0; host < count; host++) {
        if (text == NULL || rh_wildcards_match(text, hosts[host].name))
            g_array_append_val(matching, host);
    }
    if (text == NULL || matching->len > 0)
        return g_steal_pointer(&matching);
    bool is_one_name = strpbrk(text, "[+,-") == NULL;
    g_autoptr(rh_host_index) index = rh_host_index_new(machine);
    g_autoptr(GError) problem = NULL;
    GArray *set = rh_host_set_parse(index, text, place, is_one_name ? &problem : error);
    if (set == NULL)
        return is_one_name ? g_steal_pointer(&matching) : NULL;
    g_array_sort(set, by_number);
    return set;
}

bool rh_hosts_hold(const GArray *hosts, int host) {
    return g_array_binary_search((GArray *)hosts, &host, by_number, NULL);
}

bool rh_hosts_have_ranks(const GArray *hosts, const int *ranks_on_host) {
    for (guint i = 0; i < hosts->len; i++) {
        if (ranks_on_host[g_array_index(hosts, int, i)] > 0)
            return true;
    }
    return false;
}

char *rh_host_set_describe(const rh_host_index *index, const GArray *hosts) {
    GString *text = g_string_new(NULL);
    const int *numbers = (const int *)(void *)hosts->data;
    for (guint first = 0, end = 1; first < hosts->len; first = end++) {
        while (end < hosts->len && index->place_of[numbers[end]] == index->place_of[numbers[end - 1]] + 1)
            end++;
        g_string_append_printf(text, "%s%s", first > 0 ? "+" : "", index->hosts[numbers[first]].name);
        if (end > first + 1)
            g_string_append_printf(text, "-%s", index->hosts[numbers[end - 1]].name);
    }
    return g_string_free(text, FALSE);
}

int rh_host_set_extent(const char *text) {
    guint64 extent = 0;
    for (char *at = strpbrk(text, "0123456789"); at != NULL; at = strpbrk(at, "0123456789")) {
        guint64 number = g_ascii_strtoull(at, &at, 10);
        extent = MAX(extent, MIN(number, RH_MAX_HOSTS - 1) + 1);
    }
    return (int)extent;
}
