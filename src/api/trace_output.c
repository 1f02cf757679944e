#include "api/trace_output.h"

#include "api/paths.h"
#include "base/spelling.h"
#include "trace/native/native.h"

#include <errno.h>
#include <unistd.h>

rh_trace_writer *rh_trace_writer_named(const char *name) {
    if (rh_same_name(name, "trace"))
        return rh_text_write;
    return rh_same_name(name, "rtz") ? rh_packed_write : NULL;
}

rh_trace_writer *rh_trace_writer_for(const char *path, GError **error) {
    rh_trace_writer *writer = rh_trace_writer_named(rh_path_ending(path));
    if (writer == NULL)
        (void)rh_refuse(error, ((rh_place){path, 0}),
                        "the name does not say which form to write; end it in .rtz or .trace");
    return writer;
}

bool rh_write_unread_trace(rh_trace_writer *write, const rh_source *source, const char *path,
                           GError **error) {
    rh_source *copy = source->copy(source);
    bool is_written = write(copy, path, NULL, error);
    copy->free(copy);
    return is_written;
}

bool rh_check_trace_output(const char *path, GError **error) {
    static const char *const FOREIGN_ENDINGS[] = {"otf2", "def", "evt", "meta", "bin", NULL};
    rh_place place = {path, 0};
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(folder, W_OK | X_OK) != 0)
        return rh_refuse(error, place, "cannot write it: %s", g_strerror(errno));
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return rh_refuse(error, place, "cannot write it: it exists, and is not a regular file");
    return !g_strv_contains(FOREIGN_ENDINGS, rh_path_ending(path)) ||
           rh_refuse(error, place, "the output would overwrite what may be part of an OTF2 or DUMPI trace");
}

const char *rh_name_of_recording(const char *path, const rh_source *recording, rh_notes *notes) {
    if (!recording->origin.is_incomplete || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return path;
    g_autofree char *name = rh_path_with_word(path, "incomplete");
    rh_note(notes, RH_NOWHERE, "%s is left as it was; this run's trace is %s", path, name);
    return g_intern_string(name);
}
