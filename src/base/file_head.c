#include "base/file_head.h"

#include <glib.h>
#include <stdio.h>

char *rh_file_head(const char *path, size_t bytes) {
    char *head = g_malloc0(bytes + 1);
    FILE *file = fopen(path, "rb");
    if (file != NULL) {
        head[fread(head, 1, bytes, file)] = '\0';
        (void)fclose(file);
    }
    return head;
}
