/* Groups, inter-communicators and topologies. */
#include "cases.h"

static void show_group(const char *label, MPI_Group group) {
    MPI_Group world;
    int size, members[RANKS + 1], own;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_size(group, &size);
    MPI_Group_rank(group, &own);
    MPI_Group_translate_ranks(group, size, (int[]){0, 1, 2, 3}, world, members);
    members[size] = own == MPI_UNDEFINED ? -1 : own;
    show_ints(label, members, size + 1);
    MPI_Group_free(&world);
    if (size > 0)
        MPI_Group_free(&group);
}

static void show_comm(const char *label, MPI_Comm comm) {
    MPI_Group group;
    int is_inter;
    if (comm == MPI_COMM_NULL) {
        show("%s: none", label);
        return;
    }
    MPI_Comm_group(comm, &group);
    show_group(label, group);
    MPI_Comm_test_inter(comm, &is_inter);
    if (is_inter) {
        MPI_Comm_remote_group(comm, &group);
        show_group("  facing", group);
    }
    MPI_Barrier(comm);
    MPI_Comm_free(&comm);
}

static void algebra(void) {
    MPI_Group world, some, odd, made;
    int result, translated[3];
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 3, (int[]){3, 0, 2}, &some);
    MPI_Group_range_incl(world, 1, (int[][3]){{3, 0, -2}}, &odd);
    MPI_Group_union(odd, some, &made);
    MPI_Group_compare(made, world, &result);
    CHECK(result == MPI_SIMILAR);
    show_group("union", made);
    MPI_Group_intersection(some, odd, &made);
    show_group("intersection", made);
    MPI_Group_difference(some, odd, &made);
    show_group("difference", made);
    MPI_Group_difference(some, world, &made);
    MPI_Group_compare(made, MPI_GROUP_EMPTY, &result);
    CHECK(result == MPI_IDENT);
    MPI_Group_excl(some, 1, (int[]){1}, &made);
    show_group("excl", made);
    MPI_Group_range_excl(world, 2, (int[][3]){{0, 0, 1}, {2, 3, 5}}, &made);
    show_group("range_excl", made);
    MPI_Group_translate_ranks(world, 3, (int[]){1, MPI_PROC_NULL, 2}, some, translated);
    CHECK(translated[0] == MPI_UNDEFINED && translated[1] == MPI_PROC_NULL && translated[2] == 2);
    MPI_Comm comm = MPI_COMM_NULL;
    if (rank % 2 == 1)
        MPI_Comm_create_group(WORLD, odd, 5, &comm);
    show_comm("create_group", comm);
    MPI_Group_difference(world, odd, &made);
    MPI_Comm_create(WORLD, rank % 2 == 1 ? odd : made, &comm);
    show_comm("create, disjoint", comm);
}

static void comparisons(void) {
    MPI_Comm copy, reversed, alone, shared;
    int results[4], length;
    char name[MPI_MAX_OBJECT_NAME];
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_split(WORLD, 7, -rank, &reversed);
    MPI_Comm_dup(MPI_COMM_SELF, &alone);
    MPI_Comm_compare(WORLD, WORLD, &results[0]);
    MPI_Comm_compare(WORLD, copy, &results[1]);
    MPI_Comm_compare(WORLD, reversed, &results[2]);
    MPI_Comm_compare(WORLD, alone, &results[3]);
    CHECK(results[0] == MPI_IDENT && results[1] == MPI_CONGRUENT && results[2] == MPI_SIMILAR &&
          results[3] == MPI_UNEQUAL);
    MPI_Comm_get_name(MPI_COMM_SELF, name, &length);
    show("%s %d", name, length);
    MPI_Comm_set_name(copy, "a copy");
    MPI_Comm_get_name(copy, name, &length);
    show("%s %d", name, length);
    MPI_Comm_split_type(alone, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared);
    show_comm("shared", shared);
    show_comm("reversed", reversed);
    MPI_Comm_get_parent(&shared);
    CHECK(shared == MPI_COMM_NULL);
}

