/* A run's journal, for timeline viewers. */
#ifndef RH_REPORT_TIMELINE_H
#define RH_REPORT_TIMELINE_H

#include "report/report.h"

#include <stdio.h>

/* The stream keeps any failure. */
void rh_write_perfetto(const rh_report *report, FILE *stream);
void rh_write_paje(const rh_report *report, FILE *stream);

/* An OTF2 archive, from a scenario that kept its calls. It is three things beside one another, and takes the
 * place of no others than an earlier one's. It tells its reader if its events fall short of a replay. */
bool rh_check_otf2_output(const char *path, GError **error);
bool rh_write_otf2(const rh_report *report, bool falls_short, const char *path, GError **error);

/* What timeline.js draws. Its size is bounded, whatever the run's. */
json_t *rh_timeline_json(const rh_report *report);

/* The drawing, with its controls, data and scripts. */
void rh_page_add_timeline(GString *page, const rh_report *report);

#endif
