/* What MPI 4.1 adds, the tools interface, and splits by hardware. The standard gives the expected values. */
#include "mpi.h"

#include "cases.h"

static void inspections(void) {
    int got[2] = {-1, -1};
    int indices[2];
    int count = 0;
    int flag = 0;
    int source = 0;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(&got[0], 1, MPI_INT, previous, 0, WORLD, &requests[0]);
    MPI_Irecv(&got[1], 1, MPI_INT, previous, 1, WORLD, &requests[1]);
    MPI_Send(&rank, 1, MPI_INT, next, 1, WORLD);
    while (!flag)
        MPI_Request_get_status_any(2, requests, indices, &flag, statuses);
    MPI_Status_get_source(statuses, &source);
    CHECK(indices[0] == 1 && got[1] == previous && source == previous);
    MPI_Request_get_status_some(2, requests, &count, indices, statuses);
    MPI_Request_get_status_all(2, requests, &flag, statuses);
    CHECK(count == 1 && indices[0] == 1 && !flag && requests[1] != MPI_REQUEST_NULL);
    MPI_Barrier(WORLD);
    MPI_Send(&rank, 1, MPI_INT, next, 0, WORLD);
    MPI_Waitall(2, requests, statuses);
    CHECK(statuses[0].MPI_TAG == 0 && statuses[1].MPI_TAG == 1);
    MPI_Status_set_source(statuses, 7);
    MPI_Status_set_tag(statuses, 8);
    MPI_Status_set_error(statuses, MPI_ERR_TAG);
    CHECK(statuses->MPI_SOURCE == 7 && statuses->MPI_TAG == 8 && statuses->MPI_ERROR == MPI_ERR_TAG);
}

