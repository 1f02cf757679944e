/* A finished replay or run, for people and for programs. */
#ifndef RH_REPORT_REPORT_H
#define RH_REPORT_REPORT_H

#include "analysis/diagnosis.h"
#include "analysis/spread.h"
#include "base/quantity.h"
#include "platform/platform.h"

#include <jansson.h>

typedef struct {
    const char *trace;   /* or the program */
    const char *options; /* those that shaped the result, as typed; may be empty */
    const rh_platform *platform;
    const rh_scenario *scenario;
    const rh_result *result;
    const rh_diagnosis *diagnosis;
    const rh_spread *spread;
    int digits;                        /* of its times, that hold */
    bool is_measured;                  /* so another run would give another time */
    const char *command, *command_end; /* that repeat it; further options go between the two */
    const GArray *edits;               /* of rh_edit, in that command */
} rh_report;

static inline rh_label rh_report_seconds(const rh_report *report, double seconds) {
    return rh_format_rounded(seconds, report->digits);
}

/* The caller frees these. The last needs a scenario that counted pairs. */
char *rh_report_summary(const rh_report *report);
char *rh_report_json(const rh_report *report);
char *rh_report_traffic_csv(const rh_report *report);

/* The same; it needs a journal. */
char *rh_report_html(const rh_report *report);

/* Parts of those. */
void rh_report_add_findings(GString *text, const rh_report *report);
void rh_report_add_platform(GString *text, const rh_report *report);
void rh_report_add_busiest_links(GString *text, const rh_report *report);
json_t *rh_report_findings_json(const rh_report *report);
json_t *rh_busiest_links_json(const rh_report *report);
json_t *rh_report_run_json(const rh_report *report);     /* the fields that each of several jobs has too */
json_t *rh_report_machine_json(const rh_report *report); /* those that they have in common */
void rh_page_add_circumstances(GString *page, const rh_report *report);
void rh_page_add_findings(GString *page, const rh_report *report);
void rh_page_add_network(GString *page, const rh_machine *machine, const rh_result *result);
void rh_page_add_links(GString *page, const rh_machine *machine, const rh_result *result);
void rh_report_add_share(GString *text, const rh_report *report, const char *label, double seconds);
char *rh_report_headline(const rh_report *report);  /* the time, with what it covers */
char *rh_report_certainty(const rh_report *report); /* a sentence on the spread, or NULL */
char *rh_path_share_label(const rh_path_share *share);
char *rh_as_label(const char *name); /* "late_sender" gives "Late sender" */

/* What every collective of a trace without communicators rests on; otherwise NULL. */
const char *rh_report_caveat(const rh_report *report);

/* Seconds per rank, on average. */
double rh_report_mean_time(const rh_report *report, rh_activity activity);

/* The same, for a graph trace. */
typedef struct {
    double exposed; /* the rank waits, and computes nothing */
    double hidden;  /* it computes, while it is in a collective or has a message on its way */
} rh_communication;

rh_communication rh_report_communication(const rh_report *report);

static inline const char *rh_network_name(rh_network_kind network) {
    static const char *const NAMES[] = {
        [RH_NETWORK_FLOW] = "flow", [RH_NETWORK_SIMGRID] = "simgrid", [RH_NETWORK_LOGGOPS] = "loggops"};
    return NAMES[network];
}

static inline const char *rh_buffer_mode_name(rh_buffer_mode mode) {
    return mode == RH_BUFFERS_FOLDED ? "folded" : "private";
}

#endif
