#ifndef RH_RECORD_PROBLEM_H
#define RH_RECORD_PROBLEM_H

/* Leaves word among the logs of why this process has none. The first problem is kept. */
void rh_report_problem(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Creates a file among the logs. -1 if it exists, or cannot be made. */
int rh_create_among_logs(const char *name);

#endif
