#include "report/node.h"
#include "report/plain.h"
#include "report/platform.h"
#include "report/storage.h"

#include <math.h>
#include <string.h>

enum {
    KINDS_LISTED = 12
};

/* Hosts or links that have the same figures. */
typedef struct {
    double rate, second; /* the speed and the cores, or the bandwidth and the latency */
    uint64_t count;
    char *first, *last; /* in natural order */
} kind;

static void clear_kind(void *entry) {
    g_free(((kind *)entry)->first);
    g_free(((kind *)entry)->last);
}

static void replace_name(char **name, const char *other) {
    g_free(*name);
    *name = g_strdup(other);
}

static int by_figures(const void *a, const void *b) {
    const kind *one = a;
    const kind *other = b;
    return one->rate != other->rate ? (one->rate < other->rate ? 1 : -1)
                                    : (one->second > other->second) - (one->second < other->second);
}

static void count_in(GTree *kinds, const char *name, double rate, double second) {
    kind sought = {rate, second, 0, NULL, NULL};
    kind *found = g_tree_lookup(kinds, &sought);
    if (found == NULL) {
        found = g_memdup2(&sought, sizeof sought);
        g_tree_insert(kinds, found, found);
    }
    found->count++;
    if (found->first == NULL || strverscmp(name, found->first) < 0)
        replace_name(&found->first, name);
    if (found->last == NULL || strverscmp(name, found->last) > 0)
        replace_name(&found->last, name);
}

static void count_link(const rh_link_facts *link, void *kinds) {
    count_in(kinds, link->name, link->bandwidth, link->latency);
}

static GArray *kinds_of(const rh_machine *machine, bool are_hosts) {
    g_autoptr(GTree) kinds = g_tree_new(by_figures);
    GArray *list = g_array_new(FALSE, FALSE, sizeof(kind));
    g_array_set_clear_func(list, clear_kind);
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(machine, &count);
    for (int host = 0; host < count && are_hosts; host++)
        count_in(kinds, hosts[host].name, hosts[host].speed, hosts[host].cores);
    if (!are_hosts)
        rh_machine_visit_links(machine, count_link, kinds);
    for (GTreeNode *node = g_tree_node_first(kinds); node != NULL; node = g_tree_node_next(node)) {
        g_array_append_vals(list, g_tree_node_value(node), 1);
        g_free(g_tree_node_value(node));
    }
    return list;
}

rh_route_facts rh_route_on(const rh_machine *machine, int from, int to) {
    rh_router router = rh_machine_router(machine);
    rh_route_facts facts = {0};
    if (!router.find(router.context, from, to, true, &facts.path, NULL))
        return (rh_route_facts){0};
    facts.latency = facts.path.latency;
    for (size_t i = 0; i < facts.path.count; i++)
        facts.bandwidth =
            i == 0 ? facts.path.hops[i].bandwidth : fmin(facts.bandwidth, facts.path.hops[i].bandwidth);
    return facts;
}

static void add_kinds(GString *text, const rh_machine *machine, bool are_hosts) {
    g_autoptr(GArray) kinds = kinds_of(machine, are_hosts);
    g_string_append(text, are_hosts ? "\nHosts\n" : "\nLinks\n");
    for (guint i = 0; i < MIN(kinds->len, KINDS_LISTED); i++) {
        const kind *each = &g_array_index(kinds, kind, i);
        g_autofree char *cores =
            g_strdup_printf("%.0f core%s", each->second, rh_plural((uint64_t)each->second));
        g_string_append_printf(text, "  %9s  %11s  %10s  %s%s%s\n", rh_format_count(each->count).text,
                               rh_format_quantity(each->rate, are_hosts ? RH_SPEED : RH_BANDWIDTH).text,
                               are_hosts ? cores : rh_format_seconds(each->second).text, each->first,
                               each->count > 1 ? " ... " : "", each->count > 1 ? each->last : "");
    }
    if (kinds->len > KINDS_LISTED)
        g_string_append_printf(text, "  ...and %u more kinds, which --json lists\n",
                               kinds->len - KINDS_LISTED);
}

