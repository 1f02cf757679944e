#include "report/otf2_events.h"

#include "action/persistent.h"
#include "report/otf2_records.h"
#include "trace/native/verbs.h"
#include "trace/otf2/exact.h"

typedef struct {
    rh_otf2_track track;
    GArray *regions; /* of OTF2_RegionRef: those that it is in. NULL until its first call */
    const rh_logged_call *last;
    double polling_since; /* negative unless its last calls were polls */
} timeline;

typedef struct {
    const rh_report *report;
    rh_otf2_definitions *definitions;
    OTF2_Archive *archive;
    rh_otf2_recorder *recorder;
    rh_persistent persistent;
    rh_list_storage lists;
    GArray *timelines; /* by stream */
    double end;
} rank_writer;

static const rh_action PASSING_TIME = {.kind = RH_ACTION_SLEEP};

/* For g_free. Most verbs of the text form are MPI's own names. */
static char *function_of(const rh_action *action) {
    static const char *const OTHER_NAMES[RH_ACTION_KIND_COUNT] = {[RH_ACTION_SMPI_PROBE] = "iprobe",
                                                                  [RH_ACTION_SMPI_TEST] = "test",
                                                                  [RH_ACTION_WAIT_ALL] = "waitall",
                                                                  [RH_ACTION_WIN_AWAIT] = "win_sync",
                                                                  [RH_ACTION_FILE_METADATA] =
                                                                      "file_get_size"};
    const char *name =
        OTHER_NAMES[action->kind] != NULL ? OTHER_NAMES[action->kind] : rh_text_verb_of(action)->name;
    if (action->kind == RH_ACTION_WAIT && action->request == RH_BLOCKING)
        name = "waitall";
    else if (action->kind == RH_ACTION_COMM_CREATE && action->request != RH_BLOCKING)
        name = "comm_idup";
    bool is_block_form = action->kind == RH_ACTION_COLLECTIVE && action->collective == RH_REDUCE_SCATTER &&
                         rh_action_list(action, RH_RECV_SIZES).count == 0;
    return g_strdup_printf("MPI_%c%s%s", g_ascii_toupper(*name), name + 1, is_block_form ? "_block" : "");
}

static OTF2_RegionRole role_of_collective(rh_collective collective) {
    if (collective == RH_BARRIER)
        return OTF2_REGION_ROLE_BARRIER;
    if (collective == RH_BCAST || rh_collective_is_in(collective, RH_SCATTERS))
        return OTF2_REGION_ROLE_COLL_ONE2ALL;
    if (rh_collective_has_root(collective))
        return OTF2_REGION_ROLE_COLL_ALL2ONE;
    return rh_collective_is_in(collective, RH_SCANS) || rh_collective_is_neighborly(collective)
               ? OTF2_REGION_ROLE_COLL_OTHER
               : OTF2_REGION_ROLE_COLL_ALL2ALL;
}

static OTF2_RegionRole role_of(const rh_action *action) {
    rh_action_kind kind = action->kind;
    if (kind == RH_ACTION_COLLECTIVE)
        return role_of_collective(action->collective);
    if (rh_kind_is_on_file(kind))
        return rh_accesses_file(kind) ? OTF2_REGION_ROLE_FILE_IO : OTF2_REGION_ROLE_FILE_IO_METADATA;
    if (rh_kind_is_on_window(kind))
        return OTF2_REGION_ROLE_RMA;
    return kind == RH_ACTION_SEND || kind == RH_ACTION_RECV || kind == RH_ACTION_SENDRECV
               ? OTF2_REGION_ROLE_POINT2POINT
               : OTF2_REGION_ROLE_FUNCTION;
}

/* Whether the records alone would lose something that a replay needs. */
static bool needs_exact_action(const rh_action *action) {
    rh_action_kind kind = action->kind;
    if (rh_kind_is_rma(kind))
        return kind == RH_ACTION_FETCH_AND_OP && rh_action_is(action, RH_NO_OP);
    return kind == RH_ACTION_COLLECTIVE || kind == RH_ACTION_PROBE || kind == RH_ACTION_SMPI_PROBE ||
           rh_kind_is_on_window(kind) || rh_kind_is_on_file(kind);
}

/* `exact` may be NULL. */
static void enter(const rank_writer *writer, timeline *line, const char *name, OTF2_RegionRole role,
                  double time, const rh_action *exact) {
    OTF2_RegionRef region = rh_otf2_region_named(writer->definitions, name, role);
    OTF2_AttributeList *attributes = exact != NULL ? OTF2_AttributeList_New() : NULL;
    if (exact != NULL) {
        g_autofree char *text = rh_otf2_exact_text(*exact);
        OTF2_AttributeList_AddStringRef(attributes, RH_OTF2_ACTION,
                                        rh_otf2_string(writer->definitions, text));
    }
    OTF2_EvtWriter_Enter(line->track.events, attributes, rh_otf2_stamp(&line->track, time), region);
    g_clear_pointer(&attributes, OTF2_AttributeList_Delete);
    g_array_append_val(line->regions, region);
}

