#include "base/hash.h"
#include "base/quantity.h"
#include "trace/dumpi/dumpi.h"
#include "trace/dumpi/meta.h"
#include "trace/dumpi/rank.h"

#include <inttypes.h>

typedef struct {
    rh_dumpi_meta meta;
    rh_store *store;
    rh_source *source;
    rh_dumpi_membership *membership;
    rh_numbering *numbering;
    rh_dumpi_doubts doubts;
    rh_dumpi_balance *balances;
} reader;

typedef struct {
    bool is_running, has_finalized;
    uint16_t thread;
    uint64_t start, now;
} timeline;

static rh_dumpi_handler *const HANDLERS[] = {
    [RH_DUMPI_SEND] = rh_dumpi_message,
    [RH_DUMPI_SEND_INIT] = rh_dumpi_message,
    [RH_DUMPI_RECV] = rh_dumpi_message,
    [RH_DUMPI_RECV_INIT] = rh_dumpi_message,
    [RH_DUMPI_SENDRECV] = rh_dumpi_message,
    [RH_DUMPI_PROBE] = rh_dumpi_message,
    [RH_DUMPI_START] = rh_dumpi_start,
    [RH_DUMPI_COMPLETION] = rh_dumpi_completion,
    [RH_DUMPI_INSPECTION] = rh_dumpi_completion,
    [RH_DUMPI_CANCEL] = rh_dumpi_cancel,
    [RH_DUMPI_REQUEST_FREE] = rh_dumpi_request_free,
    [RH_DUMPI_COLLECTIVE] = rh_dumpi_collective,
    [RH_DUMPI_NEW_COMM] = rh_dumpi_new_comm,
    [RH_DUMPI_COMM_FREE] = rh_dumpi_comm_free,
    [RH_DUMPI_WINDOW] = rh_dumpi_window,
    [RH_DUMPI_FILE_CALL] = rh_dumpi_file,
    [RH_DUMPI_FILE_ACCESS] = rh_dumpi_file,
    [RH_DUMPI_FILE] = rh_dumpi_file,
};

static bool communicates(const rh_dumpi_function *function) {
    return HANDLERS[function->family] != NULL || function->family == RH_DUMPI_UNRECORDED;
}

static void count_unrecorded(reader *job, const rh_dumpi_function *function, uint64_t calls) {
    g_autofree char *name = g_strconcat("MPI_", function->name, NULL);
    rh_origin_count_unrecorded(&job->source->origin, name, calls);
}

/* The tracer can be told to count a function's calls without recording them. */
static void count_skipped_calls(reader *job, rh_bytes footer) {
    rh_bytes_skip(&footer, sizeof(uint64_t) + (RH_DUMPI_COUNTED_FUNCTIONS + 1) * sizeof(uint32_t));
    for (int number = 0; number < RH_DUMPI_COUNTED_FUNCTIONS; number++) {
        uint64_t skipped = rh_bytes_take(&footer, sizeof(uint32_t));
        if (skipped > 0 && communicates(&rh_dumpi_functions[number]))
            count_unrecorded(job, &rh_dumpi_functions[number], skipped);
    }
}

static bool survey_rank(reader *job, int rank, GError **error) {
    g_auto(rh_dumpi_stream) stream;
    if (!rh_dumpi_stream_open(&stream, rh_dumpi_rank_path(&job->meta, rank), error))
        return false;
    for (rh_dumpi_record record; rh_dumpi_stream_next(&stream, &record, error);)
        rh_dumpi_membership_see(job->membership, rank, &record);
    count_skipped_calls(job, stream.footer);
    if (rank == 0)
        job->source->origin.hosts = rh_dumpi_take_name(&stream.header);
    return *error == NULL;
}

static GHashTable *function_names_in(rh_bytes table) {
    GHashTable *names = g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, g_free);
    for (uint64_t left = rh_bytes_take(&table, 4); left > 0 && !table.has_overrun; left--) {
        uint64_t address = rh_bytes_take(&table, sizeof address);
        g_hash_table_insert(names, g_memdup2(&address, sizeof address), rh_dumpi_take_name(&table));
    }
    return names;
}

