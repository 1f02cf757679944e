/* What one rank does in one round of a collective.
 *
 * Copies and reductions listed before the round's first transfer happen at once. The transfers are then
 * posted in order, and the round ends when those due in it are complete. Copies and reductions listed after
 * the first transfer happen then. */
#ifndef REHEARSE_STEPS_H
#define REHEARSE_STEPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    RH_INPUT,
    RH_OUTPUT,
    RH_SCRATCH,
    RH_BUFFER_COUNT
} rh_buffer;

typedef struct {
    rh_buffer buffer;
    uint64_t offset, bytes;
} rh_range;

typedef enum {
    RH_STEP_SEND,          /* `from`, like MPI_Isend */
    RH_STEP_BLOCKING_SEND, /* `from`, like MPI_Send: later steps wait for it */
    RH_STEP_RECV,          /* `to` */
    RH_STEP_COPY,
    RH_STEP_REDUCE_LOWER,  /* to = from (op) to */
    RH_STEP_REDUCE_HIGHER, /* to = to (op) from */
} rh_step_kind;

typedef struct {
    uint64_t repeats;
    int64_t to_stride, from_stride;
} rh_strides;

typedef struct {
    rh_step_kind kind;
    int peer;
    int due; /* the round by whose end a transfer must be complete; its own if lower than that */
    rh_range to, from;
    rh_strides strides; /* of a copy */
} rh_step;

typedef struct {
    rh_step *list;
    size_t count, room;
    const char *extra; /* as given to rh_extra_round */
} rh_steps;

static inline rh_range rh_input(uint64_t offset, uint64_t bytes) {
    return (rh_range){RH_INPUT, offset, bytes};
}

static inline rh_range rh_output(uint64_t offset, uint64_t bytes) {
    return (rh_range){RH_OUTPUT, offset, bytes};
}

static inline rh_range rh_scratch(uint64_t offset, uint64_t bytes) {
    return (rh_range){RH_SCRATCH, offset, bytes};
}

static inline rh_range rh_part(rh_range whole, uint64_t offset, uint64_t bytes) {
    return (rh_range){whole.buffer, whole.offset + offset, bytes};
}

#define RH_NOTHING (rh_scratch(0, 0))

/* An empty message that is sent even under rules that skip empty ones, as a barrier's are. */
#define RH_SIGNAL (rh_scratch(UINT64_C(1) << 63, 0))

static inline bool rh_step_is_transfer(const rh_step *step) {
    return step->kind <= RH_STEP_RECV;
}

void rh_send(rh_steps *steps, int peer, rh_range from);
void rh_blocking_send(rh_steps *steps, int peer, rh_range from);
void rh_recv(rh_steps *steps, int peer, rh_range to);

/* MPI_Sendrecv. */
void rh_exchange(rh_steps *steps, int destination, rh_range from, int source, rh_range to);

/* Lets the transfer just added stay open until the end of a later round. */
void rh_defer(rh_steps *steps, int round);

/* Copies as much as both ranges hold. */
void rh_copy(rh_steps *steps, rh_range to, rh_range from);
void rh_copy_strided(rh_steps *steps, rh_range to, rh_range from, rh_strides strides);

/* Combines `from` into `to`. `from_lower_ranks` orders the operands, for operations that do not commute. */
void rh_reduce(rh_steps *steps, rh_range to, rh_range from, bool from_lower_ranks);

/* Tells `coll explain` that this rank's sends in this round are only there because the number of ranks does
 * not suit the algorithm. `why` must last. */
static inline void rh_extra_round(rh_steps *steps, const char *why) {
    steps->extra = why;
}

#endif
