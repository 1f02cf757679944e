#include "base/file_head.h"
#include "base/hash.h"
#include "base/quantity.h"
#include "trace/native/native.h"
#include "trace/otf2/otf2.h"
#include "trace/otf2/rank.h"
#include "trace/otf2/unclaimed.h"

#include <string.h>

typedef struct {
    rh_otf2_archive archive;
    rh_otf2_tables tables;
    rh_otf2_survey survey;
    rh_otf2_doubts doubts;
    rh_store *store;
    rh_numbering *numbering;
    rh_call_path *call_paths;
} reader;

/* An anchor has its magic after two bytes that give the byte order. */
bool rh_otf2_recognises(const char *path) {
    g_autofree char *head = rh_file_head(path, 8);
    return memcmp(head + 2, "OTF2", 5) == 0 || g_str_has_suffix(path, ".otf2");
}

static bool read_rank(reader *job, int number, GError **error) {
    g_autoptr(GArray) ended = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GArray) room = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GHashTable) targets = g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, g_free);
    g_autoptr(GHashTable) files = g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, NULL);
    rh_otf2_rank rank = {.number = number,
                         .source = rh_store_source(job->store),
                         .tables = &job->tables,
                         .numbering = job->numbering,
                         .outlook = &job->survey.ranks[number],
                         .lacks_completions = rh_otf2_lacks_completions(&job->survey),
                         .doubts = &job->doubts,
                         .builder = rh_trace_builder_new(job->store, number, job->archive.place.file),
                         .error = error,
                         .path = job->call_paths,
                         .visit.made = OTF2_UNDEFINED_COMM,
                         .ended = ended,
                         .room = room,
                         .targets = targets,
                         .files = files};
    rh_numbering_begin_rank(job->numbering, number, job->archive.place);
    rh_otf2_location location = g_array_index(job->tables.locations, rh_otf2_location, number);
    bool is_read = rh_otf2_read_events(&job->archive, location, rh_otf2_take_event, &rank, error);
    bool is_whole = rh_otf2_end_rank(&rank);
    return rh_trace_builder_finish(rank.builder, error) && is_read && is_whole;
}

static bool is_exact(const reader *job) {
    return job->tables.action_attribute != OTF2_UNDEFINED_ATTRIBUTE;
}

static void describe_tracer(const reader *job, rh_origin *origin) {
    g_autofree char *creator = NULL;
    OTF2_Reader_GetCreator(job->archive.reader, &creator);
    const char *unsigned_tool = job->tables.is_from_eztrace ? "EZTrace" : "an unnamed tracer";
    origin->tool = g_utf8_make_valid(creator != NULL && *creator != '\0' ? creator : unsigned_tool, -1);
    if (job->tables.date > 0) {
        g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc((gint64)(job->tables.date / 1000000000));
        origin->date = g_date_time_format(date, "%FT%TZ");
    }
    if (job->tables.is_from_eztrace)
        rh_origin_warn(
            origin,
            "EZTrace does not see every call, such as MPI_Exscan, MPI_Alltoallw, MPI_Reduce_scatter_block, "
            "neighbourhood collectives and those on windows. Any time in them counts as computation");
    else if (!g_str_has_prefix(origin->tool, "Score-P") && !is_exact(job))
        rh_origin_warn(origin,
                       "the sizes of collectives are read as Score-P writes them, but this is from %.60s",
                       origin->tool);
}

static void describe_missing_records(const rh_otf2_doubts *doubts, rh_origin *origin) {
    rh_origin_warn_count(origin,
                         "receives with no record of their message, as from MPI_Mrecv or EZTrace's MPI_Irecv",
                         doubts->unnamed_receives,
                         "are given the messages that no other receive takes, in an estimated order");
    rh_origin_warn_count(origin, "waits that do not name their requests", doubts->guessed_waits,
                         "are taken to end the oldest one, or all of them in an MPI_Waitall");
    rh_origin_warn_count(origin, "completions of requests that no record began", doubts->unknown_requests,
                         "are not waited for, or become blocking receives where they name a message");
    if (doubts->void_calls.unrecorded == NULL)
        return;
    g_autofree char *calls = rh_origin_list_unrecorded(&doubts->void_calls);
    rh_origin_warn(
        origin,
        "these calls have no record, as with MPI_PROC_NULL, a null request or the request of a call that is "
        "left out. They cost nothing in a replay, but took up to %s of a rank's time: %s",
        rh_format_seconds(doubts->longest_void).text, calls);
}

