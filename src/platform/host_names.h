/* Finds a host by its name, whatever the letter case. */
#ifndef RH_PLATFORM_HOST_NAMES_H
#define RH_PLATFORM_HOST_NAMES_H

#include "machine/machine.h"

typedef struct {
    GHashTable *exact, *alike; /* to the rh_host. The second has NULL where names differ only in case */
} rh_host_names;

/* The hosts must outlive it. */
void rh_host_names_init(rh_host_names *names, const rh_host *hosts, int count);
void rh_host_names_clear(rh_host_names *names);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_host_names, rh_host_names_clear)

/* The host of exactly that name, or else the only one that differs from it in case. Otherwise NULL. */
const rh_host *rh_host_names_find(const rh_host_names *names, const char *name);

#endif
