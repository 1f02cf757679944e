/* Communicators of every origin, and the neighbourhood collectives. */
#include "cases.h"

/* The first rank of `comm` sends `count` ints to its last one, and all free it. */
static void use_once(MPI_Comm comm, int count, int first_in_world) {
    if (comm == MPI_COMM_NULL)
        return;
    int own, size, values[64];
    MPI_Comm_rank(comm, &own);
    MPI_Comm_size(comm, &size);
    fill(values, count, rank);
    if (own == 0) {
        MPI_Send(values, count, MPI_INT, size - 1, 0, comm);
    } else if (own == size - 1) {
        MPI_Recv(values, count, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
        CHECK(is_filled(values, count, first_in_world));
    }
    MPI_Comm_free(&comm);
}

static MPI_Group group_of(int count, const int *members) {
    MPI_Group world, group;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, count, members, &group);
    MPI_Group_free(&world);
    return group;
}

/* Each is freed before the next is made, so that they may all get the same handle. */
static void subsets(void) {
    MPI_Comm comm;
    MPI_Comm_split(WORLD, rank % 2, -rank, &comm);
    use_once(comm, 1, rank % 2 + 2);
    MPI_Comm_split(WORLD, rank > 0 ? 0 : MPI_UNDEFINED, 0, &comm);
    use_once(comm, 4, 1);
    MPI_Group group = group_of(2, (int[]){3, 0});
    MPI_Comm_create(WORLD, group, &comm);
    use_once(comm, 8, 3);
    MPI_Group_free(&group);
    if (rank == 1 || rank == 2) {
        group = group_of(2, (int[]){2, 1});
        MPI_Comm_create_group(WORLD, group, 0, &comm);
        use_once(comm, 16, 2);
        MPI_Group_free(&group);
    }
}

/* Messages with one tag on four communicators of the same ranks are received in reverse order. */
static void copies(void) {
    MPI_Comm comms[4] = {WORLD};
    MPI_Request requests[4];
    MPI_Comm_dup(WORLD, &comms[1]);
    MPI_Comm_idup(comms[1], &comms[2], &requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Comm_dup_with_info(WORLD, MPI_INFO_NULL, &comms[3]);
    int out[4], in[4];
    fill(out, 4, rank);
    for (int i = 0; i < 4; i++)
        MPI_Isend(out, i + 1, MPI_INT, next, 0, comms[i], &requests[i]);
    for (int i = 3; i >= 0; i--) {
        MPI_Recv(in, i + 1, MPI_INT, previous, 0, comms[i], MPI_STATUS_IGNORE);
        CHECK(is_filled(in, i + 1, previous));
    }
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    for (int i = 1; i < 4; i++)
        MPI_Comm_free(&comms[i]);
}

static void collectives_between_groups(MPI_Comm bridge) {
    int values[12], sums[2], is_alone = rank == 0;
    fill(values, 5, rank);
    int root = rank == 2 ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Bcast(values, 5, MPI_INT, is_alone ? 1 : root, bridge);
    CHECK(is_filled(values, 5, is_alone ? 2 : rank));
    MPI_Gather(&rank, 1, MPI_INT, values, 1, MPI_INT, is_alone ? MPI_ROOT : 0, bridge);
    CHECK(!is_alone || is_filled(values, 3, 1));
    MPI_Allreduce((int[]){rank, 1}, sums, 2, MPI_INT, MPI_SUM, bridge);
    CHECK(sums[0] == (is_alone ? 6 : 0) && sums[1] == (is_alone ? 3 : 1));
    int out[4];
    fill(out, 4, 4 * rank);
    MPI_Allgather(out, is_alone ? 1 : 4, MPI_INT, values, is_alone ? 4 : 1, MPI_INT, bridge);
    CHECK(is_alone ? is_filled(values, 12, 4) : values[0] == 0);
}

/* Rank 0 on one side, and the rest on the other. */
static void two_groups(void) {
    MPI_Comm side, bridge, merged;
    MPI_Comm_split(WORLD, rank > 0, 0, &side);
    MPI_Intercomm_create(side, 0, WORLD, rank > 0 ? 0 : 1, 5, &bridge);
    int value = rank;
    MPI_Status status;
    if (rank == 3)
        MPI_Send(&value, 1, MPI_INT, 0, 0, bridge);
    if (rank == 0) {
        MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, bridge, &status);
        CHECK(value == 3 && status.MPI_SOURCE == 2);
    }
    collectives_between_groups(bridge);
    MPI_Intercomm_merge(bridge, rank == 0, &merged);
    use_once(merged, 10, 1);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&side);
}

