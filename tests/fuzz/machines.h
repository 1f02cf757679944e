/* The fuzzer's parsers whose input means something only on a machine. Each uses what it has read. */
#ifndef RH_FUZZ_MACHINES_H
#define RH_FUZZ_MACHINES_H

#include "base/error.h"

/* Each line is one value of the option. */
void fuzz_option(const char *option, const char *lines, GError **error);

/* A file of SimGrid's XML, with our properties, power states and inline profiles. */
void fuzz_platform_file(const char *path, GError **error);

void fuzz_host_set(const char *text, GError **error);
void fuzz_profile(const char *text, GError **error);

#endif
