#include "trace/chakra/files.h"

#include "base/limits.h"
#include "trace/chakra/chakra.h"

#include <string.h>

typedef struct {
    int prefix_length;
    int64_t rank; /* -1 if the name has none */
} name_parts;

static bool split_name(const char *name, name_parts *parts) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    size_t ending = g_str_has_suffix(lower, ".et") ? 3 : g_str_has_suffix(lower, ".et.gz") ? 6 : 0;
    size_t end = strlen(name) - ending;
    size_t start = end;
    while (start > 0 && g_ascii_isdigit(name[start - 1]))
        start--;
    *parts = (name_parts){(int)start, start < end ? g_ascii_strtoll(name + start, NULL, 10) : -1};
    /* macOS leaves a hidden ._NAME beside each file that it copies. */
    return ending > 0 && *name != '.';
}

/* NULL if the folder has none. For g_free. */
static char *any_file_in(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        if (split_name(name, &(name_parts){0}))
            return g_strdup(name);
    }
    return NULL;
}

bool rh_chakra_recognises(const char *path) {
    g_autofree char *name =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? any_file_in(path) : g_path_get_basename(path);
    return name != NULL && split_name(name, &(name_parts){0});
}

static bool add_file(GPtrArray *files, int64_t rank, const char *path, GError **error) {
    if (rank >= RH_MAX_RANKS)
        return rh_refuse(error, ((rh_place){path, 0}), "its rank is beyond the limit of %d", RH_MAX_RANKS);
    g_ptr_array_set_size(files, MAX((int)files->len, (int)rank + 1));
    if (files->pdata[rank] != NULL)
        return rh_refuse(error, ((rh_place){path, 0}), "rank %d has another file too, %s; remove one",
                         (int)rank, (const char *)files->pdata[rank]);
    files->pdata[rank] = (void *)g_intern_string(path);
    return true;
}

GPtrArray *rh_chakra_files(const char *path, GError **error) {
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *model = is_folder ? any_file_in(path) : g_path_get_basename(path);
    name_parts wanted = {0};
    split_name(model, &wanted);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        name_parts parts;
        if (!split_name(name, &parts))
            continue;
        bool belongs = parts.prefix_length == wanted.prefix_length && (parts.rank < 0) == (wanted.rank < 0) &&
                       strncmp(name, model, (size_t)parts.prefix_length) == 0;
        g_autofree char *whole = g_build_filename(folder, name, NULL);
        if (belongs
                ? !add_file(files, MAX(parts.rank, 0), whole + (g_str_equal(folder, ".") ? 2 : 0), error)
                : is_folder && !rh_refuse(error, ((rh_place){path, 0}),
                                          "this folder has several Chakra traces; name a file of one, such "
                                          "as %s or %s",
                                          model, name))
            return NULL;
    }
    if (files->len == 0)
        g_ptr_array_add(files, (void *)g_intern_string(path));
    for (guint rank = 0; rank < files->len; rank++) {
        if (files->pdata[rank] != NULL)
            continue;
        (void)rh_refuse(
            error, ((rh_place){folder, 0}),
            "the file of rank %u, %.*s%u.et, is missing. To let one file stand for all ranks, name "
            "it and give --ranks",
            rank, wanted.prefix_length, model, rank);
        return NULL;
    }
    return g_steal_pointer(&files);
}