char *rh_platform_text(const rh_platform_report *report) {
    const rh_host *hosts = rh_machine_hosts(report->machine, &(int){0});
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "%s\n", report->platform->description);
    rh_add_options_row(text, report->options);
    rh_add_node_rows(text, report->machine);
    rh_add_storage_row(text, report->machine);
    if (report->settings->has_loggops)
        return g_string_free(
            g_string_append(text, "\nEach rank has a host of its own, and messages share no links.\n"),
            FALSE);
    rh_network_figures_add_text(report->figures, text);
    add_kinds(text, report->machine, true);
    add_kinds(text, report->machine, false);
    rh_route_facts route = rh_route_on(report->machine, report->from, report->to);
    g_string_append_printf(text, "\nThe route from %s to %s", hosts[report->from].name,
                           hosts[report->to].name);
    if (route.latency == 0 && route.bandwidth == 0)
        return g_string_free(g_string_append(text, ": there is none\n"), FALSE);
    g_string_append_printf(text, ": %s, at %s\n", rh_format_seconds(route.latency).text,
                           rh_format_quantity(route.bandwidth, RH_BANDWIDTH).text);
    for (size_t i = 0; i < route.path.count; i++) {
        rh_link_facts link = rh_machine_link(report->machine, route.path.hops[i].link);
        const char *label = rh_machine_link_label(report->machine, route.path.hops[i].link);
        g_string_append_printf(text, "  %22s  %10s  %s",
                               rh_format_quantity(link.bandwidth, RH_BANDWIDTH).text,
                               rh_format_seconds(link.latency).text, label);
        if (!g_str_equal(label, link.name))
            g_string_append_printf(text, ", or %s", link.name);
        g_string_append(text, link.is_fatpipe ? " (not shared)\n" : "\n");
    }
    const rh_net_model *model = &report->settings->network;
    if (model->bandwidth_factor.count > 1 || model->latency_factor.count > 1)
        g_string_append(text,
                        "Its settings scale both figures by a factor that depends on a message's size.\n");
    return g_string_free(text, FALSE);
}

static json_t *kinds_json(const rh_machine *machine, bool are_hosts) {
    g_autoptr(GArray) kinds = kinds_of(machine, are_hosts);
    json_t *list = json_array();
    for (const kind *each = (kind *)(void *)kinds->data; each < (kind *)(void *)kinds->data + kinds->len;
         each++)
        json_array_append_new(
            list, json_pack("{sI sf so so so}", "count", (json_int_t)each->count,
                            are_hosts ? "speed" : "bandwidth", each->rate, are_hosts ? "cores" : "latency",
                            are_hosts ? json_integer((json_int_t)each->second) : json_real(each->second),
                            "first", rh_json_text(each->first), "last", rh_json_text(each->last)));
    return list;
}

char *rh_platform_json(const rh_platform_report *report) {
    const rh_host *hosts = rh_machine_hosts(report->machine, &(int){0});
    rh_route_facts route = rh_route_on(report->machine, report->from, report->to);
    json_t *links = json_array();
    for (size_t i = 0; i < route.path.count; i++)
        json_array_append_new(links,
                              rh_json_text(rh_machine_link(report->machine, route.path.hops[i].link).name));
    json_t *document = json_pack("{so}", "platform", rh_json_text(report->platform->description));
    rh_network_figures_add_json(report->figures, document);
    const rh_json_field fields[] = {
        {"nodes", rh_nodes_json(report->machine)},
        {"storage", rh_storage_json(report->machine)},
        {"hosts", kinds_json(report->machine, true)},
        {"links", kinds_json(report->machine, false)},
        {"route", json_pack("{so so sf sf so}", "from", rh_json_text(hosts[report->from].name), "to",
                            rh_json_text(hosts[report->to].name), "latency", route.latency, "bandwidth",
                            route.bandwidth, "links", links)},
        {"notes", rh_json_notes(report->notes)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        json_object_set_new(document, fields[i].name, fields[i].value);
    return rh_json_dump(document);
}
