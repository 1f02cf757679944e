/* Sizes the shape of a spec that has been read. Private to spec.c. */
#ifndef RH_PLATFORM_SPEC_SHAPES_H
#define RH_PLATFORM_SPEC_SHAPES_H

#include "machine/cluster.h"
#include "platform/spec_keys.h"

/* Gives a value to a key that has none. */
void rh_spec_set_default(spec *parsed, spec_key key, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Fills in the shape's keys that are left out, so that it has at least that many hosts if they allow. */
bool rh_spec_size_shape(spec *parsed, double hosts, rh_shape *shape, GError **error);

#endif
