/* Between the parcels that ranks make of folded buffers, and the simulator's form of those. */
#ifndef RH_LIVE_PARCELS_H
#define RH_LIVE_PARCELS_H

#include "live/commons.h"
#include "sim/sparse.h"

/* Returns the parcel to the arena. */
rh_sparse *rh_parcel_open(rh_commons *commons, rh_parcel *parcel);

/* NULL, with the error set, when the arena is full. */
rh_parcel *rh_parcel_make(rh_commons *commons, const rh_sparse *contents, GError **error);

#endif