/* Rank 2 faces ranks 3, 1 and 0. */
static MPI_Comm bridge(void) {
    MPI_Comm side, both;
    MPI_Comm_split(WORLD, rank == 2, -rank, &side);
    MPI_Intercomm_create(side, rank == 2 ? 0 : 1, WORLD, rank == 2 ? 1 : 2, 9, &both);
    MPI_Comm_free(&side);
    return both;
}

static void inter_constructors(void) {
    MPI_Comm both = bridge(), made;
    MPI_Group own, first;
    MPI_Comm_dup(both, &made);
    show_comm("dup", made);
    MPI_Comm_split(both, rank == 1, rank, &made);
    show_comm("split", made);
    MPI_Comm_group(both, &own);
    MPI_Group_incl(own, 1, (int[]){0}, &first);
    MPI_Comm_create(both, first, &made);
    show_comm("create", made);
    MPI_Intercomm_merge(both, rank == 2, &made);
    show_comm("merge", made);
    MPI_Intercomm_merge(both, rank != 2, &made);
    show_comm("merge, the other way", made);
    MPI_Status status;
    int value = rank;
    for (int i = 0; i < 3 && rank == 2; i++) {
        MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, both, &status);
        show("%d is remote rank %d", value, status.MPI_SOURCE);
    }
    if (rank != 2)
        MPI_Send(&value, 1, MPI_INT, 0, 0, both);
}

static void inter_collectives(void) {
    MPI_Comm both = bridge();
    int is_alone = rank == 2, peers = is_alone ? 3 : 1, own, out[9], in[9] = {0};
    int counts[] = {1, 2, 3}, starts[] = {5, 3, 0};
    MPI_Comm_rank(both, &own);
    int lone_root = is_alone ? MPI_ROOT : 0, other_root = own == 1 ? MPI_ROOT : MPI_PROC_NULL;
    other_root = is_alone ? 1 : other_root;
    fill(out, 9, 10 * rank);
    MPI_Reduce(out, in, 2, MPI_INT, MPI_SUM, lone_root, both);
    MPI_Reduce(out, in + 2, 2, MPI_INT, MPI_SUM, other_root, both);
    show_ints("reduce", in, 4);
    MPI_Scatter(out, 2, MPI_INT, in, 2, MPI_INT, lone_root, both);
    MPI_Gather(out, 2, MPI_INT, in + 2, 2, MPI_INT, other_root, both);
    show_ints("scatter, gather", in, 4);
    MPI_Gatherv(out, own + 1, MPI_INT, in, counts, starts, MPI_INT, lone_root, both);
    MPI_Scatterv(out, counts, starts, MPI_INT, in, own + 1, MPI_INT, lone_root, both);
    show_ints("gatherv, scatterv", in, 6);
    MPI_Allgather(out, is_alone ? 2 : 1, MPI_INT, in, is_alone ? 1 : 2, MPI_INT, both);
    show_ints("allgather", in, 3);
    MPI_Allgatherv(out, own + 1, MPI_INT, in, counts, starts, MPI_INT, both);
    show_ints("allgatherv", in, 6);
    MPI_Alltoall(out, 2, MPI_INT, in, 2, MPI_INT, both);
    show_ints("alltoall", in, 2 * peers);
    MPI_Alltoallv(out, is_alone ? counts : (int[]){1}, starts, MPI_INT, in,
                  is_alone ? (int[]){1, 1, 1} : counts + own, starts, MPI_INT, both);
    show_ints("alltoallv", in, 8);
    MPI_Reduce_scatter(out, in, is_alone ? (int[]){6} : counts, MPI_INT, MPI_SUM, both);
    show_ints("reduce_scatter", in, is_alone ? 6 : own + 1);
}

