/* Puts actions in the log, each after the time and the failed polls that led up to it. */
#ifndef RH_RECORD_JOURNAL_H
#define RH_RECORD_JOURNAL_H

#include "record/log.h"
#include "record/stopwatch.h"

/* The time before the call in hand. It is added to whatever has not been logged. */
void rh_journal_pass(rh_gap gap);
rh_gap rh_journal_take_gap(void);

/* `kind` is RH_ACTION_FAILED_TESTS or RH_ACTION_FAILED_PROBES. They share the time that has passed. */
void rh_journal_failed_polls(rh_action_kind kind, uint64_t count);
bool rh_journal_is_polling(void);

/* Logs the time and the polls so far. */
void rh_journal_settle(void);

void rh_journal_write(const rh_action *action);

#endif
