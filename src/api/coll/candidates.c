#include "api/coll/candidates.h"

#include "base/ordering.h"
#include "base/units.h"
#include "coll/catalogue.h"

enum {
    STEP = 4,
    PRESET_SIZES = 12,
    MOST_SIZES = 1000,
};

bool rh_read_sizes(const rh_key *key, void *field, const char *text, rh_place place, GError **error) {
    GArray *sizes = *(GArray **)field;
    g_auto(GStrv) items = g_strsplit(*text != '\0' ? text : " ", ",", 0);
    for (char **item = items; *item != NULL && *error == NULL; item++) {
        g_auto(GStrv) ends = g_strsplit_set(**item != '\0' ? *item : " ", "-:", 2);
        uint64_t first = 0;
        uint64_t last = 0;
        if (rh_parse_size(g_strstrip(ends[0]), "a size", place, &first, error) &&
            rh_parse_size(g_strstrip(ends[ends[1] != NULL]), "a size", place, &last, error) &&
            (first == 0 || last < first))
            (void)rh_refuse(error, place, "a size is at least 1 byte, and a range goes upwards");
        for (; *error == NULL && first < last; first *= STEP)
            g_array_append_val(sizes, first);
        g_array_append_val(sizes, last);
    }
    if (sizes->len > MOST_SIZES)
        (void)rh_refuse(error, place, "the sizes pass the limit of %d", MOST_SIZES);
    return *error == NULL;
}

/* The preset sizes start from one double in the vector, or in each block. */
GArray *rh_sizes_to_compare(const GArray *given, const rh_test_shape *shape) {
    GArray *sizes = g_array_copy((GArray *)given);
    rh_test_shape smallest = *shape;
    smallest.elements = 1;
    smallest.element_bytes = sizeof(double);
    for (int i = 0; given->len == 0 && i < PRESET_SIZES; i++, smallest.elements *= STEP)
        g_array_append_vals(sizes, &(uint64_t){rh_test_shape_bytes(&smallest)}, 1);
    g_array_sort(sizes, rh_order_uint64s);
    return sizes;
}

/* One with a caveat would win unfairly. */
void rh_add_all_choices(GPtrArray *choices, rh_collective collective) {
    for (const rh_algorithm *const *entry = rh_catalogue(); *entry != NULL; entry++) {
        if (rh_collective_is_in(collective, (*entry)->collectives) && (*entry)->caveat == NULL)
            g_ptr_array_add(choices, (void *)rh_choice_preset(*entry));
    }
}
