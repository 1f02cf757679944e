/* The critical path, found while the simulation runs. Whatever happens is caused by one thing that happened
 * before: the last that it had to wait for. So each task and message carries the sums along its own chain of
 * causes, and those of the last rank to end are the run's. */
#ifndef RH_SIM_OBSERVE_PATH_H
#define RH_SIM_OBSERVE_PATH_H

#include <stdint.h>

typedef enum {
    RH_PART_COMPUTATION,
    RH_PART_LATENCY,
    RH_PART_BANDWIDTH,    /* what a message would take to send if it were alone */
    RH_PART_CONTENTION,   /* what others add to that */
    RH_PART_OVERHEAD,     /* of calls, polls and reductions */
    RH_PART_MEMORY,       /* copies within a host, and computation that waits for its memory */
    RH_PART_MESSAGE_RATE, /* waiting for a port to take the next message */
    RH_PART_IO,           /* accesses to the file system, with what others add to them */
    RH_PART_NOISE,        /* detours of the core */
    RH_PART_SLEEP,
    RH_PART_COUNT
} rh_path_part;

typedef struct {
    double parts[RH_PART_COUNT];
    double time;    /* their sum */
    uint64_t step;  /* its last entry in the journal, or 0 */
    uint64_t chain; /* its stretches of computation, as delays.h keeps them, or 0 */
} rh_path_sums;

#endif
