#include "mpi/exchange.h"

#include "mpi/parcel.h"
#include "mpi/timeline.h"

#include <stdlib.h>

static void pack(rh_mpi_exchange *it) {
    it->input = rh_mpi_share(it->sends_from_output ? 0 : it->sent.bytes);
    it->output =
        rh_mpi_share(it->sends_from_output ? it->sent.bytes : it->received.bytes + it->unused_output);
    char *packed = it->sends_from_output ? it->output : it->input;
    for (int i = 0; i < it->sent.count; i++) {
        rh_mpi_gather_bytes(&it->sent.list[i], packed);
        packed += rh_mpi_bytes_in(&it->sent.list[i]);
    }
}

/* With folded buffers, parcels go to the simulator and back, in place of an input and an output. */
static bool start(rh_mpi_request *request) {
    rh_mpi_exchange *it = (rh_mpi_exchange *)request;
    const rh_parcel *parcel = NULL;
    it->input = it->output = NULL;
    if (rh_mpi_has_folded_bytes(it->sent.list, (size_t)it->sent.count) ||
        rh_mpi_has_folded_bytes(it->received.list, (size_t)it->received.count))
        parcel = rh_mpi_wrap(it->sent.list, (size_t)it->sent.count);
    else
        pack(it);
    request->receipt->arithmetic = it->arithmetic;
    request->receipt->owner = &it->reduction;
    it->action.request = request->receipt->request;
    rh_mpi_do((rh_command){.kind = RH_DO,
                           .parcel = rh_mpi_offset(parcel),
                           .receipt = rh_mpi_offset(request->receipt),
                           .input = rh_mpi_offset(it->input),
                           .output = rh_mpi_offset(it->output)},
              &it->action);
    return true;
}

static void finish(rh_mpi_request *request) {
    rh_mpi_exchange *it = (rh_mpi_exchange *)request;
    const char *packed = it->output;
    rh_parcel *parcel = rh_mpi_at(request->receipt->parcel);
    if (parcel != NULL)
        rh_mpi_unwrap(parcel, it->received.list, (size_t)it->received.count);
    rh_mpi_unshare(parcel);
    for (int i = 0; i < it->received.count && packed != NULL; i++) {
        rh_mpi_scatter_bytes(&it->received.list[i], packed, UINT64_MAX);
        packed += rh_mpi_bytes_in(&it->received.list[i]);
    }
    rh_mpi_unshare(it->input);
    rh_mpi_unshare(it->output);
}

static void clear_blocks(rh_mpi_blocks *blocks) {
    for (int i = 0; i < blocks->count; i++)
        rh_mpi_release(blocks->list[i].type);
    free(blocks->list);
}

static void clear(rh_mpi_request *request) {
    rh_mpi_exchange *it = (rh_mpi_exchange *)request;
    clear_blocks(&it->sent);
    clear_blocks(&it->received);
    rh_mpi_release(it->reduction.op);
    rh_mpi_release(it->reduction.type);
    free(it->numbers);
}

rh_mpi_exchange *rh_mpi_exchange_new(rh_collective collective, rh_mpi_comm *comm) {
    static const rh_mpi_behavior COLLECTIVE = {"a collective", start, finish, .clear = clear};
    rh_mpi_exchange *it = rh_mpi_request_new(&COLLECTIVE, sizeof *it, comm);
    it->action = (rh_action){
        .kind = RH_ACTION_COLLECTIVE, .collective = collective, .comm = comm->number, .lists = &it->lists};
    return it;
}

bool rh_mpi_exchange_launch(rh_mpi_exchange *exchange, bool are_valid, rh_mpi_form form) {
    if (are_valid)
        return rh_mpi_request_launch(&exchange->request, form, NULL);
    rh_mpi_release(exchange);
    return false;
}

static bool is_given(rh_mpi_numbers numbers, const char *name) {
    return rh_mpi_is_given((uintptr_t)numbers.plain | (uintptr_t)numbers.large, name);
}

static void add(rh_mpi_blocks *blocks, rh_mpi_data data, MPI_Aint displacement) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the buffer may be MPI_BOTTOM */
    data.start = (char *)((uintptr_t)data.start + (uintptr_t)displacement);
    rh_mpi_hold(data.type);
    blocks->list[blocks->count++] = data;
    blocks->bytes += rh_mpi_bytes_in(&data);
}

static bool add_varying(rh_mpi_blocks *blocks, const rh_mpi_side *side, int block) {
    MPI_Count count = rh_mpi_number_at(side->counts, block);
    MPI_Aint displacement = rh_mpi_number_at(side->displacements, block);
    rh_mpi_data data;
    if (count == 0)
        return true;
    /* From MPI_BOTTOM, the displacement is what must not be null. */
    const void *buffer = side->buffer == NULL && side->has_types && displacement != 0 ? side : side->buffer;
    if (!rh_mpi_take_data(buffer, count, side->has_types ? side->types[block] : side->type, &data))
        return false;
    data.start = (char *)side->buffer;
    add(blocks, data, side->has_types ? displacement : displacement * rh_mpi_extent(data.type));
    return true;
}

bool rh_mpi_add_blocks(rh_mpi_blocks *blocks, const rh_mpi_side *side, int first, int end) {
    blocks->list =
        rh_mpi_resize(blocks->list, (size_t)blocks->count + (side->varies ? (size_t)(end - first) : 1),
                      sizeof *blocks->list);
    if (!side->varies) {
        rh_mpi_data data;
        if (!rh_mpi_take_data(side->buffer, side->count, side->type, &data))
            return false;
        data.count *= end - first;
        add(blocks, data, first * side->count * rh_mpi_extent(data.type));
        return true;
    }
    bool is_valid = is_given(side->counts, "counts") && is_given(side->displacements, "displacements") &&
                    (!side->has_types || rh_mpi_is_given((uintptr_t)side->types, "types"));
    for (int block = first; block < end && is_valid; block++)
        is_valid = add_varying(blocks, side, block);
    return is_valid;
}

uint64_t rh_mpi_block_bytes(const rh_mpi_side *side, int block) {
    MPI_Count count = side->varies ? rh_mpi_number_at(side->counts, block) : side->count;
    return count > 0
               ? (uint64_t)(count * rh_mpi_take_type(side->has_types ? side->types[block] : side->type)->size)
               : 0;
}
