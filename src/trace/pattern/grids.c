/* Patterns that divide a grid among the ranks: a halo exchange, a wavefront, and a transpose. */
#include "base/limits.h"
#include "trace/pattern/kinds.h"

#include <math.h>

enum {
    DOUBLE_BYTES = 8
};

/* The sides that are closest to equal, longest first. Returns the longest. */
static int choose_sides(int ranks, int dimensions, int *sides) {
    sides[0] = ranks;
    for (int i = 1; i < dimensions; i++)
        sides[i] = 1;
    for (int shortest = 2; dimensions > 1 && pow(shortest, dimensions) <= ranks; shortest++) {
        int others[RH_MOST_DIMENSIONS];
        if (ranks % shortest != 0 || choose_sides(ranks / shortest, dimensions - 1, others) > sides[0] ||
            others[dimensions - 2] < shortest)
            continue;
        for (int i = 0; i < dimensions; i++)
            sides[i] = i < dimensions - 1 ? others[i] : shortest;
    }
    if (dimensions > 2 && sides[1] == 1)
        choose_sides(ranks, dimensions - 1, sides);
    return sides[0];
}

/* With `base`, the problem keeps its size. A rank's computation then falls with the ranks, and its messages
 * with that power of them. */
static void divide_problem(rh_pattern *pattern, double power) {
    if (pattern->of[RH_PATTERN_BASE] == RH_UNSET)
        return;
    double share = (double)pattern->of[RH_PATTERN_BASE] / (double)pattern->of[RH_PATTERN_RANKS];
    pattern->computation.amount *= share;
    pattern->of[RH_PATTERN_BYTES] = llround(
        fmin((double)pattern->of[RH_PATTERN_BYTES] * pow(share, power), 2 * (double)RH_MAX_BUFFER_BYTES));
}

static bool complete_grid(rh_pattern *pattern, rh_source *source, GError **error) {
    int dimensions = (int)pattern->of[RH_PATTERN_DIMS];
    divide_problem(pattern, (dimensions - 1.0) / dimensions);
    if (pattern->grid[0] > 0)
        return true;
    choose_sides(source->ranks, dimensions, pattern->grid);
    if (pattern->grid[dimensions - 1] == 1 && source->ranks > 1 << dimensions)
        rh_origin_warn(&source->origin, "%d ranks make no grid of %d dimensions, so it has fewer",
                       source->ranks, dimensions);
    return true;
}

/* The rank one place up or down a dimension; RH_PROC_NULL beyond the edge, and in place of the rank itself.
 */
static int neighbor_of(const rh_pattern *pattern, int rank, int dimension, int direction, bool wraps) {
    int stride = 1;
    for (int inner = (int)pattern->of[RH_PATTERN_DIMS] - 1; inner > dimension; inner--)
        stride *= pattern->grid[inner];
    int side = pattern->grid[dimension];
    int place = rank / stride % side;
    if (side == 1 || (!wraps && (place + direction < 0 || place + direction == side)))
        return RH_PROC_NULL;
    return rank + ((place + direction + side) % side - place) * stride;
}

static void end_step(const rh_pattern *pattern, rh_pattern_round *round) {
    if (pattern->of[RH_PATTERN_ALLREDUCE] > 0)
        rh_round_allreduce(round, RH_COMM_WORLD, pattern->of[RH_PATTERN_ALLREDUCE], DOUBLE_BYTES);
}

/* A face's tag is the way that its message goes, since both neighbours may be one rank. */
static void fill_halo(const rh_pattern *pattern, rh_pattern_round *round) {
    int faces = 2 * (int)pattern->of[RH_PATTERN_DIMS];
    uint64_t requests = 0;
    rh_round_compute(round, pattern, 1);
    for (int sends = 0; sends <= 1; sends++) {
        for (int face = 0; face < faces; face++) {
            int direction = (face % 2 == sends) ? 1 : -1;
            rh_side side = {
                neighbor_of(pattern, round->rank, face / 2, direction, pattern->of[RH_PATTERN_PERIODIC] != 0),
                face, (uint64_t)pattern->of[RH_PATTERN_BYTES]};
            if (side.peer != RH_PROC_NULL)
                (sends ? rh_round_send : rh_round_receive)(round, side, ++requests);
        }
    }
    rh_round_wait_all(round);
    end_step(pattern, round);
}

const rh_pattern_kind rh_halo_pattern = {"halo",
                                         1 << RH_PATTERN_DIMS | 1 << RH_PATTERN_PERIODIC |
                                             1 << RH_PATTERN_ALLREDUCE | 1 << RH_PATTERN_BASE,
                                         complete_grid, NULL, fill_halo};

/* The blocks of a lone rank that does not compute are empty. */
static bool complete_wavefront(rh_pattern *pattern, rh_source *source, GError **error) {
    if (source->ranks == 1 && pattern->computation.amount == 0)
        pattern->of[RH_PATTERN_BLOCKS] = 1;
    return complete_grid(pattern, source, error);
}

static uint32_t count_blocks(const rh_pattern *pattern, int rank) {
    return (uint32_t)pattern->of[RH_PATTERN_BLOCKS];
}

static void pass_front(const rh_pattern *pattern, rh_pattern_round *round, int direction) {
    for (int dimension = 0; dimension < pattern->of[RH_PATTERN_DIMS]; dimension++) {
        rh_side side = {neighbor_of(pattern, round->rank, dimension, direction, false), 0,
                        (uint64_t)pattern->of[RH_PATTERN_BYTES]};
        if (side.peer != RH_PROC_NULL)
            (direction > 0 ? rh_round_send : rh_round_receive)(round, side, RH_BLOCKING);
    }
}

static void fill_wavefront(const rh_pattern *pattern, rh_pattern_round *round) {
    pass_front(pattern, round, -1);
    rh_round_compute(round, pattern, 1);
    pass_front(pattern, round, 1);
    if (round->number + 1 == pattern->of[RH_PATTERN_BLOCKS])
        end_step(pattern, round);
}

const rh_pattern_kind rh_wavefront_pattern = {"wavefront",
                                              1 << RH_PATTERN_DIMS | 1 << RH_PATTERN_BLOCKS |
                                                  1 << RH_PATTERN_ALLREDUCE | 1 << RH_PATTERN_BASE,
                                              complete_wavefront, count_blocks, fill_wavefront};

static bool complete_transpose(rh_pattern *pattern, rh_source *source, GError **error) {
    divide_problem(pattern, 2);
    return true;
}

static void fill_transpose(const rh_pattern *pattern, rh_pattern_round *round) {
    rh_round_compute(round, pattern, 1);
    rh_round_add(round, (rh_action){.kind = RH_ACTION_COLLECTIVE,
                                    .collective = RH_ALLTOALL,
                                    .recv.bytes = (uint64_t)pattern->of[RH_PATTERN_BYTES]});
}

const rh_pattern_kind rh_transpose_pattern = {"transpose", 1 << RH_PATTERN_BASE, complete_transpose, NULL,
                                              fill_transpose};
