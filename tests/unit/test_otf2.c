/* Archives written through libotf2, with the records that Score-P gives each call, for what no public sample
 * has. A tick is a microsecond. */
#include "suites.h"

#include "trace/native/native.h"
#include "trace/otf2/otf2.h"

#include <ftw.h>
#include <otf2/otf2.h>
#include <stdio.h>

enum {
    RANKS = 3,
    WORLD = 0,  /* communicators */
    PAIR = 1,   /* ranks 2 and 0 */
    BRIDGE = 2, /* that pair, with rank 1 */
    PAIR_GROUP = 2,
    WINDOW = 0,
    MPI_HANDLE = 0, /* of a file on the world */
    POSIX_HANDLE = 1,
    OFFSET_ATTRIBUTE = 0,
};

static OTF2_EvtWriter *events;
static GPtrArray *regions;
static OTF2_TimeStamp now;
static bool is_ring; /* the topology of the world, which is otherwise a line */

#define EVENT(record, ...) OTF2_EvtWriter_##record(events, NULL, now, __VA_ARGS__)
#define CALL(name, ...) (EVENT(Enter, region(name)), __VA_ARGS__, EVENT(Leave, region(name)))
#define EMPTY(name) CALL(name, (void)0)
#define COLLECTIVE(name, op, ...) CALL(name, EVENT(MpiCollectiveEnd, OTF2_COLLECTIVE_OP_##op, __VA_ARGS__))
#define NO_ROOT OTF2_COLLECTIVE_ROOT_NONE

static uint32_t region(const char *name) {
    guint index = regions->len;
    if (!g_ptr_array_find_with_equal_func(regions, name, g_str_equal, &index))
        g_ptr_array_add(regions, (void *)name);
    return index;
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller,
                                   bool is_last) {
    return OTF2_FLUSH;
}

static void write_definitions(OTF2_GlobalDefWriter *writer, const uint64_t *counts) {
    OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000, 0, now, OTF2_UNDEFINED_TIMESTAMP);
    for (guint i = 0; i < regions->len; i++) {
        OTF2_GlobalDefWriter_WriteString(writer, i, regions->pdata[i]);
        OTF2_GlobalDefWriter_WriteRegion(
            writer, i, i, i, i, OTF2_REGION_ROLE_FUNCTION,
            g_str_has_prefix(regions->pdata[i], "MPI_") ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER, 0, 0, 0, 0);
    }
    for (uint64_t rank = 0; rank < RANKS; rank++)
        OTF2_GlobalDefWriter_WriteLocation(writer, 70 - rank, 0, OTF2_LOCATION_TYPE_CPU_THREAD, counts[rank],
                                           0);
    const uint64_t members[][RANKS] = {{70, 69, 68}, {0, 1, 2}, {2, 0}, {1}};
    const uint32_t sizes[] = {3, 3, 2, 1};
    for (uint32_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        OTF2_GlobalDefWriter_WriteGroup(writer, i, 0,
                                        i == 0 ? OTF2_GROUP_TYPE_COMM_LOCATIONS : OTF2_GROUP_TYPE_COMM_GROUP,
                                        OTF2_PARADIGM_MPI, 0, sizes[i], members[i]);
    OTF2_GlobalDefWriter_WriteComm(writer, WORLD, 0, 1, OTF2_UNDEFINED_COMM, 0);
    OTF2_GlobalDefWriter_WriteComm(writer, PAIR, 0, PAIR_GROUP, WORLD, 0);
    OTF2_GlobalDefWriter_WriteInterComm(writer, BRIDGE, 0, PAIR_GROUP, 3, WORLD, 0);
    OTF2_GlobalDefWriter_WriteRmaWin(writer, WINDOW, 0, WORLD, 0);
    OTF2_GlobalDefWriter_WriteCartDimension(writer, 0, 0, 1, OTF2_CART_PERIODIC_FALSE);
    OTF2_GlobalDefWriter_WriteCartDimension(writer, 1, 0, RANKS, is_ring);
    OTF2_GlobalDefWriter_WriteCartTopology(writer, 0, 0, WORLD, 2, (OTF2_CartDimensionRef[]){0, 1});
}

