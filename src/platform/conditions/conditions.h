/* What befalls a machine during a run: noise, the changes of --at, and the platform's profiles. Times are
 * those of the machine's clock, on which a job may start late. */
#ifndef RH_PLATFORM_CONDITIONS_CONDITIONS_H
#define RH_PLATFORM_CONDITIONS_CONDITIONS_H

#include "platform/conditions/changes.h"
#include "platform/conditions/noise.h"
#include "platform/platform.h"

typedef struct {
    rh_profile_kind kind;
    uint32_t link;
    const rh_step_function *values;
} rh_link_profile;

/* Each function may be NULL. */
typedef struct {
    const rh_step_function *speed; /* as a factor on the host's own */
    const rh_step_function *state; /* 0 while it is down, and otherwise 1 */
    bool has_speed_profile;        /* otherwise `speed` comes from --at */
} rh_host_history;

/* It borrows the platform, the sources of noise, the changes and the profiles, and owns the rest. All zeros
 * is a machine to which nothing happens. */
typedef struct {
    const rh_platform *platform;
    const GArray *noise_sources;
    rh_noise *noise;        /* NULL for none */
    const GArray *changes;  /* of rh_change, by time */
    GArray *link_profiles;  /* of rh_link_profile */
    rh_host_history *hosts; /* by host; NULL if all are steady */
    GPtrArray *functions;
    bool changes_links;
} rh_conditions;

/* They need clearing even after an error. */
bool rh_conditions_init(rh_conditions *conditions, const rh_platform *platform, const rh_machine *machine,
                        const GArray *noise_sources, GArray *changes, uint32_t seed, GError **error);
void rh_conditions_clear(rh_conditions *conditions);

static inline rh_host_history rh_history_of_host(const rh_conditions *conditions, int host) {
    return conditions->hosts != NULL ? conditions->hosts[host] : (rh_host_history){0};
}

/* A host's work as a clock, which runs at the host's present speed over its first. Its times are a job's. */
typedef struct {
    const rh_step_function *speed; /* NULL if that never changes */
    double start;                  /* of the job */
} rh_work_clock;

static inline double rh_work_clock_reading(rh_work_clock clock, double now) {
    return clock.speed != NULL ? rh_step_function_area(clock.speed, clock.start + now) : now;
}

/* What work takes from now on, if it would take `seconds` at the host's first speed. */
static inline double rh_work_clock_duration(rh_work_clock clock, double now, double seconds) {
    if (clock.speed == NULL || seconds <= 0)
        return seconds;
    double end = rh_step_function_time_of_area(clock.speed, rh_work_clock_reading(clock, now) + seconds);
    return MAX(0, end - clock.start - now);
}

#endif
