#include "base/limits.h"
#include "trace/ti/decoder.h"

#include <inttypes.h>

static void check_total(rh_ti_line *line, double bytes) {
    if (bytes > (double)RH_MAX_BUFFER_BYTES)
        rh_ti_refuse(line, "%s has a buffer of %.0f bytes, beyond the limit of %" PRIu64 " TiB", line->name,
                     bytes, RH_MAX_BUFFER_BYTES >> 40);
}

/* Reads one count per rank, and returns the rank's own. Equal ones are stored as a single size. */
static uint64_t read_sizes(rh_ti_decoder *decoder, size_t first, uint64_t type_bytes, rh_list_name name,
                           rh_ti_call *call) {
    rh_ti_line *line = &decoder->line;
    uint64_t *sizes = name == RH_SEND_SIZES ? decoder->send_sizes : decoder->recv_sizes;
    double total = 0;
    bool equal = true;
    for (size_t i = 0; i < (size_t)line->ranks; i++) {
        sizes[i] = rh_ti_needed(line, rh_ti_bytes(line, rh_ti_count(line, first + i), type_bytes));
        equal = equal && sizes[i] == sizes[0];
        total += (double)sizes[i];
    }
    check_total(line, total);
    if (equal) {
        (name == RH_SEND_SIZES ? &call->action.send : &call->action.recv)->bytes = sizes[0];
    } else {
        call->lists.of[name] = (rh_list){sizes, (size_t)line->ranks};
        call->action.lists = &call->lists;
    }
    return sizes[line->rank];
}

/* A line that stops after its send type means it for both sides. */
static size_t recv_type_field(const rh_ti_line *line, size_t send_type_field) {
    return send_type_field + 1 < line->count ? send_type_field + 1 : send_type_field;
}

static uint64_t read_element(rh_ti_line *line, size_t field, rh_action *action) {
    uint64_t bytes = rh_ti_type(line, field);
    action->element_bytes = bytes == RH_TI_LOST ? 0 : (uint32_t)bytes;
    return bytes;
}

/* bcast, reduce, allreduce, scan and exscan: COUNT [FLOPS] [ROOT] [DATATYPE]. */
static void decode_vector(rh_ti_line *line, rh_ti_call *call) {
    bool has_root = rh_collective_has_root(call->action.collective);
    size_t after_flops = call->action.collective == RH_BCAST ? 1 : 2;
    if (!rh_ti_expect(line, after_flops, after_flops + has_root + 1))
        return;
    uint64_t count = rh_ti_count(line, 0);
    call->flops = after_flops == 2 ? rh_ti_amount(line, 1, "number of flops") : 0;
    call->action.root = has_root ? rh_ti_rank(line, after_flops, "root") : 0;
    uint64_t element = read_element(line, after_flops + has_root, &call->action);
    call->action.recv.bytes = rh_ti_needed(line, rh_ti_bytes(line, count, element));
}

/* The block of a rank that both sends and receives. In place, it gives a count of 0 for one of them. */
static uint64_t agreed_block(rh_ti_line *line, uint64_t sent, uint64_t received) {
    if (sent == 0 || sent == RH_TI_LOST)
        return rh_ti_needed(line, received);
    if (received < sent)
        rh_set_error(&line->error, RH_ERROR_PROGRAM, line->place,
                     "rank %d's %s sends blocks of %" PRIu64 " bytes, but has room for only %" PRIu64,
                     line->rank, line->name, sent, received);
    return sent;
}

/* SMPI leaves out a receive count of 0, and a person may leave out the last datatype: both give four fields.
 * SMPI does so only for an empty block, or in a gather on another rank than the root. */
static bool lacks_receive_count(rh_ti_decoder *decoder) {
    const rh_ti_line *line = &decoder->line;
    if (line->count != 4 || decoder->reading->four_fields_in_full)
        return false;
    bool may_send = line->verb->collective == RH_GATHER && !rh_ti_is_between(line, 1, line->rank, line->rank);
    if ((may_send || rh_ti_is_between(line, 0, 0, 0)) && rh_ti_is_between(line, 1, 0, line->ranks - 1) &&
        rh_ti_is_type(line, 2) && rh_ti_is_type(line, 3))
        return true;
    decoder->reading->four_fields_in_full = true;
    decoder->reading_changed = true;
    return false;
}

