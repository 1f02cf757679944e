/* TI traces have no request ids. Today's syntax names a request by its source, destination and tag, so those
 * make the id. The old one takes the newest request, so the id is its depth in a stack.
 *
 * A waitall does not say which requests it named. One that a later wait names cannot have been among them, so
 * where a wait names no open request, a second pass over the trace finds those, and a third spares them. */
#include "base/hash.h"
#include "base/limits.h"
#include "trace/ti/decoder.h"

#include <inttypes.h>

enum {
    NOT_THIS_RANKS,
    OUTGOING,
    INCOMING,
    COLLECTIVE,
    STACKED,
};

enum {
    KIND_SHIFT = 58,
    PEER_SHIFT = 32,
    IALLTOALLW_TAG = -1021,
    MOST_SWEPT = 4096, /* a rank; a trace may have a new tag for each message */
};

static const uint64_t SPARED = UINT64_C(1) << 63;

typedef struct {
    uint64_t id; /* the key */
    uint64_t open;
    uint64_t opened_on; /* the line of the newest */
    rh_place polled;    /* the last test of it, if any */
} request_count;

static uint64_t make_id(uint64_t kind, int peer_code, int tag) {
    return kind << KIND_SHIFT | (uint64_t)peer_code << PEER_SHIFT | (uint32_t)tag;
}

/* Every special peer is one peer here, because a wait spells them all -333. The others are counted from the
 * rank, so that the store finds the ranks' actions alike. */
static int code_of(const rh_ti_line *line, int peer) {
    _Static_assert(2 * RH_MAX_RANKS <= 1 << (KIND_SHIFT - PEER_SHIFT), "a peer does not fit an id");
    return peer < 0 ? 0 : peer - line->rank + line->ranks;
}

static uint64_t id_of(const rh_ti_line *line, int source, int destination, int tag) {
    if (tag < 0 && tag != RH_TI_ANY_TAG)
        return make_id(COLLECTIVE, 0, tag == IALLTOALLW_TAG ? rh_ti_verb_named("ialltoallv")->wait_tag : tag);
    if (source >= line->ranks || destination >= line->ranks)
        return make_id(NOT_THIS_RANKS, 0, 0);
    if (source == line->rank)
        return make_id(OUTGOING, code_of(line, destination), tag);
    return destination == line->rank ? make_id(INCOMING, code_of(line, source), tag)
                                     : make_id(NOT_THIS_RANKS, 0, 0);
}

GHashTable *rh_ti_id_table_new(void) {
    return g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, NULL);
}

static request_count *find(GHashTable *table, uint64_t id) {
    return table == NULL ? NULL : g_hash_table_lookup(table, &id);
}

static request_count *find_or_add(GHashTable **table, uint64_t id) {
    if (*table == NULL)
        *table = rh_ti_id_table_new();
    request_count *entry = find(*table, id);
    if (entry == NULL) {
        entry = g_new(request_count, 1);
        *entry = (request_count){.id = id};
        g_hash_table_add(*table, entry);
    }
    return entry;
}

static void close_one(GHashTable *table, request_count *entry) {
    if (--entry->open == 0)
        g_hash_table_remove(table, entry);
}

static uint64_t newest_stacked(const rh_ti_rank_state *state) {
    return (uint64_t)STACKED << KIND_SHIFT | state->stacked_requests;
}

static GHashTable **table_for(rh_ti_rank_state *state, uint64_t id) {
    return (id & SPARED) != 0 ? &state->spared_requests : &state->open_requests;
}

static uint64_t spared_key(const rh_ti_line *line, uint64_t opened_on) {
    return opened_on * RH_MAX_RANKS + (uint64_t)line->rank;
}

static void note_unfinished_poll(rh_notes *notes, const request_count *request) {
    if (request->polled.file != NULL)
        rh_note_recurring(
            notes, request->polled,
            "this request is tested, and no wait is surely its own. If the program polled until it "
            "completed, the replay, like SMPI's, lets the rank go on too soon");
}

static bool is_empty(GHashTable *table) {
    return table == NULL || g_hash_table_size(table) == 0;
}

static void file_request(const rh_ti_decoder *decoder, int rank, uint64_t id, uint64_t line) {
    request_count *entry = find_or_add(table_for(&decoder->states[rank], id), id);
    note_unfinished_poll(decoder->line.notes, entry);
    entry->open++;
    entry->opened_on = line;
}

void rh_ti_file_requests(rh_ti_decoder *decoder) {
    for (size_t i = 0; i < decoder->unfiled.count; i++)
        file_request(decoder, decoder->unfiled.rank, decoder->unfiled.requests[i].id,
                     decoder->unfiled.requests[i].line);
    decoder->unfiled.count = 0;
}

