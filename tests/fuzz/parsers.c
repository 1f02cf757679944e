/* For libFuzzer: hands each input, as a file in the working folder, to the parser that REHEARSE_FUZZ names.
 */
#include "calibrate/own_results.h"
#include "calibrate/results_file.h"
#include "coll/rules.h"
#include "machines.h"
#include "platform/cluster_xml.h"
#include "platform/fabric/fabric.h"
#include "platform/hostfile.h"
#include "platform/inputs.h"
#include "platform/loggops_spec.h"
#include "platform/node_kinds.h"
#include "platform/spec.h"
#include "report/difference.h"
#include "trace/chakra/groups.h"
#include "trace/native/packed.h"
#include "trace/pattern/pattern.h"
#include "trace/trace.h"

#include <string.h>

/* In place of GLib's, which leaks its table on purpose whenever that grows. */
const char *g_intern_string(const char *string) {
    static GStringChunk *strings;
    strings = strings != NULL ? strings : g_string_chunk_new(4096);
    return string != NULL ? g_string_chunk_insert_const(strings, string) : NULL;
}

static void save(const char *path, const void *bytes, size_t count) {
    g_file_set_contents_full(path, bytes, (gssize)count, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

static void read_trace(const char *path, GError **error) {
    g_autoptr(rh_notes) notes = rh_notes_new();
    g_autoptr(rh_source) source =
        rh_trace_read((const char *[]){path, NULL}, RH_TI_DETECT, notes, NULL, error);
    rh_action action;
    for (int index = 0; source != NULL && index < rh_source_stream_total(source) && *error == NULL; index++)
        while (source->next(source, index, &action, error))
            continue;
}

/* Otherwise no change would get past it. */
static void mend_checksum(char *bytes, size_t count) {
    if (count < RH_PACKED_TAIL_BYTES)
        return;
    size_t covered = count - RH_CHECKSUM_BYTES - RH_SIGNATURE_BYTES;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)bytes, (gssize)covered);
    g_checksum_get_digest(checksum, (guint8 *)bytes + covered, &(gsize){RH_CHECKSUM_BYTES});
}

/* All four ranks get the same file. */
static void read_dumpi(const char *bytes, size_t count, GError **error) {
    static const char META[] = "numprocs=4\nfileprefix=input\n";
    save("input.meta", META, strlen(META));
    for (int rank = 0; rank < 4; rank++) {
        g_autofree char *path = g_strdup_printf("input-%04d.bin", rank);
        save(path, bytes, count);
    }
    read_trace("input.meta", error);
}

/* As the files of four ranks, and then as one that stands for three. */
static void read_chakra(const char *bytes, size_t count, GError **error) {
    for (int rank = 0; rank < 4; rank++) {
        g_autofree char *path = g_strdup_printf("input.%d.et", rank);
        save(path, bytes, count);
    }
    read_trace("input.0.et", error);
    g_clear_error(error);
    g_autoptr(rh_notes) notes = rh_notes_new();
    g_autoptr(rh_source) copies = rh_trace_read_with((const char *[]){"input.0.et", NULL}, RH_TI_DETECT,
                                                     &(rh_graph_options){.ranks = 3}, notes, NULL, error);
}

/* As a file, and as the text of a metadata node. */
static void read_groups(const char *text, GError **error) {
    rh_definitions definitions;
    rh_definitions_init(&definitions, 4);
    g_autoptr(rh_chakra_groups) groups = rh_chakra_groups_new(&definitions, false);
    rh_chakra_groups_read_file(groups, "input", error);
    rh_chakra_groups_take_metadata(groups, text);
    for (const char *const *name = (const char *[]){"0", "1", "tp", NULL}; *name != NULL; name++) {
        g_clear_error(error);
        rh_chakra_groups_find(groups, *name, RH_NOWHERE, &(uint32_t){0}, error);
    }
    rh_definitions_clear(&definitions);
}

/* A pattern may have billions of actions, so this takes the last rank's first few. */
static void read_pattern(const char *text, GError **error) {
    g_autoptr(rh_source) source = rh_is_pattern(text) ? rh_pattern_read(text, error) : NULL;
    rh_action action;
    for (int taken = 0; source != NULL && taken < 50; taken++) {
        if (!source->next(source, source->ranks - 1, &action, error))
            break;
    }
}

static void read_benchmark(const char *text, GError **error) {
    g_auto(rh_own_results) results = {0};
    rh_own_results_read(&results, text, error);
}

