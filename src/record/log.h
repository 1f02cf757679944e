/* This rank's log file. It is written through a mapping, so it survives any death of the process. */
#ifndef RH_RECORD_LOG_H
#define RH_RECORD_LOG_H

#include "action/action.h"
#include "record/log_format.h"

/* NULL until the log is open. */
extern rh_log_header *rh_log;

bool rh_log_open(int rank, int ranks);
void rh_log_close(void);

void rh_log_numbers(rh_log_event event, const uint64_t *numbers, size_t count);
void rh_log_text(rh_log_event event, const char *text);
void rh_log_action(rh_log_event event, const rh_action *action);

#endif
