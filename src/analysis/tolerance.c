#include "analysis/tolerance.h"

#include <math.h>

static const double PRECISION = 1e-4;

typedef struct {
    double factor, excess; /* seconds beyond the target */
} sample;

/* Time is nearly linear in pieces, so interpolation soon ends it. Every third step halves the range instead,
 * which bounds the work where time jumps. */
bool rh_find_tolerance(const rh_tolerance_search *search, double slowdown, double *factor, GError **error) {
    double allowed = search->seconds * slowdown;
    sample low = {1, -allowed};
    sample high = {INFINITY, INFINITY};
    for (int step = 1; high.factor - low.factor > PRECISION * (low.factor - 1) + 1e-12; step++) {
        double share = step % 3 == 0 ? 0.5 : low.excess / (low.excess - high.excess);
        double seconds = 0;
        *factor = isinf(high.factor) ? MIN(8 * low.factor, RH_MOST_TOLERANCE)
                                     : low.factor + share * (high.factor - low.factor);
        if (!search->time_at(search->context, *factor, &seconds, error))
            return false;
        sample tried = {*factor, seconds - search->seconds - allowed};
        if (fabs(tried.excess) <= PRECISION * allowed)
            return true;
        *(tried.excess < 0 ? &low : &high) = tried;
        if (low.factor == RH_MOST_TOLERANCE)
            break;
    }
    *factor = high.factor;
    return true;
}
