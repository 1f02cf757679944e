/* Partitioned messages. Each of the sender's partitions travels as a message of its own, as soon as it is
 * ready. channel/partitioned.h says how the two ends agree on that. */
#include "channel/partitioned.h"

#include "mpi/core/errors.h"
#include "mpi/point_to_point/point_to_point.h"
#include "mpi/request/completion.h"
#include "mpi/time/timeline.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    rh_mpi_request request;
    rh_partitioned_pair *pair; /* held; NULL if the peer is MPI_PROC_NULL */
    int peer, tag, partitions;
    rh_mpi_data data; /* of all the partitions; its type is held */
    char *packed;     /* owned; NULL if the program's buffer is one run of bytes */
    bool has_started;

    /* Of the present round. */
    int messages;
    int32_t first_tag;
    bool *is_done; /* by partition: it is ready at the sender, or unpacked at the receiver */
    int done_count;
} partitioned;

/* Of the packed bytes, or of the numbers of partitions or messages. */
typedef struct {
    MPI_Count first, end;
} range;

static MPI_Count bytes_of(const partitioned *end) {
    return (MPI_Count)rh_mpi_bytes_in(&end->data);
}

/* One of so many equal pieces of the data. */
static range piece(const partitioned *end, MPI_Count index, MPI_Count pieces) {
    __extension__ __int128 bytes = bytes_of(end);
    return (range){(MPI_Count)(bytes * index / pieces), (MPI_Count)(bytes * (index + 1) / pieces)};
}

/* Where the data is cut in two ways: the pieces of the other way that one piece overlaps. */
static range overlapped(MPI_Count index, MPI_Count pieces, MPI_Count other_pieces) {
    return (range){index * other_pieces / pieces, ((index + 1) * other_pieces + pieces - 1) / pieces};
}

static rh_mpi_data message_data(const partitioned *end, MPI_Count message) {
    range bytes = piece(end, message, end->messages);
    char *start = end->packed != NULL ? end->packed : end->data.start + end->data.type->true_lb;
    return (rh_mpi_data){start + bytes.first, bytes.end - bytes.first, rh_mpi_take_type(MPI_BYTE)};
}

static rh_mpi_data partition_data(const partitioned *end, int partition) {
    MPI_Count count = end->data.count / end->partitions;
    return (rh_mpi_data){end->data.start + partition * count * rh_mpi_extent(end->data.type), count,
                         end->data.type};
}

static bool begin_round(rh_mpi_request *request) {
    partitioned *end = (partitioned *)request;
    const rh_partitioned_pair *pair = end->pair;
    bool is_early = pair != NULL && pair->has_started_early && !end->has_started;
    end->messages = pair == NULL ? 0 : is_early ? pair->early_receives : pair->partitions;
    end->first_tag = pair == NULL ? 0 : is_early ? pair->first_early_tag : pair->first_tag;
    end->has_started = true;
    memset(end->is_done, 0, (size_t)end->partitions * sizeof *end->is_done);
    end->done_count = 0;
    return false;
}

static bool post_receives(rh_mpi_request *request) {
    partitioned *end = (partitioned *)request;
    if (end->pair != NULL && !end->pair->has_sender)
        end->pair->has_started_early = true;
    begin_round(request);
    for (int i = 0; i < end->messages; i++) {
        rh_mpi_data data = message_data(end, i);
        rh_mpi_add_receive(request, end->pair->comm, end->peer, end->first_tag + i, &data);
    }
    return false;
}

static void unpack_partition(partitioned *end, int partition) {
    rh_mpi_data data = partition_data(end, partition);
    if (end->packed != NULL && !end->is_done[partition])
        rh_mpi_scatter_bytes(&data, end->packed + piece(end, partition, end->partitions).first,
                             rh_mpi_bytes_in(&data));
    end->is_done[partition] = true;
}