static void write_io_definitions(OTF2_GlobalDefWriter *writer) {
    const char *const names[] = {[MPI_HANDLE] = "MPI-IO", [POSIX_HANDLE] = "POSIX", "Offset"};
    for (uint32_t i = 0; i < G_N_ELEMENTS(names); i++)
        OTF2_GlobalDefWriter_WriteString(writer, regions->len + i, names[i]);
    OTF2_GlobalDefWriter_WriteAttribute(writer, OFFSET_ATTRIBUTE, regions->len + 2, 0, OTF2_TYPE_UINT64);
    for (uint32_t i = MPI_HANDLE; i <= POSIX_HANDLE; i++) {
        OTF2_GlobalDefWriter_WriteIoParadigm(writer, i, regions->len + i, 0, OTF2_IO_PARADIGM_CLASS_PARALLEL,
                                             0, 0, NULL, NULL, NULL);
        OTF2_GlobalDefWriter_WriteIoHandle(writer, i, 0, OTF2_UNDEFINED_IO_FILE, i, 0, WORLD,
                                           OTF2_UNDEFINED_IO_HANDLE);
    }
}

static void write_archive(const char *folder, void (*program)(uint32_t rank)) {
    static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
    OTF2_Archive *archive =
        OTF2_Archive_Open(folder, "t", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MIN,
                          OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_SetCreator(archive, "Score-P 8.4");
    OTF2_Archive_OpenEvtFiles(archive);
    regions = g_ptr_array_new();
    uint64_t counts[RANKS];
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        events = OTF2_Archive_GetEvtWriter(archive, 70 - rank);
        now = 0;
        CALL("MPI_Init", now += 1000);
        program(rank);
        CALL("MPI_Finalize", now += 1000);
        OTF2_EvtWriter_GetNumberOfEvents(events, &counts[rank]);
        OTF2_Archive_CloseEvtWriter(archive, events);
    }
    OTF2_Archive_CloseEvtFiles(archive);
    write_definitions(OTF2_Archive_GetGlobalDefWriter(archive), counts);
    write_io_definitions(OTF2_Archive_GetGlobalDefWriter(archive));
    OTF2_Archive_Close(archive);
    g_ptr_array_unref(regions);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    return remove(path);
}

/* Each of `parts`, which ends with NULL, must be in the trace's text. */
static void assert_reads_as(void (*program)(uint32_t rank), const char *const *parts) {
    g_autofree char *folder = g_dir_make_tmp("rehearse-test-XXXXXX", NULL);
    g_autofree char *anchor = g_build_filename(folder, "t.otf2", NULL);
    g_autofree char *path = g_build_filename(folder, "t.trace", NULL);
    write_archive(folder, program);
    g_autoptr(GError) error = NULL;
    g_autoptr(rh_source) source = rh_otf2_read(anchor, NULL, &error);
    ck_assert_msg(source != NULL && rh_text_write(source, path, NULL, &error), "%s", error->message);
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(path, &text, NULL, NULL));
    nftw(folder, remove_entry, 4, FTW_DEPTH);
    for (; *parts != NULL; parts++)
        ck_assert_msg(strstr(text, *parts) != NULL, "no\n%s\nin\n%s", *parts, text);
}

#define READS_AS(program, ...) assert_reads_as(program, (const char *[]){__VA_ARGS__, NULL})

static void timed(uint32_t rank) {
    EVENT(Enter, region("solve"));
    now += 5;
    CALL("MPI_Pack", now += 2);
    CALL("MPI_Barrier", now += 400,
         EVENT(MpiCollectiveEnd, OTF2_COLLECTIVE_OP_BARRIER, WORLD, NO_ROOT, 0, 0));
    now += 1;
    EVENT(BufferFlush, now + 50);
    now += 53;
    EVENT(MeasurementOnOff, OTF2_MEASUREMENT_OFF);
    now += 9000;
    EVENT(MeasurementOnOff, OTF2_MEASUREMENT_ON);
    EVENT(Leave, region("solve"));
    EMPTY("MPI_Iallreduce");
}

START_TEST(computation_is_the_time_outside_communication_and_the_tracer) {
    READS_AS(timed, "0 enter \"solve\"\n0 compute 7000ns\n0 barrier at=solve\n",
             "0 barrier at=solve\n0 compute 4000ns at=solve/2\n0 leave \"solve\"\n1 ", "seconds=0.000461",
             "unrecorded MPI_Iallreduce calls=3", "pauses in the measurement (3) hid up to 9 ms");
}

