/* C++'s sort, for the order in which it leaves equal keys. */
#ifndef RH_ENGINE_STD_SORT_H
#define RH_ENGINE_STD_SORT_H

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
    int key;
    void *value;
} rh_sorted_item;

void rh_std_sort(rh_sorted_item *items, size_t count);

G_END_DECLS

#endif
