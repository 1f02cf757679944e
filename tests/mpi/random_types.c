/* random_types SEED COUNT, on 2 ranks: builds nested datatypes at random, and prints their bounds, their
 * contents, and what packing and sending with them does. */
#include "cases.h"

#include <stdint.h>
#include <stdlib.h>

enum {
    MOST = 4,
    ROOM = 1 << 22,
    ALIGNED = 16,
};

static unsigned char source[ROOM], target[ROOM], packed[ROOM];

static int between(int least, int most) {
    return least + below(most - least + 1);
}

static void release(MPI_Datatype type) {
    int integers, addresses, types, combiner;
    MPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    if (combiner != MPI_COMBINER_NAMED)
        MPI_Type_free(&type);
}

/* Enough bytes for `length` elements, wherever they lie about their start. */
static MPI_Aint span_of(MPI_Datatype type, int length) {
    MPI_Aint lb, extent, true_lb, true_extent;
    MPI_Type_get_extent(type, &lb, &extent);
    MPI_Type_get_true_extent(type, &true_lb, &true_extent);
    return (2 * labs(true_lb) + true_extent + length * extent) / ALIGNED * ALIGNED + ALIGNED;
}

/* Blocks never overlap, since a receive forbids it. Their order and their signs vary. */
static void place_blocks(int count, MPI_Aint span, MPI_Aint *places) {
    int first = between(-2, 1);
    for (int i = 0; i < count; i++) {
        int other = between(0, i);
        places[i] = places[other];
        places[other] = (first + i) * span;
    }
}

static MPI_Datatype random_type(int depth);

static MPI_Datatype random_struct(int depth) {
    int count = between(1, MOST), lengths[MOST];
    MPI_Aint places[MOST] = {0}, span = 0;
    MPI_Datatype types[MOST], made;
    for (int i = 0; i < count; i++) {
        types[i] = random_type(depth - 1);
        lengths[i] = between(1, 3);
        span = span > span_of(types[i], 3) ? span : span_of(types[i], 3);
    }
    place_blocks(count, 2 * span, places);
    MPI_Type_create_struct(count, lengths, places, types, &made);
    for (int i = 0; i < count; i++)
        release(types[i]);
    return made;
}

