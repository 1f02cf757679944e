/* What `replay` and `run` share: their further outputs, and the telling of a result. */
#ifndef RH_CLI_PREDICTION_H
#define RH_CLI_PREDICTION_H

#include "cli/machine.h"

/* Notes the options about collectives that changed nothing. */
void rh_note_unused_choices(const rh_machine *machine, const rh_result *result);

/* `subject` names the trace or the program. `traffic_path` may be NULL. */
bool rh_print_prediction(const rh_machine *machine, const char *subject, const rh_result *result,
                         const char *traffic_path, GError **error);

#endif