static void read_hosts(GError **error) {
    const rh_host hosts[] = {{"n0", .cores = 1}, {"n1", .cores = 4}, {"a.b:c", .cores = 2}};
    g_autoptr(GBytes) bytes = rh_input_read_afresh("input", error);
    GArray *slots =
        bytes != NULL ? rh_hostfile_parse("input", bytes, hosts, G_N_ELEMENTS(hosts), error) : NULL;
    if (slots != NULL)
        g_array_unref(slots);
}

static void read_spec(const char *text, GError **error) {
    rh_spec platform = {0};
    rh_spec_check(text, NULL);
    if (rh_is_spec(text) && rh_is_loggops_spec(text)) {
        g_free(rh_loggops_spec_read(text, &(rh_loggops_parameters){0}, error));
        return;
    }
    if (rh_spec_read(&platform, text, 100, 0, error))
        g_free(rh_cluster_to_xml(&platform.cluster, rh_spec_properties(&platform)));
    g_free(platform.description);
}

static void read_fabric(GBytes *bytes, GError **error) {
    g_autoptr(rh_notes) notes = rh_notes_new();
    if (rh_fabric_format_of(bytes) == RH_NO_FABRIC)
        return;
    g_autoptr(rh_graph) graph =
        rh_fabric_read("input", bytes, &(rh_fabric_defaults){.bandwidth = 1e9}, notes, error);
}

static void read_results(GBytes *bytes, GError **error) {
    g_autoptr(rh_notes) notes = rh_notes_new();
    g_auto(rh_measurements) measurements;
    rh_measurements_init(&measurements);
    rh_read_results(&measurements, &(rh_results_file){"input", RH_LEVEL_COUNT - 1}, bytes, notes, error);
}

/* The input is a list of the two results. */
static void compare_results(const char *text) {
    json_auto_t *results = json_loads(text, 0, NULL);
    g_auto(rh_difference) difference;
    rh_difference_find(&difference, json_array_get(results, 0), json_array_get(results, 1));
    g_free(rh_difference_summary(&difference, (const char *[]){"a", "b"}));
    g_free(rh_difference_json(&difference));
}

/* An option's value and a platform's attributes can name files, which must not be outside the folder. */
static void read_on_machine(const char *parser, const GString *input, GError **error) {
    const char *text = input->str;
    if (g_str_equal(parser, "noise-file")) {
        fuzz_option("noise", "input", error);
    } else if (g_str_equal(parser, "job-list")) {
        save("input.csv", text, input->len);
        fuzz_option("job", "input.csv", error);
    } else if (g_str_equal(parser, "xml")) {
        if (memmem(text, input->len, "file", strlen("file")) == NULL)
            fuzz_platform_file("input", error);
    } else if (strchr(text, '/') == NULL) {
        fuzz_option(parser, text, error);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t count) { /* NOLINT: libFuzzer gives the name */
    const char *parser = g_getenv("REHEARSE_FUZZ");
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)count);
    g_autoptr(GError) error = NULL;
    if (g_str_equal(parser, "rtz"))
        mend_checksum(input->str, count);
    save("input", input->str, count);
    g_autoptr(GBytes) bytes = g_bytes_new(data, count);
    if (g_str_equal(parser, "dumpi"))
        read_dumpi(input->str, count, &error);
    else if (g_str_equal(parser, "chakra"))
        read_chakra(input->str, count, &error);
    else if (g_str_equal(parser, "hosts"))
        read_hosts(&error);
    else if (g_str_equal(parser, "spec"))
        read_spec(input->str, &error);
    else if (g_str_equal(parser, "fabric"))
        read_fabric(bytes, &error);
    else if (g_str_equal(parser, "results"))
        read_results(bytes, &error);
    else if (g_str_equal(parser, "node"))
        rh_node_kind_read(&(rh_node_kind){0}, "input", RH_NOWHERE, &error);
    else if (g_str_equal(parser, "rules"))
        rh_rules_find("input", RH_NOWHERE, &error);
    else if (g_str_equal(parser, "groups"))
        read_groups(input->str, &error);
    else if (g_str_equal(parser, "pattern"))
        read_pattern(input->str, &error);
    else if (g_str_equal(parser, "benchmark"))
        read_benchmark(input->str, &error);
    else if (g_str_equal(parser, "diff"))
        compare_results(input->str);
    else if (g_str_equal(parser, "host-set"))
        fuzz_host_set(input->str, &error);
    else if (g_str_equal(parser, "profile"))
        fuzz_profile(input->str, &error);
    else if (g_strv_contains(
                 (const char *[]){"noise", "noise-file", "job", "job-list", "at", "set", "xml", NULL},
                 parser))
        read_on_machine(parser, input, &error);
    else
        read_trace("input", &error);
    return 0;
}