static void messages(uint32_t rank) {
    if (rank > 0)
        return;
    CALL("MPI_Irecv", EVENT(MpiIrecvRequest, 0));
    CALL("MPI_Irecv", EVENT(MpiIrecvRequest, 1));
    CALL("MPI_Issend", EVENT(MpiIsend, 0, PAIR, 5, 64, 2));
    CALL("MPI_Test", EVENT(MpiRequestTest, 1));
    CALL("MPI_Testany", EVENT(MpiIrecv, 2, WORLD, 8, 16, 1));
    CALL("MPI_Waitall", EVENT(MpiIsendComplete, 2), EVENT(MpiRequestCancelled, 0));
    CALL("MPI_Sendrecv", EVENT(MpiSend, 1, WORLD, 3, 10), EVENT(MpiRecv, 2, WORLD, 4, 20));
    CALL("MPI_Sendrecv", EVENT(MpiSend, 1, WORLD, 0, 10));
    EMPTY("MPI_Iprobe");
    EMPTY("MPI_Iprobe");
    CALL("MPI_Recv", EVENT(MpiRecv, 0, BRIDGE, 0, 1));
    CALL("MPI_Irecv", EVENT(MpiIrecvRequest, 3));
}

START_TEST(receives_learn_their_outcome_later) {
    READS_AS(messages,
             "0 irecv from=null bytes=0 req=1 cancelled\n0 irecv from=2 tag=8 bytes=16 req=2\n"
             "0 issend to=0 bytes=64 tag=5 comm=c2 req=3\n0 wait req=2 chosen polled\n0 wait req=3,1\n"
             "0 sendrecv to=1 bytes=10 tag=3 from=2 recv_tag=4 recv_bytes=20\n"
             "0 sendrecv to=1 bytes=10 from=null recv_bytes=0\n0 probe from=0 comm=c3 polled\n0 recv from=0 "
             "bytes=1 comm=c3\n",
             "comm c3 ranks=2,0 remote=1", "receives that never completed (1)");
}

/* Rank r's block is 8 (r + 1) bytes where blocks differ, and otherwise 40. The root is 1. */
static void collectives_with(uint32_t rank, uint64_t counted) {
    const uint64_t own = 8 * ((uint64_t)rank + 1), block = 40, self = counted - (RANKS - 1);
    const uint64_t all = 48 - (1 - self) * own, kept = rank != 1 || self;
    COLLECTIVE("MPI_Reduce", REDUCE, WORLD, 1, kept * block, rank == 1 ? counted * block : 0);
    COLLECTIVE("MPI_Scatter", SCATTER, WORLD, 1, rank == 1 ? counted * block : 0, kept * block);
    COLLECTIVE("MPI_Allreduce", ALLREDUCE, WORLD, NO_ROOT, counted * block, counted * block);
    COLLECTIVE("MPI_Allgatherv", ALLGATHERV, WORLD, NO_ROOT, counted * own, all);
    COLLECTIVE("MPI_Reduce_scatter", REDUCE_SCATTER, WORLD, NO_ROOT, all, counted * own);
    COLLECTIVE("MPI_Scan", SCAN, WORLD, NO_ROOT, (counted - rank) * block, (rank + self) * block);
    COLLECTIVE("MPI_Gatherv", GATHERV, WORLD, 1, kept * own, rank == 1 ? all : 0);
    COLLECTIVE("MPI_Scatterv", SCATTERV, WORLD, 1, rank == 1 ? all : 0, kept * own);
}

static void collectives(uint32_t rank) {
    collectives_with(rank, RANKS);
}

static void collectives_in_place(uint32_t rank) {
    collectives_with(rank, RANKS - 1);
}

START_TEST(blocks_are_worked_back_from_traffic) {
    READS_AS(
        _i ? collectives_in_place : collectives,
        "1 reduce root=1 bytes=40 element=8\n1 scatter root=1 bytes=40\n1 allreduce bytes=40 element=8\n"
        "1 allgatherv bytes=8,16,24\n1 reduce_scatter bytes=8,16,24 element=8\n1 scan bytes=40 element=8\n",
        _i ? "send=0 recv=8,0,24\n1 scatterv root=1 send=8,0,24 recv=0\n"
           : "send=16 recv=8,16,24\n1 scatterv root=1 send=8,16,24 recv=16\n",
        "2 scan bytes=40 element=8\n2 gatherv root=1 send=24\n2 scatterv root=1 recv=24\n");
}

