/* Says what is wrong with a dry run that has stopped. */
#include "base/arrays.h"
#include "coll/catalogue.h"
#include "coll/proof/state.h"

#include <inttypes.h>

bool rh_fault_at(rh_dry_state *state, rh_moment moment, const char *format, ...) {
    if (state->fault->len > 0)
        return false;
    g_string_printf(state->fault, "in round %d, rank %d ", moment.round, moment.rank);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(state->fault, format, arguments);
    va_end(arguments);
    return false;
}

static void append_part(GString *text, const rh_test_case *test_case, int owner, rh_symbolic_extent run) {
    rh_collective collective = test_case->shape.collective;
    uint64_t end = rh_call_input_bytes(&test_case->calls[owner], owner);
    int block =
        rh_has_input_blocks(collective) ? rh_test_case_block_at(test_case, owner, run.origin, &end) : -1;
    uint64_t start = block >= 0 ? rh_block_offset(rh_sent_blocks(&test_case->calls[owner]), block) : 0;
    if (collective == RH_BCAST)
        end = rh_call_bytes(&test_case->calls[owner]);
    if (run.origin > start || run.origin + run.bytes < end)
        g_string_append_printf(text, "bytes %" PRIu64 " to %" PRIu64 " of ", run.origin - start,
                               MIN(run.origin + run.bytes, end) - start - 1);
    if (block >= 0)
        g_string_append_printf(text, "block %d", block);
    else
        g_string_append(text, rh_collective_has_vector(collective) ? "the vector" : "the block");
}

char *rh_name_data(const rh_dry_state *state, rh_symbolic_extent run) {
    const rh_sum *sum = rh_sum_at(&state->sums, run.sum);
    GString *text = g_string_new(NULL);
    append_part(text, state->test_case, sum->lowest, run);
    rh_append_ranks(g_string_append(text, " of "), sum->ranks, state->sums.ranks);
    return g_string_free(text, FALSE);
}

/* What the rank waits for, or NULL once it has ended. A blocking send holds up all that follows it. */
static const rh_open_transfer *blocker_of(const rh_player *player) {
    const rh_open_transfer *found = NULL;
    for (guint i = 0; i < player->open->len; i++) {
        const rh_open_transfer *open = &g_array_index(player->open, rh_open_transfer, i);
        if (!open->is_matched &&
            (open->kind == RH_STEP_BLOCKING_SEND || (found == NULL && open->due <= player->round)))
            found = open;
    }
    return found;
}

static const char *direction_of(const rh_open_transfer *transfer) {
    return transfer->kind == RH_STEP_RECV ? "receive from" : "send to";
}

static void describe_cycle(rh_dry_state *state, int start) {
    bool only_sends = true;
    g_string_append(state->fault, "deadlock:");
    int rank = start;
    do {
        const rh_open_transfer *waited = blocker_of(&state->players[rank]);
        g_string_append_printf(state->fault, "%s in round %d, rank %d waits to %s rank %d",
                               rank == start ? "" : ";", waited->round, rank, direction_of(waited),
                               waited->peer);
        only_sends = only_sends && waited->kind != RH_STEP_RECV;
        rank = waited->peer;
    } while (rank != start);
    if (only_sends)
        g_string_append(state->fault, ". It is a cycle of sends, which only buffering would hide: post the "
                                      "receives in the same round, as rh_exchange does");
}

void rh_explain_standstill(rh_dry_state *state) {
    int ranks = state->test_case->shape.ranks;
    int rank = 0;
    while (rank < ranks && blocker_of(&state->players[rank]) == NULL)
        rank++;
    if (rank == ranks)
        return;
    for (int hops = 0; hops < ranks; hops++) {
        const rh_open_transfer *waited = blocker_of(&state->players[rank]);
        if (blocker_of(&state->players[waited->peer]) == NULL) {
            rh_fault_at(state, (rh_moment){rank, waited->round},
                        "waits to %s rank %d, which ends without a matching %s", direction_of(waited),
                        waited->peer, waited->kind == RH_STEP_RECV ? "send" : "receive");
            return;
        }
        rank = waited->peer;
    }
    describe_cycle(state, rank);
}

static void describe_doubling(rh_dry_state *state, const rh_sum *faulty, const char *part) {
    g_autofree uint64_t *twice = rh_new_zeroed(uint64_t, (size_t)state->sums.ranks / 64 + 1);
    for (int word = 0; word * 64 < state->sums.ranks; word++)
        twice[word] = rh_sum_at(&state->sums, faulty->left)->ranks[word] &
                      rh_sum_at(&state->sums, faulty->right)->ranks[word];
    rh_fault_at(state, faulty->made, "counts ");
    rh_append_ranks(state->fault, twice, state->sums.ranks);
    g_string_append_printf(state->fault, " twice in %s: both operands of its reduction already hold that",
                           part);
}