static void decode_gather_or_scatter(rh_ti_decoder *decoder, rh_ti_call *call) {
    rh_ti_line *line = &decoder->line;
    if (!rh_ti_expect(line, 2, 5))
        return;
    size_t root_field = lacks_receive_count(decoder) ? 1 : 2;
    call->action.root = rh_ti_rank(line, root_field, "root");
    bool is_root = line->rank == call->action.root;
    bool is_gather = call->action.collective == RH_GATHER;
    /* MPI ignores the arguments for the root's buffer on the other ranks, so they may hold anything. */
    uint64_t sent = is_root || is_gather ? rh_ti_bytes_in(line, 0, root_field + 1) : 0;
    uint64_t received = root_field == 2 && (is_root || !is_gather)
                            ? rh_ti_bytes_in(line, 1, recv_type_field(line, root_field + 1))
                            : 0;
    if (is_root)
        call->action.recv.bytes =
            !is_gather && received == 0 ? rh_ti_needed(line, sent) : agreed_block(line, sent, received);
    else
        call->action.recv.bytes = rh_ti_needed(line, is_gather ? sent : received);
    check_total(line, (double)call->action.recv.bytes * line->ranks);
}

static void decode_allgather_or_alltoall(rh_ti_line *line, rh_ti_call *call) {
    if (!rh_ti_expect(line, 2, 4))
        return;
    bool is_shortened = line->count == 3 && rh_ti_is_between(line, 0, 0, 0) && rh_ti_is_type(line, 1);
    uint64_t sent = rh_ti_bytes_in(line, 0, 2);
    call->action.recv.bytes =
        is_shortened ? 0 : agreed_block(line, sent, rh_ti_bytes_in(line, 1, recv_type_field(line, 2)));
    check_total(line, (double)call->action.recv.bytes * line->ranks);
}

static void decode_gatherv(rh_ti_decoder *decoder, rh_ti_call *call) {
    rh_ti_line *line = &decoder->line;
    size_t root_field = (size_t)line->ranks + 1;
    if (!rh_ti_expect_exactly(line, root_field, root_field + 3))
        return;
    call->action.root = rh_ti_rank(line, root_field, "root");
    if (line->rank != call->action.root) {
        call->action.send.bytes = rh_ti_needed(line, rh_ti_bytes_in(line, 0, root_field + 1));
        return;
    }
    call->action.send.bytes =
        read_sizes(decoder, 1, rh_ti_type(line, recv_type_field(line, root_field + 1)), RH_RECV_SIZES, call);
}

static void decode_scatterv(rh_ti_decoder *decoder, rh_ti_call *call) {
    rh_ti_line *line = &decoder->line;
    size_t root_field = (size_t)line->ranks + 1;
    if (!rh_ti_expect_exactly(line, root_field, root_field + 3))
        return;
    call->action.root = rh_ti_rank(line, root_field, "root");
    if (line->rank != call->action.root) {
        call->action.recv.bytes =
            rh_ti_needed(line, rh_ti_bytes_in(line, root_field - 1, recv_type_field(line, root_field + 1)));
        return;
    }
    call->action.recv.bytes = read_sizes(decoder, 0, rh_ti_type(line, root_field + 1), RH_SEND_SIZES, call);
}

/* Up to two fields after the counts are datatypes; so are the first two of more than one per rank. */
static void decode_allgatherv(rh_ti_decoder *decoder, rh_ti_call *call) {
    rh_ti_line *line = &decoder->line;
    size_t ranks = (size_t)line->ranks;
    size_t extra = line->count - MIN(line->count, ranks + 1);
    if (extra != ranks + 2 && extra != ranks && !rh_ti_expect_exactly(line, ranks + 1, ranks + 3))
        return;
    size_t type_field = extra == ranks && extra > 2 ? line->count : ranks + 1;
    uint64_t sent = rh_ti_bytes_in(line, 0, type_field);
    uint64_t own =
        read_sizes(decoder, 1, rh_ti_type(line, recv_type_field(line, type_field)), RH_RECV_SIZES, call);
    if (sent != own && sent != 0 && sent != RH_TI_LOST)
        rh_set_error(&line->error, RH_ERROR_PROGRAM, line->place,
                     "rank %d's %s sends %" PRIu64 " bytes, but its own block has %" PRIu64
                     ". The call may have been on a sub-communicator, which TI traces do not record",
                     line->rank, line->name, sent, own);
}

