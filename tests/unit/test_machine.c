/* Machines made by arithmetic, held to SimGrid's. Check runs each case in a process of its own, as SimGrid
 * needs. */
#include "machine/shapes/shapes.h"
#include "platform/cluster_xml.h"
#include "platform/contents.h"
#include "platform/grammar.h"
#include "platform/platform.h"
#include "platform/spec.h"
#include "suites.h"

#include <string.h>

enum {
    SHAPES = 4,
    CASES_OF_EACH = 30,
    MOST_PAIRS = 1500,
};

static int one_to(GRand *random, int most) {
    return 1 + random_below(random, most);
}

/* Returns the product of the numbers. */
static int append_numbers(GString *xml, GRand *random, int count, int most, int *numbers) {
    int product = 1;
    for (int i = 0; i < count; i++) {
        numbers[i] = one_to(random, most);
        product *= numbers[i];
        g_string_append_printf(xml, "%s%d", i > 0 ? "," : "", numbers[i]);
    }
    return product;
}

static int append_fat_tree(GString *xml, GRand *random, int *switches) {
    int levels = one_to(random, 4);
    int down[4];
    int up[4];
    int cables[4];
    g_string_append_printf(xml, " topology='FAT_TREE' topo_parameters='%d;", levels);
    int hosts = append_numbers(xml, random, levels, 4, down);
    append_numbers(g_string_append_c(xml, ';'), random, levels, 3, up);
    append_numbers(g_string_append_c(xml, ';'), random, levels, 3, cables);
    g_string_append_c(xml, '\'');
    for (int level = 0, nodes = hosts; level < levels; level++) {
        nodes = nodes / down[level] * up[level];
        *switches += nodes;
    }
    return hosts;
}

static int append_dragonfly(GString *xml, GRand *random) {
    int routers = one_to(random, 5);
    int groups = one_to(random, routers);
    int chassis = one_to(random, 4);
    int nodes = one_to(random, 3);
    int cables = random_below(random, 27);
    g_string_append_printf(xml, " topology='DRAGONFLY' topo_parameters='%d,%d;%d,%d;%d,%d;%d'", groups,
                           1 + cables % 3, chassis, 1 + cables / 3 % 3, routers, 1 + cables / 9, nodes);
    return groups * chassis * routers * nodes;
}

static int append_shape(GString *xml, GRand *random, rh_shape_kind kind, int *switches) {
    if (kind == RH_SHAPE_FAT_TREE)
        return append_fat_tree(xml, random, switches);
    if (kind == RH_SHAPE_DRAGONFLY)
        return append_dragonfly(xml, random);
    if (kind == RH_SHAPE_TORUS) {
        int sides[3];
        g_string_append(xml, " topology='TORUS' topo_parameters='");
        int hosts = append_numbers(xml, random, one_to(random, 3), 7, sides);
        g_string_append_c(xml, '\'');
        return hosts;
    }
    if (g_rand_boolean(random))
        g_string_append_printf(xml, " bb_bw='7GBps' bb_lat='0.3us' bb_sharing_policy='%s'",
                               g_rand_boolean(random) ? "SHARED" : "FATPIPE");
    return one_to(random, 20);
}

static char *random_platform(GRand *random, rh_shape_kind kind) {
    static const char *const SHARING[] = {"", " sharing_policy='SPLITDUPLEX'", " sharing_policy='SHARED'",
                                          " sharing_policy='FATPIPE'"};
    bool is_nested = g_rand_boolean(random);
    GString *xml = g_string_new("<platform version='4.1'>");
    g_string_append(xml, is_nested ? "<zone id='z' routing='Full'>" : "");
    g_string_append(
        xml, "<cluster id='c' prefix='h' suffix='.x' speed='2Gf,1Gf' core='3' bw='1.1GBps' lat='1.7us'");
    int switches = 0;
    int hosts = append_shape(xml, random, kind, &switches);
    g_string_append_printf(xml, " radical='900,5-%d'", 5 + MAX(0, hosts - 2));
    g_string_append(xml, SHARING[random_below(random, G_N_ELEMENTS(SHARING))]);
    if (g_rand_boolean(random))
        g_string_append(xml, " loopback_bw='9GBps' loopback_lat='0.1us'");
    /* With more switches than hosts, SimGrid gives two limiters one name, and aborts. */
    if (g_rand_boolean(random) && switches <= hosts)
        g_string_append(xml, " limiter_link='1.5GBps'");
    g_string_append(xml, "><prop id='colour' value='red'/><prop id='colour' value='blue'/></cluster>");
    g_string_append(xml, is_nested ? "</zone></platform>" : "</platform>");
    return g_string_free(xml, FALSE);
}

static void append_link(const rh_link_facts *link, void *text) {
    g_string_append_printf(text, "%s %a %a %d\n", link->name, link->bandwidth, link->latency,
                           link->is_fatpipe);
}