static void cross_region(reader *job, rh_trace_builder *builder, GHashTable *names,
                         const rh_dumpi_record *record) {
    const char *known = g_hash_table_lookup(names, &record->address.value);
    g_autofree char *name =
        known != NULL ? g_strdup(known) : g_strdup_printf("0x%" PRIx64, (uint64_t)record->address.value);
    uint32_t region = rh_number_region(job->numbering, name);
    if (record->function->variant == RH_ACTION_ENTER)
        rh_trace_builder_enter(builder, region);
    else
        rh_trace_builder_leave(builder, region);
}

/* Time in a call that does not communicate is computation. */
static void pass_time(rh_dumpi_rank *rank, timeline *time, const rh_dumpi_record *record) {
    rh_dumpi_family family = record->function->family;
    bool starts = family == RH_DUMPI_INIT ||
                  (!time->is_running && !time->has_finalized && communicates(record->function));
    if (starts) {
        time->start = time->now = family == RH_DUMPI_INIT ? record->returned : record->entered;
        time->thread = record->thread;
        time->is_running = true;
    }
    if (!time->is_running ||
        !(communicates(record->function) || family == RH_DUMPI_FINALIZE || family == RH_DUMPI_REGION))
        return;
    rank->doubts->untimed_calls += !record->is_timed;
    rank->doubts->other_threads += communicates(record->function) && record->thread != time->thread;
    if (record->entered > time->now)
        rh_trace_builder_compute(rank->builder, record->entered - time->now);
    time->has_finalized = family == RH_DUMPI_FINALIZE;
    time->is_running = !time->has_finalized;
    time->now = MAX(time->now, time->has_finalized ? record->entered : record->returned);
}

static void take_call(reader *job, rh_dumpi_rank *rank, const rh_dumpi_record *record) {
    rh_dumpi_family family = record->function->family;
    if (family == RH_DUMPI_NEW_TYPE)
        rh_dumpi_types_define(&rank->types, record);
    else if (family == RH_DUMPI_TYPE_FREE)
        rh_dumpi_types_free(&rank->types, record->oldtype.value);
    else if (family == RH_DUMPI_INFO)
        rh_dumpi_follow_info(rank, record);
    else if (family == RH_DUMPI_NEW_OP)
        rank->is_noncommutative[record->op.value] = record->flag.value == 0;
    else if (family == RH_DUMPI_UNRECORDED || (HANDLERS[family] != NULL && !HANDLERS[family](rank, record)))
        count_unrecorded(job, record->function, 1);
    if (rh_dumpi_changes_handles(record))
        rh_dumpi_handles_follow(&rank->handles, record);
}

static void take_calls(reader *job, rh_dumpi_rank *rank, rh_dumpi_stream *stream) {
    g_autoptr(GHashTable) names = function_names_in(stream->function_names);
    timeline time = {0};
    for (rh_dumpi_record record;
         *rank->error == NULL && rh_dumpi_stream_next(stream, &record, rank->error);) {
        pass_time(rank, &time, &record);
        if (record.function->family == RH_DUMPI_REGION)
            cross_region(job, rank->builder, names, &record);
        else
            take_call(job, rank, &record);
        job->doubts.stale_types += rank->types.has_used_stale;
        rank->types.has_used_stale = false;
        if (rank->types.has_unknown)
            (void)rh_refuse(rank->error, stream->place,
                            "MPI_%s uses a datatype whose size the file does not give",
                            record.function->name);
    }
    rh_origin *origin = &job->source->origin;
    origin->seconds = MAX(origin->seconds, (double)(time.now - time.start) / 1e9);
    job->doubts.longest_unknown_wait = MAX(job->doubts.longest_unknown_wait, rank->unknown_wait);
    origin->is_incomplete = origin->is_incomplete || !time.has_finalized;
}