static inline void add_request(rh_ti_decoder *decoder, uint64_t id) {
    const rh_ti_line *line = &decoder->line;
    if (decoder->unfiled.rank != line->rank || decoder->unfiled.count == RH_TI_MOST_UNFILED)
        rh_ti_file_requests(decoder);
    if (decoder->reading->keeps_swept || !is_empty(rh_ti_state(decoder)->open_requests)) {
        file_request(decoder, line->rank, id, line->place.line);
        return;
    }
    decoder->unfiled.rank = line->rank;
    decoder->unfiled.requests[decoder->unfiled.count].id = id;
    decoder->unfiled.requests[decoder->unfiled.count++].line = line->place.line;
}

void rh_ti_open_request(rh_ti_decoder *decoder, rh_action *action, int source, int destination, int tag) {
    const rh_ti_line *line = &decoder->line;
    rh_ti_rank_state *state = rh_ti_state(decoder);
    if (!line->verb->nonblocking)
        return;
    state->stacked_requests += line->old_syntax;
    action->request = line->old_syntax ? newest_stacked(state) : id_of(line, source, destination, tag);
    uint64_t key = spared_key(line, line->place.line);
    if (decoder->reading->has_found_spared && g_hash_table_contains(decoder->reading->spared, &key)) {
        action->flags |= RH_OUTLIVES_WAIT_ALL;
        action->request |= SPARED;
    }
    add_request(decoder, action->request);
}

static int rank_in_wait(rh_ti_decoder *decoder, size_t field) {
    int written = rh_ti_integer(&decoder->line, field, field == 0 ? "source" : "destination");
    if (written < 0)
        return written;
    return written < decoder->reading->waits_count_from ? decoder->line.ranks
                                                        : written - decoder->reading->waits_count_from;
}

/* SimGrid 3.20 to 3.28 wrote `test` with no fields. */
static uint64_t only_open_request(rh_ti_decoder *decoder) {
    GHashTable *open = rh_ti_state(decoder)->open_requests;
    if (open == NULL || g_hash_table_size(open) == 0)
        return make_id(NOT_THIS_RANKS, 0, 0);
    if (g_hash_table_size(open) > 1)
        rh_ti_refuse(&decoder->line,
                     "%s has no fields, so which of %u open requests it polls was not recorded",
                     decoder->line.name, g_hash_table_size(open));
    GHashTableIter iterator;
    void *entry = NULL;
    g_hash_table_iter_init(&iterator, open);
    g_hash_table_iter_next(&iterator, &entry, NULL);
    return ((const request_count *)entry)->id;
}

static uint64_t named_request(rh_ti_decoder *decoder) {
    rh_ti_line *line = &decoder->line;
    if (line->old_syntax) {
        if (line->count > 0)
            rh_ti_refuse(
                line,
                "%s has fields, but this trace is in the old syntax, where it has none. If it is not, "
                "pass --ti-syntax new",
                line->name);
        return newest_stacked(rh_ti_state(decoder));
    }
    if (line->count == 0 && line->verb->role == RH_TI_TEST)
        return only_open_request(decoder);
    if (!rh_ti_expect(line, 3, 3))
        return 0;
    int source = rank_in_wait(decoder, 0);
    int destination = rank_in_wait(decoder, 1);
    return id_of(line, source, destination, rh_ti_integer(line, 2, "tag"));
}

static void report_stray(rh_ti_decoder *decoder) {
    rh_ti_line *line = &decoder->line;
    if (line->verb->role == RH_TI_TEST) {
        rh_note_recurring(line->notes, line->place, "rank %d tests no open request; the line is skipped",
                          line->rank);
        return;
    }
    decoder->found_stray_wait = true;
    if (line->count == 0)
        rh_set_error(&line->error, RH_ERROR_PROGRAM, line->place,
                     "rank %d waits for nothing: it has no open request", line->rank);
    else
        rh_set_error(
            &line->error, RH_ERROR_PROGRAM, line->place,
            "rank %d waits for nothing: it has no open request with source %s, destination %s and tag %s",
            line->rank, line->fields[0], line->fields[1], line->fields[2]);
}

static void name_swept_request(rh_ti_decoder *decoder, request_count *swept) {
    const rh_ti_line *line = &decoder->line;
    uint64_t key = spared_key(line, swept->opened_on);
    if (line->verb->role != RH_TI_WAIT)
        return;
    if (decoder->reading->has_found_spared)
        rh_note_recurring(
            line->notes, line->place,
            "an earlier waitall has taken this wait's request, which it cannot have named; the rank "
            "may have waited too long there");
    else
        g_hash_table_add(decoder->reading->spared, g_memdup2(&key, sizeof key));
    decoder->matched_waits++;
    close_one(rh_ti_state(decoder)->swept_requests, swept);
}

