#include "engine/std_sort.h"

#include <algorithm>

void rh_std_sort(rh_sorted_item *items, size_t count) {
    std::sort(items, items + count,
              [](const rh_sorted_item &one, const rh_sorted_item &other) { return one.key < other.key; });
}
