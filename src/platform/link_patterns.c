#include "platform/link_patterns.h"

#include "base/wildcards.h"

#include <string.h>

bool rh_link_name_matches(const char *pattern, const char *name) {
    if (*name == '\0')
        return false;
    if (rh_wildcards_match(pattern, name))
        return true;
    if (!g_str_has_suffix(name, "_UP") && !g_str_has_suffix(name, "_DOWN"))
        return false;
    g_autofree char *whole = g_strndup(name, (gsize)(strrchr(name, '_') - name));
    return rh_wildcards_match(pattern, whole);
}

typedef struct {
    const char *pattern;
    const rh_machine *machine;
    GArray *links;
} search;

static search begin_search(const rh_machine *machine, const char *pattern) {
    return (search){pattern, machine, g_array_new(FALSE, FALSE, sizeof(uint32_t))};
}

static void take_by_name(const rh_link_facts *link, void *context) {
    search *state = context;
    if (rh_link_name_matches(state->pattern, link->name))
        g_array_append_val(state->links, link->number);
}

bool rh_any_link_name_matches(const rh_machine *machine, const char *pattern) {
    search state = begin_search(machine, pattern);
    g_autoptr(GArray) links = state.links;
    rh_machine_visit_links(machine, take_by_name, &state);
    return links->len > 0;
}

void rh_write_link_label(const rh_machine *machine, uint32_t link, GString *label) {
    const rh_graph *graph = rh_machine_graph(machine);
    const rh_cable *cable = graph != NULL ? rh_graph_cable_of(graph, link) : NULL;
    g_string_truncate(label, 0);
    if (cable != NULL)
        rh_graph_name_link(graph, cable, link != cable->links[0], label);
}

GArray *rh_links_named(const rh_machine *machine, const char *pattern) {
    search state = begin_search(machine, pattern);
    if (pattern != NULL)
        rh_machine_visit_links(machine, take_by_name, &state);
    if (state.links->len > 0)
        return state.links;
    g_autoptr(GString) label = g_string_new(NULL);
    for (uint32_t link = 0; link < rh_machine_link_count(machine); link++) {
        if (pattern != NULL)
            rh_write_link_label(machine, link, label);
        if (pattern != NULL ? rh_link_name_matches(pattern, label->str)
                            : !rh_machine_link_is_loopback(machine, link))
            g_array_append_val(state.links, link);
    }
    return state.links;
}

/* Without a graph, only the name that SimGrid has given it tells. */
static bool is_limiter(const rh_machine *machine, const rh_link_facts *link) {
    const rh_graph *graph = rh_machine_graph(machine);
    return graph != NULL ? link->number - graph->first_limiter < graph->limiters
                         : link->latency == 0 && rh_wildcards_match("*_link_*_limiter", link->name);
}

static void take_if_it_has_latency(const rh_link_facts *link, void *context) {
    search *state = context;
    if (!rh_machine_link_is_loopback(state->machine, link->number) && !is_limiter(state->machine, link))
        g_array_append_val(state->links, link->number);
}

GArray *rh_links_with_latency(const rh_machine *machine) {
    search state = begin_search(machine, NULL);
    rh_machine_visit_links(machine, take_if_it_has_latency, &state);
    return state.links;
}

static void take_cables_of_nodes(const rh_graph *graph, const char *pattern, GArray *links) {
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t node = 0; node < rh_graph_nodes(graph); node++) {
        rh_graph_name_node(graph, node, g_string_truncate(name, 0));
        if (!rh_wildcards_match(pattern, name->str))
            continue;
        for (uint32_t i = graph->first_arc[node]; i < graph->first_arc[node + 1]; i++)
            g_array_append_vals(links, rh_graph_cable(graph, graph->arcs[i].cable)->links, 2);
    }
}

GArray *rh_links_of_cables_named(const rh_machine *machine, const char *pattern) {
    const rh_graph *graph = rh_machine_graph(machine);
    g_autoptr(GArray) named = rh_links_named(machine, pattern);
    GArray *links = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < named->len; i++) {
        const rh_cable *cable = rh_graph_cable_of(graph, g_array_index(named, uint32_t, i));
        if (cable != NULL)
            g_array_append_vals(links, cable->links, 2);
    }
    if (links->len == 0)
        take_cables_of_nodes(graph, pattern, links);
    return links;
}

bool rh_remove_cables(rh_machine *machine, const char *pattern, GError **error) {
    g_autoptr(GArray) links = rh_links_of_cables_named(machine, pattern);
    for (guint i = 0; i < links->len; i++)
        rh_machine_set_removed(machine, g_array_index(links, uint32_t, i), true);
    return links->len > 0 ||
           rh_refuse(error, ((rh_place){"--set", 0}),
                     "no cable or switch is named '%.100s'; 'rehearse platform' lists the names", pattern);
}