static void doubtful(uint32_t rank) {
    COLLECTIVE("MPI_Allgatherv", ALLGATHERV, WORLD, NO_ROOT, 600, 600);
    CALL("MPI_File_set_atomicity", now += 1000);
}

START_TEST(what_the_records_leave_open_is_noted) {
    READS_AS(doubtful, "also fit MPI_IN_PLACE", "unrecorded MPI_File_set_atomicity calls=3");
}

/* The two non-blocking calls end in another order on rank 0. */
static void estimated(uint32_t rank) {
    const uint64_t sent[] = {300, 0, 600}, received[] = {450, 300, 150};
    CALL("MPI_Ialltoallv", EVENT(NonBlockingCollectiveRequest, 1));
    CALL("MPI_Iscatterv", EVENT(NonBlockingCollectiveRequest, 2));
    for (uint32_t turn = 0; turn < 2; turn++) {
        if ((turn == 0) == (rank == 0))
            CALL("MPI_Wait", EVENT(NonBlockingCollectiveComplete, OTF2_COLLECTIVE_OP_SCATTERV, WORLD, 0,
                                   rank == 0 ? 30 : 0, 1000, 2));
        else
            CALL("MPI_Wait", EVENT(NonBlockingCollectiveComplete, OTF2_COLLECTIVE_OP_ALLTOALLV, WORLD,
                                   NO_ROOT, sent[rank], received[rank], 1));
    }
    if (rank != 1)
        CALL("MPI_Comm_split", EVENT(CommCreate, PAIR),
             EVENT(MpiCollectiveEnd, OTF2_COLLECTIVE_OP_CREATE_HANDLE, WORLD, NO_ROOT, 0, 0));
    const uint32_t roots[] = {OTF2_COLLECTIVE_ROOT_THIS_GROUP, 0, OTF2_COLLECTIVE_ROOT_SELF};
    COLLECTIVE("MPI_Bcast", BCAST, BRIDGE, roots[rank], rank == 2 ? 12 : 0, rank == 1 ? 12 : 0);
}

START_TEST(what_is_estimated_is_said) {
    READS_AS(
        estimated,
        ("0 ialltoallv send=150,100,50 recv=150,0,300 req=2\n0 iscatterv root=0 send=10,10,10 recv=10 req=3\n"
         "0 wait req=3\n0 wait req=2\n0 comm_create new=c2\n0 bcast root=null comm=c3\n"),
        "2 ialltoallv send=300,200,100 recv=50,0,100 req=2\n", "2 bcast root=root bytes=12 comm=c3",
        "1 bcast root=0 bytes=12 comm=c3", "so those calls (3)", "more than the root sent (3)",
        "inter-communicators (2)");
}

