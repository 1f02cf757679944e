#include "trace/store.h"

#include "base/pool.h"
#include "trace/spool.h"

#include <string.h>

enum {
    SPOOL_MEMORY_BYTES = 4 << 20
};

/* An action is stored as a length byte, a mask of the words that are not 0, and those words as varints. */
enum {
    FORM,
    LINE,
    REQUEST,
    AMOUNT,
    SEND_PEER,
    SEND_TAG,
    SEND_BYTES,
    RECV_PEER,
    RECV_TAG,
    RECV_BYTES,
    ROOT,
    ELEMENT_BYTES,
    COMM,
    WORDS,
    LONGEST_RECORD = 1 + (1 + WORDS) * 10,
};

enum {
    FIELD_BITS = 4,
    FIELD_MASK = (1 << FIELD_BITS) - 1,
    MAY_BE_COMPLETE = 1 << 3 * FIELD_BITS,
    HAS_SEND_SIZES = MAY_BE_COMPLETE << 1,
    HAS_RECV_SIZES = MAY_BE_COMPLETE << 2,
    OUTLIVES_WAIT_ALL = MAY_BE_COMPLETE << 3,
};

struct rh_store {
    rh_source source;
    rh_spool *spool;
    const char **files;
    uint64_t *send_sizes, *recv_sizes;
};

static void to_words(const rh_action *action, uint64_t *words) {
    words[FORM] = (unsigned)action->kind | (unsigned)action->mode << FIELD_BITS |
                  (unsigned)action->collective << 2 * FIELD_BITS |
                  (action->may_be_complete ? MAY_BE_COMPLETE : 0U) |
                  (action->outlives_wait_all ? OUTLIVES_WAIT_ALL : 0U) |
                  (action->send.bytes_by_rank != NULL ? HAS_SEND_SIZES : 0U) |
                  (action->recv.bytes_by_rank != NULL ? HAS_RECV_SIZES : 0U);
    words[LINE] = action->place.line;
    words[REQUEST] = action->request;
    memcpy(&words[AMOUNT], &action->amount, sizeof action->amount);
    words[SEND_PEER] = (uint32_t)action->send.peer;
    words[SEND_TAG] = (uint32_t)action->send.tag;
    words[SEND_BYTES] = action->send.bytes;
    words[RECV_PEER] = (uint32_t)action->recv.peer;
    words[RECV_TAG] = (uint32_t)action->recv.tag;
    words[RECV_BYTES] = action->recv.bytes;
    words[ROOT] = (uint32_t)action->root;
    words[ELEMENT_BYTES] = action->element_bytes;
    words[COMM] = action->comm;
}

static void from_words(const uint64_t *words, rh_action *action) {
    *action = (rh_action){
        .kind = (rh_action_kind)(words[FORM] & FIELD_MASK),
        .mode = (rh_send_mode)(words[FORM] >> FIELD_BITS & FIELD_MASK),
        .collective = (rh_collective)(words[FORM] >> 2 * FIELD_BITS & FIELD_MASK),
        .may_be_complete = (words[FORM] & MAY_BE_COMPLETE) != 0,
        .outlives_wait_all = (words[FORM] & OUTLIVES_WAIT_ALL) != 0,
        .comm = (uint32_t)words[COMM],
        .request = words[REQUEST],
        .send = {(int32_t)words[SEND_PEER], (int32_t)words[SEND_TAG], words[SEND_BYTES], NULL},
        .recv = {(int32_t)words[RECV_PEER], (int32_t)words[RECV_TAG], words[RECV_BYTES], NULL},
        .root = (int32_t)words[ROOT],
        .element_bytes = (uint32_t)words[ELEMENT_BYTES],
        .place.line = words[LINE],
    };
    memcpy(&action->amount, &words[AMOUNT], sizeof action->amount);
}

static uint8_t *put_varint(uint8_t *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at = (uint8_t)value;
    return at + 1;
}

static uint64_t take_varint(const uint8_t **at) {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
}

static size_t sizes_bytes(const rh_store *store) {
    return (size_t)store->source.ranks * sizeof(uint64_t);
}

static bool write_sizes(rh_store *store, int rank, const rh_side *side, GError **error) {
    return side->bytes_by_rank == NULL ||
           rh_spool_write(store->spool, rank, side->bytes_by_rank, sizes_bytes(store), error);
}

bool rh_store_add(rh_store *store, int rank, const rh_action *action, GError **error) {
    uint64_t words[WORDS];
    to_words(action, words);
    uint64_t mask = 0;
    for (int i = 0; i < WORDS; i++)
        mask |= (uint64_t)(words[i] != 0) << i;
    uint8_t record[LONGEST_RECORD];
    uint8_t *end = put_varint(record + 1, mask);
    for (int i = 0; i < WORDS; i++)
        end = words[i] != 0 ? put_varint(end, words[i]) : end;
    record[0] = (uint8_t)(end - record - 1);
    store->files[rank] = action->place.file;
    store->source.actions++;
    return rh_spool_write(store->spool, rank, record, (size_t)(end - record), error) &&
           write_sizes(store, rank, &action->send, error) && write_sizes(store, rank, &action->recv, error);
}

static bool read_sizes(rh_store *store, int rank, uint64_t *sizes, rh_side *side, GError **error) {
    side->bytes_by_rank = sizes;
    return rh_spool_read(store->spool, rank, sizes, sizes_bytes(store), error);
}

static bool next_action(rh_source *source, int rank, rh_action *action, GError **error) {
    rh_store *store = RH_CONTAINER_OF(source, rh_store, source);
    uint8_t length = 0;
    uint8_t record[LONGEST_RECORD];
    if (!rh_spool_read(store->spool, rank, &length, 1, error) ||
        !rh_spool_read(store->spool, rank, record, length, error))
        return false;
    const uint8_t *at = record;
    uint64_t mask = take_varint(&at);
    uint64_t words[WORDS];
    for (int i = 0; i < WORDS; i++)
        words[i] = (mask >> i & 1) != 0 ? take_varint(&at) : 0;
    from_words(words, action);
    action->place.file = store->files[rank];
    return ((words[FORM] & HAS_SEND_SIZES) == 0 ||
            read_sizes(store, rank, store->send_sizes, &action->send, error)) &&
           ((words[FORM] & HAS_RECV_SIZES) == 0 ||
            read_sizes(store, rank, store->recv_sizes, &action->recv, error));
}

static void free_store(rh_source *source) {
    rh_store *store = RH_CONTAINER_OF(source, rh_store, source);
    rh_spool_free(store->spool);
    g_free(store->files);
    g_free(store->send_sizes);
    g_free(store->recv_sizes);
    g_free(store);
}

rh_store *rh_store_new(int ranks) {
    rh_store *store = g_new(rh_store, 1);
    *store = (rh_store){
        .source = {.ranks = ranks, .next = next_action, .free = free_store},
        .spool = rh_spool_new(ranks, SPOOL_MEMORY_BYTES),
        .files = g_new0(const char *, (size_t)ranks),
        .send_sizes = g_new(uint64_t, (size_t)ranks),
        .recv_sizes = g_new(uint64_t, (size_t)ranks),
    };
    return store;
}

rh_source *rh_store_source(rh_store *store) {
    return &store->source;
}
