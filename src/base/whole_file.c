#include "base/whole_file.h"

#include <errno.h>
#include <stdio.h>

GString *rh_read_whole_file(const char *path, size_t limit, GError **error) {
    rh_place place = {path, 0};
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        (void)rh_refuse(error, place, "cannot open it: %s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    char chunk[BUFSIZ];
    for (size_t added; text->len <= limit && (added = fread(chunk, 1, sizeof chunk, file)) > 0;)
        g_string_append_len(text, chunk, (gssize)added);
    int reason = ferror(file) ? errno : 0;
    (void)fclose(file);
    if (reason == 0)
        return g_steal_pointer(&text);
    (void)rh_refuse(error, place, "cannot read it: %s", g_strerror(reason));
    return NULL;
}
