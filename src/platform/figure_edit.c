#include "platform/figure_edit.h"

#include "base/limits.h"

bool rh_edit_apply(const rh_edit *edit, int sharers, double *figure, GError **error) {
    double after = edit->is_factor ? *figure * edit->value : edit->value / sharers;
    if (!(after <= RH_MAX_QUANTITY &&
          (after >= RH_MIN_RATE || edit->dimension == RH_SECONDS || *figure == 0)))
        return rh_refuse(error, ((rh_place){"--set", 0}),
                         "%s gives %g%s, which is beyond the limits of %g and %g", edit->text, after,
                         rh_base_unit(edit->dimension), RH_MIN_RATE, RH_MAX_QUANTITY);
    *figure = after;
    return true;
}
