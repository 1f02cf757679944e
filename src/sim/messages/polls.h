/* The handlers of probes, tests, and polls that came to nothing. Each takes the stream's current action. */
#ifndef RH_SIM_MESSAGES_POLLS_H
#define RH_SIM_MESSAGES_POLLS_H

#include "sim/messages/transfer.h"

typedef struct rh_polls rh_polls;

/* The arguments must outlive it. */
rh_polls *rh_polls_new(const rh_job_context *job, rh_transfers *transfers);
void rh_polls_free(rh_polls *polls);

/* Lasts until a message that it accepts has been sent. */
void rh_probe(rh_polls *polls, rh_stream *stream);

/* These poll as SMPI's replay does: each poll takes longer than the last one that failed, on any rank. */
void rh_smpi_probe(rh_polls *polls, rh_stream *stream);
void rh_smpi_test(rh_polls *polls, rh_stream *stream);

/* For polls that the recorded program gave up on. */
void rh_poll_in_vain(rh_polls *polls, rh_stream *stream);

/* The most seconds that any rank has spent in those. */
double rh_polls_most_seconds_in_vain(const rh_polls *polls);

/* Notes the `most` seconds that any rank spent in polls that it gave up on, if they matter to the `whole`
 * time. */
void rh_note_polls_in_vain(rh_notes *notes, double most, double whole, double test, double probe);

#endif
