#include "api/paths.h"

#include "base/spelling.h"

#include <string.h>
#include <sys/stat.h>

const char *rh_path_ending(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot != NULL ? dot + 1 : "";
}

bool rh_has_ending(const char *path, const char *ending) {
    return rh_same_name(rh_path_ending(path), ending);
}

char *rh_path_with_word(const char *path, const char *word) {
    const char *dot = strrchr(path, '.');
    const char *ending = dot != NULL && strchr(dot, '/') == NULL ? dot : path + strlen(path);
    return g_strdup_printf("%.*s.%s%s", (int)(ending - path), path, word, ending);
}

bool rh_is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return a != NULL && b != NULL && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool rh_is_stream(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS) &&
           !g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
}

bool rh_read_report_path(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    if (!rh_has_ending(value, "svg") && !rh_has_ending(value, "html") && !rh_has_ending(value, "htm"))
        return rh_refuse(error, ((rh_place){value, 0}), "end a report's name in .html or .svg");
    return rh_read_texts(key, field, value, place, error);
}