static bool read_rank(reader *job, int number, GError **error) {
    g_auto(rh_dumpi_stream) stream;
    if (!rh_dumpi_stream_open(&stream, rh_dumpi_rank_path(&job->meta, number), error))
        return false;
    g_autoptr(GHashTable) requests = rh_dumpi_requests_new();
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GHashTable) files = g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, g_free);
    g_autoptr(GHashTable) infos =
        g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    rh_dumpi_rank rank = {.builder = rh_trace_builder_new(job->store, number, stream.place.file),
                          .membership = job->membership,
                          .numbering = job->numbering,
                          .doubts = &job->doubts,
                          .balances = job->balances,
                          .requests = requests,
                          .files = files,
                          .infos = infos,
                          .numbers = numbers,
                          .error = error};
    rh_numbering_begin_rank(job->numbering, number, stream.place);
    rh_dumpi_handles_init(&rank.handles, &job->source->definitions, number);
    rh_dumpi_types_init(&rank.types, stream.type_sizes);
    take_calls(job, &rank, &stream);
    rh_dumpi_types_clear(&rank.types);
    rh_dumpi_handles_clear(&rank.handles);
    return rh_trace_builder_finish(rank.builder, error) && *error == NULL;
}

static void describe(reader *job) {
    rh_origin *origin = &job->source->origin;
    const rh_dumpi_doubts *doubts = &job->doubts;
    origin->tool = g_strdup(job->meta.tool);
    origin->date = g_strdup(job->meta.date);
    g_autofree char *unknown =
        g_strdup_printf("are left out, with up to %s of a rank's waiting. They come from calls that DUMPI "
                        "does not record, such as MPI_Iallreduce and the other non-blocking collectives",
                        rh_format_seconds((double)doubts->longest_unknown_wait / 1e9).text);
    rh_origin_warn_count(origin, "waits for unknown requests", doubts->unknown_requests, unknown);
    rh_origin_warn_count(origin, "calls with a datatype of unknown size", doubts->stale_types,
                         "are replayed with the size of an earlier datatype that had the same id, which may "
                         "be far off. DUMPI did not record the call that made the later one");
    rh_origin_warn_count(origin, "wildcard receives with no status", doubts->open_wildcards,
                         "match whatever arrives first in a replay. Under MPICH some may have been from "
                         "MPI_PROC_NULL, which DUMPI stores alike");
    rh_origin_warn_count(origin, "cancellations with no status", doubts->open_cancellations,
                         "take effect in a replay if they are of a receive that is still unmatched");
    rh_origin_warn_count(origin, "topologies that let MPI reorder the ranks", doubts->reorderings,
                         "are taken to have kept the order");
    rh_origin_warn_count(origin, "calls with no time stamps", doubts->untimed_calls,
                         "are replayed with no computation before them");
    rh_origin_warn_count(origin, "calls from further threads", doubts->other_threads,
                         "are replayed one after another, in the order in which they returned");
}

static bool read_ranks(reader *job, rh_place place, rh_progress *progress, GError **error) {
    int ranks = job->meta.ranks;
    for (int rank = 0; rank < ranks; rank++) {
        rh_progress_report(progress, "reading", 0.3 * rank / ranks);
        if (!survey_rank(job, rank, error))
            return false;
    }
    if (!rh_dumpi_membership_resolve(job->membership, place, error))
        return false;
    for (int rank = 0; rank < ranks; rank++) {
        rh_progress_report(progress, "reading", 0.3 + 0.7 * rank / ranks);
        if (!read_rank(job, rank, error))
            return false;
    }
    describe(job);
    return true;
}

static rh_source *read_trace(reader *job, const char *path, rh_progress *progress, GError **error) {
    job->store = rh_store_new(job->meta.ranks);
    g_autoptr(rh_source) source = rh_store_source(job->store);
    g_autoptr(rh_dumpi_membership) membership = rh_dumpi_membership_new(&source->definitions);
    g_autoptr(rh_numbering) numbering = rh_numbering_new(&source->definitions);
    job->source = source;
    job->membership = membership;
    job->numbering = numbering;
    return read_ranks(job, (rh_place){path, 0}, progress, error) ? g_steal_pointer(&source) : NULL;
}

