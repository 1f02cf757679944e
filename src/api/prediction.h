/* What a replay and a live run share: their further outputs, and the answer that a result gives. */
#ifndef RH_API_PREDICTION_H
#define RH_API_PREDICTION_H

#include "api/answer.h"
#include "api/condition_notes.h"
#include "report/report.h"

/* Starts as zeros. A path is NULL if that output is not wanted. */
typedef struct {
    const char *traffic_path, *report_path, *timeline_path;
    bool splits_critical_path;
    double until; /* 0 for the whole run */
} rh_outputs;

/* Their target is an rh_outputs. */
extern const rh_key rh_output_keys[];

/* Has the scenario keep what the outputs need. */
void rh_outputs_request(const rh_outputs *outputs, rh_scenario *scenario);

/* Notes the options about collectives that changed nothing. */
void rh_note_unused_choices(const rh_setup *setup, const rh_result *result);

/* Among the runs of --repeat, returns only in the median one, with the spread of them all. */
void rh_await_spread(const rh_setup *setup, const rh_result *result, rh_spread *spread);

/* One that fails does not stop the others. */
void rh_write_outputs(const rh_report *report, const rh_outputs *outputs, GError **error);

/* Makes the result the setup's answer, and writes the outputs. One that fails does not stop the others.
 * `subject` names the trace or the program. Among the runs of --repeat, only the median one returns. */
bool rh_answer_with_prediction(rh_setup *setup, const char *subject, const rh_result *result,
                               const rh_outputs *outputs, GError **error);

#endif