static void name_open_request(rh_ti_decoder *decoder, request_count *open) {
    const rh_ti_line *line = &decoder->line;
    rh_ti_rank_state *state = rh_ti_state(decoder);
    bool is_wait = line->verb->role == RH_TI_WAIT;
    rh_ti_emit(decoder, &(rh_action){.kind = is_wait ? RH_ACTION_WAIT : RH_ACTION_SMPI_TEST,
                                     .request = open->id,
                                     .flags = open->polled.file != NULL ? RH_MAY_BE_COMPLETE : 0});
    if (!is_wait) {
        open->polled = line->place;
        return;
    }
    if ((open->id & SPARED) != 0)
        rh_note_recurring(
            line->notes, line->place,
            "this wait names a request from before a waitall, so that waitall is taken to leave it "
            "open; SMPI's replay would wait for it there");
    decoder->matched_waits++;
    state->stacked_requests -= line->old_syntax;
    close_one(*table_for(state, open->id), open);
}

void rh_ti_decode_wait_or_test(rh_ti_decoder *decoder) {
    rh_ti_rank_state *state = rh_ti_state(decoder);
    rh_ti_file_requests(decoder);
    uint64_t id = named_request(decoder);
    if (decoder->line.error != NULL)
        return;
    request_count *open = find(state->open_requests, id);
    if (open == NULL)
        open = find(state->spared_requests, id | SPARED);
    request_count *swept = open == NULL ? find(state->swept_requests, id) : NULL;
    if (open != NULL)
        name_open_request(decoder, open);
    else if (swept != NULL)
        name_swept_request(decoder, swept);
    else if (state->has_swept && !decoder->reading->keeps_swept)
        decoder->reading->keeps_swept = decoder->reading_changed = true;
    else
        report_stray(decoder);
}

static uint64_t count_open(GHashTable *table) {
    uint64_t open = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, table);
    for (void *entry; g_hash_table_iter_next(&iterator, &entry, NULL);)
        open += ((const request_count *)entry)->open;
    return open;
}

static void sweep_open_requests(rh_ti_rank_state *state) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, state->open_requests);
    for (void *entry; g_hash_table_iter_next(&iterator, &entry, NULL);) {
        const request_count *open = entry;
        request_count *swept = find_or_add(&state->swept_requests, open->id);
        swept->open += open->open;
        swept->opened_on = open->opened_on;
    }
}

/* SMPI writes the length of the array, which may hold null requests; a bare waitall is someone's own word. */
static void weigh_count(rh_ti_decoder *decoder, uint64_t named, uint64_t open) {
    rh_ti_line *line = &decoder->line;
    rh_ti_rank_state *state = rh_ti_state(decoder);
    if (named < open)
        rh_note_recurring(
            line->notes, line->place,
            "waitall names %" PRIu64 " requests while %" PRIu64 " are open, and which ones was not "
            "recorded. Like SMPI, the replay waits for them all, and the trace may also lack an MPI_Waitsome",
            named, open);
    state->has_swept = !line->old_syntax;
    if (is_empty(state->open_requests))
        return;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, state->open_requests);
    for (void *entry; g_hash_table_iter_next(&iterator, &entry, NULL);)
        note_unfinished_poll(line->notes, entry);
    bool has_room = state->swept_requests == NULL || g_hash_table_size(state->swept_requests) < MOST_SWEPT;
    if (decoder->reading->keeps_swept && !line->old_syntax && (named < open || (named > 1 && has_room)))
        sweep_open_requests(state);
}

void rh_ti_decode_wait_all(rh_ti_decoder *decoder) {
    rh_ti_line *line = &decoder->line;
    rh_ti_rank_state *state = rh_ti_state(decoder);
    rh_ti_expect(line, 0, 1);
    uint64_t named = line->count > 0 ? rh_ti_count(line, 0) : 0;
    rh_ti_emit(decoder, &(rh_action){.kind = RH_ACTION_WAIT_ALL});
    if (decoder->unfiled.rank != line->rank)
        rh_ti_file_requests(decoder);
    bool has_filed = !is_empty(state->open_requests);
    if (line->count > 0)
        weigh_count(decoder, named,
                    decoder->unfiled.count + (has_filed ? count_open(state->open_requests) : 0));
    if (has_filed)
        g_hash_table_remove_all(state->open_requests);
    decoder->unfiled.count = state->stacked_requests = 0;
}

void rh_ti_note_requests_without_wait(const rh_ti_rank_state *state, rh_notes *notes) {
    if (state->open_requests == NULL)
        return;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, state->open_requests);
    for (void *entry; g_hash_table_iter_next(&iterator, &entry, NULL);) {
        const request_count *open = entry;
        if (open->polled.file == NULL)
            rh_note_recurring(notes, ((rh_place){state->last.file, open->opened_on}),
                              "no line waits for this request, so the rank does when it ends. If the program "
                              "called MPI_Waitsome, which TI traces leave out, the rank goes on too soon");
        note_unfinished_poll(notes, open);
    }
}

void rh_ti_forget_requests(rh_ti_rank_state *state) {
    g_clear_pointer(&state->open_requests, g_hash_table_unref);
    g_clear_pointer(&state->spared_requests, g_hash_table_unref);
    g_clear_pointer(&state->swept_requests, g_hash_table_unref);
}
