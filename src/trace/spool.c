#include "trace/spool.h"

#include "base/scratch_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    SMALLEST_CHUNK = 512,
    LARGEST_CHUNK = 64 * 1024,
};

/* On disk a chunk is followed by the offset of the stream's next one, which is reserved as it is written. */
typedef struct {
    char *tail;
    uint32_t tail_bytes, tail_room;
    uint64_t chunks_on_disk, write_offset, read_offset;
    char *loaded;
    const char *unread;
    size_t unread_bytes;
} stream_state;

struct rh_spool {
    stream_state *streams;
    int stream_count;
    uint32_t chunk_bytes;
    int file;
    uint64_t file_bytes;
    bool is_copy; /* it borrows the tails and the file */
};

rh_spool *rh_spool_new(int streams, size_t memory_bytes) {
    size_t share = memory_bytes / (size_t)streams;
    rh_spool *spool = g_new(rh_spool, 1);
    *spool = (rh_spool){
        .streams = g_new0(stream_state, (size_t)streams),
        .stream_count = streams,
        .chunk_bytes = (uint32_t)CLAMP(share, SMALLEST_CHUNK, LARGEST_CHUNK),
        .file = -1,
    };
    return spool;
}

rh_spool *rh_spool_copy(const rh_spool *spool) {
    rh_spool *copy = g_memdup2(spool, sizeof *spool);
    copy->streams = g_memdup2(spool->streams, (size_t)spool->stream_count * sizeof(stream_state));
    copy->is_copy = true;
    return copy;
}

void rh_spool_free(rh_spool *spool) {
    for (int i = 0; i < spool->stream_count; i++) {
        if (!spool->is_copy)
            g_free(spool->streams[i].tail);
        g_clear_pointer(&spool->streams[i].loaded, g_free);
    }
    if (spool->file >= 0 && !spool->is_copy)
        close(spool->file);
    g_free(spool->streams);
    g_free(spool);
}

void rh_spool_grow(rh_spool *spool, int streams) {
    if (streams <= spool->stream_count)
        return;
    int room = MAX(streams, spool->stream_count + spool->stream_count / 2);
    spool->streams = g_renew(stream_state, spool->streams, (size_t)room);
    memset(spool->streams + spool->stream_count, 0,
           (size_t)(room - spool->stream_count) * sizeof(stream_state));
    spool->stream_count = room;
}

static size_t slot_bytes(const rh_spool *spool) {
    return spool->chunk_bytes + sizeof(uint64_t);
}

static uint64_t reserve_slot(rh_spool *spool) {
    spool->file_bytes += slot_bytes(spool);
    return spool->file_bytes - slot_bytes(spool);
}

static bool flush(rh_spool *spool, stream_state *state, GError **error) {
    if (spool->file < 0)
        spool->file = rh_scratch_file_open(error);
    if (spool->file < 0)
        return false;
    if (state->chunks_on_disk++ == 0)
        state->write_offset = state->read_offset = reserve_slot(spool);
    uint64_t offset = state->write_offset;
    state->write_offset = reserve_slot(spool);
    memcpy(state->tail + spool->chunk_bytes, &state->write_offset, sizeof(uint64_t));
    state->tail_bytes = 0;
    return rh_scratch_file_write(spool->file, state->tail, slot_bytes(spool), offset, error);
}

/* Streams are mostly written one after another, and are about as long. */
static uint32_t next_room(const rh_spool *spool, const stream_state *state) {
    uint32_t likely = state->tail_room == 0 && state > spool->streams ? state[-1].tail_bytes : 0;
    return MIN(spool->chunk_bytes, MAX(likely, state->tail_room * 2 + 64));
}

__attribute__((noinline)) static bool write_in_parts(rh_spool *spool, int stream, const void *data,
                                                     size_t bytes, GError **error) {
    stream_state *state = &spool->streams[stream];
    for (const char *rest = data; bytes > 0;) {
        if (state->tail_bytes == spool->chunk_bytes && !flush(spool, state, error))
            return false;
        if (state->tail_bytes == state->tail_room) {
            state->tail_room = next_room(spool, state);
            state->tail = g_realloc(state->tail, state->tail_room + sizeof(uint64_t));
        }
        size_t part = MIN(bytes, state->tail_room - state->tail_bytes);
        memcpy(state->tail + state->tail_bytes, rest, part);
        state->tail_bytes += (uint32_t)part;
        rest += part;
        bytes -= part;
    }
    return true;
}

bool rh_spool_write(rh_spool *spool, int stream, const void *data, size_t bytes, GError **error) {
    stream_state *state = &spool->streams[stream];
    if (bytes >= state->tail_room - state->tail_bytes)
        return write_in_parts(spool, stream, data, bytes, error);
    memcpy(state->tail + state->tail_bytes, data, bytes);
    state->tail_bytes += (uint32_t)bytes;
    return true;
}

static bool load_next_chunk(rh_spool *spool, stream_state *state, GError **error) {
    if (state->chunks_on_disk == 0) {
        state->unread = state->tail;
        state->unread_bytes = state->tail_bytes;
        state->tail_bytes = 0;
        return state->unread_bytes > 0;
    }
    if (state->loaded == NULL)
        state->loaded = g_malloc(slot_bytes(spool));
    if (pread(spool->file, state->loaded, slot_bytes(spool), (off_t)state->read_offset) !=
        (ssize_t)slot_bytes(spool))
        return rh_refuse(error, RH_NOWHERE, "cannot read a temporary file back: %s", g_strerror(errno));
    memcpy(&state->read_offset, state->loaded + spool->chunk_bytes, sizeof(uint64_t));
    state->chunks_on_disk--;
    state->unread = state->loaded;
    state->unread_bytes = spool->chunk_bytes;
    return true;
}

__attribute__((noinline)) static bool read_in_parts(rh_spool *spool, int stream, void *data, size_t bytes,
                                                    GError **error) {
    stream_state *state = &spool->streams[stream];
    for (char *rest = data; bytes > 0;) {
        if (state->unread_bytes == 0 && !load_next_chunk(spool, state, error))
            return false;
        size_t part = MIN(bytes, state->unread_bytes);
        memcpy(rest, state->unread, part);
        state->unread += part;
        state->unread_bytes -= part;
        rest += part;
        bytes -= part;
    }
    return true;
}

bool rh_spool_read(rh_spool *spool, int stream, void *data, size_t bytes, GError **error) {
    stream_state *state = &spool->streams[stream];
    if (bytes >= state->unread_bytes)
        return read_in_parts(spool, stream, data, bytes, error);
    memcpy(data, state->unread, bytes);
    state->unread += bytes;
    state->unread_bytes -= bytes;
    return true;
}
