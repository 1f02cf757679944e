#include "trace/goal/labels.h"

#include <inttypes.h>
#include <string.h>

static const uint32_t UNDEFINED = UINT32_MAX;

typedef struct {
    const char *name;
    uint64_t line; /* of its definition, or else of its first use */
    uint32_t operation;
} label;

typedef struct {
    uint32_t awaited;
    rh_edge waiting; /* both are numbers of labels */
} requirement;

struct rh_goal_labels {
    GHashTable *by_name; /* a number and one */
    GArray *by_digits;   /* the same for l1, l2 and so on, which generators write and which need no hashing */
    GStringChunk *names;
    GArray *list, *requirements;
    GString *sought;
    bool is_sparse;
};

rh_goal_labels *rh_goal_labels_new(void) {
    rh_goal_labels labels = {g_hash_table_new(g_str_hash, g_str_equal),
                             g_array_new(FALSE, TRUE, sizeof(uint32_t)),
                             g_string_chunk_new(4096),
                             g_array_new(FALSE, FALSE, sizeof(label)),
                             g_array_new(FALSE, FALSE, sizeof(requirement)),
                             g_string_new(NULL),
                             false};
    return g_memdup2(&labels, sizeof labels);
}

void rh_goal_labels_free(rh_goal_labels *labels) {
    g_hash_table_unref(labels->by_name);
    g_array_unref(labels->by_digits);
    g_string_chunk_free(labels->names);
    g_array_unref(labels->list);
    g_array_unref(labels->requirements);
    g_string_free(labels->sought, TRUE);
    g_free(labels);
}

static label *label_at(const rh_goal_labels *labels, uint32_t number) {
    return &g_array_index(labels->list, label, number);
}

static label *add_label(rh_goal_labels *labels, rh_goal_token name, rh_place place) {
    char *kept = g_string_chunk_insert_len(labels->names, name.text, name.length);
    g_array_append_vals(labels->list, &(label){kept, place.line, UNDEFINED}, 1);
    return label_at(labels, labels->list->len - 1);
}

/* NULL for a name of any other form, or with a number that would make the table sparse. */
static uint32_t *slot_by_digits(rh_goal_labels *labels, rh_goal_token name) {
    if (name.text[0] != 'l' || name.length < 2 || name.length > 8 || (name.text[1] == '0' && name.length > 2))
        return NULL;
    guint digits = 0;
    for (int i = 1; i < name.length; i++) {
        if (!g_ascii_isdigit(name.text[i]))
            return NULL;
        digits = 10 * digits + (guint)(name.text[i] - '0');
    }
    /* Once a label of this form is hashed, the table must not grow over it. */
    if (digits >= labels->by_digits->len && (labels->is_sparse || digits > 4 * labels->list->len + 1024)) {
        labels->is_sparse = true;
        return NULL;
    }
    if (digits >= labels->by_digits->len)
        g_array_set_size(labels->by_digits, 2 * digits + 1);
    return &g_array_index(labels->by_digits, uint32_t, digits);
}

static uint32_t number_of(rh_goal_labels *labels, rh_goal_token name, rh_place place) {
    uint32_t *slot = slot_by_digits(labels, name);
    if (slot != NULL && *slot == 0) {
        add_label(labels, name, place);
        *slot = labels->list->len;
    }
    if (slot != NULL)
        return *slot - 1;
    g_string_append_len(g_string_truncate(labels->sought, 0), name.text, name.length);
    uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(labels->by_name, labels->sought->str));
    if (found > 0)
        return found - 1;
    const label *added = add_label(labels, name, place);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    g_hash_table_insert(labels->by_name, (void *)added->name, GUINT_TO_POINTER(labels->list->len));
    return labels->list->len - 1;
}

bool rh_goal_labels_define(rh_goal_labels *labels, rh_goal_token name, uint32_t operation, rh_place place,
                           GError **error) {
    uint32_t number = number_of(labels, name, place);
    label *defined = label_at(labels, number);
    if (defined->operation != UNDEFINED)
        return rh_refuse(error, place, "the label '%.60s' is already defined, on line %" PRIu64,
                         defined->name, defined->line);
    *defined = (label){defined->name, place.line, operation};
    return true;
}

void rh_goal_labels_require(rh_goal_labels *labels, rh_goal_token waiting, rh_goal_token awaited,
                            bool is_from_start, rh_place place) {
    rh_edge edge = rh_edge_to(number_of(labels, waiting, place), is_from_start);
    g_array_append_vals(labels->requirements, &(requirement){number_of(labels, awaited, place), edge}, 1);
}

/* From names in lower case to the defined label, or to NULL where several share one. */
static GHashTable *index_in_lower_case(const rh_goal_labels *labels) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t number = 0; number < labels->list->len; number++) {
        label *each = label_at(labels, number);
        if (each->operation == UNDEFINED)
            continue;
        char *name = g_ascii_strdown(each->name, -1);
        g_hash_table_insert(index, name, g_hash_table_contains(index, name) ? NULL : each);
    }
    return index;
}

static bool resolve(rh_goal_labels *labels, int rank, const char *path, GError **error) {
    g_autoptr(GHashTable) index = NULL;
    for (uint32_t number = 0; number < labels->list->len; number++) {
        label *used = label_at(labels, number);
        if (used->operation != UNDEFINED)
            continue;
        index = index != NULL ? index : index_in_lower_case(labels);
        g_autofree char *name = g_ascii_strdown(used->name, -1);
        const label *meant = g_hash_table_lookup(index, name);
        if (meant == NULL)
            return rh_refuse(error, ((rh_place){path, used->line}),
                             "no operation of rank %d has the label '%.60s'", rank, used->name);
        used->operation = meant->operation;
    }
    return true;
}

static void name_by_label(void *context, uint32_t operation, GString *text) {
    const label *each = label_at(context, 0);
    while (each->operation != operation)
        each++;
    g_string_append_printf(text, "%.60s", each->name);
}

bool rh_goal_labels_end_rank(rh_goal_labels *labels, rh_graph_builder *builder, int rank, const char *path,
                             GError **error) {
    if (!resolve(labels, rank, path, error))
        return false;
    for (guint i = 0; i < labels->requirements->len; i++) {
        requirement required = g_array_index(labels->requirements, requirement, i);
        const label *waiting = label_at(labels, rh_edge_target(required.waiting));
        if (!rh_graph_builder_link(builder, label_at(labels, required.awaited)->operation,
                                   rh_edge_to(waiting->operation, rh_edge_is_from_start(required.waiting)),
                                   (rh_place){path, waiting->line}, error))
            return false;
    }
    return rh_graph_builder_end_rank(builder, rank, false, name_by_label, labels, error);
}
