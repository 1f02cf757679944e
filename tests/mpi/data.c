/* Datatypes, packing and reductions. */
#include "cases.h"

#include <complex.h>
#include <stddef.h>
#include <stdint.h>

typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): the padding is what is tested */
    char tag;
    double weight;
    int cells[3];
} particle;

static MPI_Datatype particle_type(void) {
    MPI_Datatype type;
    MPI_Type_create_struct(
        3, (int[]){1, 1, 3},
        (MPI_Aint[]){offsetof(particle, tag), offsetof(particle, weight), offsetof(particle, cells)},
        (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE, MPI_INT}, &type);
    MPI_Type_commit(&type);
    return type;
}

static void predefined_types(void) {
    MPI_Datatype types[] = {MPI_CHAR,
                            MPI_WCHAR,
                            MPI_UNSIGNED_SHORT,
                            MPI_LONG,
                            MPI_LONG_DOUBLE,
                            MPI_C_BOOL,
                            MPI_AINT,
                            MPI_COUNT,
                            MPI_OFFSET,
                            MPI_INT16_T,
                            MPI_C_DOUBLE_COMPLEX,
                            MPI_FLOAT_INT,
                            MPI_DOUBLE_INT,
                            MPI_LONG_INT,
                            MPI_SHORT_INT,
                            MPI_2INT,
                            MPI_LONG_DOUBLE_INT,
                            MPI_INTEGER,
                            MPI_DOUBLE_PRECISION,
                            MPI_2DOUBLE_PRECISION,
                            MPI_LOGICAL,
                            MPI_COMPLEX16};
    for (int i = 0; i < LENGTH(types) && rank == 0; i++) {
        char name[MPI_MAX_OBJECT_NAME];
        int length;
        MPI_Count size, lb, extent;
        MPI_Type_get_name(types[i], name, &length);
        MPI_Type_size_x(types[i], &size);
        MPI_Type_get_extent_x(types[i], &lb, &extent);
        show("%s, %d letters: %ld bytes in %ld", name, length, (long)size, (long)extent);
    }
    MPI_Datatype matched, again, kind;
    int sizes[3];
    MPI_Type_match_size(MPI_TYPECLASS_COMPLEX, 16, &matched);
    MPI_Type_size(matched, &sizes[0]);
    MPI_Type_create_f90_real(10, MPI_UNDEFINED, &matched);
    MPI_Type_create_f90_real(10, MPI_UNDEFINED, &again);
    MPI_Type_create_f90_integer(3, &kind);
    MPI_Type_size(matched, &sizes[1]);
    MPI_Type_size(kind, &sizes[2]);
    CHECK(matched == again);
    show_ints("kinds", sizes, 3);
}

static void structs(void) {
    MPI_Datatype type = particle_type(), absolute;
    particle out[2] = {{'a', rank, {1, 2, rank}}, {'b', 0.5, {4, 5, 6}}}, in[3] = {{0}};
    MPI_Aint lb, extent, places[2];
    MPI_Status status;
    MPI_Request request;
    MPI_Type_get_extent(type, &lb, &extent);
    CHECK(extent == sizeof(particle));
    MPI_Irecv(in, 3, type, previous, 0, WORLD, &request);
    MPI_Send(out, 2, type, next, 0, WORLD);
    MPI_Type_free(&type);
    MPI_Wait(&request, &status);
    show("%c %g %d, %c %g %d, %d", in[0].tag, in[0].weight, in[0].cells[2], in[1].tag, in[1].weight,
         in[1].cells[2], in[2].tag);

    int first = rank;
    static double second;
    second = rank / 4.0;
    MPI_Get_address(&first, &places[0]);
    MPI_Get_address(&second, &places[1]);
    CHECK(MPI_Aint_add(places[0], MPI_Aint_diff(places[1], places[0])) == places[1]);
    MPI_Type_create_struct(2, (int[]){1, 1}, places, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &absolute);
    MPI_Type_commit(&absolute);
    MPI_Bcast(MPI_BOTTOM, 1, absolute, 3, WORLD);
    MPI_Type_free(&absolute);
    show("from the bottom: %d %g", first, second);
}

