/* A sweep in progress. Private to this folder. */
#ifndef RH_API_SWEEP_STATE_H
#define RH_API_SWEEP_STATE_H

#include "api/sweep/request.h"

typedef enum {
    RH_SUBJECT_TRACE,
    RH_SUBJECT_PATTERN,
    RH_SUBJECT_JOBS,
    RH_SUBJECT_PROGRAM,
} rh_sweep_subject;

typedef struct {
    rh_sweep_request *request; /* borrowed */
    char *folder;              /* holds a file for each point that has been tried; owned */
    rh_sweep_subject subject;
    bool replays_recordings; /* of a program, in place of running it for each point */
    char *trace_digest;      /* or that of a program's file; owned */
    double reference_speed;  /* of recorded computation; 0 if all points agree on that by themselves */
} rh_sweep_state;

#endif