static void leave(timeline *line, double time) {
    guint depth = line->regions->len - 1;
    OTF2_EvtWriter_Leave(line->track.events, NULL, rh_otf2_stamp(&line->track, time),
                         g_array_index(line->regions, OTF2_RegionRef, depth));
    g_array_set_size(line->regions, depth);
}

/* A stretch that moves no data, and that a replay is to wait out. */
static void write_pause(const rank_writer *writer, timeline *line, const char *name, double begin,
                        double end) {
    if (end <= begin)
        return;
    enter(writer, line, name, OTF2_REGION_ROLE_FUNCTION, begin, &PASSING_TIME);
    leave(line, end);
}

static void write_call(const rank_writer *writer, timeline *line, const rh_action *action, double begin,
                       double end) {
    g_autofree char *name = function_of(action);
    enter(writer, line, name, role_of(action), begin, needs_exact_action(action) ? action : NULL);
    rh_otf2_write_records(writer->recorder,
                          &(rh_otf2_timed_call){&line->track, begin, end, action, line->last});
    leave(line, end);
}

/* A name of the program's own must not pass for one of MPI's. */
static void enter_named_region(const rank_writer *writer, timeline *line, uint64_t region, double time) {
    g_autofree char *name =
        g_utf8_make_valid(writer->report->scenario->source->definitions.regions->pdata[region], -1);
    g_autofree char *own =
        g_strconcat(g_ascii_strncasecmp(name, "MPI_", 4) == 0 ? "region " : "", name, NULL);
    enter(writer, line, own, OTF2_REGION_ROLE_CODE, time, NULL);
}

/* SMPI's test takes no time only if an earlier one has found the request complete. */
static void write_test(const rank_writer *writer, timeline *line, const rh_action *test, double begin,
                       double end) {
    if (end > begin || writer->report->scenario->settings->test_seconds == 0) {
        write_pause(writer, line, "MPI_Test", begin, end);
        rh_otf2_requeue_request(writer->recorder, test->request);
    } else if (rh_otf2_ends_request(writer->recorder, test)) {
        write_call(writer, line, test, begin, end);
    }
}

/* A call with MPI_PROC_NULL, or a wait for nothing, has no records and takes no time. */
static bool is_void(const rank_writer *writer, const rh_action *action) {
    rh_action_kind kind = action->kind;
    if (kind == RH_ACTION_WAIT || kind == RH_ACTION_WAIT_ALL || kind == RH_ACTION_REQUEST_FREE)
        return !rh_otf2_ends_request(writer->recorder, action);
    if (kind == RH_ACTION_SENDRECV)
        return action->send.peer == RH_PROC_NULL && action->recv.peer == RH_PROC_NULL;
    return action->send.peer == RH_PROC_NULL || action->recv.peer == RH_PROC_NULL;
}

/* Computation is the time between calls. A persistent request shows as a non-blocking call for each start. */
static void write_action(rank_writer *writer, timeline *line, rh_action *action, double begin, double end) {
    if (action->kind == RH_ACTION_START)
        rh_persistent_start(&writer->persistent, action, action, NULL);
    if (rh_action_is(action, RH_PERSISTENT))
        rh_persistent_define(&writer->persistent, action);
    else if (action->kind == RH_ACTION_ENTER)
        enter_named_region(writer, line, action->number, begin);
    else if (action->kind == RH_ACTION_LEAVE)
        leave(line, begin);
    else if (action->kind == RH_ACTION_SMPI_TEST)
        write_test(writer, line, action, begin, end);
    else if (rh_kind_is_failed_polls(action->kind))
        write_pause(writer, line, action->kind == RH_ACTION_FAILED_TESTS ? "MPI_Test" : "MPI_Iprobe", begin,
                    end);
    else if (!rh_action_is_call(action) && !rh_action_is_computation(action))
        write_pause(writer, line, action->kind == RH_ACTION_SLEEP ? "sleep" : "idle", begin, end);
    else if (rh_action_is_call(action) && !is_void(writer, action))
        write_call(writer, line, action, begin, end);
}

