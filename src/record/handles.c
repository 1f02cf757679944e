#include "record/handles.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *a, const void *b) {
    rh_handle first = *(const rh_handle *)a;
    rh_handle second = *(const rh_handle *)b;
    return (first > second) - (first < second);
}

void *rh_resize(void *block, size_t bytes) {
    void *resized = realloc(block, bytes > 0 ? bytes : 1);
    if (resized == NULL) {
        perror("rehearse record");
        abort();
    }
    return resized;
}

void *rh_handles_find(const rh_handles *table, rh_handle handle) {
    void **node = tfind(&handle, &table->tree, compare);
    return node != NULL ? *node : NULL;
}

void *rh_handles_add(rh_handles *table, rh_handle handle, size_t bytes) {
    rh_handle *entry = rh_handles_find(table, handle);
    if (entry == NULL) {
        entry = memset(rh_resize(NULL, bytes), 0, bytes);
        *entry = handle;
        tsearch(entry, &table->tree, compare);
    }
    return entry;
}

void rh_handles_remove(rh_handles *table, rh_handle handle) {
    void *entry = rh_handles_find(table, handle);
    tdelete(&handle, &table->tree, compare);
    free(entry);
}