static void finish_receive(rh_mpi_request *request) {
    partitioned *end = (partitioned *)request;
    request->status = rh_mpi_status_of(MPI_PROC_NULL, MPI_ANY_TAG, 0);
    if (end->pair == NULL)
        return;
    for (int i = 0; i < end->partitions; i++)
        unpack_partition(end, i);
    request->status = rh_mpi_status_of(end->peer, end->tag, rh_mpi_bytes_in(&end->data));
    if (end->pair->bytes == rh_mpi_bytes_in(&end->data))
        return;
    request->status.MPI_ERROR = MPI_ERR_TRUNCATE;
    rh_mpi_blame(request->comm, request->comm->errhandler);
    rh_mpi_set_failure(MPI_ERR_TRUNCATE, "the partitioned send has %lu bytes, and its receive %ld",
                       end->pair->bytes, bytes_of(end));
}

static void clear(rh_mpi_request *request) {
    partitioned *end = (partitioned *)request;
    if (end->pair != NULL && --end->pair->holders == 0)
        rh_mpi_unshare(end->pair);
    rh_mpi_release(end->data.type);
    free(end->packed);
    free(end->is_done);
}

static bool is_all_ready(rh_mpi_request *request) {
    return ((partitioned *)request)->done_count == ((partitioned *)request)->partitions;
}

static bool is_all_posted(rh_mpi_request *request) {
    return request->part_count == (size_t)((partitioned *)request)->messages;
}

static const rh_mpi_behavior SEND = {"a partitioned send", begin_round, NULL, clear,
                                     .has_all_parts = is_all_ready};
static const rh_mpi_behavior RECEIVE = {"a partitioned receive", post_receives, finish_receive, clear,
                                        .has_all_parts = is_all_posted};

static rh_partitioned_pair *pair_with_peer(const partitioned *end) {
    const rh_mpi_comm *comm = end->request.comm;
    int32_t own = rh_mpi_world_rank();
    int32_t other = comm->peers->members[end->peer];
    rh_partitioned_pair *record = rh_mpi_share(sizeof *record);
    rh_action action = {.comm = comm->number};
    if (end->request.behavior == &SEND) {
        *record = (rh_partitioned_pair){own,
                                        other,
                                        .holders = 1,
                                        .has_sender = true,
                                        .partitions = end->partitions,
                                        .bytes = rh_mpi_bytes_in(&end->data)};
        action.kind = RH_ACTION_SEND;
        action.send = (rh_side){end->peer, end->tag, 0};
    } else {
        *record = (rh_partitioned_pair){other, own, .holders = 1, .early_receives = end->partitions};
        action.kind = RH_ACTION_RECV;
        action.recv = (rh_side){end->peer, end->tag, 0};
    }
    rh_mpi_do((rh_command){.kind = RH_PAIR, .input = rh_mpi_offset(record)}, &action);
    rh_mpi_park();
    rh_partitioned_pair *shared = rh_mpi_at(record->shared);
    if (shared != record)
        rh_mpi_unshare(record);
    return shared;
}

static bool is_one_run(const rh_mpi_type *type) {
    return rh_mpi_is_contiguous(type) && type->section == NULL;
}

static bool define(const rh_mpi_behavior *behavior, const void *buffer, int partitions, MPI_Count count,
                   MPI_Datatype datatype, int peer, int tag, rh_mpi_comm *comm, MPI_Request *handle) {
    rh_mpi_data data;
    MPI_Count total = 0;
    if (!rh_mpi_require(partitions >= 0, MPI_ERR_ARG, "the number of partitions is negative: %d",
                        partitions) ||
        !rh_mpi_is_length(count, "count") ||
        !rh_mpi_require(!__builtin_mul_overflow(count, partitions, &total), MPI_ERR_COUNT,
                        "the partitions pass 2^63 elements") ||
        !rh_mpi_take_data(buffer, total, datatype, &data) ||
        !(peer == MPI_PROC_NULL || rh_mpi_is_rank(peer, comm->peer_count, "peer of a partitioned message")) ||
        !rh_mpi_require(tag >= 0, MPI_ERR_TAG, "the tag of a partitioned message is negative: %d", tag))
        return false;
    partitioned *end = rh_mpi_request_new(behavior, sizeof *end, comm);
    *end = (partitioned){end->request,
                         NULL,
                         peer,
                         tag,
                         partitions,
                         data,
                         .is_done = rh_mpi_allocate((size_t)partitions, sizeof *end->is_done)};
    rh_mpi_hold(data.type);
    if (!is_one_run(data.type))
        end->packed = rh_mpi_allocate(rh_mpi_bytes_in(&data), 1);
    if (peer != MPI_PROC_NULL)
        end->pair = pair_with_peer(end);
    return rh_mpi_request_launch(&end->request, (rh_mpi_form){handle, true}, NULL);
}

