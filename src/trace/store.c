#include "trace/store.h"

#include "action/codec.h"
#include "base/pool.h"
#include "trace/action_table.h"
#include "trace/spool.h"

enum {
    SPOOL_MEMORY_BYTES = 4 << 20,
    FURTHER_STREAMS_EXPECTED = 1024, /* at least; the spool shares out its memory before it knows */
};

/* A record is either the codec's, or this one for an action of the table. Its magnitude follows, unless that
 * is the usual one. */
typedef struct __attribute__((packed)) {
    uint8_t zero; /* where the codec has its length */
    bool has_magnitude;
    uint16_t number;
    uint32_t line;
} short_record;

struct rh_store {
    rh_source source;
    rh_spool *spool;
    /* The streams from the index `annexed_from` on are in a spool of their own, where the first of them is
     * `annex_start`. They are another store's ranks, or the ranks' further streams. */
    rh_spool *annex;
    int annex_start;
    int annexed_from;
    rh_action_table table;
    rh_action_table annexed_table; /* of another store's ranks; otherwise empty */
    const char **files;
    uint8_t *record;
    size_t record_room; /* enough for every action that was added */
    rh_list_storage lists;
};

bool rh_store_open_stream(rh_store *store, int rank, int stream, rh_place place, int *index, GError **error) {
    rh_source *source = &store->source;
    g_assert(store->annexed_from == source->ranks);
    if (!rh_stream_table_extend(&source->streams, source->ranks, rank, stream + 1, place, error))
        return false;
    *index = rh_stream_table_index(&source->streams, rank, stream);
    if (stream == 0)
        return true;
    source->features |= RH_USES_STREAMS;
    if (store->annex == NULL)
        store->annex = rh_spool_new(MAX(source->ranks, FURTHER_STREAMS_EXPECTED), SPOOL_MEMORY_BYTES);
    rh_spool_grow(store->annex, rh_stream_table_further(&source->streams));
    return true;
}

/* Turns a stream's index into its number in the spool that holds it. */
static rh_spool *spool_of(const rh_store *store, int *index) {
    if (*index < store->annexed_from)
        return store->spool;
    *index += store->annex_start - store->annexed_from;
    return store->annex;
}

static const char **file_of(const rh_store *store, int index) {
    return &store->files[rh_stream_table_name(&store->source.streams, index).rank];
}

static bool write_in_full(rh_store *store, rh_spool *spool, int stream, const rh_action *action,
                          GError **error) {
    size_t bound = rh_action_encoding_bound(action);
    if (bound > store->record_room) {
        store->record_room = bound;
        store->record = g_realloc(store->record, bound);
    }
    size_t bytes = (size_t)(rh_action_encode(action, store->record) - store->record);
    return rh_spool_write(spool, stream, store->record, bytes, error);
}

bool rh_store_add(rh_store *store, int index, const rh_action *action, GError **error) {
    g_assert(index >= 0 && index < rh_source_stream_total(&store->source));
    *file_of(store, index) = action->place.file;
    store->source.actions++;
    store->source.features |= rh_action_features(action);
    int number = action->place.line <= UINT32_MAX ? rh_action_table_find(&store->table, action, index) : -1;
    rh_spool *spool = spool_of(store, &index);
    if (number < 0)
        return write_in_full(store, spool, index, action, error);
    uint64_t magnitude = rh_action_magnitude(action);
    short_record record = {0, magnitude != store->table.known[number].usual_magnitude, (uint16_t)number,
                           (uint32_t)action->place.line};
    return rh_spool_write(spool, index, &record, sizeof record, error) &&
           (!record.has_magnitude || rh_spool_write(spool, index, &magnitude, sizeof magnitude, error));
}

static bool read_in_full(rh_store *store, rh_spool *spool, int stream, uint8_t byte, rh_action *action,
                         GError **error) {
    size_t length = byte & 0x7FU;
    for (int shift = 7; byte >= 0x80; shift += 7) {
        if (!rh_spool_read(spool, stream, &byte, 1, error))
            return false;
        length |= (size_t)(byte & 0x7F) << shift;
    }
    return rh_spool_read(spool, stream, store->record, length, error) &&
           (rh_action_decode(store->record, length, action, &store->lists) ||
            rh_refuse(error, RH_NOWHERE, "cannot read an action back from a temporary file"));
}

static inline bool read_short(const rh_store *store, int index, rh_action *action, GError **error) {
    bool is_annexed = index >= store->annexed_from && store->annexed_table.count > 0;
    const rh_action_table *table = is_annexed ? &store->annexed_table : &store->table;
    int stream = index;
    rh_spool *spool = spool_of(store, &stream);
    short_record record;
    if (!rh_spool_read(spool, stream, (char *)&record + 1, sizeof record - 1, error))
        return false;
    uint64_t magnitude = table->known[record.number].usual_magnitude;
    if (record.has_magnitude && !rh_spool_read(spool, stream, &magnitude, sizeof magnitude, error))
        return false;
    rh_action_table_get(table, record.number, index, action);
    rh_action_set_magnitude(action, magnitude);
    action->place.line = record.line;
    return true;
}