static MPI_Datatype random_array(MPI_Datatype old) {
    int dimensions = between(1, 3), sizes[3], parts[3], starts[3], kinds[3], blocks[3], grid[3],
        processes = 1;
    for (int i = 0; i < dimensions; i++) {
        sizes[i] = between(4, 7);
        parts[i] = between(1, sizes[i]);
        starts[i] = between(0, sizes[i] - parts[i]);
        kinds[i] = (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_NONE}[between(0, 2)];
        grid[i] = kinds[i] == MPI_DISTRIBUTE_NONE ? 1 : between(1, 2);
        blocks[i] =
            kinds[i] == MPI_DISTRIBUTE_CYCLIC && between(0, 1) ? between(1, 3) : MPI_DISTRIBUTE_DFLT_DARG;
        processes *= grid[i];
    }
    int order = between(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    MPI_Datatype made;
    if (between(0, 1))
        MPI_Type_create_subarray(dimensions, sizes, parts, starts, order, old, &made);
    else
        MPI_Type_create_darray(processes, between(0, processes - 1), dimensions, sizes, kinds, blocks, grid,
                               order, old, &made);
    return made;
}

static MPI_Datatype random_derived(MPI_Datatype old) {
    int count = between(1, MOST), length = between(1, 3), lengths[MOST], indices[MOST];
    MPI_Aint places[MOST] = {0}, span = span_of(old, 3), lb, extent;
    place_blocks(count, span, places);
    for (int i = 0; i < count; i++) {
        lengths[i] = between(i == 0, 3);
        indices[i] = (int)(places[i] / span) * 4;
    }
    int stride = (length + between(1, 2)) * (between(0, 3) ? 1 : -1);
    MPI_Datatype made = MPI_DATATYPE_NULL;
    MPI_Type_get_true_extent(old, &lb, &extent);
    switch (between(0, 9)) {
    case 0:
        MPI_Type_contiguous(count, old, &made);
        break;
    case 1:
        MPI_Type_vector(count, length, stride, old, &made);
        break;
    case 2:
        MPI_Type_create_hvector(count, length, stride < 0 ? -span : span, old, &made);
        break;
    case 3:
        MPI_Type_indexed(count, lengths, indices, old, &made);
        break;
    case 4:
        MPI_Type_create_hindexed(count, lengths, places, old, &made);
        break;
    case 5:
        MPI_Type_create_indexed_block(count, length, indices, old, &made);
        break;
    case 6:
        MPI_Type_create_hindexed_block(count, length, places, old, &made);
        break;
    case 7:
        MPI_Type_create_resized(old, lb - (length - 1L) * ALIGNED,
                                (extent / ALIGNED + count + length) * ALIGNED, &made);
        break;
    case 8:
        MPI_Type_dup(old, &made);
        break;
    default:
        made = random_array(old);
    }
    return made;
}

/* Bounds that were set by hand in only some members of a struct need not cover its data. */
static MPI_Datatype covering(MPI_Datatype type) {
    MPI_Aint lb, extent, true_lb, true_extent;
    MPI_Type_get_extent(type, &lb, &extent);
    MPI_Type_get_true_extent(type, &true_lb, &true_extent);
    if (extent >= true_extent)
        return type;
    MPI_Datatype wider;
    MPI_Type_create_resized(type, true_lb, (true_extent / ALIGNED + 1) * ALIGNED, &wider);
    release(type);
    return wider;
}

static MPI_Datatype random_type(int depth) {
    MPI_Datatype basic[] = {MPI_CHAR,      MPI_SHORT,           MPI_INT, MPI_DOUBLE, MPI_FLOAT,
                            MPI_LONG_LONG, MPI_C_DOUBLE_COMPLEX};
    if (depth == 0)
        return basic[between(0, LENGTH(basic) - 1)];
    if (between(0, 4) == 0)
        return covering(random_struct(depth));
    MPI_Datatype old = random_type(depth - 1);
    MPI_Datatype made = random_derived(old);
    release(old);
    return made;
}

static void describe(int number, MPI_Datatype type) {
    MPI_Aint lb, extent, true_lb, true_extent, addresses[MOST];
    int size, integer_count, address_count, type_count, combiner, integers[32];
    MPI_Datatype types[MOST];
    MPI_Type_size(type, &size);
    MPI_Type_get_extent(type, &lb, &extent);
    MPI_Type_get_true_extent(type, &true_lb, &true_extent);
    MPI_Type_get_envelope(type, &integer_count, &address_count, &type_count, &combiner);
    MPI_Type_get_contents(type, integer_count, address_count, type_count, integers, addresses, types);
    /* The arrays' integers hold constants, which differ between MPIs. */
    int is_array = combiner == MPI_COMBINER_SUBARRAY || combiner == MPI_COMBINER_DARRAY;
    show("type %d: size %d, bounds %ld+%ld, true %ld+%ld, contents %d %d %d %x %x", number, size, (long)lb,
         (long)extent, (long)true_lb, (long)true_extent, integer_count, address_count, type_count,
         hash_of(integers, is_array ? 0 : (size_t)integer_count * sizeof(int)),
         hash_of(addresses, (size_t)address_count * sizeof(MPI_Aint)));
    for (int i = 0; i < type_count; i++)
        release(types[i]);
}

static void use(int number, MPI_Datatype type, size_t reach) {
    int position = 0, size, count, elements;
    MPI_Status status;
    MPI_Type_size(type, &size);
    if (rank == 0) {
        MPI_Pack(source + reach, 2, type, packed, ROOM, &position, WORLD);
        show("type %d: packs %d bytes, %x", number, position, hash_of(packed, (size_t)position));
        MPI_Send(source + reach, 2, type, 1, 0, WORLD);
        MPI_Send(packed, position / 2, MPI_PACKED, 1, 1, WORLD);
        return;
    }
    for (int tag = 0; tag < 2; tag++) {
        memset(target, 0, 2 * reach);
        MPI_Recv(target + reach, 2, type, 0, tag, WORLD, &status);
        MPI_Get_count(&status, type, &count);
        MPI_Get_elements(&status, type, &elements);
        show("type %d: receives %d, of %d elements, %x", number, count, elements, hash_of(target, 2 * reach));
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    random_state = strtoul(argv[1], NULL, 10);
    for (int i = 0; i < ROOM; i++)
        source[i] = (unsigned char)between(1, 255);
    for (int number = 0; number < strtol(argv[2], NULL, 10); number++) {
        MPI_Datatype type = random_type(between(1, 3));
        MPI_Type_commit(&type);
        if (rank == 0)
            describe(number, type);
        if (span_of(type, 2) < ROOM / 2)
            use(number, type, (size_t)span_of(type, 2));
        release(type);
    }
    return MPI_Finalize();
}
