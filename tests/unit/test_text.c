#include "base/lines.h"
#include "base/quantity.h"
#include "base/scratch_file.h"
#include "base/size_table.h"
#include "platform/cluster_xml.h"
#include "platform/contents.h"
#include "platform/grammar.h"
#include "platform/inputs.h"
#include "platform/spec.h"
#include "suites.h"
#include "trace/ti/ti.h"

#include <unistd.h>

/* The path lasts as long as the test's process. */
static const char *file_with(const GString *text) {
    int file = rh_scratch_file_open(NULL);
    ck_assert(rh_scratch_file_write(file, text->str, text->len, 0, NULL));
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", file);
    return g_intern_string(path);
}

static void close_file(const char *path) {
    close((int)g_ascii_strtoll(path + strlen("/dev/fd/"), NULL, 10));
}

START_TEST(quantities_have_simgrids_units) {
    static const struct {
        const char *text;
        rh_dimension dimension;
        double value; /* negative if refused */
    } cases[] = {
        {"12.5GBps", RH_BANDWIDTH, 12.5e9},
        {"100 Gbps", RH_BANDWIDTH, 12.5e9},
        {"1KiBps", RH_BANDWIDTH, 1024},
        {"1.25E8", RH_BANDWIDTH, 1.25e8},
        {"2EBps", RH_BANDWIDTH, 2e18},
        {"1GB", RH_BANDWIDTH, -1},
        {"1GBPS", RH_BANDWIDTH, -1},
        {"2m", RH_SECONDS, 120},
        {"50us", RH_SECONDS, 50e-6},
        {"-1s", RH_SECONDS, -1},
        {"inf", RH_SECONDS, -1},
        {"", RH_SECONDS, -1},
        {"3gigaflops", RH_SPEED, 3e9},
        {"286.087kf", RH_SPEED, 286087},
        {"1Gflops", RH_SPEED, -1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double value = 0;
        bool parsed = rh_parse_quantity(cases[i].text, cases[i].dimension, "it", RH_NOWHERE, &value, NULL);
        ck_assert_msg(parsed == (cases[i].value >= 0), "%s", cases[i].text);
        if (parsed)
            ck_assert_double_eq_tol(value, cases[i].value, cases[i].value * 1e-12);
    }
}
END_TEST

START_TEST(labels_are_for_people) {
    const rh_label labels[] = {rh_format_seconds(0),          rh_format_seconds(0.99999),
                               rh_format_seconds(1.23456e-5), rh_format_seconds(86400),
                               rh_format_count(1234567),      rh_format_bytes(2500000)};
    const char *const expected[] = {"0 s", "1 s", "12.35 us", "86400 s", "1,234,567", "2.5 MB"};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        ck_assert_str_eq(labels[i].text, expected[i]);
}
END_TEST

START_TEST(a_row_holds_strictly_above_its_threshold) {
    rh_size_table table = {0};
    ck_assert(rh_size_table_parse(&table, "4e+02:5:-0.01; 100:2:0.5;", 2, "it", RH_NOWHERE, NULL));
    ck_assert_double_eq(rh_size_table_factor(&table, 100), 1);
    ck_assert_double_eq(rh_size_table_factor(&table, 400), 2);
    ck_assert_double_eq(rh_size_table_factor(&table, 401), 5);
    ck_assert_double_eq(rh_size_table_cost(&table, 10), 2 + 5);
    ck_assert_double_eq(rh_size_table_cost(&table, 1000), 0);
    rh_size_table_clear(&table);
}
END_TEST

/* Lines of any length put every kind of line end across the reader's buffer boundary. */
START_TEST(lines_survive_any_line_end) {
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) expected = g_ptr_array_new_with_free_func(g_free);
    while (text->len < 400000) {
        char *line = g_strnfill(1 + random_below(random, expected->len == 9000 ? 150000 : 3),
                                (char)('a' + text->len % 26));
        g_ptr_array_add(expected, line);
        g_string_append(g_string_append(text, line), ends[random_below(random, 3)]);
    }
    g_auto(rh_lines) lines = {0};
    ck_assert(rh_lines_open(&lines, file_with(text), NULL));
    for (guint i = 0; i < expected->len; i++) {
        const char *line = rh_lines_next(&lines, NULL);
        if (g_strcmp0(line, expected->pdata[i]) != 0 || lines.place.line != i + 1)
            ck_abort_msg("line %u", i + 1);
    }
    ck_assert_ptr_null(rh_lines_next(&lines, NULL));
}
END_TEST

static GString *damaged(GRand *random, const char *text) {
    static const char *const insertions[] = {" ", "\n", "-", "-333", "1e99", "9", "0",
                                             "#", "\"", "<", ",",    ";",    "x"};
    GString *result = g_string_new(text);
    for (int edits = 1 + random_below(random, 3); edits > 0; edits--) {
        gssize at = random_below(random, (int)result->len - 3);
        g_string_erase(result, at, random_below(random, 4));
        if (g_rand_boolean(random))
            g_string_insert(result, at, insertions[random_below(random, G_N_ELEMENTS(insertions))]);
    }
    return result;
}

