/* The caller frees each text. */
#ifndef RH_REPORT_CALIBRATION_H
#define RH_REPORT_CALIBRATION_H

#include "analysis/calibration.h"

char *rh_calibration_text(const rh_calibration *calibration);
char *rh_calibration_svg(const rh_calibration *calibration, const char *command);
char *rh_calibration_html(const rh_calibration *calibration, const char *command);

#endif
