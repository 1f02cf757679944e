#include "trace/otf2/archive.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>

static OTF2_ErrorCode G_GNUC_PRINTF(6, 0)
    keep_complaint(void *context, const char *file, uint64_t line, const char *function, OTF2_ErrorCode code,
                   const char *format, va_list arguments) {
    rh_otf2_archive *archive = context;
    if (archive->complaint == NULL && code > OTF2_SUCCESS) {
        g_autofree char *detail = format != NULL ? g_strdup_vprintf(format, arguments) : g_strdup("");
        archive->complaint = g_strdup_printf("%s: %s", OTF2_Error_GetDescription(code), detail);
    }
    return code;
}

bool rh_otf2_check(rh_otf2_archive *archive, bool holds, const char *part, GError **error) {
    g_autofree char *complaint = g_steal_pointer(&archive->complaint);
    return holds || rh_refuse(error, archive->place, "cannot read %s of this OTF2 archive (%s)", part,
                              complaint != NULL ? complaint : "it is cut or damaged");
}

bool rh_otf2_open(rh_otf2_archive *archive, const char *path, GError **error) {
    *archive = (rh_otf2_archive){.place = {path, 0},
                                 .offset_attribute = OTF2_UNDEFINED_ATTRIBUTE,
                                 .action_attribute = OTF2_UNDEFINED_ATTRIBUTE};
    OTF2_Error_RegisterCallback(keep_complaint, archive);
    archive->reader = OTF2_Reader_Open(path);
    return rh_otf2_check(archive,
                         archive->reader != NULL &&
                             OTF2_Reader_SetSerialCollectiveCallbacks(archive->reader) == OTF2_SUCCESS,
                         "the anchor", error);
}

void rh_otf2_close(rh_otf2_archive *archive) {
    if (archive->reader != NULL)
        OTF2_Reader_Close(archive->reader);
    OTF2_Error_RegisterCallback(NULL, NULL);
    g_free(archive->complaint);
}

bool rh_otf2_has_property(rh_otf2_archive *archive, const char *name) {
    bool value = false;
    bool is_given = OTF2_Reader_GetBoolProperty(archive->reader, name, &value) == OTF2_SUCCESS;
    g_clear_pointer(&archive->complaint, g_free);
    return is_given && value;
}

/* Local definitions hold a location's own numbering and clock, which libotf2 applies once they have been
 * read. An archive may have none. */
static bool read_local_definitions(rh_otf2_archive *archive, uint64_t location, size_t *found,
                                   GError **error) {
    OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(archive->reader, location);
    uint64_t count = 0;
    bool is_read =
        definitions == NULL ||
        (OTF2_Reader_ReadAllLocalDefinitions(archive->reader, definitions, &count) == OTF2_SUCCESS &&
         OTF2_Reader_CloseDefReader(archive->reader, definitions) == OTF2_SUCCESS);
    *found += definitions != NULL;
    return rh_otf2_check(archive, is_read, "a location's definitions", error);
}

bool rh_otf2_select(rh_otf2_archive *archive, const rh_otf2_location *locations, size_t count,
                    GError **error) {
    for (size_t i = 0; i < count; i++)
        OTF2_Reader_SelectLocation(archive->reader, locations[i].id);
    if (!rh_otf2_check(archive,
                       OTF2_Reader_OpenDefFiles(archive->reader) == OTF2_SUCCESS &&
                           OTF2_Reader_OpenEvtFiles(archive->reader) == OTF2_SUCCESS,
                       "the folder", error))
        return false;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (!read_local_definitions(archive, locations[i].id, &found, error))
            return false;
    }
    return found == 0 || found == count ||
           rh_refuse(
               error, archive->place,
               "%zu of the locations' .def files are missing, and their events mean nothing without them",
               count - found);
}

typedef struct {
    rh_otf2_visitor *visit;
    void *context;
    const rh_otf2_archive *archive;
} visit;

static OTF2_CallbackCode hand_on(const visit *under_way, const rh_otf2_event *event) {
    if (rh_otf2_is_on_file(event->kind) &&
        !g_hash_table_contains(under_way->archive->files, &(uint64_t){event->object}))
        return OTF2_CALLBACK_SUCCESS;
    return under_way->visit(under_way->context, event) ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_INTERRUPT;
}

static uint64_t offset_among(const OTF2_AttributeList *attributes, const visit *under_way) {
    uint64_t offset = OTF2_UNDEFINED_UINT64;
    if (attributes != NULL &&
        OTF2_AttributeList_TestAttributeByID(attributes, under_way->archive->offset_attribute))
        OTF2_AttributeList_GetUint64(attributes, under_way->archive->offset_attribute, &offset);
    return offset;
}