static void one_sided(uint32_t rank) {
    const uint32_t all = OTF2_UNDEFINED_UINT32;
    CALL("MPI_Win_allocate",
         EVENT(RmaCollectiveEnd, OTF2_COLLECTIVE_OP_CREATE_HANDLE_AND_ALLOCATE, 0, WINDOW, all, 0, 0));
    CALL("MPI_Win_fence", EVENT(RmaCollectiveEnd, OTF2_COLLECTIVE_OP_BARRIER, 3, WINDOW, all, 0, 0));
    CALL("MPI_Win_post", EVENT(RmaGroupSync, OTF2_RMA_SYNC_LEVEL_PROCESS, WINDOW, PAIR_GROUP));
    CALL("MPI_Win_test", EVENT(RmaGroupSync, OTF2_RMA_SYNC_LEVEL_NONE, WINDOW, PAIR_GROUP));
    CALL("MPI_Win_test", EVENT(RmaGroupSync, 3, WINDOW, PAIR_GROUP));
    CALL("MPI_Win_lock", EVENT(RmaRequestLock, WINDOW, 2, 0, OTF2_LOCK_EXCLUSIVE));
    CALL("MPI_Put", EVENT(RmaPut, WINDOW, 2, 100, 7));
    CALL("MPI_Win_flush", EVENT(RmaOpCompleteNonBlocking, WINDOW, 7), EVENT(RmaOpCompleteRemote, WINDOW, 7));
    CALL("MPI_Win_unlock", EVENT(RmaReleaseLock, WINDOW, 2, 0));
    CALL("MPI_Win_lock_all", EVENT(RmaRequestLock, WINDOW, all, 0, OTF2_LOCK_SHARED));
    CALL("MPI_Rget", EVENT(RmaGet, WINDOW, 1, 50, 8));
    CALL("MPI_Wait", EVENT(RmaOpCompleteNonBlocking, WINDOW, 8));
    CALL("MPI_Accumulate", EVENT(RmaAtomic, WINDOW, 1, OTF2_RMA_ATOMIC_TYPE_ACCUMULATE, 16, 0, 9));
    CALL("MPI_Compare_and_swap", EVENT(RmaAtomic, WINDOW, 1, OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP, 4, 4, 9));
    CALL("MPI_Win_unlock_all", EVENT(RmaOpCompleteRemote, WINDOW, 9), EVENT(RmaReleaseLock, WINDOW, all, 0));
    CALL("MPI_Win_free",
         EVENT(RmaCollectiveEnd, OTF2_COLLECTIVE_OP_DESTROY_HANDLE_AND_DEALLOCATE, 0, WINDOW, all, 0, 0));
}

START_TEST(one_sided_records_become_window_actions) {
    READS_AS(
        one_sided,
        "0 win_allocate win=w0 bytes=0\n0 win_fence win=w0\n0 win_post win=w0 from=2,0\n0 win_wait win=w0 "
        "polled\n"
        "0 win_lock win=w0 to=2 exclusive\n0 put win=w0 to=2 bytes=100\n0 win_flush win=w0 to=2\n"
        "0 win_unlock win=w0 to=2\n0 win_lock_all win=w0\n0 rget win=w0 to=1 bytes=50 req=9\n0 wait req=9\n"
        "0 accumulate win=w0 to=1 bytes=16\n0 compare_and_swap win=w0 to=1 bytes=4\n"
        "0 win_unlock_all win=w0\n0 win_free win=w0\n");
}

/* Each rank sends 40 bytes to each neighbour, and then 8 (rank + 1). */
static void neighborly(uint32_t rank) {
    const uint64_t degree = is_ring || rank == 1 ? 2 : 1;
    COLLECTIVE("MPI_Neighbor_alltoall", ALLTOALL, WORLD, NO_ROOT, 40 * degree, 40 * degree);
    CALL("MPI_Ineighbor_allgatherv", EVENT(NonBlockingCollectiveRequest, 0));
    CALL("MPI_Wait", EVENT(NonBlockingCollectiveComplete, OTF2_COLLECTIVE_OP_ALLGATHERV, WORLD, NO_ROOT,
                           degree * 8 * (rank + 1), 0, 0));
    COLLECTIVE("MPI_Alltoall", ALLTOALL, WORLD, NO_ROOT, 120, 120);
}

START_TEST(neighbours_come_from_the_topology) {
    is_ring = _i;
    READS_AS(
        neighborly,
        is_ring ? "0 neighbor_alltoall to=2,1 from=2,1 send=40 recv=40,40\n"
                : "0 neighbor_alltoall to=1 from=1 send=40 recv=40\n",
        "1 ineighbor_allgather to=0,2 from=0,2 send=16 recv=8,24 req=1\n1 wait req=1\n1 alltoall bytes=40\n");
}

static void unrecorded(uint32_t rank) {
    if (rank == 0) {
        CALL("MPI_Send", EVENT(MpiSend, 0, PAIR, 5, 64));
        CALL("MPI_Wait", EVENT(MpiIsendComplete, 9));
        EMPTY("MPI_Send");
        CALL("MPI_Waitall", now += 2000);
    } else if (rank == 2) {
        EMPTY("MPI_Improbe");
        EMPTY("MPI_Imrecv");
        EMPTY("MPI_Wait");
    }
}

START_TEST(calls_without_a_record_are_repaired_or_named) {
    READS_AS(unrecorded, "2 probe from=1 tag=5 comm=c2 polled\n2 irecv from=1 tag=5 comm=c2 req=",
             "\n2 wait req=", "requests that no record began (1)",
             "up to 2 ms of a rank's time: MPI_Send (1), MPI_Waitall (1)");
}

