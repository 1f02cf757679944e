/* The parts of a job. Private to this folder. */
#ifndef RH_SIM_JOB_STATE_H
#define RH_SIM_JOB_STATE_H

#include "sim/feed/feed.h"
#include "sim/job/computation.h"
#include "sim/messages/point_to_point.h"
#include "sim/messages/polls.h"
#include "sim/observe/regions.h"
#include "sim/storage/files.h"
#include "sim/windows/windows.h"

struct rh_job {
    rh_job_context context;
    rh_feed *feed;
    rh_computation computation;
    GPtrArray *regions; /* of rh_regions, by the number of a stream within its rank */
    rh_focus *focus;    /* NULL unless one region is analysed */
    rh_transport *transport;
    rh_transfers *transfers;
    rh_point_to_point point_to_point;
    rh_polls *polls;
    rh_communicators *communicators;
    rh_collectives *collectives;
    rh_windows *windows;
    rh_files *files;
};

#endif
