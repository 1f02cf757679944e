/* Noise: the detours on which the operating system takes a core away from its rank. */
#ifndef RH_PLATFORM_CONDITIONS_NOISE_H
#define RH_PLATFORM_CONDITIONS_NOISE_H

#include "base/step_function.h"
#include "platform/host_sets.h"

enum {
    RH_MOST_NOISE_SOURCES = 64
};

/* One --noise. Its texts are interned. */
typedef struct {
    const char *file;           /* NULL for a period and a length */
    rh_step_function *measured; /* of the file: 1 while the core is free, and 0 in a detour. Owned */
    bool has_bare_numbers;      /* in the file */
    double every, length;
    const char *hosts; /* NULL for all */
    bool is_in_step;
} rh_noise_source;

/* An array of them, which clears its elements. */
GArray *rh_noise_sources_new(void);

/* Adds the source that the text describes, unless that is "none". */
bool rh_noise_sources_add(GArray *sources, const char *text, rh_place place, GError **error);

/* Gives one key of all the sources another value. */
bool rh_noise_sources_set(GArray *sources, const char *key, const char *value, rh_place place,
                          GError **error);

/* The share of a core's time that the source takes. */
double rh_noise_source_share(const rh_noise_source *source);

/* The sources on a machine. Where several are on one core, a later one counts only the time that the earlier
 * ones leave. */
typedef struct rh_noise rh_noise;

/* The sources must outlive it. NULL on error. */
rh_noise *rh_noise_new(const GArray *sources, const rh_host_index *hosts, uint32_t seed, GError **error);
void rh_noise_free(rh_noise *noise);

/* `source` is an index among the sources. */
bool rh_noise_is_on_host(const rh_noise *noise, guint source, int host);

/* When a core has been free for `seconds` since `since`, and is in no detour. */
double rh_noise_end_of_work(const rh_noise *noise, int host, int core, double since, double seconds);

/* The seconds that it spends in detours between two times. */
double rh_noise_between(const rh_noise *noise, int host, int core, double from, double to);

#endif
