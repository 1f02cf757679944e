/* The points of a sweep: every combination of its keys' values, with the last key changing fastest. */
#ifndef RH_ANALYSIS_SWEEP_H
#define RH_ANALYSIS_SWEEP_H

#include "analysis/point.h"
#include "base/error.h"

enum {
    RH_MAX_POINTS = 100000
};

typedef struct {
    const char *key;
    GPtrArray *values;         /* of strings, which the sweep owns; the key is interned */
    const char *overridden_by; /* the option that leaves the key no effect; interned; may be NULL */
    bool sets_subject;         /* the key is a pattern's, or a program's ranks */
    bool measures_anew;        /* each value has a run of the program to itself */
} rh_axis;

typedef struct {
    GArray *axes;
    size_t count;
    rh_point *points; /* NULL until they are gathered */
} rh_sweep;

void rh_sweep_init(rh_sweep *sweep);
void rh_sweep_clear(rh_sweep *sweep);

/* ASCII's unit separator. Python ends each value with it, and commas then divide none. */
#define RH_END_OF_VALUE "\x1f"

/* Takes KEY=VALUES, where each value may be a range. */
bool rh_sweep_add_axis(rh_sweep *sweep, const char *text, GError **error);

static inline const rh_axis *rh_sweep_axis(const rh_sweep *sweep, guint axis) {
    return &g_array_index(sweep->axes, rh_axis, axis);
}

/* G_MAXUINT if there is none. */
guint rh_sweep_find_axis(const rh_sweep *sweep, const char *key);

/* How many points lie between two neighbours on the axis. */
size_t rh_sweep_stride(const rh_sweep *sweep, guint axis);
guint rh_sweep_value_index(const rh_sweep *sweep, size_t point, guint axis);
const char *rh_sweep_value(const rh_sweep *sweep, size_t point, guint axis);

/* Whether two points that have a result are known to differ in their number of switches. */
bool rh_sweep_varies_switches(const rh_sweep *sweep);

/* The point that uses least energy; SIZE_MAX if none has any. */
size_t rh_sweep_least_energy(const rh_sweep *sweep);

/* The interned names of the jobs that any point has, but at most so many. For g_ptr_array_unref. */
GPtrArray *rh_sweep_jobs(const rh_sweep *sweep, guint most);

/* "KEY=VALUE" for each axis but `left_out`, which may be G_MAXUINT. For g_free. */
char *rh_sweep_label(const rh_sweep *sweep, size_t point, guint left_out);

/* The axis's values as numbers, for g_free; NULL unless they are all factors or all quantities of one kind.
 */
double *rh_axis_numbers(const rh_axis *axis);

#endif
