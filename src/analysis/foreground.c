#include "analysis/foreground.h"

typedef struct {
    const rh_entry *call;
    double time;
} boundary;

static int by_rank_and_time(const void *a, const void *b) {
    const boundary *first = a;
    const boundary *second = b;
    if (first->call->rank != second->call->rank)
        return first->call->rank < second->call->rank ? -1 : 1;
    return (first->time > second->time) - (first->time < second->time);
}

static int precedence_of(const rh_entry *call) {
    if (call->activity == RH_SLEEPING)
        return 0;
    return call->activity == RH_COMPUTING ? 3 : call->activity == RH_IN_COLLECTIVES ? 2 : 1;
}

static const rh_entry *foremost(const GPtrArray *open) {
    const rh_entry *best = NULL;
    for (guint i = 0; i < open->len; i++)
        best = best == NULL || precedence_of(open->pdata[i]) > precedence_of(best) ? open->pdata[i] : best;
    return best;
}

GArray *rh_foreground_calls(const rh_journal *journal) {
    uint64_t count = 0;
    const rh_entry *entries = rh_journal_entries(journal, &count);
    uint64_t first_of_sibling = 1;
    while (first_of_sibling < count && entries[first_of_sibling].stream == 0)
        first_of_sibling++;
    if (first_of_sibling >= count)
        return NULL;
    g_autoptr(GArray) boundaries = g_array_new(FALSE, FALSE, sizeof(boundary));
    for (const rh_entry *call = entries + 1; call < entries + count; call++) {
        const boundary ends[] = {{call, call->since}, {call, call->time}};
        if (call->kind == RH_CALL_ENDS)
            g_array_append_vals(boundaries, ends, G_N_ELEMENTS(ends));
    }
    g_array_sort(boundaries, by_rank_and_time);
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(rh_entry));
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    boundary shown = {NULL, 0};
    for (guint i = 0; i < boundaries->len; i++) {
        boundary next = g_array_index(boundaries, boundary, i);
        if (!g_ptr_array_remove(open, (void *)next.call))
            g_ptr_array_add(open, (void *)next.call);
        if (foremost(open) == shown.call)
            continue;
        if (shown.call != NULL && next.time > shown.time) {
            rh_entry piece = *shown.call;
            piece.since = shown.time;
            piece.time = next.time;
            g_array_append_val(pieces, piece);
        }
        shown = (boundary){foremost(open), next.time};
    }
    return pieces;
}
