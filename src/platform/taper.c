#include "platform/taper.h"

#include "base/quantity.h"

static const double MOST_TAPER = 1000;

bool rh_parse_taper(const char *text, rh_place place, double *ratio, GError **error) {
    g_auto(GStrv) terms = g_strsplit(text, ":", 2);
    double down = 0;
    double up = 1;
    if (terms[0] == NULL || !rh_parse_number(g_strstrip(terms[0]), &down) ||
        (terms[1] != NULL && !rh_parse_number(g_strstrip(terms[1]), &up)) || up <= 0 || down < up ||
        down > MOST_TAPER * up)
        return rh_refuse(error, place,
                         "taper is '%.60s'; it takes a leaf's links down for each link up, a ratio from 1 to "
                         "%g, as in 2 or 7:5",
                         text, MOST_TAPER);
    *ratio = down / up;
    return true;
}