static void grids(void) {
    int dims[][3] = {{0, 0, 0}, {0, 3, 0}, {0, 0, 0}, {0, 0, 1}}, nodes[] = {64, 24, 7, 35};
    for (int i = 0; i < 4 && rank == 0; i++) {
        MPI_Dims_create(nodes[i], 3, dims[i]);
        show_ints("dims", dims[i], 3);
    }
    MPI_Comm grid, row, copy;
    int numbers[9], kind, in[6] = {-1, -1, -1, -1, -1, -1}, out[6];
    MPI_Cart_create(WORLD, 3, (int[]){2, 1, 2}, (int[]){1, 0, 0}, 0, &grid);
    MPI_Comm_dup(grid, &copy);
    MPI_Topo_test(copy, &kind);
    CHECK(kind == MPI_CART);
    MPI_Cart_get(copy, 3, numbers, numbers + 3, numbers + 6);
    show_ints("get", numbers, 9);
    MPI_Cart_rank(grid, (int[]){-3, 0, 1}, &numbers[0]);
    MPI_Cart_coords(grid, next, 3, numbers + 1);
    MPI_Cart_shift(grid, 0, 3, &numbers[4], &numbers[5]);
    MPI_Cartdim_get(grid, &numbers[6]);
    show_ints("rank, coords, shift", numbers, 7);
    MPI_Cart_shift(grid, 2, -1, &numbers[0], &numbers[1]);
    CHECK(numbers[rank % 2 == 0] == MPI_PROC_NULL);
    fill(out, 6, 10 * rank);
    MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, grid);
    show_ints("one rank on both sides", in, 6);
    MPI_Cart_sub(grid, (int[]){1, 1, 0}, &row);
    MPI_Cart_get(row, 2, numbers, numbers + 2, numbers + 4);
    show_ints("sub", numbers, 6);
    show_comm("sub", row);
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &row);
    show_comm("too small", row);
}

static void graph_queries(void) {
    MPI_Comm graph;
    int numbers[12] = {0}, weights[4] = {0}, in[4] = {0}, is_weighted;
    MPI_Graph_create(WORLD, RANKS, (int[]){2, 3, 4, 6}, (int[]){1, 3, 0, 3, 0, 2}, 0, &graph);
    MPI_Graphdims_get(graph, &numbers[0], &numbers[1]);
    MPI_Graph_get(graph, 4, 6, numbers + 2, numbers + 6);
    show_ints("graph", numbers, 12);
    MPI_Graph_neighbors_count(graph, next, &numbers[0]);
    MPI_Graph_neighbors(graph, next, 2, numbers + 1);
    show_ints("neighbors", numbers, 1 + numbers[0]);
    MPI_Neighbor_allgatherv(&rank, 1, MPI_INT, in, (int[]){1, 1}, (int[]){3, 1}, MPI_INT, graph);
    show_ints("allgatherv", in, 4);
    /* Rank 1 gives the edges of a ring, which are not all its own. */
    MPI_Dist_graph_create(WORLD, rank == 1 ? RANKS : 0, (int[]){0, 1, 2, 3}, (int[]){1, 1, 1, 1},
                          (int[]){1, 2, 3, 0}, rank == 1 ? (int[]){10, 11, 12, 13} : MPI_WEIGHTS_EMPTY,
                          MPI_INFO_NULL, 0, &graph);
    MPI_Dist_graph_neighbors_count(graph, &numbers[0], &numbers[1], &is_weighted);
    MPI_Dist_graph_neighbors(graph, 1, numbers + 2, weights, 1, numbers + 3, weights + 1);
    show("ring %d %d, from %d to %d, weights %d %d %d", numbers[0], numbers[1], numbers[2], numbers[3],
         is_weighted, weights[0], weights[1]);
    MPI_Neighbor_alltoallw(&rank, (int[]){1}, (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_INT}, in, (int[]){1},
                           (MPI_Aint[]){8}, (MPI_Datatype[]){MPI_INT}, graph);
    CHECK(in[2] == previous);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    const named_case cases[] = {CASE(algebra),           CASE(comparisons), CASE(inter_constructors),
                                CASE(inter_collectives), CASE(grids),       CASE(graph_queries)};
    return run_case(cases, LENGTH(cases), argv[1]);
}