static char *route_text(const rh_machine *machine, int from, int to) {
    rh_router router = rh_machine_router(machine);
    rh_path path;
    ck_assert(router.find(router.context, from, to, true, &path, NULL));
    GString *text = g_string_new(NULL);
    g_string_printf(text, "latency %a\n", path.latency);
    for (const rh_hop *hop = path.hops; hop < path.hops + path.count; hop++) {
        rh_link_facts link = rh_machine_link(machine, hop->link);
        if (hop->bandwidth != link.bandwidth || hop->is_fatpipe != link.is_fatpipe)
            ck_abort_msg("the hop over %s differs from its link", link.name);
        append_link(&link, text);
    }
    return g_string_free(text, FALSE);
}

static void collect_link(const rh_link_facts *link, void *set) {
    GString *text = g_string_new(NULL);
    append_link(link, text);
    if (!g_hash_table_add(set, g_string_free(text, FALSE)))
        ck_abort_msg("two links are named %s", link->name);
}

static void assert_same_links(const rh_machine *ours, const rh_machine *simgrids) {
    g_autoptr(GHashTable) links = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) expected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    rh_machine_visit_links(ours, collect_link, links);
    rh_machine_visit_links(simgrids, collect_link, expected);
    GHashTableIter each;
    g_hash_table_iter_init(&each, expected);
    for (void *link; g_hash_table_iter_next(&each, &link, NULL);) {
        /* No cluster uses SimGrid's own loopback. */
        if (!g_str_has_prefix(link, "__loopback__") && !g_hash_table_remove(links, link))
            ck_abort_msg("we lack the link %s", (char *)link);
    }
    ck_assert_uint_eq(g_hash_table_size(links), 0);
}

/* SimGrid's number for each of our hosts. */
static int *match_hosts(const rh_machine *ours, const rh_machine *simgrids, int *count) {
    int expected_count = 0;
    const rh_host *hosts = rh_machine_hosts(ours, count);
    const rh_host *expected = rh_machine_hosts(simgrids, &expected_count);
    ck_assert_int_eq(*count, expected_count);
    int *numbers = g_new0(int, *count);
    for (int host = 0; host < *count; host++) {
        int other = 0;
        while (other < *count - 1 && strcmp(expected[other].name, hosts[host].name) != 0)
            other++;
        ck_assert_str_eq(hosts[host].name, expected[other].name);
        ck_assert(hosts[host].speed == expected[other].speed && hosts[host].cores == expected[other].cores);
        ck_assert_str_eq(rh_machine_host_property(ours, host, "colour"),
                         rh_machine_host_property(simgrids, other, "colour"));
        numbers[host] = other;
    }
    return numbers;
}

START_TEST(a_cluster_has_simgrids_hosts_links_and_routes) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(rh_notes) notes = rh_notes_new();
    g_auto(rh_settings) settings = {0};
    rh_settings_init(&settings);
    g_auto(rh_document) document = {0};
    rh_cluster cluster;
    ck_assert(rh_document_parse_generated(&document, "random", random_platform(random, _i % SHAPES), NULL) &&
              rh_grammar_check(&document, NULL) && rh_contents_check(&document, &settings, notes, NULL) &&
              rh_cluster_from_xml(&cluster, &document));
    g_autoptr(rh_machine) ours = rh_machine_of_cluster(&cluster);
    rh_cluster_clear(&cluster);
    g_autofree char *xml = rh_document_write(&document);
    rh_engine_setup setup = {.name = "random", .xml = xml, .options = (const char *const[]){NULL}};
    g_autoptr(rh_machine) simgrids = rh_engine_read_machine(rh_engine_new(&setup), NULL);
    ck_assert_ptr_nonnull(simgrids);

    int count = 0;
    int *numbers = match_hosts(ours, simgrids, &count);
    assert_same_links(ours, simgrids);
    for (int i = 0; i < MIN(count * count, MOST_PAIRS); i++) {
        int pair = count * count <= MOST_PAIRS ? i : random_below(random, count * count);
        g_autofree char *route = route_text(ours, pair / count, pair % count);
        g_autofree char *expected = route_text(simgrids, numbers[pair / count], numbers[pair % count]);
        ck_assert_msg(g_str_equal(route, expected), "%s\nfrom %d to %d:\n%.900s\nSimGrid:\n%.900s",
                      document.text, pair / count, pair % count, route, expected);
    }
    g_free(numbers);
}
END_TEST

/* Two levels of 1,000 by 1,000 have a cable for each host and as many above, each of two links, and
 * loopbacks. */
START_TEST(a_million_hosts_need_no_simgrid) {
    rh_spec spec;
    ck_assert(rh_spec_read(&spec, "fat-tree:down=1000x1000,lat=1s", 1, 0, NULL));
    g_free(spec.description);
    g_autoptr(rh_machine) machine = rh_machine_of_cluster(&spec.cluster);
    ck_assert_uint_eq(rh_machine_link_count(machine), 5000000);
    rh_router router = rh_machine_router(machine);
    rh_path path;
    ck_assert(router.find(router.context, 0, 999999, true, &path, NULL));
    ck_assert_uint_eq(path.count, 4);
    ck_assert_double_eq(path.latency, 4);
}
END_TEST

SUITE(machine) {
    tcase_add_loop_test(tests, a_cluster_has_simgrids_hosts_links_and_routes, 0, SHAPES * CASES_OF_EACH);
    tcase_add_test(tests, a_million_hosts_need_no_simgrid);
}
