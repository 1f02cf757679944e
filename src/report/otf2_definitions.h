/* The definitions of an OTF2 archive that is being written. Its events ask for the numbers of their strings,
 * regions and groups, and the definitions follow at the end. Communicators and windows keep the run's own
 * numbers, and a file is known by its communicator. */
#ifndef RH_REPORT_OTF2_DEFINITIONS_H
#define RH_REPORT_OTF2_DEFINITIONS_H

#include "report/report.h"

#include <math.h>
#include <otf2/otf2.h>

enum {
    RH_OTF2_ACTION,
    RH_OTF2_OFFSET,
};

#define RH_OTF2_TICKS_A_SECOND 1e12

/* The events of one stream. */
typedef struct {
    OTF2_EvtWriter *events;
    OTF2_TimeStamp earliest; /* for its next event */
} rh_otf2_track;

/* Times are rounded to nanoseconds, as a replay's are. The events of one instant lie a picosecond apart,
 * since Pipit sorts them by their times alone, and would pair the wrong ones. */
static inline OTF2_TimeStamp rh_otf2_stamp(rh_otf2_track *track, double seconds) {
    OTF2_TimeStamp time = MAX(track->earliest, (OTF2_TimeStamp)round(seconds * 1e9) * 1000);
    track->earliest = time + 1;
    return time;
}

/* Score-P numbers its locations so too. */
static inline OTF2_LocationRef rh_otf2_location_of(rh_stream_name who) {
    return (uint64_t)who.stream << 32 | (uint64_t)who.rank;
}

typedef struct rh_otf2_definitions rh_otf2_definitions;

rh_otf2_definitions *rh_otf2_definitions_new(const rh_report *report);
void rh_otf2_definitions_free(rh_otf2_definitions *all);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rh_otf2_definitions, rh_otf2_definitions_free)

OTF2_StringRef rh_otf2_string(rh_otf2_definitions *all, const char *text);

/* A region is MPI's if its name starts with MPI_. */
OTF2_RegionRef rh_otf2_region_named(rh_otf2_definitions *all, const char *name, OTF2_RegionRole role);

/* The members are world ranks. */
OTF2_GroupRef rh_otf2_group_with(rh_otf2_definitions *all, const int32_t *members, size_t count);

OTF2_IoHandleRef rh_otf2_file_on(rh_otf2_definitions *all, uint32_t comm);
void rh_otf2_define_location(rh_otf2_definitions *all, rh_stream_name who, const rh_otf2_track *track);

/* libotf2 tells its error callback of any failure. */
void rh_otf2_write_definitions(rh_otf2_definitions *all, OTF2_Archive *archive);

#endif
