/* The options that LogGOPS has no place for. */
#ifndef RH_API_LOGGOPS_OPTIONS_H
#define RH_API_LOGGOPS_OPTIONS_H

#include "api/options.h"

/* Refuses the first of them by name. The ranks have been placed. */
bool rh_check_loggops_options(const rh_options *options, const rh_placement *placement, GError **error);

#endif
