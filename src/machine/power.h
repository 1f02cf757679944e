/* What a host draws, in watts. With some cores at work, it lies on the line from `least` to `busy`. */
#ifndef RH_MACHINE_POWER_H
#define RH_MACHINE_POWER_H

#include <stdbool.h>

typedef struct {
    double idle;  /* with no core at work */
    double least; /* with the slightest load */
    double busy;  /* with all of them */
    double off;
    bool is_given;
    bool is_simgrids; /* it comes from wattage_per_state */
} rh_power;

#endif
