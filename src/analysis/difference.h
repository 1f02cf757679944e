/* Where two predictions differ. Each is the JSON of a replay or a run. */
#ifndef RH_ANALYSIS_DIFFERENCE_H
#define RH_ANALYSIS_DIFFERENCE_H

#include "analysis/sites.h"

typedef enum {
    RH_OF_JOBS,
    RH_OF_PATH,
    RH_OF_MEAN_TIME,
    RH_OF_WAITING,
    RH_OF_REGIONS,
    RH_OF_SITES,
    RH_BREAKDOWN_COUNT
} rh_breakdown;

/* The strings are interned. */
typedef struct {
    const char *name;
    double seconds[2];
    rh_site_share site; /* only among the sites; its times are 0 */
} rh_time_change;

typedef struct {
    const char *name;
    const char *values[2]; /* NULL where it is not given */
} rh_option_change;

typedef struct {
    double seconds[2];
    double joules[2]; /* NAN for a platform without watts */
    double spread;    /* the wider of the two runs', in seconds; 0 if neither has one */
    bool is_spread_assumed;
    GArray *options;                   /* of rh_option_change */
    GArray *times[RH_BREAKDOWN_COUNT]; /* of rh_time_change, the largest change first */
    bool has_sites[2];
} rh_difference;

void rh_difference_find(rh_difference *difference, const json_t *first, const json_t *second);
void rh_difference_clear(rh_difference *difference);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_difference, rh_difference_clear)

static inline double rh_change_of(const double values[static 2]) {
    return values[1] - values[0];
}

/* The width of a result's `spread`; failing that, what its measured computation is assumed to vary by. */
double rh_spread_of_result(const json_t *result, bool *is_assumed);

#endif
