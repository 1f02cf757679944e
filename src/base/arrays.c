#include "base/arrays.h"

#include <glib.h>

void *rh_allocate_zeroed(size_t count, size_t bytes) {
    return g_malloc0_n(MAX(count, 1), bytes);
}