/* On a 2 by 2 grid without wrap-around, two of a rank's four neighbours are MPI_PROC_NULL. */
static void grid(void) {
    MPI_Comm square, row;
    MPI_Cart_create(WORLD, 2, (int[]){2, 2}, (int[]){0, 0}, 0, &square);
    int vertical = rank < 2 ? 1 : 0, horizontal = rank % 2 == 0 ? 3 : 2;
    int out[4][5], in[4][5], ranks[4];
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, ranks, 1, MPI_INT, square);
    CHECK(ranks[vertical] == (rank ^ 2) && ranks[horizontal] == (rank ^ 1));
    for (int side = 0; side < 4; side++)
        fill(out[side], 5, 10 * rank);
    MPI_Request request;
    MPI_Ineighbor_alltoall(out, 5, MPI_INT, in, 5, MPI_INT, square, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(is_filled(in[vertical], 5, 10 * (rank ^ 2)));
    int counts[] = {2, 2, 3, 3}, starts[] = {0, 5, 10, 15};
    MPI_Neighbor_alltoallv(out, counts, starts, MPI_INT, in, counts, starts, MPI_INT, square);
    CHECK(is_filled(in[horizontal], 3, 10 * (rank ^ 1)));
    MPI_Cart_sub(square, (int[]){0, 1}, &row);
    use_once(row, 7, rank / 2 * 2);
    MPI_Comm_free(&square);
}

/* A star whose edges lead to rank 0, and then a ring whose edges go both ways. */
static void graphs(void) {
    MPI_Comm star, ring;
    int out[4], in[8], weights[] = {1, 1, 1};
    fill(out, 4, 10 * rank);
    MPI_Dist_graph_create_adjacent(WORLD, rank == 0 ? 3 : 0, (int[]){3, 2, 1}, weights, rank > 0, (int[]){0},
                                   weights, MPI_INFO_NULL, 0, &star);
    MPI_Neighbor_allgatherv(out, rank, MPI_INT, in, (int[]){3, 2, 1}, (int[]){0, 3, 5}, MPI_INT, star);
    CHECK(rank > 0 || (is_filled(in, 3, 30) && is_filled(in + 3, 2, 20) && in[5] == 10));
    MPI_Comm_free(&star);

    MPI_Graph_create(WORLD, RANKS, (int[]){2, 4, 6, 8}, (int[]){1, 3, 2, 0, 3, 1, 0, 2}, 0, &ring);
    MPI_Aint starts[] = {0, 4 * sizeof(int)};
    MPI_Neighbor_alltoallw(out, (int[]){4, 1}, (MPI_Aint[]){0, 0}, (MPI_Datatype[]){MPI_INT, MPI_2INT}, in,
                           (int[]){1, 4}, starts, (MPI_Datatype[]){MPI_2INT, MPI_INT}, ring);
    CHECK(is_filled(in, 2, 10 * next) && is_filled(in + 4, 4, 10 * previous));
    MPI_Comm_free(&ring);
}

int main(int argc, char **argv) {
    const named_case cases[] = {CASE(subsets), CASE(copies), CASE(two_groups), CASE(grid), CASE(graphs)};
    MPI_Init(&argc, &argv);
    return run_case(cases, LENGTH(cases), argv[1]);
}