static void decode_alltoallv(rh_ti_decoder *decoder, rh_ti_call *call) {
    rh_ti_line *line = &decoder->line;
    size_t half = (size_t)line->ranks + 1;
    if (!rh_ti_expect_exactly(line, 2 * half, 2 * half + 2))
        return;
    rh_ti_number(line, 0, "total");
    read_sizes(decoder, 1, rh_ti_type(line, 2 * half), RH_SEND_SIZES, call);
    rh_ti_number(line, half, "total");
    read_sizes(decoder, half + 1, rh_ti_type(line, recv_type_field(line, 2 * half)), RH_RECV_SIZES, call);
}

/* For MPI_Reduce_scatter_block SMPI writes as many zeros as a block has elements, then the datatype and a
 * blank. With about as many elements as ranks, only that blank tells it from an empty MPI_Reduce_scatter. */
static bool is_block_form(const rh_ti_line *line) {
    for (size_t field = 0; field + 1 < line->count; field++) {
        if (!rh_ti_is_between(line, field, 0, 0))
            return false;
    }
    if (line->count < (line->ends_with_blank ? 1 : 2) || !rh_ti_is_type(line, line->count - 1))
        return false;
    size_t ranks = (size_t)line->ranks;
    if (line->count <= ranks || line->count > ranks + 2)
        return true;
    rh_note_recurring(line->notes, line->place,
                      "%s with only zeros may be empty, or SMPI's record of a reduce_scatter_block of %zu "
                      "elements a rank, which ends with a blank; it is read as %s",
                      line->name, line->count - 1, line->ends_with_blank ? "the latter" : "empty");
    return line->ends_with_blank;
}

static void decode_reduce_scatter(rh_ti_decoder *decoder, rh_ti_call *call) {
    rh_ti_line *line = &decoder->line;
    size_t ranks = (size_t)line->ranks;
    if (is_block_form(line)) {
        uint64_t element = read_element(line, line->count - 1, &call->action);
        call->action.recv.bytes = rh_ti_needed(line, rh_ti_bytes(line, line->count - 1, element));
        check_total(line, (double)call->action.recv.bytes * line->ranks);
    } else if (rh_ti_expect_exactly(line, ranks + 1, ranks + 2)) {
        read_sizes(decoder, 0, read_element(line, ranks + 1, &call->action), RH_RECV_SIZES, call);
        call->flops = rh_ti_amount(line, ranks, "number of flops");
    }
}

static void decode_fields(rh_ti_decoder *decoder, rh_ti_call *call) {
    switch (call->action.collective) {
    case RH_BARRIER:
        rh_ti_expect(&decoder->line, 0, 0);
        break;
    case RH_GATHER:
    case RH_SCATTER:
        decode_gather_or_scatter(decoder, call);
        break;
    case RH_ALLGATHER:
    case RH_ALLTOALL:
        decode_allgather_or_alltoall(&decoder->line, call);
        break;
    case RH_GATHERV:
        decode_gatherv(decoder, call);
        break;
    case RH_SCATTERV:
        decode_scatterv(decoder, call);
        break;
    case RH_ALLGATHERV:
        decode_allgatherv(decoder, call);
        break;
    case RH_ALLTOALLV:
        decode_alltoallv(decoder, call);
        break;
    case RH_REDUCE_SCATTER:
        decode_reduce_scatter(decoder, call);
        break;
    default:
        decode_vector(&decoder->line, call);
    }
}

void rh_ti_decode_collective(rh_ti_decoder *decoder) {
    decoder->repeat.call =
        (rh_ti_call){.action = {.kind = RH_ACTION_COLLECTIVE, .collective = decoder->line.verb->collective}};
    decode_fields(decoder, &decoder->repeat.call);
    rh_ti_repeat_collective(decoder);
}

void rh_ti_repeat_collective(rh_ti_decoder *decoder) {
    rh_action action = decoder->repeat.call.action;
    rh_ti_open_request(decoder, &action, 0, 0, decoder->line.verb->wait_tag);
    rh_ti_emit(decoder, &action);
    if (decoder->repeat.call.flops > 0)
        rh_ti_emit(decoder, &(rh_action){.kind = RH_ACTION_COMPUTE, .amount = decoder->repeat.call.flops});
}
