/* GOAL schedules as text, for LogGOPSim. The functions are as trace/format.h describes. */
#ifndef RH_TRACE_GOAL_GOAL_H
#define RH_TRACE_GOAL_GOAL_H

#include "trace/format.h"

rh_trace_recogniser rh_goal_recognises;
rh_trace_reader rh_goal_read;

#endif
