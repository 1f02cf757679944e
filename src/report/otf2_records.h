/* The OTF2 records that lie within one MPI call, laid out as Score-P's are. */
#ifndef RH_REPORT_OTF2_RECORDS_H
#define RH_REPORT_OTF2_RECORDS_H

#include "report/otf2_definitions.h"

/* What a rank has begun and not yet ended. Its streams share that. */
typedef struct rh_otf2_recorder rh_otf2_recorder;

typedef struct {
    rh_otf2_track *track;
    double begin, end;
    const rh_action *action; /* for a start, the non-blocking one that it stands for */
    const rh_logged_call *logged;
} rh_otf2_timed_call;

rh_otf2_recorder *rh_otf2_recorder_new(const rh_report *report, rh_otf2_definitions *definitions, int rank);
void rh_otf2_recorder_free(rh_otf2_recorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_otf2_recorder, rh_otf2_recorder_free)

void rh_otf2_write_records(rh_otf2_recorder *recorder, const rh_otf2_timed_call *call);

/* Whether a call that waits, tests or frees would end a request that has records. */
bool rh_otf2_ends_request(const rh_otf2_recorder *recorder, const rh_action *action);

/* As in the simulator, SMPI's test puts its request behind the others with that id. */
void rh_otf2_requeue_request(rh_otf2_recorder *recorder, uint64_t request);

/* From now on a wait_all ends every request. */
void rh_otf2_begin_finalizing(rh_otf2_recorder *recorder);

#endif
