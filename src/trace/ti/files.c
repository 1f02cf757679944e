#include "trace/ti/files.h"

#include "base/limits.h"
#include "base/lines.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

static char *existing_file(const char *folder, const char *path) {
    g_autofree char *joined =
        strcmp(folder, ".") == 0 ? g_strdup(path) : g_build_filename(folder, path, NULL);
    return g_file_test(joined, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&joined) : NULL;
}

/* SMPI writes paths from the directory that it ran in, and traces get moved. So a path is tried beside the
 * index, from each folder above it, from the working directory, and last without its leading folders. */
static char *resolve(const char *index, const char *path) {
    g_autofree char *folder = g_path_get_dirname(index);
    char *found = existing_file(g_path_is_absolute(path) ? "." : folder, path);
    if (found == NULL && !g_path_is_absolute(path) && strchr(path, '/') != NULL) {
        g_autofree char *above = g_canonicalize_filename(folder, NULL);
        for (char *slash; found == NULL && (slash = strrchr(above, '/')) != NULL;) {
            *slash = '\0';
            found = existing_file(slash == above ? "/" : above, path);
        }
    }
    if (found == NULL)
        found = existing_file(".", path);
    for (const char *slash = strchr(path, '/'); found == NULL && slash != NULL;
         slash = strchr(slash + 1, '/'))
        found = existing_file(folder, slash + 1);
    return found;
}

static char *resolve_line(const char *index, char *line) {
    if (strlen(g_strchomp(line)) >= PATH_MAX)
        return NULL;
    char *found = resolve(index, line);
    return found != NULL || strchr(line, '\\') == NULL ? found
                                                       : resolve(index, g_strdelimit(line, "\\", '/'));
}

static bool check_regular(const char *path, uint64_t *bytes, GError **error) {
    rh_place place = {path, 0};
    struct stat status;
    if (stat(path, &status) != 0)
        return rh_refuse(error, place, "cannot open it: %s", g_strerror(errno));
    if (S_ISDIR(status.st_mode))
        return rh_refuse(error, place, "this is a folder; name the trace's index, or its files");
    if (!S_ISREG(status.st_mode))
        return rh_refuse(error, place, "a trace is read more than once, so it must be a file, not a pipe");
    *bytes = (uint64_t)status.st_size;
    return true;
}

/* With ti-one-file, SMPI's index names the same file once for each rank. */
static bool add_file(rh_ti_files *files, GHashTable *seen, const char *path, GError **error) {
    const char *interned = g_intern_string(path);
    uint64_t bytes = 0;
    if (!g_hash_table_add(seen, (void *)interned))
        return true;
    if (!check_regular(path, &bytes, error))
        return false;
    g_ptr_array_add(files->paths, (void *)interned);
    files->bytes += bytes;
    return true;
}

static bool looks_like_an_action(const char *line) {
    return strchr("0123456789+-", line[0]) != NULL && strpbrk(line, " \t") != NULL;
}

static bool read_index(rh_ti_files *files, GHashTable *seen, rh_lines *lines, char *line, GError **error) {
    int count = 0;
    for (; line != NULL; line = rh_lines_next(lines, error)) {
        g_autofree char *path = resolve_line(files->name, line);
        if (path == NULL && count == 0 && looks_like_an_action(line))
            return add_file(files, seen, files->name, error);
        if (path == NULL && count == 0)
            return rh_refuse(
                error, lines->place,
                "'%.200s' is neither an action (RANK ACTION FIELDS...) nor a file that can be found", line);
        if (path == NULL)
            return rh_refuse(error, lines->place,
                             "cannot find '%.200s', beside this index or in the working directory", line);
        if (++count > RH_MAX_RANKS)
            return rh_refuse(error, lines->place, "more than the limit of %d ranks", RH_MAX_RANKS);
        if (!add_file(files, seen, path, error))
            return false;
    }
    files->ranks = count > 1 ? count : 0;
    return *error == NULL;
}

bool rh_ti_files_find(rh_ti_files *files, const char *const *arguments, GError **error) {
    *files = (rh_ti_files){.paths = g_ptr_array_new(), .name = g_intern_string(arguments[0])};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (arguments[1] != NULL) {
        for (; *arguments != NULL; arguments++) {
            if (!add_file(files, seen, *arguments, error))
                return false;
        }
        return true;
    }
    uint64_t bytes = 0;
    g_auto(rh_lines) lines = {0};
    if (!check_regular(files->name, &bytes, error) || !rh_lines_open(&lines, files->name, error))
        return false;
    char *first = rh_lines_next(&lines, error);
    if (first == NULL)
        return rh_refuse(error, ((rh_place){files->name, 0}), "the trace is empty");
    return read_index(files, seen, &lines, first, error);
}

void rh_ti_files_clear(rh_ti_files *files) {
    if (files->paths != NULL)
        g_ptr_array_unref(files->paths);
}
