/* What MPI 4.0 adds. MPICH 4.0.2 is the oracle, but for the parts that it lacks. */
#include "cases.h"

static void send_receives(void) {
    enum {
        MANY = 100000
    };
    static int sent[MANY];
    static int got[MANY];
    MPI_Request requests[2];
    MPI_Status statuses[2];
    int few[3];
    fill(sent, MANY, rank);
    fill(few, 3, 10 * rank);
    MPI_Isendrecv(sent, MANY, MPI_INT, next, 1, got, MANY, MPI_INT, previous, 1, WORLD, &requests[0]);
    MPI_Isendrecv_replace(few, 3, MPI_INT, previous, 2, next, 2, WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    CHECK(is_filled(got, MANY, previous) && is_filled(few, 3, 10 * next));
    MPI_Isendrecv_replace(sent, MANY, MPI_INT, next, 3, previous, 3, WORLD, &requests[0]);
    for (int is_done = 0; !is_done;)
        MPI_Test(&requests[0], &is_done, MPI_STATUS_IGNORE);
    CHECK(is_filled(sent, MANY, previous));
#if !defined MPICH_NUMVERSION || MPICH_NUMVERSION >= 50000000 /* earlier ones leave the statuses wrong */
    CHECK(statuses[0].MPI_SOURCE == previous && statuses[1].MPI_TAG == 2 && ints_in(&statuses[0]) == MANY);
#endif
}

/* Sends 24 numbers twice, every `step`th of a row, cut in one way at the sender and in another at the
 * receiver. */
static void send_in_partitions(int sent_parts, int received_parts, int step, int receiver_is_first) {
    int row[48];
    MPI_Request request;
    MPI_Datatype spaced;
    int sends = rank % 2 == 0;
    int parts = sends ? sent_parts : received_parts;
    MPI_Type_create_resized(MPI_INT, 0, step * (MPI_Aint)sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    pause_for(sends == receiver_is_first ? 2 : 0);
    if (sends)
        MPI_Psend_init(row, parts, 24 / parts, spaced, rank + 1, 5, WORLD, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(row, parts, 24 / parts, spaced, rank - 1, 5, WORLD, MPI_INFO_NULL, &request);
    MPI_Type_free(&spaced);
    for (int round = 0; round < 2; round++) {
        MPI_Status status;
        fill(row, 48, sends ? 100 * round : -100);
        MPI_Start(&request);
        for (int part = parts - 1; sends && part >= 0; part--)
            MPI_Pready(part, request);
        for (int has_arrived = sends; !has_arrived;)
            MPI_Parrived(request, 0, &has_arrived);
        CHECK(row[0] == 100 * round);
        MPI_Wait(&request, &status);
        for (int i = 0; !sends && i < 24 * step; i++)
            CHECK(row[i] == i + (i % step == 0 ? 100 * round : -100));
        CHECK(sends || (status.MPI_SOURCE == rank - 1 && status.MPI_TAG == 5 && ints_in(&status) == 24));
    }
    MPI_Request_free(&request);
    MPI_Barrier(WORLD);
}

static void partitions(void) {
    static const int CUTS[] = {1, 2, 3, 8, 12, 24};
    for (int trial = 0; trial < 24; trial++) {
        int sent_parts = CUTS[below(LENGTH(CUTS))];
        send_in_partitions(sent_parts, CUTS[below(LENGTH(CUTS))], 1 + trial % 2, trial / 2 % 2);
    }
}

static void partitions_match_in_order(void) {
    int values[2][4] = {{0}};
    int plain = rank;
    MPI_Request requests[2];
    for (int i = 0; i < 2; i++) {
        fill(values[i], 4, rank % 2 == 0 ? 10 * i : -9);
        if (rank % 2 == 0)
            MPI_Psend_init(values[i], 4, 1, MPI_INT, rank + 1, 0, WORLD, MPI_INFO_NULL, &requests[i]);
        else
            MPI_Precv_init(values[i], 2, 2, MPI_INT, rank - 1, 0, WORLD, MPI_INFO_NULL, &requests[i]);
    }
    MPI_Startall(2, requests);
    if (rank % 2 == 0) {
        MPI_Pready_range(0, 3, requests[1]);
        MPI_Pready_list(4, (int[]){2, 0, 3, 1}, requests[0]);
    }
    MPI_Sendrecv_replace(&plain, 1, MPI_INT, rank ^ 1, 0, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD,
                         MPI_STATUS_IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    CHECK(is_filled(values[0], 4, 0) && is_filled(values[1], 4, 10) && plain == (rank ^ 1));
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void show_contents(MPI_Datatype type, int expected) {
    MPI_Count lengths[4];
    MPI_Count large[12];
    MPI_Count size = 0;
    MPI_Count bounds[2];
    MPI_Aint addresses[4];
    MPI_Datatype types[2];
    int integers[16];
    int combiner = 0;
    MPI_Type_get_envelope_c(type, &lengths[0], &lengths[1], &lengths[2], &lengths[3], &combiner);
    MPI_Type_get_contents_c(type, 16, 4, 12, 2, integers, addresses, large, types);
    /* The constants among these have other numbers in each binary interface. */
    if (combiner == MPI_COMBINER_DARRAY) {
        CHECK(integers[3] == MPI_DISTRIBUTE_BLOCK && integers[4] == MPI_DISTRIBUTE_DFLT_DARG);
        integers[3] = integers[4] = 0;
    }
    if (combiner == MPI_COMBINER_DARRAY || combiner == MPI_COMBINER_SUBARRAY)
        CHECK(integers[--lengths[0]] == MPI_ORDER_C);
    CHECK(combiner == expected);
    MPI_Type_size_c(type, &size);
    MPI_Type_get_extent_c(type, &bounds[0], &bounds[1]);
    show("%ld addresses, %ld types, %ld bytes in %ld from %ld", lengths[1], lengths[3], size, bounds[1],
         bounds[0]);
    show_ints("integers", integers, (int)lengths[0]);
    for (int i = 0; i < lengths[2]; i++)
        show("count %d is %ld", i, large[i]);
    MPI_Type_free(&type);
}

static void large_datatypes(void) {
    const MPI_Count many = 5000000000;
    MPI_Count lengths[] = {many, 3};
    MPI_Count starts[] = {8, 16 * many};
    MPI_Datatype made[11];
    MPI_Type_contiguous_c(many, MPI_INT, &made[0]);
    MPI_Type_vector_c(2, many, many + 1, MPI_INT, &made[1]);
    MPI_Type_create_hvector_c(2, 3, 4 * many, MPI_INT, &made[2]);
    MPI_Type_indexed_c(2, lengths, starts, MPI_INT, &made[3]);
    MPI_Type_create_hindexed_c(2, lengths, starts, MPI_INT, &made[4]);
    MPI_Type_create_indexed_block_c(2, many, starts, MPI_INT, &made[5]);
    MPI_Type_create_hindexed_block_c(2, many, starts, MPI_INT, &made[6]);
    MPI_Type_create_struct_c(2, lengths, starts, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &made[7]);
    MPI_Type_create_subarray_c(2, (MPI_Count[]){many + 9, 7}, lengths, (MPI_Count[]){9, 1}, MPI_ORDER_C,
                               MPI_INT, &made[8]);
    MPI_Type_create_darray_c(RANKS, rank, 1, (MPI_Count[]){1000}, (int[]){MPI_DISTRIBUTE_BLOCK},
                             (int[]){MPI_DISTRIBUTE_DFLT_DARG}, (int[]){RANKS}, MPI_ORDER_C, MPI_INT,
                             &made[9]);
    MPI_Type_create_resized_c(MPI_INT, -many, 2 * many, &made[10]);
    const int combiners[] = {MPI_COMBINER_CONTIGUOUS,     MPI_COMBINER_VECTOR,   MPI_COMBINER_HVECTOR,
                             MPI_COMBINER_INDEXED,        MPI_COMBINER_HINDEXED, MPI_COMBINER_INDEXED_BLOCK,
                             MPI_COMBINER_HINDEXED_BLOCK, MPI_COMBINER_STRUCT,   MPI_COMBINER_SUBARRAY,
                             MPI_COMBINER_DARRAY,         MPI_COMBINER_RESIZED};
    for (int i = 0; i < LENGTH(made); i++)
        show_contents(made[i], combiners[i]);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature */
static void add_large(void *in, void *inout, MPI_Count *count, MPI_Datatype *type) {
    for (MPI_Count i = 0; i < *count && *type == MPI_INT; i++)
        ((int *)inout)[i] += ((int *)in)[i];
}

static void large_counts(void) {
    int values[3];
    int sums[3];
    char packed[32];
    MPI_Count position = 0;
    MPI_Count bytes = 0;
    MPI_Op op;
    fill(values, 3, rank);
    MPI_Op_create_c(add_large, 1, &op);
    MPI_Allreduce_c(values, sums, 3, MPI_INT, op, WORLD);
    MPI_Op_free(&op);
    CHECK(sums[0] == 6 && sums[2] == 14);
    MPI_Pack_c(values, 3, MPI_INT, packed, sizeof packed, &position, WORLD);
    MPI_Pack_external_c("external32", values, 3, MPI_INT, packed, sizeof packed, &position);
    CHECK(position == 24 && packed[15] == rank);
    position = 0;
    MPI_Unpack_c(packed, sizeof packed, &position, sums, 3, MPI_INT, WORLD);
    MPI_Unpack_external_c("external32", packed, sizeof packed, &position, values, 3, MPI_INT);
    CHECK(is_filled(sums, 3, rank) && is_filled(values, 3, rank));
    MPI_Pack_size_c(3000000000, MPI_DOUBLE, WORLD, &bytes);
    CHECK(bytes == 24000000000);
}

static void show_hint(MPI_Info info, const char *key) {
    char value[40] = "";
    int is_there = 0;
    MPI_Info_get_string(info, key, &(int){sizeof value}, value, &is_there);
    show("%s: %s", key, is_there ? value : "none");
}

static void hints(void) {
    MPI_Info info;
    MPI_Comm copies[2];
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_assert_no_any_tag", "true");
    MPI_Info_set(info, "flavour", "mint");
    MPI_Comm_dup_with_info(WORLD, info, &copies[0]);
    MPI_Info_free(&info);
    MPI_Comm_dup(copies[0], &copies[1]);
    for (int i = 0; i < 2; i++) {
        MPI_Comm_get_info(copies[i], &info);
        show_hint(info, "mpi_assert_no_any_tag");
        show_hint(info, "flavour");
        MPI_Info_free(&info);
        MPI_Comm_free(&copies[i]);
    }
}

static int session_failures;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature */
static void count_failure(MPI_Session *session, int *code, ...) {
    session_failures += *session != MPI_SESSION_NULL && *code != MPI_SUCCESS;
}

static void process_sets(void) {
    MPI_Session session;
    MPI_Errhandler handler;
    MPI_Group all;
    MPI_Group own;
    MPI_Info info;
    MPI_Comm comm;
    int count = 0;
    MPI_Session_create_errhandler(count_failure, &handler);
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    MPI_Session_get_num_psets(session, MPI_INFO_NULL, &count);
    for (int i = 0; i < count; i++) {
        char name[MPI_MAX_PSET_NAME_LEN];
        MPI_Session_get_nth_pset(session, MPI_INFO_NULL, i, &(int){sizeof name}, name);
        MPI_Session_get_pset_info(session, name, &info);
        show("%s", name);
        show_hint(info, "mpi_size");
        MPI_Info_free(&info);
    }
    MPI_Group_from_session_pset(session, "mpi://WORLD", &all);
    MPI_Comm_create_from_group(all, "all", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
    MPI_Allreduce(&rank, &count, 1, MPI_INT, MPI_SUM, comm);
    CHECK(count == 6);
    MPI_Comm_free(&comm);
#if MPI_VERSION * 10 + MPI_SUBVERSION > 40
    MPI_Group others;
    MPI_Group_range_incl(all, 1, (int[][3]){{rank % 2, RANKS - 1, 2}}, &own);
    MPI_Group_difference(all, own, &others);
    MPI_Intercomm_create_from_groups(own, 0, others, 0, "halves", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
    MPI_Allreduce(&rank, &count, 1, MPI_INT, MPI_SUM, comm);
    CHECK(count == (rank % 2 == 0 ? 1 + 3 : 0 + 2));
    int error_class = MPI_SUCCESS;
    MPI_Error_class(MPI_Send(&rank, 1, MPI_INT, 2, 0, comm), &error_class);
    CHECK(error_class == MPI_ERR_RANK);
    MPI_Comm_free(&comm);
    MPI_Group_free(&own);
    MPI_Group_free(&others);
    MPI_Session_set_errhandler(session, handler);
    MPI_Error_class(MPI_Group_from_session_pset(session, "mpi://MOON", &own), &error_class);
    CHECK(error_class == MPI_ERR_ARG && session_failures == 1);
#endif
    MPI_Errhandler_free(&handler);
    MPI_Group_free(&all);
    MPI_Session_finalize(&session);
    CHECK(session == MPI_SESSION_NULL);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    const named_case cases[] = {CASE(send_receives),   CASE(partitions),   CASE(partitions_match_in_order),
                                CASE(large_datatypes), CASE(large_counts), CASE(hints),
                                CASE(process_sets)};
    return run_case(cases, LENGTH(cases), argv[1]);
}
