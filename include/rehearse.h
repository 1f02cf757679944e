/* What a program that runs under 'rehearse run' can say beyond MPI. */
#ifndef REHEARSE_H
#define REHEARSE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The rank computes for as long as its host takes over so many flops. No real time passes. */
void rehearse_compute(double flops);

/* Memory that costs almost none, because all such allocations of all ranks alias one block. What it holds is
 * garbage, and MPI neither copies nor reduces it. NULL if there is no address space. */
void *rehearse_shared_malloc(size_t bytes);

/* The same for `count` ranges of the allocation, each a start and an end in `bounds`. The rest is private. */
void *rehearse_partly_shared_malloc(size_t bytes, const size_t *bounds, int count);

/* It also takes what came from malloc. */
void rehearse_shared_free(void *block);

#ifdef __cplusplus
}
#endif

#endif