static OTF2_StringRef action_among(const OTF2_AttributeList *attributes, const visit *under_way) {
    OTF2_StringRef text = OTF2_UNDEFINED_STRING;
    if (attributes != NULL &&
        OTF2_AttributeList_TestAttributeByID(attributes, under_way->archive->action_attribute))
        OTF2_AttributeList_GetStringRef(attributes, under_way->archive->action_attribute, &text);
    return text;
}

/* Defines the callback for a record, with the given parameters, that hands on an event with the given
 * members. */
#define UNWRAPPED(...) __VA_ARGS__
#define ON(record, parameters, ...)                                                                          \
    static OTF2_CallbackCode on_##record(OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position,  \
                                         void *data, OTF2_AttributeList *attributes, UNWRAPPED parameters) { \
        return hand_on(data, &(rh_otf2_event){.time = time, __VA_ARGS__});                                   \
    }

#define MESSAGE uint32_t peer, OTF2_CommRef comm, uint32_t tag, uint64_t bytes
#define FROM_MESSAGE .peer = peer, .object = comm, .tag = tag, .sent = bytes
#define SIZES uint32_t root, uint64_t sent, uint64_t received
#define FROM_SIZES .peer = root, .sent = sent, .received = received
#define TARGET OTF2_RmaWinRef window, uint32_t target
#define FROM_TARGET .object = window, .peer = target

/* clang-format off */
#define RECORDS(X) \
    X(Enter, (OTF2_RegionRef region), .kind = RH_OTF2_ENTER, .object = region, \
      .id = action_among(attributes, data)) \
    X(Leave, (OTF2_RegionRef region), .kind = RH_OTF2_LEAVE, .object = region) \
    X(ThreadEnd, (OTF2_CommRef threads, uint64_t number), .kind = RH_OTF2_THREAD_ENDED) \
    X(BufferFlush, (OTF2_TimeStamp end), .kind = RH_OTF2_FLUSH, .id = end) \
    X(MeasurementOnOff, (OTF2_MeasurementMode mode), \
      .kind = mode == OTF2_MEASUREMENT_OFF ? RH_OTF2_PAUSE : RH_OTF2_RESUME) \
    X(MpiSend, (MESSAGE), .kind = RH_OTF2_SEND, FROM_MESSAGE) \
    X(MpiRecv, (MESSAGE), .kind = RH_OTF2_RECV, FROM_MESSAGE) \
    X(MpiIsend, (MESSAGE, uint64_t id), .kind = RH_OTF2_ISEND, FROM_MESSAGE, .id = id) \
    X(MpiIrecvRequest, (uint64_t id), .kind = RH_OTF2_IRECV_POSTED, .id = id) \
    X(MpiIrecv, (MESSAGE, uint64_t id), .kind = RH_OTF2_IRECV_ENDED, FROM_MESSAGE, .id = id) \
    X(MpiIsendComplete, (uint64_t id), .kind = RH_OTF2_REQUEST_ENDED, .id = id) \
    X(MpiRequestCancelled, (uint64_t id), .kind = RH_OTF2_REQUEST_CANCELLED, .id = id) \
    X(CommCreate, (OTF2_CommRef comm), .kind = RH_OTF2_COMM_CREATED, .object = comm) \
    X(MpiCollectiveEnd, (OTF2_CollectiveOp operation, OTF2_CommRef comm, SIZES), \
      .kind = RH_OTF2_COLLECTIVE, .variety = operation, .object = comm, FROM_SIZES) \
    X(NonBlockingCollectiveRequest, (uint64_t id), .kind = RH_OTF2_COLLECTIVE_POSTED, .id = id) \
    X(NonBlockingCollectiveComplete, (OTF2_CollectiveOp operation, OTF2_CommRef comm, SIZES, uint64_t id), \
      .kind = RH_OTF2_COLLECTIVE_ENDED, .variety = operation, .object = comm, FROM_SIZES, .id = id) \
    X(RmaPut, (TARGET, uint64_t bytes, uint64_t id), \
      .kind = RH_OTF2_PUT, FROM_TARGET, .sent = bytes, .id = id) \
    X(RmaGet, (TARGET, uint64_t bytes, uint64_t id), \
      .kind = RH_OTF2_GET, FROM_TARGET, .received = bytes, .id = id) \
    X(RmaAtomic, (TARGET, OTF2_RmaAtomicType type, uint64_t sent, uint64_t received, uint64_t id), \
      .kind = RH_OTF2_ATOMIC, FROM_TARGET, .sent = sent, .received = received, .id = id) \
    X(RmaOpCompleteBlocking, (OTF2_RmaWinRef window, uint64_t id), \
      .kind = RH_OTF2_ACCESS_ENDED, .object = window, .id = id) \
    X(RmaOpCompleteNonBlocking, (OTF2_RmaWinRef window, uint64_t id), \
      .kind = RH_OTF2_ACCESS_ENDED, .object = window, .id = id) \
    X(RmaOpCompleteRemote, (OTF2_RmaWinRef window, uint64_t id), \
      .kind = RH_OTF2_ACCESS_ENDED, .object = window, .id = id) \
    X(RmaCollectiveEnd, (OTF2_CollectiveOp operation, OTF2_RmaSyncLevel level, OTF2_RmaWinRef window, SIZES), \
      .kind = RH_OTF2_WINDOW_COLLECTIVE, .variety = operation, .object = window) \
    X(RmaGroupSync, (OTF2_RmaSyncLevel level, OTF2_RmaWinRef window, OTF2_GroupRef group), \
      .kind = RH_OTF2_GROUP_SYNC, .variety = level, .object = window, .id = group) \
    X(RmaRequestLock, (TARGET, uint64_t lock, OTF2_LockType type), \
      .kind = RH_OTF2_LOCK, FROM_TARGET, .variety = type) \
    X(RmaReleaseLock, (TARGET, uint64_t lock), .kind = RH_OTF2_UNLOCK, FROM_TARGET) \
    X(IoCreateHandle, (OTF2_IoHandleRef file, OTF2_IoAccessMode mode, OTF2_IoCreationFlag creation, \
                       OTF2_IoStatusFlag status), .kind = RH_OTF2_FILE_OPENED, .object = file) \
    X(IoDestroyHandle, (OTF2_IoHandleRef file), .kind = RH_OTF2_FILE_CLOSED, .object = file) \
    X(IoSeek, (OTF2_IoHandleRef file, int64_t request, OTF2_IoSeekOption whence, uint64_t result), \
      .kind = RH_OTF2_FILE_SEEK, .object = file, .variety = whence, .received = result) \
    X(IoOperationBegin, (OTF2_IoHandleRef file, OTF2_IoOperationMode mode, OTF2_IoOperationFlag flags, \
                         uint64_t bytes, uint64_t id), \
      .kind = RH_OTF2_FILE_ACCESS, .object = file, .variety = mode, .tag = flags, .sent = bytes, .id = id, \
      .received = offset_among(attributes, data)) \
    X(IoOperationComplete, (OTF2_IoHandleRef file, uint64_t bytes, uint64_t id), \
      .kind = RH_OTF2_FILE_ACCESS_ENDED, .object = file, .sent = bytes, .id = id)
