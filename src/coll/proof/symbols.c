#include "coll/proof/symbols.h"

static size_t words_for(int ranks) {
    return ((size_t)ranks + 63) / 64;
}

const rh_sum *rh_sum_at(const rh_sums *sums, int number) {
    return (const void *)(sums->all->data + (size_t)number * g_array_get_element_size(sums->all));
}

static rh_sum *add_sum(rh_sums *sums) {
    g_array_set_size(sums->all, sums->all->len + 1);
    return (rh_sum *)rh_sum_at(sums, (int)sums->all->len - 1);
}

void rh_sums_init(rh_sums *sums, int ranks) {
    *sums = (rh_sums){g_array_new(FALSE, TRUE, (guint)(sizeof(rh_sum) + words_for(ranks) * sizeof(uint64_t))),
                      ranks};
    for (int rank = 0; rank < ranks; rank++) {
        rh_sum *input = add_sum(sums);
        *input = (rh_sum){rank, rank, -1, -1, {rank, -1}, -1, -1};
        input->ranks[rank / 64] = UINT64_C(1) << rank % 64;
    }
}

void rh_sums_clear(rh_sums *sums) {
    g_array_unref(sums->all);
}

static int first_fault(int in_left, int in_right, int own) {
    if (in_left >= 0)
        return in_left;
    return in_right >= 0 ? in_right : own;
}

int rh_sum_of(rh_sums *sums, int left, int right, rh_moment made) {
    int number = (int)sums->all->len;
    rh_sum *sum = add_sum(sums);
    const rh_sum *a = rh_sum_at(sums, left);
    const rh_sum *b = rh_sum_at(sums, right);
    bool share_a_rank = false;
    for (size_t i = 0; i < words_for(sums->ranks); i++) {
        share_a_rank = share_a_rank || (a->ranks[i] & b->ranks[i]) != 0;
        sum->ranks[i] = a->ranks[i] | b->ranks[i];
    }
    *sum = (rh_sum){MIN(a->lowest, b->lowest),
                    MAX(a->highest, b->highest),
                    left,
                    right,
                    made,
                    first_fault(a->doubled, b->doubled, share_a_rank ? number : -1),
                    first_fault(a->swapped, b->swapped, a->highest > b->lowest ? number : -1)};
    return number;
}

void rh_append_ranks(GString *text, const uint64_t *bits, int count) {
    int members = 0;
    for (size_t i = 0; i < words_for(count); i++)
        members += __builtin_popcountll(bits[i]);
    g_string_append(text, members == 1 ? "rank " : "ranks ");
    rh_append_set(text, bits, count);
}

void rh_append_set(GString *text, const uint64_t *bits, int count) {
    const char *separator = "";
    for (int first = 0; first < count; first++) {
        int end = first;
        while (end < count && (bits[end / 64] >> end % 64 & 1) != 0)
            end++;
        if (end == first)
            continue;
        g_string_append_printf(text, "%s%d", separator, first);
        if (end > first + 1)
            g_string_append_printf(text, "%c%d", end > first + 2 ? '-' : ',', end - 1);
        separator = ",";
        first = end;
    }
}

GArray *rh_extents_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(rh_symbolic_extent));
}

static void append_run(GArray *extents, rh_symbolic_extent run) {
    rh_symbolic_extent *last =
        extents->len > 0 ? &g_array_index(extents, rh_symbolic_extent, extents->len - 1) : NULL;
    if (last != NULL && last->sum == run.sum && last->round == run.round &&
        (run.sum == RH_UNWRITTEN || last->origin + last->bytes == run.origin))
        last->bytes += run.bytes;
    else if (run.bytes > 0)
        g_array_append_val(extents, run);
}

void rh_memory_read(const GArray *memory, uint64_t offset, uint64_t bytes, GArray *extents) {
    for (guint i = 0; i < memory->len && bytes > 0; i++) {
        rh_symbolic_extent run = g_array_index(memory, rh_symbolic_extent, i);
        uint64_t skipped = MIN(offset, run.bytes);
        offset -= skipped;
        run.origin += skipped;
        run.bytes = MIN(run.bytes - skipped, bytes);
        bytes -= run.bytes;
        if (run.bytes > 0)
            append_run(extents, run);
    }
    if (bytes > 0)
        append_run(extents, (rh_symbolic_extent){bytes, 0, RH_UNWRITTEN, -1});
}

/* Makes a run start at `offset`, and returns its index. */
static guint cut_at(GArray *memory, uint64_t offset) {
    guint index = 0;
    for (; index < memory->len && offset >= g_array_index(memory, rh_symbolic_extent, index).bytes; index++)
        offset -= g_array_index(memory, rh_symbolic_extent, index).bytes;
    if (offset == 0)
        return index;
    rh_symbolic_extent head = {offset, 0, RH_UNWRITTEN, -1};
    if (index < memory->len) {
        rh_symbolic_extent *tail = &g_array_index(memory, rh_symbolic_extent, index);
        head = (rh_symbolic_extent){offset, tail->origin, tail->sum, tail->round};
        tail->bytes -= offset;
        tail->origin += offset;
    }
    g_array_insert_val(memory, index, head);
    return index + 1;
}

void rh_memory_write(GArray *memory, uint64_t offset, const GArray *extents, int round) {
    uint64_t bytes = 0;
    for (guint i = 0; i < extents->len; i++)
        bytes += g_array_index(extents, rh_symbolic_extent, i).bytes;
    if (bytes == 0)
        return;
    guint first = cut_at(memory, offset);
    g_array_remove_range(memory, first, cut_at(memory, offset + bytes) - first);
    g_array_insert_vals(memory, first, extents->data, extents->len);
    for (guint i = 0; i < extents->len; i++)
        g_array_index(memory, rh_symbolic_extent, first + i).round = round;
}
