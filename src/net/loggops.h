/* The parameters of the LogGOPS model, in seconds and bytes. */
#ifndef RH_NET_LOGGOPS_H
#define RH_NET_LOGGOPS_H

#include <stdint.h>

typedef struct {
    double latency;           /* L */
    double overhead, gap;     /* o and g, of a message */
    double gap_per_byte;      /* G */
    double overhead_per_byte; /* O */
    uint64_t largest_eager;   /* S */
} rh_loggops_parameters;

#endif