bool rh_mpi_psend_init(const void *buffer, int partitions, MPI_Count count, MPI_Datatype datatype, int dest,
                       int tag, rh_mpi_comm *comm, rh_mpi_info *info, MPI_Request *newrequest) {
    return define(&SEND, buffer, partitions, count, datatype, dest, tag, comm, newrequest);
}

bool rh_mpi_precv_init(void *buffer, int partitions, MPI_Count count, MPI_Datatype datatype, int source,
                       int tag, rh_mpi_comm *comm, rh_mpi_info *info, MPI_Request *newrequest) {
    return define(&RECEIVE, buffer, partitions, count, datatype, source, tag, comm, newrequest);
}

static partitioned *take_end(MPI_Request handle, const rh_mpi_behavior *behavior) {
    rh_mpi_request *request = rh_mpi_take_request(handle);
    if (request == NULL || !rh_mpi_require(request->behavior == behavior, MPI_ERR_REQUEST,
                                           "the request is not %s", behavior->noun))
        return NULL;
    rh_mpi_blame(request->comm, request->comm->errhandler);
    return (partitioned *)request;
}

static bool is_partition(const partitioned *end, int partition) {
    return rh_mpi_require(partition >= 0 && partition < end->partitions, MPI_ERR_ARG,
                          "there is no partition %d among %d", partition, end->partitions);
}

static bool are_ready(const partitioned *end, range partitions) {
    for (MPI_Count i = partitions.first; i < partitions.end; i++) {
        if (!end->is_done[i])
            return false;
    }
    return true;
}

bool rh_mpi_pready(int partition, MPI_Request inspected) {
    partitioned *end = take_end(inspected, &SEND);
    if (end == NULL || !is_partition(end, partition) ||
        !rh_mpi_require(end->request.state == RH_REQUEST_PENDING, MPI_ERR_REQUEST,
                        "the request has not been started") ||
        !rh_mpi_require(!end->is_done[partition], MPI_ERR_ARG, "partition %d is ready already", partition))
        return false;
    rh_mpi_data data = partition_data(end, partition);
    if (end->packed != NULL)
        rh_mpi_gather_bytes(&data, end->packed + piece(end, partition, end->partitions).first);
    end->is_done[partition] = true;
    end->done_count++;
    range messages = overlapped(partition, end->partitions, end->messages);
    for (MPI_Count i = messages.first; i < messages.end; i++) {
        data = message_data(end, i);
        if (are_ready(end, overlapped(i, end->messages, end->partitions)))
            rh_mpi_add_send(&end->request, end->pair->comm, end->peer, end->first_tag + (int)i, &data);
    }
    return true;
}

bool rh_mpi_pready_range(int first, int last, MPI_Request inspected) {
    bool is_well =
        rh_mpi_require(first <= last, MPI_ERR_ARG, "the range from %d to %d runs backwards", first, last);
    for (long partition = first; partition <= last && is_well; partition++)
        is_well = rh_mpi_pready((int)partition, inspected);
    return is_well;
}

bool rh_mpi_pready_list(int length, const int *listed, MPI_Request inspected) {
    bool is_well = rh_mpi_is_array(listed, length, "partitions");
    for (int i = 0; i < length && is_well; i++)
        is_well = rh_mpi_pready(listed[i], inspected);
    return is_well;
}

bool rh_mpi_parrived(MPI_Request inspected, int partition, int *flag) {
    *flag = true;
    if (inspected == MPI_REQUEST_NULL)
        return true;
    partitioned *end = take_end(inspected, &RECEIVE);
    if (end == NULL || !is_partition(end, partition))
        return false;
    if (end->request.state != RH_REQUEST_PENDING || end->messages == 0)
        return true;
    range messages = overlapped(partition, end->partitions, end->messages);
    *flag = rh_mpi_test_parts(end->request.parts + messages.first, (int)(messages.end - messages.first));
    if (*flag)
        unpack_partition(end, partition);
    return true;
}
