/* The action names of TI traces. */
#ifndef RH_TRACE_TI_VERBS_H
#define RH_TRACE_TI_VERBS_H

#include "action/action.h"

typedef enum {
    RH_TI_INIT,
    RH_TI_FINALIZE,
    RH_TI_IGNORED,
    RH_TI_COMM_SIZE,
    RH_TI_COMM_SPLIT,
    RH_TI_COMPUTE,
    RH_TI_SLEEP,
    RH_TI_SEND,
    RH_TI_RECV,
    RH_TI_SENDRECV,
    RH_TI_WAIT,
    RH_TI_TEST,
    RH_TI_WAIT_ALL,
    RH_TI_COLLECTIVE,
    RH_TI_LOSSY,
} rh_ti_role;

typedef struct {
    const char *name;
    rh_ti_role role;
    const char *fields; /* as the user should write them; for RH_TI_LOSSY, what the trace does not record */
    const char *old_spelling;
    bool nonblocking;
    rh_send_mode mode;
    rh_collective collective;
    int wait_tag; /* by which SMPI's `wait` names a non-blocking collective */
} rh_ti_verb;

/* In any letter case. NULL if unknown. */
const rh_ti_verb *rh_ti_verb_named(const char *name);

/* "; did you mean ...?", or an empty string. The caller frees it. */
char *rh_ti_verb_suggestion(const char *name);

#endif