static void describe_doubts(const reader *job, rh_origin *origin) {
    const rh_otf2_doubts *doubts = &job->doubts;
    if (job->survey.threads_calls > 0)
        rh_origin_count_unrecorded(origin, "records of communication by further threads",
                                   job->survey.threads_calls);
    g_autofree char *hidden = g_strdup_printf("hid up to %s of a rank's run and any calls in it. Neither the "
                                              "prediction nor the measured time includes that",
                                              rh_format_seconds(doubts->longest_hidden).text);
    rh_origin_warn_count(origin, "pauses in the measurement", doubts->pauses, hidden);
    rh_origin_warn_count(origin, "receives that never completed", doubts->open_receives,
                         "are left out, since OTF2 names their sender only then");
    rh_origin_warn_count(origin, "persistent synchronous or buffered sends", doubts->lost_modes,
                         "are replayed as standard ones");
    rh_origin_warn_count(origin, "records outside any MPI region", doubts->bare_records,
                         "do not say how long their call took, so its waiting counts as computation");
    if (rh_store_source(job->store)->definitions.windows->len > 0 && !is_exact(job))
        rh_origin_warn(origin, "OTF2 does not hold MPI_MODE_NOCHECK, so every lock and post is paid for, "
                               "and a spin on window memory is replayed call by call");
    rh_origin_warn_count(origin, "reads and writes that may go through a view",
                         doubts->accesses_through_views,
                         "are taken as contiguous, and collective ones as aggregated, since OTF2 does not "
                         "hold views. Sieving would cost more");
    describe_missing_records(doubts, origin);
    rh_otf2_warn_of_guesses(&doubts->guesses, origin);
}

static rh_source *read_events(reader *job, rh_progress *progress, GError **error) {
    const GArray *locations = job->tables.locations;
    job->store = rh_store_new(job->tables.ranks);
    g_autoptr(rh_source) source = rh_store_source(job->store);
    g_autoptr(rh_numbering) numbering = rh_numbering_new(&source->definitions);
    job->numbering = numbering;
    job->call_paths = rh_call_paths_new(&source->definitions.sites);
    if (!rh_otf2_define_comms(&job->tables, &source->definitions, error) ||
        !rh_otf2_select(&job->archive, &g_array_index(locations, rh_otf2_location, 0), locations->len,
                        error) ||
        !rh_otf2_survey_take(&job->survey, &job->archive, &job->tables, &source->definitions, progress,
                             error) ||
        !rh_otf2_find_unclaimed(&job->survey, &job->archive, error))
        return NULL;
    for (int rank = 0; rank < source->ranks; rank++) {
        rh_progress_report(progress, "reading", 0.3 + 0.7 * rank / source->ranks);
        if (!read_rank(job, rank, error))
            return NULL;
    }
    describe_tracer(job, &source->origin);
    describe_doubts(job, &source->origin);
    return g_steal_pointer(&source);
}

static rh_source *read_archive(reader *job, rh_progress *progress, GError **error) {
    bool falls_short = rh_otf2_has_property(&job->archive, RH_OTF2_FALLS_SHORT_PROPERTY);
    g_autofree char *trace = falls_short ? rh_otf2_path_of_trace(job->archive.place.file) : NULL;
    if (falls_short && g_file_test(trace, G_FILE_TEST_IS_REGULAR))
        return rh_packed_read(g_intern_string(trace), progress, error);
    rh_source *source =
        rh_otf2_tables_read(&job->tables, &job->archive, error) ? read_events(job, progress, error) : NULL;
    if (source != NULL && falls_short)
        rh_origin_warn(&source->origin,
                       "the archive lacks its " RH_OTF2_TRACE_FILE ", so only each rank's first stream is "
                       "replayed, and computation only as the time that it took");
    rh_otf2_survey_clear(&job->survey);
    rh_otf2_tables_clear(&job->tables);
    return source;
}

rh_source *rh_otf2_read(const char *path, rh_progress *progress, GError **error) {
    reader job = {0};
    rh_source *source = rh_otf2_open(&job.archive, path, error) ? read_archive(&job, progress, error) : NULL;
    rh_call_paths_free(job.call_paths);
    rh_origin_clear(&job.doubts.void_calls);
    rh_otf2_close(&job.archive);
    return source;
}
