/* The spec "loggops:L=2.5us,o=1.5us". Its machine is the ideal one, with a host for each rank, and with the
 * latency L and the bandwidth 1/G, so that --set and the tolerance search can change those. */
#ifndef RH_PLATFORM_LOGGOPS_SPEC_H
#define RH_PLATFORM_LOGGOPS_SPEC_H

#include "base/error.h"
#include "net/loggops.h"

bool rh_is_loggops_spec(const char *text);

/* One of L, o, g, G, O and S, in its one spelling; or NULL. Only o, O, g and G keep their letter case. */
const char *rh_loggops_key(const char *name);

/* The spec with all its keys, and with this value for one, unless `key` is NULL. The value may be a factor,
 * as in x2. For g_free; NULL on error. */
char *rh_loggops_spec_with(const char *text, const char *key, const char *value, rh_place place,
                           GError **error);

/* Returns the spec of its machine, for g_free; NULL on error. */
char *rh_loggops_spec_read(const char *text, rh_loggops_parameters *parameters, GError **error);

/* Takes L and G back from a link of that machine, once it has been edited. */
void rh_loggops_follow_link(rh_loggops_parameters *parameters, double latency, double bandwidth);

#endif
