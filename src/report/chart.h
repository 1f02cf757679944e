/* Times or ratios against a quantity, or against a list of choices. */
#ifndef RH_REPORT_CHART_H
#define RH_REPORT_CHART_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    const double *values; /* for each place; NAN leaves it out */
    bool is_dotted;       /* with no line */
    int color;
    const double *low, *high; /* of an interval round each value; may be NULL */
} rh_series;

typedef enum {
    RH_CHART_SECONDS,
    RH_CHART_FACTOR,
    RH_CHART_SHARE,
    RH_CHART_JOULES,
} rh_chart_unit;

typedef struct {
    const char *title, *subtitle, *x_name, *y_name;
    size_t place_count, series_count;
    const char *const *labels;
    const double *places; /* NULL for choices, which get bars */
    const rh_series *series;
    const char *options; /* for the caption; may be NULL */
    rh_chart_unit unit;
} rh_chart;

/* An <svg> element. An axis is logarithmic if its values span a wide range. */
void rh_chart_draw(GString *page, const rh_chart *chart);

#endif
