/* Noise, changes during the run and energy, in a summary, in JSON and on a page. */
#ifndef RH_REPORT_CONDITIONS_H
#define RH_REPORT_CONDITIONS_H

#include "report/report.h"

/* Rows for the noise, the changes and the profiles, if there are any. */
void rh_add_condition_rows(GString *text, const rh_scenario *scenario);

/* A sentence for g_free; NULL if the machine has no power. */
char *rh_describe_energy(const rh_report *report);

/* The line of a summary that has it. */
void rh_add_energy_line(GString *text, const rh_report *report);

/* Nothing without noise. */
void rh_add_noise_rows(GString *text, const rh_report *report);

/* These return a new reference, which is null or empty where the run has no such thing. */
json_t *rh_energy_json(const rh_report *report);
json_t *rh_power_json(const rh_report *report);
json_t *rh_noise_json(const rh_report *report);
json_t *rh_changes_json(const rh_scenario *scenario);

/* The energy and the conditions; and, after --repeat, a plot of the times' distribution. */
void rh_page_add_conditions(GString *page, const rh_report *report);
void rh_page_add_distribution(GString *page, const rh_report *report);

#endif