/* Ambiguous receives were from MPI_PROC_NULL if there are just that many more receives than messages. True if
 * there are such, so that the trace must be read again. */
static bool find_null_receives(reader *job) {
    bool has_found = false;
    for (rh_dumpi_balance *balance = job->balances; balance < job->balances + job->meta.ranks; balance++) {
        int64_t surplus = balance->received - balance->sent;
        int64_t zeros = balance->ambiguous[RH_DUMPI_ZERO_STATUS];
        int64_t unseen = balance->ambiguous[RH_DUMPI_NO_STATUS];
        balance->are_null[RH_DUMPI_ZERO_STATUS] =
            zeros > 0 && (surplus == zeros || surplus == zeros + unseen);
        balance->are_null[RH_DUMPI_NO_STATUS] =
            unseen > 0 && (surplus == zeros + unseen || (surplus == unseen && surplus != zeros));
        has_found =
            has_found || balance->are_null[RH_DUMPI_ZERO_STATUS] || balance->are_null[RH_DUMPI_NO_STATUS];
    }
    return has_found;
}

static void forget_counts(reader *job) {
    job->doubts = (rh_dumpi_doubts){0};
    for (rh_dumpi_balance *balance = job->balances; balance < job->balances + job->meta.ranks; balance++)
        *balance = (rh_dumpi_balance){.are_null = {balance->are_null[0], balance->are_null[1]}};
}

/* DUMPI leaves no trace of a call that it does not know, so only the other half of a message shows one. */
static bool check_balances(reader *job, rh_place place, GError **error) {
    uint64_t unsent = 0, unreceived = 0;
    for (int rank = 0; rank < job->meta.ranks; rank++) {
        const rh_dumpi_balance *balance = &job->balances[rank];
        if (balance->sent - balance->sent_by_itself > balance->received)
            return rh_refuse(error, place,
                             "the messages sent to rank %d (%" PRId64 ") outnumber its receives (%" PRId64
                             "). DUMPI does not record MPI_Mrecv, MPI_Imrecv or other receives of MPI 3 and "
                             "4, so the trace cannot be replayed. Record the program with 'rehearse record'",
                             rank, balance->sent, balance->received);
        unreceived += (uint64_t)MAX(balance->sent - balance->received, 0);
        unsent += (uint64_t)MAX(balance->received - balance->sent, 0);
    }
    rh_origin_warn_count(&job->source->origin, "messages from a rank to itself that no call receives",
                         unreceived, "may have gone to MPI_Mrecv, which DUMPI does not record");
    rh_origin_warn_count(&job->source->origin, "receives that no send matches", unsent,
                         "never end in a replay, unless they are cancelled. They may be from MPI_PROC_NULL, "
                         "or from a call that DUMPI does not record");
    return true;
}

static rh_source *read_balanced_trace(reader *job, const char *path, rh_progress *progress, GError **error) {
    g_autofree rh_dumpi_balance *balances = g_new0(rh_dumpi_balance, (size_t)job->meta.ranks);
    job->balances = balances;
    g_autoptr(rh_source) source = read_trace(job, path, progress, error);
    if (source == NULL || source->origin.is_incomplete)
        return g_steal_pointer(&source);
    if (find_null_receives(job)) {
        forget_counts(job);
        g_clear_pointer(&source, rh_source_free);
        source = read_trace(job, path, progress, error);
    }
    return source != NULL && check_balances(job, (rh_place){path, 0}, error) ? g_steal_pointer(&source)
                                                                             : NULL;
}

rh_source *rh_dumpi_read(const char *path, rh_progress *progress, GError **error) {
    reader job = {0};
    rh_source *source =
        rh_dumpi_meta_read(&job.meta, path, error) ? read_balanced_trace(&job, path, progress, error) : NULL;
    rh_dumpi_meta_clear(&job.meta);
    return source;
}