static void describe_swap(rh_dry_state *state, const rh_sum *faulty, const char *part) {
    rh_fault_at(state, faulty->made, "reduces %s out of order: it has ", part);
    rh_append_ranks(state->fault, rh_sum_at(&state->sums, faulty->left)->ranks, state->sums.ranks);
    rh_append_ranks(g_string_append(state->fault, " on the left and "),
                    rh_sum_at(&state->sums, faulty->right)->ranks, state->sums.ranks);
    g_string_append(state->fault, " on the right. Mend from_lower_ranks, or set .needs_commutativity");
}

/* If the sum lacks some of the ranks that are wanted, appends `words` and those ranks. */
static void append_missing(rh_dry_state *state, const char *words, const rh_sum *sum,
                           const rh_expectation *wanted) {
    g_autofree uint64_t *missing = rh_new_zeroed(uint64_t, (size_t)state->sums.ranks / 64 + 1);
    bool lacks_any = false;
    for (int rank = wanted->first; rank < wanted->end; rank++) {
        missing[rank / 64] |= (uint64_t)!rh_sum_has(sum, rank) << rank % 64;
        lacks_any = lacks_any || !rh_sum_has(sum, rank);
    }
    if (lacks_any)
        rh_append_ranks(g_string_append(state->fault, words), missing, state->sums.ranks);
}

static bool has_ranks(const rh_sum *sum, const rh_expectation *wanted) {
    bool has_all = sum->lowest == wanted->first && sum->highest == wanted->end - 1;
    for (int rank = wanted->first; has_all && rank < wanted->end; rank++)
        has_all = rh_sum_has(sum, rank);
    return has_all;
}

static void describe_wrong_data(rh_dry_state *state, int rank, const rh_expectation *wanted,
                                rh_symbolic_extent held, uint64_t origin, const char *part) {
    GString *fault = state->fault;
    g_string_printf(fault, "rank %d should end with %s ", rank, part);
    if (wanted->end > wanted->first + 1)
        g_string_append_printf(fault, "of ranks %d-%d", wanted->first, wanted->end - 1);
    else
        g_string_append_printf(fault, "of rank %d", wanted->first);
    if (held.sum == RH_UNWRITTEN) {
        g_string_append(fault, ", but no round puts anything in that part of its output");
        return;
    }
    g_autofree char *name = rh_name_data(state, held);
    if (held.round >= 0)
        g_string_append_printf(fault, ", but round %d leaves %s there", held.round, name);
    else
        g_string_append_printf(fault, ", but no round replaces %s there", name);
    if (held.origin == origin && wanted->end > wanted->first + 1)
        append_missing(state, ", without ", rh_sum_at(&state->sums, held.sum), wanted);
}

static void verify_run(rh_dry_state *state, int rank, const rh_expectation *wanted, rh_symbolic_extent held,
                       uint64_t origin) {
    const rh_sum *sum = held.sum != RH_UNWRITTEN ? rh_sum_at(&state->sums, held.sum) : NULL;
    bool is_right_part = sum != NULL && held.origin == origin;
    bool is_swapped = is_right_part && sum->swapped >= 0 && !state->test_case->shape.commutative;
    if (is_right_part && sum->doubled < 0 && !is_swapped && has_ranks(sum, wanted))
        return;
    g_autoptr(GString) part = g_string_new(NULL);
    append_part(part, state->test_case, wanted->first,
                (rh_symbolic_extent){.bytes = held.bytes, .origin = origin});
    if (is_right_part && sum->doubled >= 0)
        describe_doubling(state, rh_sum_at(&state->sums, sum->doubled), part->str);
    else if (is_swapped)
        describe_swap(state, rh_sum_at(&state->sums, sum->swapped), part->str);
    else
        describe_wrong_data(state, rank, wanted, held, origin, part->str);
}

static void verify_barrier(rh_dry_state *state, int rank) {
    const rh_expectation everyone = {.end = state->sums.ranks};
    const rh_sum *heard = rh_sum_at(&state->sums, state->players[rank].heard);
    const rh_algorithm *algorithm = state->test_case->calls[rank].choice->algorithm;
    /* That one copies a fault of SMPI's on purpose, and its caveat says so. */
    if (has_ranks(heard, &everyone) || algorithm == &rh_barrier_flat)
        return;
    g_string_printf(state->fault, "after its %d rounds, rank %d leaves the barrier",
                    state->players[rank].rounds, rank);
    append_missing(state, " with no news of ", heard, &everyone);
}

void rh_verify_result(rh_dry_state *state, int rank) {
    if (state->test_case->shape.collective == RH_BARRIER)
        verify_barrier(state, rank);
    g_autoptr(GArray) expectations = g_array_new(FALSE, FALSE, sizeof(rh_expectation));
    rh_test_case_expect(state->test_case, rank, expectations);
    for (guint i = 0; i < expectations->len; i++) {
        const rh_expectation *wanted = &g_array_index(expectations, rh_expectation, i);
        const GArray *extents =
            rh_read_range(&state->players[rank], rh_output(wanted->offset, wanted->bytes), state->extents);
        uint64_t origin = wanted->origin;
        for (guint j = 0; j < extents->len && state->fault->len == 0;
             origin += g_array_index(extents, rh_symbolic_extent, j++).bytes)
            verify_run(state, rank, wanted, g_array_index(extents, rh_symbolic_extent, j), origin);
    }
}
