/* What a sweep keeps of one prediction. */
#ifndef RH_ANALYSIS_POINT_H
#define RH_ANALYSIS_POINT_H

#include "analysis/diagnosis.h"
#include "analysis/sites.h"

typedef enum {
    RH_MEAN_COMPUTING,
    RH_MEAN_TIME_COUNT = 6
} rh_mean_time;

typedef enum {
    RH_PARALLEL_EFFICIENCY,
    RH_LOAD_BALANCE,
    RH_SERIALISATION,
    RH_TRANSFER,
    RH_EFFICIENCY_COUNT
} rh_efficiency;

/* As a result's JSON has them. */
extern const char *const rh_mean_time_names[RH_MEAN_TIME_COUNT];
extern const char *const rh_efficiency_names[RH_EFFICIENCY_COUNT];

typedef struct {
    const char *name; /* interned */
    double seconds, slowdown;
} rh_point_job;

/* A time or a share that the result does not have is NAN. */
typedef struct {
    double seconds; /* NAN if it failed */
    int64_t messages, bytes;
    const char *limit, *failure; /* interned; may be NULL */
    const char *stuck_ranks;     /* of a deadlock, as JSON; interned; may be NULL */
    int status;                  /* the failure's exit status, or 0 */
    int64_t switches;            /* of its platform; -1 if that is not known */
    int ranks, hosts;
    double low, high; /* of --repeat */
    double spread;    /* as rh_spread_of_result gives it */
    bool is_spread_assumed;
    double path[RH_PART_COUNT], mean_times[RH_MEAN_TIME_COUNT], efficiencies[RH_EFFICIENCY_COUNT];
    double energy, mean_power;
    GArray *jobs;  /* of rh_point_job; owned; NULL unless it is a run of several */
    GArray *sites; /* of rh_site_share; owned; may be NULL */
} rh_point;

/* `result` is NULL for a point that has failed. */
rh_point rh_point_of_result(const json_t *result, bool keeps_sites);
void rh_point_clear(rh_point *point);

/* Its times are NAN if the point has no such job. The name is interned. */
rh_point_job rh_job_of_point(const rh_point *point, const char *name);

#endif
