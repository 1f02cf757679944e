/* For libFuzzer: hands each input, as a file in the working folder, to the parser that REHEARSE_FUZZ names.
 */
#include "calibrate/results_file.h"
#include "coll/rules.h"
#include "platform/fabric/fabric.h"
#include "platform/hostfile.h"
#include "platform/node_kinds.h"
#include "platform/spec.h"
#include "trace/native/packed.h"
#include "trace/trace.h"

#include <string.h>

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

static void read_hosts(GError **error) {
    const rh_host hosts[] = {{"n0", .cores = 1}, {"n1", .cores = 4}, {"a.b:c", .cores = 2}};
    GArray *slots = rh_hostfile_read("input", hosts, G_N_ELEMENTS(hosts), error);
    if (slots != NULL)
        g_array_unref(slots);
}

static void read_spec(const char *text, GError **error) {
    rh_generated platform = {0};
    rh_spec_check(text, NULL);
    rh_spec_generate(text, 100, 0, &platform, error);
    g_free(platform.xml);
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
    else
        read_trace("input", &error);
    return 0;
}
