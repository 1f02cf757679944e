#include "report/heat_map.h"

#include "report/page.h"

#include <math.h>

enum {
    LEFT = 40,
    TOP = 46,
    SIDE = 400,
    SHADES = 8,
};

static const char *const COLORS[SHADES] = {"#d3e4f3", "#b0d0e9", "#87b8dc", "#5e9ecf",
                                           "#3b82bf", "#2166a8", "#114a86", "#082f5e"};

static void draw_key(GString *page, const rh_heat_map *map, double least, double most) {
    for (int shade = most > least ? 0 : SHADES - 1; shade < SHADES; shade++)
        rh_add_markup(page, "<rect x='%d' y='%d' width='24' height='12' fill='%s'/>", LEFT + 104 + 24 * shade,
                      TOP + SIDE + 14, COLORS[shade]);
    rh_add_markup(page, "<text x='%d' y='%d' text-anchor='end'>%s</text><text x='%d' y='%d'>%s</text>\n",
                  LEFT + 98, TOP + SIDE + 25, most > least ? map->format(least).text : "",
                  LEFT + 110 + 24 * SHADES, TOP + SIDE + 25, map->format(most).text);
}

static void draw_axis(GString *page, const rh_heat_map *map, bool is_of_rows) {
    rh_add_markup(page,
                  "<g transform='translate(%d %d) rotate(%d)' font-size='11.5'><text>%.24s</text>"
                  "<text x='%d' text-anchor='middle' fill='#555'>%s</text><text x='%d' "
                  "text-anchor='end'>%.24s</text></g>\n",
                  is_of_rows ? LEFT - 6 : LEFT, is_of_rows ? TOP + SIDE : TOP - 6, is_of_rows ? -90 : 0,
                  is_of_rows ? map->last : map->first, SIDE / 2, is_of_rows ? map->rows : map->columns, SIDE,
                  is_of_rows ? map->first : map->last);
}

/* The shades follow the logarithm. */
void rh_heat_map_draw(GString *page, const rh_heat_map *map, int x, int y) {
    double least = INFINITY;
    double most = 0;
    for (int i = 0; i < map->side * map->side; i++) {
        least = map->values[i] > 0 ? fmin(least, map->values[i]) : least;
        most = fmax(most, map->values[i]);
    }
    least = most < least * (1 + 1e-9) ? most : least;
    rh_add_markup(page,
                  "<g transform='translate(%d %d)'><text x='%d' y='16' font-weight='bold'>%s</text>\n"
                  "<g transform='translate(%d %d) scale(%g)' shape-rendering='crispEdges'>",
                  x, y, LEFT, map->title, LEFT, TOP, (double)SIDE / map->side);
    for (int i = 0; i < map->side * map->side; i++) {
        if (map->values[i] <= 0)
            continue;
        int shade = most > least ? (int)round((SHADES - 1) * log(map->values[i] / least) / log(most / least))
                                 : SHADES - 1;
        rh_add_markup(page, "<rect x='%d' y='%d' width='1' height='1' fill='%s'><title>%s</title></rect>",
                      i % map->side, i / map->side, COLORS[shade], map->format(map->values[i]).text);
    }
    rh_add_markup(page, "</g>\n<rect x='%d' y='%d' width='%d' height='%d' fill='none' stroke='#889'/>\n",
                  LEFT, TOP, SIDE, SIDE);
    draw_axis(page, map, false);
    draw_axis(page, map, true);
    if (most > 0)
        draw_key(page, map, least, most);
    g_string_append(page, "</g>\n");
}
