/* Tells whether a stored result still holds. */
#ifndef RH_API_SWEEP_CHECKSUM_H
#define RH_API_SWEEP_CHECKSUM_H

#include "api/setup.h"

/* Raise this when the same inputs get another prediction, as by a change to the simulator, to the shipped
 * rules or to a shipped kind of node. The first release's points state no model. */
enum {
    RH_MODEL = 5
};

/* Of all that shapes the result of a setup that has been started: the trace, the keys, and the files as they
 * were loaded. For g_free. */
char *rh_checksum_of_inputs(const rh_setup *setup, const char *trace_digest);

/* Of the platform and the placement, as far as all points share them. For g_free. */
char *rh_checksum_of_fixed_platform(const rh_setup *setup);

/* Of a checksum of the inputs and RH_MODEL, so that no release takes another model's point for its own. For
 * g_free. */
char *rh_checksum_with_model(const char *inputs);

#endif
