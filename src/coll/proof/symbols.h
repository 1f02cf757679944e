/* Symbolic data. In place of its bytes, a buffer holds which ranks' inputs they were reduced from. */
#ifndef RH_COLL_PROOF_SYMBOLS_H
#define RH_COLL_PROOF_SYMBOLS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int rank, round;
} rh_moment;

/* A reduction of some ranks' inputs. Those of single ranks are numbered like the ranks. */
typedef struct {
    int lowest, highest;
    int left, right; /* its operands, or -1 */
    rh_moment made;
    int doubled,
        swapped;      /* the first sum within it whose operands shared a rank, or were out of order; or -1 */
    uint64_t ranks[]; /* a bit for each */
} rh_sum;

typedef struct {
    GArray *all;
    int ranks;
} rh_sums;

void rh_sums_init(rh_sums *sums, int ranks);
void rh_sums_clear(rh_sums *sums);

/* The address lasts until the next sum is made. */
const rh_sum *rh_sum_at(const rh_sums *sums, int number);
int rh_sum_of(rh_sums *sums, int left, int right, rh_moment made);

static inline bool rh_sum_has(const rh_sum *sum, int rank) {
    return (sum->ranks[rank / 64] >> rank % 64 & 1) != 0;
}

/* These append "0-2,5", and "ranks 0-2,5". */
void rh_append_set(GString *text, const uint64_t *bits, int count);
void rh_append_ranks(GString *text, const uint64_t *bits, int count);

enum {
    RH_UNWRITTEN = -1
};

/* Bytes that hold one sum of what the inputs have from `origin` on. */
typedef struct {
    uint64_t bytes, origin;
    int sum;   /* or RH_UNWRITTEN */
    int round; /* in which they were written; -1 at the start */
} rh_symbolic_extent;

/* A memory is an array of extents, end to end. What lies past them is unwritten. */
GArray *rh_extents_new(void);

/* Appends to `extents`. */
void rh_memory_read(const GArray *memory, uint64_t offset, uint64_t bytes, GArray *extents);
void rh_memory_write(GArray *memory, uint64_t offset, const GArray *extents, int round);

#endif
