/* The jobs that --job names: one in its own words, or many in a CSV file. */
#ifndef RH_API_JOB_LIST_H
#define RH_API_JOB_LIST_H

#include "sim/queue/job_queue.h"

/* Appends rh_job_request to the array: none for "none", those of a file whose name ends in .csv, or else the
 * one of TRACE[,KEY=VALUE]..., where the trace may also be the key trace. A job has no name unless it is
 * given one. */
bool rh_job_list_add(GArray *jobs, const char *text, rh_place place, GError **error);

/* Sets a key of the job, or else one of its pattern. */
bool rh_job_set_key(rh_job_request *job, const char *key, const char *value, rh_place place, GError **error);

#endif
