#include "api/shipped.h"

#include "base/spelling.h"

#include <string.h>

static char *folder_of_program(void) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    return g_path_get_dirname(program != NULL ? program : "/");
}

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

char *rh_own_folder(const char *in_sources, const char *installed) {
    g_autofree char *folder = folder_of_program();
    g_autofree char *subfolder = g_build_filename(RH_SOURCE_DIR, in_sources, NULL);
    return holds(folder, "librehearse.a") ? g_canonicalize_filename(subfolder, folder) : g_strdup(installed);
}

char *rh_folder_of_part(const char *name, GError **error) {
    g_autofree char *own = folder_of_program();
    if (holds(own, name) || holds(RH_LIB_DIR, name))
        return g_strdup(holds(own, name) ? own : RH_LIB_DIR);
    (void)rh_refuse(error, ((rh_place){name, 0}),
                    "the file is neither in %s nor in %s; 'configure' says what it leaves out", own,
                    RH_LIB_DIR);
    return NULL;
}

const char *rh_find_shipped(const char *kind, const char *name) {
    if (strchr(name, '/') != NULL || g_file_test(name, G_FILE_TEST_EXISTS))
        return name;
    g_autofree char *data = rh_own_folder(".", RH_DATA_DIR);
    for (const char *const *ending = (const char *[]){"", ".xml", ".rtz", ".trace", ".txt", NULL};
         *ending != NULL; ending++) {
        g_autofree char *path = g_strdup_printf("%s/%s/%s%s", data, kind, name, *ending);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_intern_string(path);
    }
    return name;
}

GStrv rh_paths_of_trace(const char *const *operands, guint count) {
    GStrv paths = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++)
        paths[i] = g_strdup(count == 1 ? rh_find_shipped("traces", operands[i]) : operands[i]);
    return paths;
}

bool rh_suggest_shipped(const char *kind, const char *name, GError **error) {
    if (strpbrk(name, "/:") != NULL || g_file_test(name, G_FILE_TEST_EXISTS) ||
        !g_str_has_prefix((*error)->message, name))
        return false;
    g_autofree char *data = rh_own_folder(".", RH_DATA_DIR);
    g_autofree char *folder = g_build_filename(data, kind, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    rh_suggestion suggestion = {.typed = name};
    for (const char *file; files != NULL && (file = g_dir_read_name(files)) != NULL;) {
        g_autofree char *stem = g_strndup(file, strcspn(file, "."));
        rh_suggestion_offer(&suggestion, g_intern_string(stem));
    }
    g_autofree char *advice = rh_suggestion_text(&suggestion);
    g_autofree char *cause = (*error)->message;
    (*error)->message =
        g_strdup_printf("%s. Nor is it among the shipped %s, in %s%s", cause, kind, folder, advice);
    return false;
}