static void assert_actions_are_in_range(rh_source *source) {
    for (int rank = 0; rank < source->ranks; rank++) {
        for (rh_action action; source->next(source, rank, &action, NULL);)
            ck_assert(action.send.peer < source->ranks && action.recv.peer < source->ranks &&
                      action.root >= 0 && action.root < source->ranks && action.amount >= 0);
    }
}

START_TEST(a_damaged_trace_is_read_or_refused_with_its_place) {
    static const char trace[] = "0 init\n0 isend 1 2 30 0\n0 test 0 1 2\n0 wait 0 1 2\n0 gather 3 3 0 1 1\n0 "
                                "allgatherv 1 1 2 0 0 0 1\n"
                                "0 alltoallv 3 1 2 2 1 1 0 0\n0 ireducescatter 4 5 0 0\n0 waitall 1\n0 "
                                "scatterv 1 2 1 0 0 0\n0 finalize\n"
                                "1 init\n1 recv -333 -444 -1 0\n1 gather 3 0 1 1\n1 sendRecv 1 0 1 0 0 0\n1 "
                                "reduce 5 1e3 1 4\n1 finalize\n";
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) text = damaged(random, trace);
        g_autoptr(rh_notes) notes = rh_notes_new();
        g_autoptr(GError) error = NULL;
        const char *const paths[] = {file_with(text), NULL};
        g_autoptr(rh_source) source = rh_ti_read(paths, RH_TI_DETECT, notes, NULL, &error);
        if (source != NULL)
            assert_actions_are_in_range(source);
        else
            ck_assert_msg(g_regex_match_simple("^/dev/fd/\\d+:\\d+: ", error->message, G_REGEX_RAW, 0), "%s",
                          error->message);
        close_file(paths[0]);
    }
}
END_TEST

START_TEST(a_damaged_platform_is_read_or_refused_with_its_place) {
    static const char platform[] =
        "<platform version=\"4.1\"><config><prop id=\"smpi/os\" value=\"0:1:2\"/></config>\n"
        "<zone id=\"w\" routing=\"Full\"><cluster id=\"c\" prefix=\"n\" suffix=\"\" radical=\"0-3\" "
        "speed=\"1f\"\n"
        "bw=\"1Bps\" lat=\"1s\" topology=\"FAT_TREE\" topo_parameters=\"2;2,2;1,2;1,1\"/>\n"
        "<zone id=\"z\" routing=\"Full\"><host id=\"h\" speed=\"1f,2f\" pstate=\"1\"/></zone>\n"
        "<link id=\"l\" bandwidth=\"1Bps\"/><zoneRoute src=\"c\" dst=\"z\" gw_src=\"n0\" gw_dst=\"h\">\n"
        "<link_ctn id=\"l\"/></zoneRoute></zone></platform>\n";
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text = round > 0 ? damaged(random, platform) : g_string_new(platform);
        g_autoptr(rh_notes) notes = rh_notes_new();
        g_autoptr(GError) error = NULL;
        g_auto(rh_settings) settings = {0};
        rh_settings_init(&settings);
        rh_document document;
        const char *path = file_with(text);
        g_autoptr(GBytes) bytes = rh_input_read_afresh(path, NULL);
        if (!rh_document_parse(&document, path, bytes, &error) || !rh_grammar_check(&document, &error) ||
            !rh_contents_check(&document, &settings, notes, &error) ||
            !rh_settings_resolve(&settings, notes, &error))
            ck_assert_msg(round > 0 &&
                              g_regex_match_simple("^/dev/fd/\\d+:\\d+: ", error->message, G_REGEX_RAW, 0),
                          "%s", error->message);
        rh_document_clear(&document);
        close_file(path);
    }
}
END_TEST

START_TEST(a_spec_describes_itself_so_that_it_can_be_given_again) {
    static const char *const specs[] = {"cluster:cores=3", "fat-tree:", "torus:", "dragonfly:groups=3",
                                        "ideal:"};
    for (int ranks = 1; ranks < 5000; ranks += 1 + ranks / 4) {
        rh_spec first;
        rh_spec second;
        ck_assert(rh_spec_read(&first, specs[_i], ranks, 0, NULL));
        ck_assert(rh_spec_read(&second, first.description, 1, 0, NULL));
        ck_assert_int_ge(_i == 0 ? 3 * first.hosts : first.hosts, ranks);
        g_autofree char *first_xml = rh_cluster_to_xml(&first.cluster, rh_spec_properties(&first));
        g_autofree char *second_xml = rh_cluster_to_xml(&second.cluster, rh_spec_properties(&second));
        ck_assert_str_eq(first_xml, second_xml);
        g_free(first.description);
        g_free(second.description);
    }
}
END_TEST

SUITE(text) {
    tcase_add_test(tests, quantities_have_simgrids_units);
    tcase_add_test(tests, labels_are_for_people);
    tcase_add_test(tests, a_row_holds_strictly_above_its_threshold);
    tcase_add_loop_test(tests, lines_survive_any_line_end, 0, 4);
    tcase_add_test(tests, a_damaged_trace_is_read_or_refused_with_its_place);
    tcase_add_test(tests, a_damaged_platform_is_read_or_refused_with_its_place);
    tcase_add_loop_test(tests, a_spec_describes_itself_so_that_it_can_be_given_again, 0, 5);
}
