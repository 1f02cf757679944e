/* The energy that hosts use, from how many of their cores are at work. Times are those of the machine's
 * clock.
 */
#ifndef RH_SIM_OBSERVE_ENERGY_H
#define RH_SIM_OBSERVE_ENERGY_H

#include "platform/conditions/conditions.h"

typedef struct rh_energy_meter rh_energy_meter;

/* NULL if no host of the machine has a power. The arguments must outlive it. */
rh_energy_meter *rh_energy_meter_new(const rh_machine *machine, const rh_conditions *conditions);
void rh_energy_meter_free(rh_energy_meter *meter);

/* From now on, so many more of the host's cores are at work. */
void rh_energy_meter_add_load(rh_energy_meter *meter, int host, double cores, double now);

/* The joules from time 0 until now, of the hosts whose entry of `ranks_on_host` is above 0; or, if that is
 * NULL, of all. */
double rh_energy_meter_read(rh_energy_meter *meter, const int *ranks_on_host, double now);

#endif
