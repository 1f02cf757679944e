#include "sim/comm.h"

#include <inttypes.h>

/* What every member's call must have in common. */
typedef struct {
    rh_collective collective;
    bool nonblocking;
    int root;
    uint64_t bytes, sizes_hash;
} signature;

typedef struct {
    signature shape;
    rh_agreement agreement;
    int first_rank, entered;
    rh_place first_place;
} open_call;

void rh_comm_init(rh_comm *comm, uint32_t id, const rh_placement *placement, int host_count) {
    *comm = (rh_comm){
        .id = id, .size = placement->ranks, .open_calls = g_array_new(FALSE, FALSE, sizeof(open_call))};
    rh_layout_init(&comm->layout, placement->ranks, placement->host_of_rank, host_count);
}

void rh_comm_clear(rh_comm *comm) {
    rh_layout_clear(&comm->layout);
    g_array_unref(comm->open_calls);
}

static signature signature_of(const rh_call *call) {
    signature shape = {call->collective, call->nonblocking, call->root, 0, 0};
    if (rh_collective_has_private_sizes(call->collective))
        return shape;
    bool by_total = call->collective == RH_ALLGATHERV || call->collective == RH_REDUCE_SCATTER;
    shape.bytes = by_total ? rh_call_total(call) : rh_call_bytes(call);
    for (int rank = 1; call->recv.offsets != NULL && rank <= call->ranks; rank++)
        shape.sizes_hash = (shape.sizes_hash + call->recv.offsets[rank] + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return shape;
}

static bool agree(const signature *a, const signature *b) {
    return a->collective == b->collective && a->nonblocking == b->nonblocking && a->root == b->root &&
           a->bytes == b->bytes && a->sizes_hash == b->sizes_hash;
}

static void describe(GString *text, const signature *shape) {
    g_string_append_printf(text, "%s%s", shape->nonblocking ? "i" : "",
                           rh_collective_name(shape->collective));
    if (shape->collective != RH_BARRIER && !rh_collective_has_private_sizes(shape->collective))
        g_string_append_printf(text, " of %" PRIu64 " bytes", shape->bytes);
    if (rh_collective_has_root(shape->collective))
        g_string_append_printf(text, " with root %d", shape->root);
}

static GString *open_mismatch(rh_place place, int rank, uint64_t number, const signature *shape) {
    GString *text = g_string_new(NULL);
    rh_place_append(text, place);
    g_string_append_printf(text, "mismatched collectives: rank %d's collective number %" PRIu64 " is ", rank,
                           number + 1);
    describe(text, shape);
    return text;
}

static char *close_mismatch(GString *text, const rh_sim *sim, rh_place other) {
    if (other.file != NULL)
        g_string_append_printf(text, " (%s:%" PRIu64 ")", other.file, other.line);
    if (sim->scenario.source->origin.lacks_communicators)
        g_string_append(
            text, ". If the program used sub-communicators, this trace cannot be replayed: TI traces do "
                  "not record which communicator a collective is on");
    return g_string_free(text, FALSE);
}

static bool report_mismatch(rh_rank *rank, const signature *mine, const open_call *theirs) {
    GString *text = open_mismatch(rank->action.place, rank->number, rank->collectives_entered, mine);
    g_string_append_printf(text, ", but rank %d's is ", theirs->first_rank);
    describe(text, &theirs->shape);
    if (mine->bytes == theirs->shape.bytes && mine->sizes_hash != theirs->shape.sizes_hash)
        g_string_append(text, " in other blocks");
    g_autofree char *message = close_mismatch(text, rank->sim, theirs->first_place);
    return rh_program_failed(&rank->sim->error, RH_NOWHERE, "%s", message);
}

static void count_use(rh_sim *sim, rh_collective collective, const rh_algorithm *algorithm) {
    GArray *uses = sim->result->algorithms;
    for (guint i = 0; i < uses->len; i++) {
        rh_algorithm_use *use = &g_array_index(uses, rh_algorithm_use, i);
        if (use->collective == collective && use->algorithm == algorithm) {
            use->calls++;
            return;
        }
    }
    rh_algorithm_use first = {collective, algorithm, 1};
    g_array_append_val(uses, first);
    if (algorithm->caveat != NULL)
        rh_note(sim->scenario.notes, RH_NOWHERE, "%s=%s ran: %s", rh_collective_name(collective),
                algorithm->name, algorithm->caveat);
}

static const rh_algorithm *choose(rh_sim *sim, const rh_call *call) {
    const rh_selection *selection = &sim->scenario.selection;
    const rh_algorithm *forced = selection->forced[call->collective];
    const char *unmet = forced != NULL ? rh_algorithm_unmet_need(forced, call) : NULL;
    const rh_algorithm *chosen =
        forced != NULL && unmet == NULL ? forced : rh_rules_choose(selection->rules, call);
    if (unmet != NULL)
        rh_note(sim->scenario.notes, RH_NOWHERE, "%s=%s needs %s, so %s ran instead",
                rh_collective_name(call->collective), forced->name, unmet, chosen->name);
    count_use(sim, call->collective, chosen);
    return chosen;
}

static guint index_of_next_call(const rh_comm *comm, const rh_rank *rank) {
    return comm->first_open + (guint)(rank->collectives_entered - comm->calls_closed);
}

static void close_oldest(rh_comm *comm) {
    comm->calls_closed++;
    if (2 * ++comm->first_open >= comm->open_calls->len) {
        g_array_remove_range(comm->open_calls, 0, comm->first_open);
        comm->first_open = 0;
    }
}

bool rh_comm_enter(rh_comm *comm, rh_rank *rank, const rh_call *call, rh_agreement *agreement) {
    signature shape = signature_of(call);
    guint index = index_of_next_call(comm, rank);
    if (index == comm->open_calls->len) {
        open_call opened = {
            .shape = shape,
            .agreement = {choose(rank->sim, call), call->element_bytes,
                          (int32_t)(rank->collectives_entered & INT32_MAX)},
            .first_rank = rank->number,
            .first_place = rank->action.place,
        };
        g_array_append_val(comm->open_calls, opened);
    }
    open_call *current = &g_array_index(comm->open_calls, open_call, index);
    if (!agree(&shape, &current->shape))
        return report_mismatch(rank, &shape, current);
    *agreement = current->agreement;
    rank->collectives_entered++;
    if (++current->entered == comm->size)
        close_oldest(comm);
    return true;
}

char *rh_comm_describe_missed_call(const rh_comm *comm, const rh_sim *sim) {
    for (const rh_rank *rank = sim->ranks; rank < sim->ranks + comm->size; rank++) {
        guint index = index_of_next_call(comm, rank);
        if (!rank->has_ended || index == comm->open_calls->len)
            continue;
        const open_call *missed = &g_array_index(comm->open_calls, open_call, index);
        GString *text =
            open_mismatch(missed->first_place, missed->first_rank, rank->collectives_entered, &missed->shape);
        g_string_append_printf(text, ", but rank %d ends after %" PRIu64, rank->number,
                               rank->collectives_entered);
        return close_mismatch(text, sim, rank->action.place);
    }
    return NULL;
}
