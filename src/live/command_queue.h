/* Takes a stream's commands out of its rank's queue, and gives the rank a turn when that is empty. */
#ifndef RH_LIVE_COMMAND_QUEUE_H
#define RH_LIVE_COMMAND_QUEUE_H

#include "live/feeder_state.h"

/* False after the stream's last command, or on error. What a rank queued before it failed still happens.
 * While the rank is computing, the queue stays empty, and it gives the `sure_seconds` of that. */
bool rh_fill_queue(rh_feeder *feeder, rh_job *job, rh_feed *feed, double *sure_seconds, GError **error);

uint64_t rh_bytes_queued(const rh_feeder *feeder, const rh_feed *feed);

/* Fills in the feed's command and action. False if the rank has damaged its queue, which the next reports. */
bool rh_read_command(const rh_feeder *feeder, rh_feed *feed);
bool rh_report_overwriting(int rank, GError **error);

#endif
