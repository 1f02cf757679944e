#include "coll/proof/dry_run.h"

#include "coll/proof/state.h"

#include <inttypes.h>

enum {
    MOST_ROUNDS = 1 << 20
};

volatile rh_whereabouts rh_dry_run_whereabouts;

static rh_moment now_of(const rh_dry_state *state, int rank) {
    return (rh_moment){rank, state->players[rank].round};
}

static rh_open_transfer *transfer_at(const rh_player *player, guint index) {
    return &g_array_index(player->open, rh_open_transfer, index);
}

static uint64_t address_of(const rh_player *player, rh_range range) {
    return player->starts[range.buffer] + range.offset;
}

/* Memory may not change under an open send, or be used at all under an open receive. */
static bool is_free_to_use(rh_dry_state *state, int rank, rh_range range, bool writes) {
    const rh_player *player = &state->players[rank];
    uint64_t start = address_of(player, range);
    for (guint i = 0; i < player->open->len && range.bytes > 0; i++) {
        const rh_open_transfer *open = transfer_at(player, i);
        uint64_t other = address_of(player, open->range);
        bool receives = open->kind == RH_STEP_RECV;
        if ((writes || receives) && open->range.bytes > 0 && start < other + open->range.bytes &&
            other < start + range.bytes)
            return rh_fault_at(state, now_of(state, rank),
                               "%s bytes %" PRIu64 " to %" PRIu64
                               " of the %s buffer, while its %s rank %d is still using them",
                               writes ? "writes" : "reads", range.offset, range.offset + range.bytes - 1,
                               rh_buffer_name(range.buffer), receives ? "receive from" : "send to",
                               open->peer);
    }
    return true;
}

static bool is_written(rh_dry_state *state, int rank, rh_range range, const GArray *extents,
                       const char *verb) {
    uint64_t offset = range.offset;
    for (guint i = 0; i < extents->len; offset += g_array_index(extents, rh_symbolic_extent, i++).bytes) {
        if (g_array_index(extents, rh_symbolic_extent, i).sum == RH_UNWRITTEN)
            return rh_fault_at(state, now_of(state, rank),
                               "%s bytes %" PRIu64 " to %" PRIu64
                               " of the %s buffer, where nothing has been put yet",
                               verb, offset, offset + g_array_index(extents, rh_symbolic_extent, i).bytes - 1,
                               rh_buffer_name(range.buffer));
    }
    return true;
}

static bool refuse_operands(rh_dry_state *state, int rank, rh_symbolic_extent into, rh_symbolic_extent from) {
    into.bytes = from.bytes = MIN(into.bytes, from.bytes);
    g_autofree char *target = rh_name_data(state, into);
    g_autofree char *source = rh_name_data(state, from);
    return rh_fault_at(state, now_of(state, rank), "reduces %s into %s, which is another part of the data",
                       source, target);
}

static bool reduce(rh_dry_state *state, int rank, const rh_step *step) {
    rh_player *player = &state->players[rank];
    GArray *into = rh_read_range(player, step->to, state->extents);
    GArray *from = rh_read_range(player, step->from, state->other_extents);
    if (!is_written(state, rank, step->from, from, "reduces") ||
        !is_written(state, rank, step->to, into, "reduces into"))
        return false;
    uint64_t element = state->test_case->calls[rank].element_bytes;
    if (step->to.bytes % element != 0 ||
        (into->len > 0 && g_array_index(into, rh_symbolic_extent, 0).origin % element != 0))
        return rh_fault_at(
            state, now_of(state, rank),
            "reduces a part of an element: an element has call->element_bytes bytes, here %" PRIu64, element);
    g_array_set_size(state->results, 0);
    for (guint i = 0, j = 0; i < into->len;) {
        rh_symbolic_extent *a = &g_array_index(into, rh_symbolic_extent, i);
        rh_symbolic_extent *b = &g_array_index(from, rh_symbolic_extent, j);
        if (a->origin != b->origin)
            return refuse_operands(state, rank, *a, *b);
        bool is_lower = step->kind == RH_STEP_REDUCE_LOWER;
        rh_symbolic_extent result = {MIN(a->bytes, b->bytes), a->origin,
                                     rh_sum_of(&state->sums, is_lower ? b->sum : a->sum,
                                               is_lower ? a->sum : b->sum, now_of(state, rank)),
                                     0};
        g_array_append_val(state->results, result);
        a->origin = b->origin += result.bytes;
        i += (a->bytes -= result.bytes) == 0;
        j += (b->bytes -= result.bytes) == 0;
    }
    rh_memory_write(player->memory, address_of(player, step->to), state->results, player->round);
    return true;
}

static bool do_local_step(rh_dry_state *state, int rank, const rh_step *step) {
    rh_player *player = &state->players[rank];
    rh_range to = step->to;
    rh_range from = step->from;
    for (uint64_t repeat = 0; repeat < step->strides.repeats; repeat++) {
        if (!is_free_to_use(state, rank, from, false) || !is_free_to_use(state, rank, to, true))
            return false;
        if (step->kind != RH_STEP_COPY)
            return reduce(state, rank, step);
        rh_memory_write(player->memory, address_of(player, to), rh_read_range(player, from, state->extents),
                        player->round);
        to.offset += (uint64_t)step->strides.to_stride;
        from.offset += (uint64_t)step->strides.from_stride;
    }
    return true;
}

