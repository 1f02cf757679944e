/* Opens an archive through libotf2, and walks one location's events at a time. */
#ifndef RH_TRACE_OTF2_ARCHIVE_H
#define RH_TRACE_OTF2_ARCHIVE_H

#include "base/error.h"

#include <otf2/otf2.h>

typedef enum {
    RH_OTF2_ENTER,
    RH_OTF2_LEAVE,
    RH_OTF2_FLUSH, /* the tracer wrote its buffer, until the time `id` */
    RH_OTF2_PAUSE,
    RH_OTF2_RESUME,
    RH_OTF2_THREAD_ENDED,
    /* Point-to-point records. */
    RH_OTF2_SEND,
    RH_OTF2_RECV,
    RH_OTF2_ISEND,
    RH_OTF2_IRECV_POSTED,
    RH_OTF2_IRECV_ENDED,
    RH_OTF2_REQUEST_ENDED,
    RH_OTF2_REQUEST_CANCELLED,
    /* Collective records. */
    RH_OTF2_COMM_CREATED,
    RH_OTF2_COLLECTIVE,
    RH_OTF2_COLLECTIVE_POSTED,
    RH_OTF2_COLLECTIVE_ENDED,
    /* One-sided records, on the window `object`. */
    RH_OTF2_PUT,
    RH_OTF2_GET,
    RH_OTF2_ATOMIC,
    RH_OTF2_ACCESS_ENDED,
    RH_OTF2_WINDOW_COLLECTIVE,
    RH_OTF2_GROUP_SYNC, /* with the group `id` */
    RH_OTF2_LOCK,
    RH_OTF2_UNLOCK,
    /* Records of MPI-IO, on the handle `object`. An offset is in `received`, and an access's flags in `tag`.
     */
    RH_OTF2_FILE_OPENED,
    RH_OTF2_FILE_CLOSED,
    RH_OTF2_FILE_SEEK,
    RH_OTF2_FILE_ACCESS,
    RH_OTF2_FILE_ACCESS_ENDED,
} rh_otf2_event_kind;

static inline bool rh_otf2_is_on_file(rh_otf2_event_kind kind) {
    return kind >= RH_OTF2_FILE_OPENED;
}

static inline bool rh_otf2_communicates(rh_otf2_event_kind kind) {
    return kind != RH_OTF2_ENTER && kind != RH_OTF2_LEAVE && kind != RH_OTF2_FLUSH && kind != RH_OTF2_PAUSE &&
           kind != RH_OTF2_RESUME && kind != RH_OTF2_THREAD_ENDED;
}

typedef struct {
    rh_otf2_event_kind kind;
    uint64_t time;
    uint32_t object; /* the archive's number for a region, a communicator or a window */
    uint32_t peer;   /* or the root */
    uint32_t tag;
    uint32_t
        variety; /* a collective's operation, a lock's type, a synchronisation's level, or a mode of I/O */
    uint64_t sent, received;
    uint64_t id; /* of a request or an access; on entering a region, the string of its exact action, if any */
} rh_otf2_event;

/* EZTrace records a message to or from MPI_PROC_NULL, under the MPI library's own negative number. */
static inline bool rh_otf2_names_no_peer(const rh_otf2_event *event) {
    return event->peer > INT32_MAX;
}

/* False to stop, with the error set. */
typedef bool rh_otf2_visitor(void *context, const rh_otf2_event *event);

typedef struct {
    uint64_t id;
    uint64_t events; /* 0 if the writer did not say */
} rh_otf2_location;

typedef struct {
    rh_place place;
    OTF2_Reader *reader;
    char *complaint; /* the first error that libotf2 reported since the last check */

    /* From the definitions. Records of other I/O, such as POSIX's beneath MPI-IO, are passed over. */
    GHashTable *files; /* borrowed; its keys are the ids of MPI-IO's handles */
    OTF2_AttributeRef offset_attribute, action_attribute;
} rh_otf2_archive;

/* The archive must stay where it is until it is closed, which it must be even after a failure. */
bool rh_otf2_open(rh_otf2_archive *archive, const char *path, GError **error);
void rh_otf2_close(rh_otf2_archive *archive);

/* Whether the anchor has this property, and it is true. */
bool rh_otf2_has_property(rh_otf2_archive *archive, const char *name);

/* Refuses with the library's own reason unless `holds`. */
bool rh_otf2_check(rh_otf2_archive *archive, bool holds, const char *part, GError **error);

/* Comes once, before any events are read. */
bool rh_otf2_select(rh_otf2_archive *archive, const rh_otf2_location *locations, size_t count,
                    GError **error);

bool rh_otf2_read_events(rh_otf2_archive *archive, rh_otf2_location location, rh_otf2_visitor *visitor,
                         void *context, GError **error);

#endif
