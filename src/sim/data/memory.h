/* Ordinary buffers from the fold module, for the data models that really copy bytes. */
#ifndef RH_SIM_DATA_MEMORY_H
#define RH_SIM_DATA_MEMORY_H

#include "base/error.h"
#include "sim/data/data.h"

typedef struct {
    rh_fold *fold;
    const char *advice; /* ends the message when memory runs out */
    GError **error;
} rh_memory;

/* Bytes in some buffer. */
typedef struct {
    char *start;
    bool is_owned; /* the slice has a buffer of its own */
} rh_slice;

/* NULL, with the error set, when the memory is not to be had. For rh_fold_free. */
char *rh_memory_alloc(const rh_memory *memory, uint64_t bytes, rh_place place);

rh_slice rh_slice_new(const rh_memory *memory, uint64_t bytes, rh_place place);
void rh_slice_release(const rh_memory *memory, rh_slice slice);

/* A range of a collective's buffers. */
rh_slice rh_slice_of_range(char *const buffers[RH_BUFFER_COUNT], rh_range range);

/* The same for a send. A detached one gets a copy, since its sender may reuse the range. */
rh_slice rh_slice_to_send(const rh_memory *memory, char *const buffers[RH_BUFFER_COUNT], rh_range range,
                          const rh_data_message *message);

/* Carries out an RH_STEP_COPY. */
void rh_memory_copy(const rh_memory *memory, char *const buffers[RH_BUFFER_COUNT], const rh_step *step);

uint64_t rh_buffer_bytes(const rh_call *call, int member, int buffer);

#endif
