#include "cli/preload.h"

#include "cli/shipped.h"

#include <string.h>

void rh_add_to_list(GStrv *environment, const char *variable, const char *separator, const char *entry) {
    const char *older = g_environ_getenv(*environment, variable);
    /* Ours goes last: a sanitizer's runtime must be first, and a profiler reaches us through PMPI_. */
    g_autofree char *list =
        older != NULL && *older != '\0' ? g_strconcat(older, separator, entry, NULL) : g_strdup(entry);
    *environment = g_environ_setenv(*environment, variable, list, TRUE);
}

bool rh_preload(GStrv *environment, const char *library, bool *has_path, GError **error) {
    g_autofree char *folder = rh_folder_of_part(library, error);
    if (folder == NULL)
        return false;
    bool has_space = strchr(folder, ' ') != NULL; /* which would end an entry of LD_PRELOAD */
    g_autofree char *path = g_build_filename(has_space ? "" : folder, library, NULL);
    rh_add_to_list(environment, "LD_PRELOAD", ":", path);
    if (has_space)
        rh_add_to_list(environment, "LD_LIBRARY_PATH", ":", folder);
    if (has_path != NULL)
        *has_path = has_space;
    return true;
}

char *rh_command_as_typed(char **command) {
    GString *text = g_string_new(NULL);
    for (char **word = command; *word != NULL; word++) {
        bool is_plain = g_regex_match_simple("^[\\w@%+=:,./-]+$", *word, G_REGEX_RAW, 0);
        g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(text, "%s%s", word > command ? " " : "", quoted);
    }
    return g_string_free(text, FALSE);
}
