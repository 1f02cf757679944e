#include "executor.h"

#include <check.h>
#include <string.h>

typedef struct {
    rh_step step;
    bool done;
} posted;

typedef struct {
    char *buffers[RH_BUFFER_COUNT];
    uint64_t bytes[RH_BUFFER_COUNT];
    int round, rounds;
    rh_steps steps;
    size_t next_step, first_transfer;
    bool has_steps;
    GArray *transfers; /* of posted */
} rank_state;

static const char *current_label;

#define REQUIRE(condition, what) ((condition) ? (void)0 : ck_abort_msg("%s: %s", current_label, what))

static char *address(const rank_state *rank, rh_range range, int64_t shift) {
    uint64_t offset = range.bytes > 0 ? range.offset + (uint64_t)shift : 0;
    REQUIRE(offset <= rank->bytes[range.buffer] && range.bytes <= rank->bytes[range.buffer] - offset,
            "an access out of bounds");
    return rank->buffers[range.buffer] + offset;
}

static char *writable(const rank_state *rank, rh_range range, int64_t shift) {
    REQUIRE(range.buffer != RH_INPUT || range.bytes == 0, "a write to the input");
    return address(rank, range, shift);
}

static void do_local_step(const rank_state *rank, const rh_step *step) {
    REQUIRE(step->to.bytes == step->from.bytes, "ranges of different sizes");
    if (step->kind == RH_STEP_COPY) {
        for (int64_t i = 0; i < (int64_t)step->strides.repeats; i++)
            memmove(writable(rank, step->to, i * step->strides.to_stride),
                    address(rank, step->from, i * step->strides.from_stride), step->to.bytes);
        return;
    }
    REQUIRE((step->to.offset | step->from.offset | step->to.bytes) % sizeof(element) == 0, "a split element");
    element *to = (element *)(void *)writable(rank, step->to, 0);
    const element *from = (const element *)(void *)address(rank, step->from, 0);
    for (size_t i = 0; i < step->to.bytes / sizeof(element); i++)
        to[i] = step->kind == RH_STEP_REDUCE_LOWER ? combine(from[i], to[i]) : combine(to[i], from[i]);
}

static posted *transfer_at(const rank_state *rank, guint index) {
    return &g_array_index(rank->transfers, posted, index);
}

static void post(rank_state *all, int number, rh_step step) {
    rank_state *rank = &all[number];
    rank_state *peer = &all[step.peer];
    bool receives = step.kind == RH_STEP_RECV;
    posted added = {step, false};
    added.step.due = MAX(step.due, rank->round);
    REQUIRE(step.peer != number && added.step.due < rank->rounds,
            "a transfer to itself, or due after the end");
    for (guint i = 0; i < peer->transfers->len && !added.done; i++) {
        posted *other = transfer_at(peer, i);
        if (other->done || other->step.peer != number || (other->step.kind == RH_STEP_RECV) == receives)
            continue;
        rh_range to = receives ? step.to : other->step.to;
        rh_range from = receives ? other->step.from : step.from;
        REQUIRE(to.bytes == from.bytes, "a message of another size than its receive");
        memcpy(writable(receives ? rank : peer, to, 0), address(receives ? peer : rank, from, 0), to.bytes);
        other->done = added.done = true;
    }
    g_array_append_val(rank->transfers, added);
}

static bool waits(const rank_state *rank, bool for_blocking_send_alone) {
    for (guint i = 0; i < rank->transfers->len; i++) {
        const posted *transfer = transfer_at(rank, i);
        if (!transfer->done && (for_blocking_send_alone ? transfer->step.kind == RH_STEP_BLOCKING_SEND
                                                        : transfer->step.due <= rank->round))
            return true;
    }
    return false;
}

static void begin_round(const rh_algorithm *algorithm, const rh_call *call, rank_state *rank, int number) {
    rank->steps.count = 0;
    algorithm->round(call, number, rank->round, &rank->steps);
    size_t step = 0;
    for (; step < rank->steps.count && !rh_step_is_transfer(&rank->steps.list[step]); step++)
        do_local_step(rank, &rank->steps.list[step]);
    rank->next_step = rank->first_transfer = step;
    rank->has_steps = true;
}

/* Takes the rank one step further, if it can go. */
static bool advance(const rh_algorithm *algorithm, const rh_call *call, rank_state *all, int number) {
    rank_state *rank = &all[number];
    if (rank->round == rank->rounds || waits(rank, true))
        return false;
    if (!rank->has_steps) {
        begin_round(algorithm, call, rank, number);
    } else if (rank->next_step < rank->steps.count) {
        rh_step step = rank->steps.list[rank->next_step++];
        REQUIRE(step.peer >= 0 && step.peer < call->ranks, "a peer that is no rank");
        if (rh_step_is_transfer(&step))
            post(all, number, step);
    } else if (waits(rank, false)) {
        return false;
    } else {
        for (size_t step = rank->first_transfer; step < rank->steps.count; step++) {
            if (!rh_step_is_transfer(&rank->steps.list[step]))
                do_local_step(rank, &rank->steps.list[step]);
        }
        rank->round++;
        rank->has_steps = false;
    }
    return true;
}

static rank_state enter(const rh_algorithm *algorithm, const participant *rank, int number) {
    uint64_t scratch = algorithm->scratch_bytes != NULL ? algorithm->scratch_bytes(&rank->call, number) : 0;
    return (rank_state){
        .buffers = {(char *)rank->input, (char *)rank->output, memset(g_malloc(scratch + 1), 0xAB, scratch)},
        .bytes = {rh_call_input_bytes(&rank->call, number), rh_call_output_bytes(&rank->call, number),
                  scratch},
        .rounds = algorithm->rounds(&rank->call, number),
        .transfers = g_array_new(FALSE, FALSE, sizeof(posted)),
    };
}

void execute(const rh_algorithm *algorithm, participant *ranks, const char *label) {
    current_label = label;
    int count = ranks[0].call.ranks;
    rank_state *all = g_new(rank_state, count);
    for (int number = 0; number < count; number++)
        all[number] = enter(algorithm, &ranks[number], number);
    bool moved = true;
    for (int step = 0; moved; step++) {
        moved = false;
        for (int number = 0; number < count; number++) {
            bool is_late = step < ranks[number].entry_step;
            if (!is_late && !advance(algorithm, &ranks[number].call, all, number))
                continue;
            moved = true;
            ranks[number].completion_step = step + 1;
        }
    }
    for (rank_state *rank = all; rank < all + count; rank++) {
        REQUIRE(rank->round == rank->rounds, "a deadlock");
        g_free(rank->buffers[RH_SCRATCH]);
        g_array_unref(rank->transfers);
        rh_steps_clear(&rank->steps);
    }
    g_free(all);
}
