#include "platform/inputs.h"

#include "base/limits.h"
#include "base/scratch_file.h"
#include "base/whole_file.h"

#include <unistd.h>

struct rh_inputs {
    GHashTable *by_path; /* of GBytes */
};

rh_inputs *rh_inputs_new(void) {
    rh_inputs *inputs = g_new(rh_inputs, 1);
    inputs->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    return inputs;
}

void rh_inputs_free(rh_inputs *inputs) {
    g_hash_table_unref(inputs->by_path);
    g_free(inputs);
}

GBytes *rh_input_read_afresh(const char *path, GError **error) {
    g_autoptr(GString) text = rh_read_whole_file(path, RH_MAX_PLATFORM_BYTES, error);
    if (text == NULL)
        return NULL;
    if (text->len <= RH_MAX_PLATFORM_BYTES)
        return g_string_free_to_bytes(g_steal_pointer(&text));
    (void)rh_refuse(error, ((rh_place){path, 0}),
                    "a platform file is limited to %zu MiB, as is a profile or a host file",
                    RH_MAX_PLATFORM_BYTES >> 20);
    return NULL;
}

GBytes *rh_inputs_read(rh_inputs *inputs, const char *path, GError **error) {
    GBytes *bytes = g_hash_table_lookup(inputs->by_path, path);
    if (bytes == NULL && (bytes = rh_input_read_afresh(path, error)) != NULL)
        g_hash_table_insert(inputs->by_path, g_strdup(path), bytes);
    return bytes;
}

GBytes *rh_input_read(rh_inputs *inputs, const char *path, GError **error) {
    if (inputs == NULL)
        return rh_input_read_afresh(path, error);
    GBytes *bytes = rh_inputs_read(inputs, path, error);
    return bytes != NULL ? g_bytes_ref(bytes) : NULL;
}

/* The line reader takes a file, and the bytes may have come from a pipe. */
bool rh_input_open_lines(rh_lines *lines, const char *path, GBytes *bytes, GError **error) {
    int copy = rh_scratch_file_open(error);
    if (copy < 0)
        return false;
    g_autofree char *copy_path = g_strdup_printf("/dev/fd/%d", copy);
    bool is_open =
        rh_scratch_file_write(copy, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0, error) &&
        rh_lines_open(lines, copy_path, error);
    close(copy);
    lines->place.file = path;
    return is_open;
}
