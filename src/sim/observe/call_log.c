#include "sim/observe/call_log.h"

#include "base/arrays.h"
#include "base/scratch_file.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    WORD = 8, /* a call's number is its offset in the file, in these */
    BATCH_BYTES = 256 << 10,
};

struct rh_call_log {
    int file;
    uint64_t written;
    GByteArray *batch;
    GHashTable *latest; /* the number of each stream's call */
    GError *failure;
    uint8_t *mapped;
    uint32_t *first; /* by rank */
};

rh_call_log *rh_call_log_new(GError **error) {
    int file = rh_scratch_file_open(error);
    if (file < 0)
        return NULL;
    rh_call_log *log = g_new(rh_call_log, 1);
    *log = (rh_call_log){file, .batch = g_byte_array_new(), .latest = g_hash_table_new(NULL, NULL)};
    g_byte_array_append(log->batch, (uint8_t[WORD]){0}, WORD);
    return log;
}

void rh_call_log_free(rh_call_log *log) {
    if (log->mapped != NULL)
        munmap(log->mapped, log->written);
    close(log->file);
    g_byte_array_unref(log->batch);
    g_hash_table_unref(log->latest);
    g_clear_error(&log->failure);
    g_free(log->first);
    g_free(log);
}

static void *key_of(rh_stream_name who) {
    return GSIZE_TO_POINTER((size_t)who.stream << 32 | (size_t)who.rank);
}

static size_t bytes_of(const rh_logged_call *call) {
    return sizeof *call + (call->bytes + WORD - 1) / WORD * WORD;
}

static void write_batch(rh_call_log *log) {
    if (log->written + log->batch->len > (uint64_t)UINT32_MAX * WORD)
        (void)rh_refuse(&log->failure, RH_NOWHERE,
                        "the run's calls pass the limit of 32 GiB for a timeline; shorten it with --until");
    if (log->failure == NULL)
        rh_scratch_file_write(log->file, log->batch->data, log->batch->len, log->written, &log->failure);
    log->written += log->batch->len;
    g_byte_array_set_size(log->batch, 0);
}

static uint32_t append(rh_call_log *log, const rh_logged_call *head, const rh_action *action) {
    if (log->batch->len >= BATCH_BYTES)
        write_batch(log);
    guint start = log->batch->len;
    size_t room = sizeof *head + (action != NULL ? rh_action_encoding_bound(action) + WORD : 0);
    rh_logged_call *call = (void *)(g_byte_array_set_size(log->batch, start + (guint)room)->data + start);
    memset(call, 0, room);
    *call = *head;
    call->bytes = action != NULL ? (uint64_t)(rh_action_encode(action, call->record) - call->record) : 0;
    g_byte_array_set_size(log->batch, start + (guint)bytes_of(call));
    return (uint32_t)((log->written + start) / WORD);
}

void rh_call_log_add(rh_call_log *log, rh_stream_name who, double now, rh_logged_kind kind,
                     const rh_action *action) {
    uint32_t number = append(log, &(rh_logged_call){now, -1, .matched_sender = -1, .who = who, .kind = kind},
                             kind == RH_LOGGED_ACTION ? action : NULL);
    g_hash_table_insert(log->latest, key_of(who), GUINT_TO_POINTER(number));
}

uint32_t rh_call_log_latest(const rh_call_log *log, rh_stream_name who) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(log->latest, key_of(who)));
}

void rh_call_log_match(rh_call_log *log, uint32_t receive, int sender, int tag, uint64_t bytes) {
    append(log,
           &(rh_logged_call){.matched_bytes = bytes,
                             .matched_sender = sender,
                             .matched_tag = tag,
                             .kind = RH_LOGGED_MATCH,
                             .link = receive},
           NULL);
}

static rh_logged_call *call_numbered(const rh_call_log *log, uint32_t number) {
    return number > 0 ? (void *)(log->mapped + (size_t)number * WORD) : NULL;
}

/* Gives each call its end, its match and its successor. */
static void link_calls(rh_call_log *log, int ranks) {
    g_autofree uint32_t *last = rh_new_zeroed(uint32_t, (size_t)ranks);
    log->first = g_new0(uint32_t, (size_t)ranks);
    g_hash_table_remove_all(log->latest);
    for (uint32_t number = 1; number < log->written / WORD;
         number += (uint32_t)(bytes_of(call_numbered(log, number)) / WORD)) {
        const rh_logged_call *call = call_numbered(log, number);
        if (call->kind == RH_LOGGED_MATCH) {
            rh_logged_call *receive = call_numbered(log, call->link);
            receive->matched_sender = call->matched_sender;
            receive->matched_tag = call->matched_tag;
            receive->matched_bytes = call->matched_bytes;
            continue;
        }
        int rank = call->who.rank;
        rh_logged_call *previous = call_numbered(log, rh_call_log_latest(log, call->who));
        if (previous != NULL)
            previous->end = call->begin;
        g_hash_table_insert(log->latest, key_of(call->who), GUINT_TO_POINTER(number));
        *(last[rank] > 0 ? &call_numbered(log, last[rank])->link : &log->first[rank]) = number;
        last[rank] = number;
    }
}

bool rh_call_log_close(rh_call_log *log, int ranks, GError **error) {
    write_batch(log);
    if (log->failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&log->failure));
        return false;
    }
    log->mapped = rh_scratch_file_map(log->file, log->written, error);
    if (log->mapped != NULL)
        link_calls(log, ranks);
    return log->mapped != NULL;
}

const rh_logged_call *rh_call_log_first(const rh_call_log *log, int rank) {
    return call_numbered(log, log->first[rank]);
}

const rh_logged_call *rh_call_log_next(const rh_call_log *log, const rh_logged_call *call) {
    return call_numbered(log, call->link);
}

rh_action rh_logged_action(const rh_logged_call *call, rh_list_storage *storage) {
    rh_action action;
    bool is_action = rh_action_decode_record(call->record, call->bytes, &action, storage);
    g_assert(is_action);
    return action;
}