static timeline *timeline_of(rank_writer *writer, rh_stream_name who, double time) {
    if ((guint)who.stream >= writer->timelines->len)
        g_array_set_size(writer->timelines, (guint)who.stream + 1);
    timeline *line = &g_array_index(writer->timelines, timeline, who.stream);
    if (line->regions != NULL)
        return line;
    *line = (timeline){{OTF2_Archive_GetEvtWriter(writer->archive, rh_otf2_location_of(who)), 0},
                       g_array_new(FALSE, FALSE, sizeof(OTF2_RegionRef)),
                       .polling_since = -1};
    enter(writer, line, who.stream == 0 ? "main" : "stream", OTF2_REGION_ROLE_FUNCTION, time, NULL);
    if (who.stream == 0) {
        enter(writer, line, "MPI_Init", OTF2_REGION_ROLE_FUNCTION, time, NULL);
        leave(line, time);
    }
    return line;
}

/* A running program pauses until what it waits for is there, and only then makes the call. Returns when the
 * call began for the program. Polls that end otherwise were given up. */
static double end_polls(const rank_writer *writer, timeline *line, rh_action_kind next, double now) {
    double since = line->polling_since;
    line->polling_since = -1;
    if (since < 0)
        return now;
    if (next == RH_ACTION_WAIT || next == RH_ACTION_PROBE || next == RH_ACTION_WIN_WAIT ||
        next == RH_ACTION_WIN_AWAIT)
        return since;
    write_pause(writer, line, "MPI_Test", since, now);
    return now;
}

static void write_logged(rank_writer *writer, const rh_logged_call *logged) {
    timeline *line = timeline_of(writer, logged->who, logged->begin);
    double end = logged->end >= 0 ? logged->end : writer->end;
    line->last = logged;
    if (logged->kind == RH_LOGGED_POLL) {
        line->polling_since = line->polling_since >= 0 ? line->polling_since : logged->begin;
        return;
    }
    rh_action action =
        logged->kind == RH_LOGGED_ACTION ? rh_logged_action(logged, &writer->lists) : PASSING_TIME;
    double begin = end_polls(writer, line, action.kind, logged->begin);
    if (logged->kind == RH_LOGGED_ACTION)
        write_action(writer, line, &action, begin, end);
    else if (logged->kind == RH_LOGGED_IDLE)
        write_pause(writer, line, "idle", begin, end);
}

/* After its last action, a rank waits for its other streams and for its open requests. */
static void finalize(const rank_writer *writer, timeline *line) {
    double since = line->last->begin;
    const rh_action wait_all = {.kind = RH_ACTION_WAIT_ALL};
    rh_otf2_begin_finalizing(writer->recorder);
    if (rh_otf2_ends_request(writer->recorder, &wait_all)) {
        write_call(writer, line, &wait_all, since, writer->end);
        since = writer->end;
    } else if (writer->timelines->len > 1) {
        write_pause(writer, line, "idle", since, writer->end);
        since = writer->end;
    }
    while (line->regions->len > 1)
        leave(line, since);
    enter(writer, line, "MPI_Finalize", OTF2_REGION_ROLE_FUNCTION, since, NULL);
}

static void close_timeline(const rank_writer *writer, timeline *line, rh_stream_name who) {
    bool has_ended = line->last != NULL && line->last->kind == RH_LOGGED_END;
    double end = has_ended && who.stream > 0 ? line->last->begin : writer->end;
    end_polls(writer, line, RH_ACTION_SLEEP, end);
    if (has_ended && who.stream == 0 && !writer->report->result->was_stopped)
        finalize(writer, line);
    while (line->regions->len > 0)
        leave(line, end);
    rh_otf2_define_location(writer->definitions, who, &line->track);
    OTF2_Archive_CloseEvtWriter(writer->archive, line->track.events);
    g_array_unref(line->regions);
}

void rh_otf2_write_rank(const rh_report *report, int rank, rh_otf2_definitions *definitions,
                        OTF2_Archive *archive) {
    const rh_call_log *log = report->result->calls;
    const rh_logged_call *logged = rh_call_log_first(log, rank);
    g_autoptr(rh_otf2_recorder) recorder = rh_otf2_recorder_new(report, definitions, rank);
    g_autoptr(GArray) timelines = g_array_new(FALSE, TRUE, sizeof(timeline));
    rank_writer writer = {report,
                          definitions,
                          archive,
                          recorder,
                          .timelines = timelines,
                          .end = report->result->times[rank].end};
    timeline_of(&writer, (rh_stream_name){rank, 0}, logged != NULL ? logged->begin : writer.end);
    for (; logged != NULL; logged = rh_call_log_next(log, logged))
        write_logged(&writer, logged);
    for (guint stream = 0; stream < timelines->len; stream++) {
        timeline *line = &g_array_index(timelines, timeline, stream);
        if (line->regions != NULL)
            close_timeline(&writer, line, (rh_stream_name){rank, (int)stream});
    }
    rh_persistent_clear(&writer.persistent);
    rh_list_storage_clear(&writer.lists);
}