static void tell_watcher(rh_dry_state *state, int sender, const rh_open_transfer *send, GArray *extents) {
    if (state->test_case->shape.collective == RH_BARRIER)
        g_array_append_vals(extents, &(rh_symbolic_extent){.sum = send->heard}, 1);
    if (state->watcher != NULL)
        state->watcher(state->context, &(rh_delivery){sender, send->peer, send->step, send->range.bytes,
                                                      send->range.offset == RH_SIGNAL.offset,
                                                      !send->is_matched, send->extra, extents, &state->sums});
}

static bool deliver(rh_dry_state *state, int sender, rh_open_transfer *send, rh_open_transfer *receive) {
    rh_player *receiver = &state->players[send->peer];
    GArray *extents = rh_read_range(&state->players[sender], send->range, state->extents);
    if (send->range.bytes != receive->range.bytes)
        return rh_fault_at(state, (rh_moment){sender, send->round},
                           "sends %" PRIu64 " bytes to rank %d, whose receive in round %d is for %" PRIu64,
                           send->range.bytes, send->peer, receive->round, receive->range.bytes);
    rh_memory_write(receiver->memory, address_of(receiver, receive->range), extents, receive->round);
    send->is_matched = receive->is_matched = true;
    send->step = receive->step = MAX(send->step, receive->step);
    receive->heard = send->heard;
    tell_watcher(state, sender, send, extents);
    return true;
}

static bool post(rh_dry_state *state, int rank, const rh_step *step) {
    rh_player *player = &state->players[rank];
    bool receives = step->kind == RH_STEP_RECV;
    rh_open_transfer posted = {step->kind,
                               step->peer,
                               player->round,
                               MAX(step->due, player->round),
                               MAX(player->clock, player->round),
                               receives ? step->to : step->from,
                               player->steps.extra,
                               false,
                               player->heard};
    if (posted.due >= player->rounds)
        return rh_fault_at(state, now_of(state, rank),
                           "defers a transfer to round %d, but has only %d rounds", posted.due,
                           player->rounds);
    if (!is_free_to_use(state, rank, posted.range, receives) ||
        (!receives && !is_written(state, rank, posted.range,
                                  rh_read_range(player, posted.range, state->extents), "sends")))
        return false;
    g_array_append_val(player->open, posted);
    rh_open_transfer *mine = transfer_at(player, player->open->len - 1);
    const rh_player *peer = &state->players[step->peer];
    for (guint i = 0; i < peer->open->len; i++) {
        rh_open_transfer *theirs = transfer_at(peer, i);
        if (!theirs->is_matched && theirs->peer == rank && (theirs->kind == RH_STEP_RECV) != receives)
            return receives ? deliver(state, step->peer, theirs, mine) : deliver(state, rank, mine, theirs);
    }
    return true;
}

static bool is_awaited(const rh_player *player, const rh_open_transfer *transfer, bool round_ends) {
    return transfer->kind == RH_STEP_BLOCKING_SEND || (round_ends && transfer->due <= player->round);
}

/* False if the rank has to wait. */
static bool close_transfers(rh_dry_state *state, int rank, bool round_ends) {
    rh_player *player = &state->players[rank];
    for (guint i = 0; i < player->open->len; i++) {
        if (is_awaited(player, transfer_at(player, i), round_ends) && !transfer_at(player, i)->is_matched)
            return false;
    }
    guint kept = 0;
    for (guint i = 0; i < player->open->len; i++) {
        rh_open_transfer transfer = *transfer_at(player, i);
        if (!is_awaited(player, &transfer, round_ends)) {
            *transfer_at(player, kept++) = transfer;
            continue;
        }
        player->clock = MAX(player->clock, transfer.step + 1);
        if (transfer.kind == RH_STEP_RECV && state->test_case->shape.collective == RH_BARRIER)
            player->heard = rh_sum_of(&state->sums, player->heard, transfer.heard, now_of(state, rank));
    }
    g_array_set_size(player->open, kept);
    return true;
}

static bool begin_round(rh_dry_state *state, int rank) {
    rh_player *player = &state->players[rank];
    const rh_call *call = &state->test_case->calls[rank];
    rh_steps *steps = &player->steps;
    steps->count = 0;
    steps->extra = NULL;
    rh_dry_run_whereabouts.moment = now_of(state, rank);
    call->choice->algorithm->round(call, rank, player->round, steps);
    for (size_t i = 0; i < steps->count; i++) {
        g_autofree char *fault = rh_step_fault(&steps->list[i], call->ranks, player->bytes);
        if (fault != NULL)
            return rh_fault_at(state, now_of(state, rank), "%s", fault);
    }
    size_t first = 0;
    while (first < steps->count && !rh_step_is_transfer(&steps->list[first]) &&
           do_local_step(state, rank, &steps->list[first]))
        first++;
    player->first_transfer = player->next_step = first;
    player->has_steps = true;
    return state->fault->len == 0;
}