static void partial_messages(void) {
    MPI_Datatype triple, empty;
    MPI_Type_vector(3, 1, 2, MPI_INT, &triple);
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&triple);
    MPI_Type_commit(&empty);
    int out[4], in[12] = {0}, count, elements, size;
    MPI_Status status;
    fill(out, 4, 10 * rank + 1);
    MPI_Sendrecv(out, 4, MPI_INT, next, 0, in, 2, triple, previous, 0, WORLD, &status);
    MPI_Get_count(&status, triple, &count);
    MPI_Get_elements(&status, triple, &elements);
    CHECK(count == MPI_UNDEFINED && elements == 4);
    show_ints("four of six", in, 12);
    MPI_Sendrecv(out, 5, empty, next, 0, in, 1, empty, previous, 0, WORLD, &status);
    MPI_Get_count(&status, empty, &count);
    MPI_Type_size(empty, &size);
    CHECK(count == 0 && size == 0);
    MPI_Status_set_elements(&status, triple, 6);
    MPI_Get_count(&status, triple, &count);
    CHECK(count == 2);
    MPI_Type_free(&triple);
    MPI_Type_free(&empty);
}

static void packing(void) {
    MPI_Datatype type = particle_type();
    particle out = {'p', -1.5 * rank, {1, -2, 70000}}, in = {0};
    unsigned char buffer[200];
    int position = 0, bound, header = rank, heard;
    MPI_Pack_size(1, type, WORLD, &bound);
    MPI_Pack(&header, 1, MPI_INT, buffer, sizeof buffer, &position, WORLD);
    MPI_Pack(&out, 1, type, buffer, sizeof buffer, &position, WORLD);
    CHECK(position <= bound + (int)sizeof(int));
    MPI_Sendrecv_replace(buffer, position, MPI_PACKED, next, 0, previous, 0, WORLD, MPI_STATUS_IGNORE);
    position = 0;
    MPI_Unpack(buffer, sizeof buffer, &position, &heard, 1, MPI_INT, WORLD);
    MPI_Unpack(buffer, sizeof buffer, &position, &in, 1, type, WORLD);
    show("unpacked %d %g %d", heard, in.weight, in.cells[2]);

    MPI_Aint end = 0, size;
    MPI_Pack_external_size("external32", 1, type, &size);
    MPI_Pack_external("external32", &out, 1, type, buffer, sizeof buffer, &end);
    show("external32: %ld of %ld bytes, %x, ending %02x%02x%02x", (long)end, (long)size,
         hash_of(buffer, (size_t)end), buffer[18], buffer[19], buffer[20]);
    end = 0;
    MPI_Unpack_external("external32", buffer, size, &end, &in, 1, type);
    CHECK(in.tag == 'p' && in.weight == out.weight && in.cells[1] == -2);
    MPI_Type_free(&type);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
#define REDUCE_WITH(type, datatype, first, end)                                                     \
    for (int op = first; op < end; op++) {                                                          \
        type in[3] = {(type)(rank + 1), (type)(rank % 2 * 6), (type)(rank == 2 ? 1 : 3)}, out[3];   \
        MPI_Allreduce(in, out, 3, datatype, operations[op], WORLD);                                 \
        if (rank == op % RANKS)                                                                     \
            show(#datatype " by %d: %g %g %g", op, (double)out[0], (double)out[1], (double)out[2]); \
    }

#define LOCATE_WITH(type, datatype)                                                                     \
    for (int op = 0; op < 2; op++) {                                                                    \
        struct {                                                                                        \
            type value;                                                                                 \
            int place;                                                                                  \
        } in[2] = {{(type)(rank % 2), 10 - rank}, {(type)-rank, rank}}, out[2];                         \
        MPI_Allreduce(in, out, 2, datatype, op ? MPI_MAXLOC : MPI_MINLOC, WORLD);                       \
        show(#datatype " %g at %d, %g at %d", (double)out[0].value, out[0].place, (double)out[1].value, \
             out[1].place);                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

static void operations(void) {
    MPI_Op operations[] = {MPI_MAX, MPI_MIN,  MPI_SUM,  MPI_PROD, MPI_BAND,
                           MPI_BOR, MPI_BXOR, MPI_LAND, MPI_LOR,  MPI_LXOR};
    REDUCE_WITH(int8_t, MPI_INT8_T, 0, 10)
    REDUCE_WITH(unsigned char, MPI_UNSIGNED_CHAR, 0, 10)
    REDUCE_WITH(short, MPI_SHORT, 0, 10)
    REDUCE_WITH(uint16_t, MPI_UINT16_T, 0, 10)
    REDUCE_WITH(int, MPI_INT, 0, 10)
    REDUCE_WITH(unsigned, MPI_UNSIGNED, 0, 10)
    REDUCE_WITH(long, MPI_LONG, 0, 10)
    REDUCE_WITH(uint64_t, MPI_UINT64_T, 0, 10)
    REDUCE_WITH(float, MPI_FLOAT, 0, 4)
    REDUCE_WITH(double, MPI_DOUBLE, 0, 4)
    REDUCE_WITH(long double, MPI_LONG_DOUBLE, 0, 4)
    REDUCE_WITH(unsigned char, MPI_BYTE, 4, 7)
    REDUCE_WITH(_Bool, MPI_C_BOOL, 7, 10)
    LOCATE_WITH(short, MPI_SHORT_INT)
    LOCATE_WITH(int, MPI_2INT)
    LOCATE_WITH(long, MPI_LONG_INT)
    LOCATE_WITH(float, MPI_FLOAT_INT)
    LOCATE_WITH(double, MPI_DOUBLE_INT)
    LOCATE_WITH(long double, MPI_LONG_DOUBLE_INT)
    double complex factor = rank + 2.0 * I, product;
    unsigned largest = rank == 1 ? 4000000000U : 7;
    int least = 1 - rank, local[] = {5, 6};
    MPI_Allreduce(&factor, &product, 1, MPI_C_DOUBLE_COMPLEX, MPI_PROD, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_UNSIGNED, MPI_MAX, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_INT, MPI_MIN, WORLD);
    MPI_Reduce_local((int[]){2, 3}, local, 2, MPI_INT, MPI_PROD);
    show("%g%+gi %u %d %d", creal(product), cimag(product), largest, least, local[1]);
}

/* The composition of x -> cells[0] x + cells[1], which does not commute. */
static void compose(void *left, void *right, int *count, MPI_Datatype *type) { /* NOLINT: MPI's signature */
    for (particle *a = left, *b = right; b < (particle *)right + *count; a++, b++)
        *b = (particle){a->tag,
                        a->weight + b->weight,
                        {a->cells[0] * b->cells[0], a->cells[0] * b->cells[1] + a->cells[1], 0}};
}

static void show_particles(const char *label, const particle *values, int count) {
    for (int i = 0; i < count; i++)
        show("%s %d: %c %g %d %d", label, i, values[i].tag, values[i].weight, values[i].cells[0],
             values[i].cells[1]);
}

static void users_operations(void) {
    MPI_Datatype type = particle_type();
    MPI_Op op;
    MPI_Request request;
    int commutes;
    MPI_Op_create(compose, 0, &op);
    MPI_Op_commutative(op, &commutes);
    CHECK(!commutes);
    particle in[RANKS], out[RANKS];
    for (int i = 0; i < RANKS; i++)
        in[i] = (particle){(char)('a' + rank), i, {rank + 2, rank + i, 0}};
    MPI_Reduce(in, out, 2, type, op, 2, WORLD);
    show_particles("reduce", out, rank == 2 ? 2 : 0);
    MPI_Scan(in, out, 2, type, op, WORLD);
    show_particles("scan", out, 2);
    MPI_Exscan(in, out, 1, type, op, WORLD);
    show_particles("exscan", out, rank > 0);
    MPI_Reduce_scatter_block(in, out, 1, type, op, WORLD);
    show_particles("reduce_scatter", out, 1);
    MPI_Reduce_local(in + 1, out, 1, type, op);
    show_particles("local", out, 1);
    /* The operation is needed while its rank is in another call. */
    MPI_Iallreduce(in, out, RANKS, type, op, WORLD, &request);
    MPI_Barrier(WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    show_particles("iallreduce", out, RANKS);
    MPI_Op_free(&op);
    MPI_Type_free(&type);
}

/* Each rank's row of a matrix becomes its column. */
static void typed_collectives(void) {
    MPI_Datatype strided, column;
    MPI_Type_vector(2, 1, RANKS, MPI_INT, &strided);
    MPI_Type_create_resized(strided, 0, sizeof(int), &column);
    MPI_Type_commit(&column);
    int matrix[2 * RANKS], other[2 * RANKS] = {0}, pair[] = {rank, -rank};
    fill(matrix, 2 * RANKS, 100 * rank);
    MPI_Alltoall(matrix, 1, column, other, 2, MPI_INT, WORLD);
    show_ints("alltoall", other, 2 * RANKS);
    MPI_Allgather(pair, 2, MPI_INT, other, 1, column, WORLD);
    show_ints("allgather", other, 2 * RANKS);
    MPI_Scatterv(matrix, (int[]){1, 1, 0, 1}, (int[]){3, 1, 0, 0}, column, pair, rank == 2 ? 0 : 2, MPI_INT,
                 1, WORLD);
    show_ints("scatterv", pair, 2);
    MPI_Alltoallw(matrix, (int[]){1, 2, 1, 2}, (int[]){0, 8, 4, 20},
                  (MPI_Datatype[]){column, MPI_INT, column, MPI_INT}, other, (int[]){1, 1, 1, 1},
                  (int[]){12, 8, 4, 0}, (MPI_Datatype[]){column, column, column, column}, WORLD);
    show_ints("alltoallw", other, 2 * RANKS);
    MPI_Type_free(&strided);
    MPI_Type_free(&column);
}

/* Each send's buffer is written over as soon as MPI allows it. */
static void large_messages(void) {
    enum {
        INTS = 100000
    };
    static int out[INTS], in[2 * INTS];
    MPI_Request request;
    MPI_Message message;
    MPI_Status status;
    MPI_Datatype gapped;
    MPI_Type_vector(INTS, 1, 2, MPI_INT, &gapped);
    MPI_Type_commit(&gapped);
    fill(out, INTS, rank);
    MPI_Sendrecv(out, INTS, MPI_INT, next, 0, in, 2 * INTS, MPI_INT, previous, 0, WORLD, &status);
    CHECK(is_filled(in, INTS, previous) && in[INTS] == 0 && ints_in(&status) == INTS);
    MPI_Sendrecv_replace(out, INTS, MPI_INT, previous, 1, next, 1, WORLD, &status);
    CHECK(is_filled(out, INTS, next));

    MPI_Irecv(in, 1, gapped, previous, 2, WORLD, &request);
    MPI_Send(out, INTS, MPI_INT, next, 2, WORLD);
    fill(out, INTS, 10 * rank);
    MPI_Wait(&request, &status);
    CHECK(in[0] == rank && in[1] == previous + 1 && in[2 * INTS - 2] == rank + INTS - 1);

    MPI_Isend(out, INTS, MPI_INT, next, 3, WORLD, &request);
    MPI_Mprobe(previous, 3, WORLD, &message, &status);
    MPI_Mrecv(in, INTS, MPI_INT, &message, &status);
    MPI_Wait(&request, &status);
    CHECK(is_filled(in, INTS, 10 * previous));

    fill(out, INTS, 100 * rank);
    MPI_Isend(out, INTS, MPI_INT, next, 4, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Recv(in, INTS, MPI_INT, previous, 4, WORLD, &status);
    MPI_Barrier(WORLD);
    CHECK(is_filled(in, INTS, 100 * previous));
    MPI_Type_free(&gapped);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    const named_case cases[] = {CASE(predefined_types),  CASE(structs),       CASE(partial_messages),
                                CASE(packing),           CASE(operations),    CASE(users_operations),
                                CASE(typed_collectives), CASE(large_messages)};
    return run_case(cases, LENGTH(cases), argv[1]);
}
