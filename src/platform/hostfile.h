/* Host files, in SimGrid's form ("n0", "n0:4"), in Open MPI's ("n0 slots=4") and in Slurm's ("n[0-3,7]"). */
#ifndef RH_PLATFORM_HOSTFILE_H
#define RH_PLATFORM_HOSTFILE_H

#include "machine/machine.h"

typedef struct {
    int host, count;
    bool is_stated; /* the line gives the count */
} rh_slots;

/* An array of rh_slots, in the file's order and never empty. The caller owns it. NULL on error. */
GArray *rh_hostfile_parse(const char *path, GBytes *bytes, const rh_host *hosts, int host_count,
                          GError **error);

#endif