/* clang-format on */

RECORDS(ON)

static OTF2_ErrorCode visit_events(OTF2_Reader *reader, OTF2_EvtReader *events, visit *under_way,
                                   uint64_t *count) {
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
#define REGISTER(record, ...) OTF2_EvtReaderCallbacks_Set##record##Callback(callbacks, on_##record);
    RECORDS(REGISTER)
    OTF2_Reader_RegisterEvtCallbacks(reader, events, callbacks, under_way);
    OTF2_EvtReaderCallbacks_Delete(callbacks);
    OTF2_ErrorCode code = OTF2_Reader_ReadLocalEvents(reader, events, *count, count);
    OTF2_Reader_CloseEvtReader(reader, events);
    return code;
}

/* Each event takes a byte or more of its location's file. */
static uint64_t most_events(const rh_otf2_archive *archive, uint64_t location) {
    const char *anchor = archive->place.file;
    g_autofree char *path =
        g_strdup_printf("%.*s/%" PRIu64 ".evt", (int)(strlen(anchor) - strlen(".otf2")), anchor, location);
    GStatBuf file;
    return g_stat(path, &file) == 0 ? (uint64_t)file.st_size : UINT64_MAX - 1;
}

bool rh_otf2_read_events(rh_otf2_archive *archive, rh_otf2_location location, rh_otf2_visitor *visitor,
                         void *context, GError **error) {
    g_autofree char *part = g_strdup_printf("the events of location %" PRIu64, location.id);
    OTF2_EvtReader *events = OTF2_Reader_GetEvtReader(archive->reader, location.id);
    /* The library may read a cut file for ever, or stop early without a word. So the count is checked. */
    uint64_t most = location.events > 0 ? location.events : most_events(archive, location.id);
    uint64_t count = most + 1;
    bool is_read =
        events != NULL &&
        visit_events(archive->reader, events, &(visit){visitor, context, archive}, &count) == OTF2_SUCCESS;
    return rh_otf2_check(archive, is_read && (location.events > 0 ? count == most : count <= most), part,
                         error);
}