#define BEGIN_IO(handle, mode, flags, bytes, id) \
    EVENT(IoOperationBegin, handle, OTF2_IO_OPERATION_MODE_##mode, OTF2_IO_OPERATION_FLAG_##flags, bytes, id)
#define END_IO(bytes, id) EVENT(IoOperationComplete, MPI_HANDLE, bytes, id)

static void begin_write_at(uint64_t offset, uint64_t bytes) {
    OTF2_AttributeList *attributes = OTF2_AttributeList_New();
    OTF2_AttributeList_AddUint64(attributes, OFFSET_ATTRIBUTE, offset);
    OTF2_EvtWriter_IoOperationBegin(events, attributes, now, MPI_HANDLE, OTF2_IO_OPERATION_MODE_WRITE,
                                    OTF2_IO_OPERATION_FLAG_COLLECTIVE, bytes, 1);
    OTF2_AttributeList_Delete(attributes);
}

static void file_io(uint32_t rank) {
    CALL("MPI_File_open", now += 3, EVENT(IoCreateHandle, MPI_HANDLE, OTF2_IO_ACCESS_MODE_READ_WRITE, 0, 0));
    CALL("MPI_File_write_at_all", begin_write_at(100 * (uint64_t)rank, 100),
         CALL("pwrite", BEGIN_IO(POSIX_HANDLE, WRITE, NONE, 300, 9)), now += 7, END_IO(100, 1));
    CALL("MPI_File_seek", EVENT(IoSeek, MPI_HANDLE, -10, OTF2_IO_SEEK_FROM_END, 290));
    CALL("MPI_File_read", BEGIN_IO(MPI_HANDLE, READ, NONE, 50, 2), END_IO(10, 2));
    CALL("MPI_File_write_shared", BEGIN_IO(MPI_HANDLE, WRITE, COLLECTIVE, 8, 3), END_IO(8, 3));
    EMPTY("MPI_File_sync");
    EMPTY("MPI_File_set_view");
    CALL("MPI_File_iread_all", BEGIN_IO(MPI_HANDLE, READ, NON_BLOCKING, 16, 4),
         EVENT(IoOperationIssued, MPI_HANDLE, 4));
    CALL("MPI_Wait", END_IO(16, 4));
    CALL("MPI_File_write_all_begin", BEGIN_IO(MPI_HANDLE, WRITE, NON_BLOCKING, 32, 5));
    CALL("MPI_File_write_all_end", END_IO(32, 5));
    CALL("MPI_File_close", EVENT(IoDestroyHandle, MPI_HANDLE));
}

START_TEST(mpi_io_is_kept_and_the_io_beneath_it_is_not) {
    READS_AS(
        file_io, "rehearse-trace 2\n", "comm c4 ranks=0-2\n",
        ("1 file_open comm=c4 took=3000ns\n1 file_write_all bytes=100 offset=100 comm=c4 took=7000ns\n"
         "1 file_metadata\n1 file_read bytes=10 offset=290 comm=c4\n1 file_write bytes=8 comm=c4 shared\n"
         "1 file_sync\n1 file_iread_all bytes=16 comm=c4 req=5 aggregated\n1 wait req=5\n"
         "1 file_write_all bytes=32 comm=c4 aggregated\n1 file_close comm=c4\n1 comm_free comm=c4\n"),
        "may go through a view (6)");
}

SUITE(otf2) {
    tcase_add_test(tests, mpi_io_is_kept_and_the_io_beneath_it_is_not);
    tcase_add_loop_test(tests, neighbours_come_from_the_topology, 0, 2);
    tcase_add_test(tests, calls_without_a_record_are_repaired_or_named);
    tcase_add_test(tests, computation_is_the_time_outside_communication_and_the_tracer);
    tcase_add_test(tests, receives_learn_their_outcome_later);
    tcase_add_loop_test(tests, blocks_are_worked_back_from_traffic, 0, 2);
    tcase_add_test(tests, what_the_records_leave_open_is_noted);
    tcase_add_test(tests, what_is_estimated_is_said);
    tcase_add_test(tests, one_sided_records_become_window_actions);
}
