/* A rank's calls as OTF2 events, with a location for each of its streams. */
#ifndef RH_REPORT_OTF2_EVENTS_H
#define RH_REPORT_OTF2_EVENTS_H

#include "report/otf2_definitions.h"

void rh_otf2_write_rank(const rh_report *report, int rank, rh_otf2_definitions *definitions,
                        OTF2_Archive *archive);

#endif