/* False if the rank could do nothing. */
static bool take_turn(rh_dry_state *state, int rank) {
    rh_player *player = &state->players[rank];
    if (player->round >= player->rounds)
        return false;
    if (!player->has_steps)
        return begin_round(state, rank);
    if (player->next_step < player->steps.count) {
        const rh_step *step = &player->steps.list[player->next_step];
        bool follows_blocking_send = player->next_step > 0 && step[-1].kind == RH_STEP_BLOCKING_SEND;
        if (follows_blocking_send && !close_transfers(state, rank, false))
            return false;
        player->next_step++;
        return !rh_step_is_transfer(step) || post(state, rank, step);
    }
    if (!close_transfers(state, rank, true))
        return false;
    for (size_t i = player->first_transfer; i < player->steps.count; i++) {
        if (!rh_step_is_transfer(&player->steps.list[i]) &&
            !do_local_step(state, rank, &player->steps.list[i]))
            return false;
    }
    player->round++;
    player->has_steps = false;
    return true;
}

static void prepare_player(rh_dry_state *state, int rank) {
    const rh_call *call = &state->test_case->calls[rank];
    rh_player *player = &state->players[rank];
    rh_dry_run_whereabouts.moment = (rh_moment){rank, -1};
    *player = (rh_player){.memory = rh_extents_new(),
                          .bytes = {rh_call_input_bytes(call, rank), rh_call_output_bytes(call, rank),
                                    MIN(rh_scratch_bytes(call, rank), UINT64_MAX / 4)},
                          .rounds = call->choice->algorithm->rounds(call, rank),
                          .heard = rank,
                          .open = g_array_new(FALSE, FALSE, sizeof(rh_open_transfer))};
    if (!rh_test_case_overlap(state->test_case, rank, &player->starts[RH_INPUT], &player->starts[RH_OUTPUT]))
        player->starts[RH_OUTPUT] = player->bytes[RH_INPUT];
    player->starts[RH_SCRATCH] = player->bytes[RH_INPUT] + player->bytes[RH_OUTPUT];
    rh_buffer given = call->collective == RH_BCAST && rank == call->root ? RH_OUTPUT : RH_INPUT;
    g_array_append_vals(g_array_set_size(state->extents, 0),
                        &(rh_symbolic_extent){.bytes = player->bytes[given], .sum = rank}, 1);
    rh_memory_write(player->memory, player->starts[given], state->extents, -1);
    if ((player->rounds < 0 || player->rounds > MOST_ROUNDS) && state->fault->len == 0)
        g_string_printf(state->fault, "rank %d has %d rounds, outside the limits of 0 and %d", rank,
                        player->rounds, MOST_ROUNDS);
}

static void tell_lost_messages(rh_dry_state *state, int rank) {
    const rh_player *player = &state->players[rank];
    for (guint i = 0; i < player->open->len; i++) {
        const rh_open_transfer *open = transfer_at(player, i);
        if (open->kind != RH_STEP_RECV && !open->is_matched)
            tell_watcher(state, rank, open, rh_read_range(player, open->range, state->extents));
    }
}

static void play(rh_dry_state *state) {
    int ranks = state->test_case->shape.ranks;
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (int rank = 0; rank < ranks; rank++) {
            while (state->fault->len == 0 && take_turn(state, rank))
                has_moved = true;
        }
    }
    /* Any other fault stops the run early, when an open send might yet have been received. */
    for (int rank = 0; rank < ranks && state->fault->len == 0; rank++)
        tell_lost_messages(state, rank);
    if (state->fault->len == 0)
        rh_explain_standstill(state);
    for (int rank = 0; rank < ranks && state->fault->len == 0; rank++)
        rh_verify_result(state, rank);
}

char *rh_dry_run(const rh_test_case *test_case, rh_watcher *watcher, void *context) {
    int ranks = test_case->shape.ranks;
    g_autoptr(GArray) extents = rh_extents_new();
    g_autoptr(GArray) other_extents = rh_extents_new();
    g_autoptr(GArray) results = rh_extents_new();
    rh_dry_state state = {test_case,
                          g_new(rh_player, (size_t)ranks),
                          {0},
                          extents,
                          other_extents,
                          results,
                          watcher,
                          context,
                          g_string_new(NULL)};
    rh_sums_init(&state.sums, ranks);
    rh_dry_run_whereabouts.test_case = test_case;
    for (int rank = 0; rank < ranks; rank++)
        prepare_player(&state, rank);
    play(&state);
    rh_dry_run_whereabouts.test_case = NULL;
    for (int rank = 0; rank < ranks; rank++) {
        g_array_unref(state.players[rank].memory);
        g_array_unref(state.players[rank].open);
        rh_steps_clear(&state.players[rank].steps);
    }
    g_free(state.players);
    rh_sums_clear(&state.sums);
    return g_string_free(state.fault, state.fault->len == 0);
}