static int can_buffer(int count, MPI_Comm comm) {
    int values[100] = {0};
    int code = MPI_Bsend(values, count, MPI_INT, 0, 0, comm);
    if (code == MPI_SUCCESS)
        MPI_Recv(values, count, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
    return code == MPI_SUCCESS;
}

static void buffers(void) {
    char room[200];
    void *automatic = MPI_BUFFER_AUTOMATIC; /* NOLINT(performance-no-int-to-ptr) */
    void *given = NULL;
    int bytes = 0;
    MPI_Session session;
    MPI_Group self;
    MPI_Comm parent;
    MPI_Comm comm;
    MPI_Request request;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://SELF", &self);
    MPI_Comm_create_from_group(self, "self", MPI_INFO_NULL, MPI_ERRORS_RETURN, &parent);
    MPI_Comm_dup(parent, &comm);
    CHECK(!can_buffer(1, comm));
    MPI_Session_attach_buffer(session, automatic, 0);
    MPI_Comm_attach_buffer(comm, room, sizeof room);
    CHECK(can_buffer(10, comm) && !can_buffer(100, comm) && can_buffer(100, parent));
    MPI_Comm_iflush_buffer(comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_detach_buffer(comm, &given, &bytes);
    CHECK(given == room && bytes == sizeof room && can_buffer(100, comm));
    MPI_Session_detach_buffer(session, &given, &bytes);
    CHECK(given == automatic && !can_buffer(1, comm));
    MPI_Comm_free(&comm);
    MPI_Comm_free(&parent);
    MPI_Group_free(&self);
    MPI_Session_finalize(&session);
}

static void removed_errors(void) {
    int class = 0;
    int code = 0;
    MPI_Datatype pair;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Add_error_class(&class);
    MPI_Add_error_code(class, &code);
    MPI_Add_error_string(code, "too warm");
    CHECK(MPI_Remove_error_class(class) != MPI_SUCCESS && MPI_Remove_error_code(code) != MPI_SUCCESS);
    CHECK(MPI_Remove_error_string(code) == MPI_SUCCESS && MPI_Remove_error_code(code) == MPI_SUCCESS);
    CHECK(MPI_Remove_error_class(class) == MPI_SUCCESS && MPI_Error_class(code, &class) != MPI_SUCCESS);
    MPI_Type_get_value_index(MPI_DOUBLE, MPI_INT, &pair);
    CHECK(pair == MPI_DOUBLE_INT);
}

static void tools(void) {
    int count = -1;
    MPI_T_pvar_session session;
    CHECK(MPI_T_cvar_get_num(&count) == MPI_T_ERR_NOT_INITIALIZED && count == 0);
    CHECK(MPI_T_init_thread(MPI_THREAD_SINGLE, &count) == MPI_SUCCESS);
    count = -1;
    CHECK(MPI_T_pvar_get_num(&count) == MPI_SUCCESS && count == 0);
    CHECK(MPI_T_cvar_get_index("eager", &count) == MPI_T_ERR_INVALID_NAME);
    CHECK(MPI_T_category_get_cvars(0, 1, &count) == MPI_T_ERR_INVALID_INDEX);
    CHECK(MPI_T_pvar_session_create(&session) == MPI_SUCCESS);
    CHECK(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES) == MPI_SUCCESS);
    CHECK(MPI_T_pvar_session_free(&session) == MPI_SUCCESS && session == MPI_T_PVAR_SESSION_NULL);
    CHECK(MPI_T_finalize() == MPI_SUCCESS);
    CHECK(MPI_T_finalize() == MPI_T_ERR_NOT_INITIALIZED);
}

static void show_part(const char *resource, MPI_Comm part) {
    int members[RANKS];
    int size = 0;
    if (part != MPI_COMM_NULL) {
        MPI_Comm_size(part, &size);
        MPI_Allgather(&rank, 1, MPI_INT, members, 1, MPI_INT, part);
    }
    if (rank == 0)
        show_ints(resource, members, size);
}

/* Shows who shares each level with rank 0, and then the levels that unguided splits go through. */
static void show_resources(void) {
    static const char *const KEYS[] = {"hwloc://Machine", "hwloc://Package", "hwloc://NUMANode",
                                       "hwloc://Core"};
    char values[LENGTH(KEYS)][8];
    MPI_Info info;
    MPI_Get_hw_resource_info(&info);
    for (int i = 0; i < LENGTH(KEYS); i++)
        MPI_Info_get_string(info, KEYS[i], &(int){sizeof *values}, values[i], &(int){0});
    if (rank == 0)
        show("%s %s %s %s", values[0], values[1], values[2], values[3]);
    MPI_Info_free(&info);
}

static void hardware(void) {
    static const char *const RESOURCES[] = {"mpi_shared_memory", "hwloc://Package", "NUMANode", "core",
                                            "moon"};
    MPI_Info info;
    MPI_Comm part;
    MPI_Info_create(&info);
    for (int i = 0; i < LENGTH(RESOURCES); i++) {
        MPI_Info_set(info, "mpi_hw_resource_type", RESOURCES[i]);
        MPI_Comm_split_type(WORLD, i % 2 ? MPI_COMM_TYPE_RESOURCE_GUIDED : MPI_COMM_TYPE_HW_GUIDED, 0, info,
                            &part);
        show_part(RESOURCES[i], part);
    }
    for (part = WORLD; part != MPI_COMM_NULL;) {
        char resource[40];
        MPI_Info_set(info, "mpi_hw_resource_type", "nothing");
        MPI_Comm_split_type(part, MPI_COMM_TYPE_HW_UNGUIDED, 0, info, &part);
        MPI_Info_get_string(info, "mpi_hw_resource_type", &(int){sizeof resource}, resource, &(int){0});
        show_part(resource, part);
    }
    show_resources();
    MPI_Info_free(&info);
}

/* Rank 0 has one of four partitions of 1 MB ready every 10 ms, and rank 1 shows when each arrives. */
static void early_partitions(void) {
    static char bytes[4000000];
    MPI_Request request;
    if (rank == 0)
        MPI_Psend_init(bytes, 4, 1000000, MPI_BYTE, 1, 0, WORLD, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(bytes, 4, 1000000, MPI_BYTE, rank == 1 ? 0 : MPI_PROC_NULL, 0, WORLD, MPI_INFO_NULL,
                       &request);
    MPI_Start(&request);
    for (int part = 0; part < 4 && rank == 0; part++) {
        pause_for(10);
        MPI_Pready(part, request);
    }
    for (int part = 0; part < 4 && rank == 1; part++) {
        for (int has_arrived = 0; !has_arrived;)
            MPI_Parrived(request, part, &has_arrived);
        show("%.0f ms", 1e3 * MPI_Wtime());
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}

static void misused_partitions(void) {
    int values[8] = {0};
    MPI_Request request;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    CHECK(MPI_Precv_init(values, 2, 2, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_INFO_NULL, &request) ==
          MPI_ERR_RANK);
    if (rank % 2 == 1) {
        MPI_Precv_init(values, 2, 2, MPI_INT, rank - 1, 0, WORLD, MPI_INFO_NULL, &request);
        MPI_Start(&request);
        CHECK(MPI_Pready(0, request) == MPI_ERR_REQUEST);
        CHECK(MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_ERR_TRUNCATE);
    } else {
        MPI_Psend_init(values, 2, 4, MPI_INT, rank + 1, 0, WORLD, MPI_INFO_NULL, &request);
        CHECK(MPI_Pready(0, request) == MPI_ERR_REQUEST);
        MPI_Start(&request);
        CHECK(MPI_Pready(2, request) == MPI_ERR_ARG && MPI_Pready(1, request) == MPI_SUCCESS);
        CHECK(MPI_Pready(1, request) == MPI_ERR_ARG && MPI_Request_free(&request) == MPI_ERR_REQUEST);
        MPI_Pready(0, request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    const named_case cases[] = {
        CASE(inspections), CASE(buffers),          CASE(removed_errors),    CASE(tools),
        CASE(hardware),    CASE(early_partitions), CASE(misused_partitions)};
    return run_case(cases, LENGTH(cases), argv[1]);
}