static bool next_action(rh_source *source, int index, rh_action *action, GError **error) {
    rh_store *store = RH_CONTAINER_OF(source, rh_store, source);
    int stream = index;
    rh_spool *spool = spool_of(store, &stream);
    uint8_t first = 0;
    if (!rh_spool_read(spool, stream, &first, 1, error) ||
        !(first == 0 ? read_short(store, index, action, error)
                     : read_in_full(store, spool, stream, first, action, error)))
        return false;
    action->place.file = *file_of(store, index);
    return true;
}

static void free_reader(rh_source *source) {
    rh_store *store = RH_CONTAINER_OF(source, rh_store, source);
    g_clear_pointer(&store->spool, rh_spool_free);
    g_clear_pointer(&store->annex, rh_spool_free);
    rh_list_storage_clear(&store->lists);
    g_free(store->record);
    g_free(store);
}

static void free_store(rh_source *source) {
    rh_store *store = RH_CONTAINER_OF(source, rh_store, source);
    rh_action_table_clear(&store->table);
    rh_action_table_clear(&store->annexed_table);
    g_free(store->files);
    free_reader(source);
}

static rh_source *copy_store(const rh_source *source) {
    rh_store *copy = g_memdup2(RH_CONTAINER_OF(source, rh_store, source), sizeof(rh_store));
    copy->source.free = free_reader;
    copy->spool = rh_spool_copy(copy->spool);
    copy->annex = copy->annex != NULL ? rh_spool_copy(copy->annex) : NULL;
    copy->record = g_malloc(copy->record_room);
    copy->lists = (rh_list_storage){0};
    return &copy->source;
}

rh_store *rh_store_new(int ranks) {
    rh_store *store = g_new(rh_store, 1);
    *store = (rh_store){
        .source = {.ranks = ranks, .next = next_action, .free = free_store, .copy = copy_store},
        .spool = rh_spool_new(ranks, SPOOL_MEMORY_BYTES),
        .annexed_from = ranks,
        .files = g_new0(const char *, (size_t)ranks),
    };
    rh_definitions_init(&store->source.definitions, ranks);
    return store;
}

void rh_store_add_ranks(rh_store *store, int count) {
    g_assert(store->annexed_from == store->source.ranks);
    store->annexed_from += count;
    store->files = g_renew(const char *, store->files, (size_t)store->annexed_from);
    while (store->source.ranks < store->annexed_from)
        store->files[store->source.ranks++] = NULL;
    rh_spool_grow(store->spool, store->source.ranks);
    rh_stream_table_add_ranks(&store->source.streams, count);
    rh_definitions_add_ranks(&store->source.definitions, count);
}

void rh_store_annex(rh_store *store, rh_store *other, int first_rank) {
    g_assert(store->annex == NULL && other->source.ranks == store->source.ranks);
    store->annex = g_steal_pointer(&other->spool);
    store->annexed_from = store->annex_start = first_rank;
    store->annexed_table = other->table;
    other->table = (rh_action_table){0};
    store->source.actions += other->source.actions;
    store->record_room = MAX(store->record_room, other->record_room);
    store->record = g_realloc(store->record, store->record_room);
    for (int rank = first_rank; rank < store->source.ranks; rank++)
        store->files[rank] = other->files[rank];
}

rh_source *rh_store_source(rh_store *store) {
    return &store->source;
}

struct rh_rewriting {
    rh_store *store;
    int index;
    GError **error;
};

bool rh_rewriting_add(rh_rewriting *copy, const rh_action *action) {
    return rh_store_add(copy->store, copy->index, action, copy->error);
}

rh_place rh_rewriting_place(const rh_rewriting *copy) {
    return (rh_place){*file_of(copy->store, copy->index), 0};
}

static void rewrite_stream(rh_store *store, rh_source *original, rh_stream_name who, rh_rewriter *rewrite,
                           void *context, GError **error) {
    rh_rewriting copy = {store, 0, error};
    if (!rh_store_open_stream(store, who.rank, who.stream, RH_NOWHERE, &copy.index, error))
        return;
    for (rh_action action;
         rh_source_next(original, who.rank, who.stream, &action, error) && rewrite(context, &copy, &action);)
        continue;
    if (*error == NULL)
        rewrite(context, &copy, NULL);
}

bool rh_store_rewrite(rh_source **source, rh_rewriter *rewrite, void *context, GError **error) {
    g_autoptr(rh_source) original = *source;
    rh_store *store = rh_store_new(original->ranks);
    *source = &store->source;
    for (int rank = 0; rank < original->ranks && *error == NULL; rank++) {
        for (int stream = 0; stream < rh_source_streams(original, rank) && *error == NULL; stream++)
            rewrite_stream(store, original, (rh_stream_name){rank, stream}, rewrite, context, error);
        store->files[rank] = g_intern_string(store->files[rank]);
    }
    store->source.features |= original->features;
    rh_source emptied = store->source;
    store->source.definitions = original->definitions;
    store->source.origin = original->origin;
    store->source.format = original->format;
    original->definitions = emptied.definitions;
    original->origin = emptied.origin;
    return *error == NULL;
}
