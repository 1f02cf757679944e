#ifndef RH_REPORT_HEAT_MAP_H
#define RH_REPORT_HEAT_MAP_H

#include "base/quantity.h"

enum {
    RH_HEAT_MAP_WIDTH = 480,
    RH_HEAT_MAP_HEIGHT = 490,
};

typedef struct {
    const char *title;
    int side;
    const double *values; /* by row, from the top; a cell of 0 stays blank */
    rh_label (*format)(double value);
    const char *rows, *columns, *first, *last; /* what the axes are, and the names at their ends */
} rh_heat_map;

/* As a part of an SVG picture, with its corner at x and y. */
void rh_heat_map_draw(GString *page, const rh_heat_map *map, int x, int y);

#endif
