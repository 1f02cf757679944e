#include "trace/native/native.h"

#include "action/codec.h"
#include "base/output_file.h"
#include "trace/native/drain.h"
#include "trace/native/header.h"
#include "trace/native/packed.h"

#include <string.h>
#include <zstd.h>

enum {
    COMPRESSION_LEVEL = 9
};

typedef struct {
    rh_output_file output;
    uint64_t offset;
    GChecksum *checksum;
    ZSTD_CCtx *zstd;
    GByteArray *record;
    GArray *index;
    rh_index_entry rank;
    size_t frame_room, frame_bytes;
    uint8_t frame[RH_LARGEST_FRAME];
    uint8_t packed[ZSTD_COMPRESSBOUND(RH_LARGEST_FRAME)];
} writer;

static bool put(writer *it, const void *data, size_t bytes, GError **error) {
    g_checksum_update(it->checksum, data, (gssize)bytes);
    it->offset += bytes;
    return rh_output_file_write(&it->output, data, bytes, error);
}

static bool put_number(writer *it, size_t value, GError **error) {
    uint32_t stored = GUINT32_TO_LE((uint32_t)value);
    return put(it, &stored, sizeof stored, error);
}

static bool end_frame(writer *it, GError **error) {
    if (it->frame_bytes == 0)
        return true;
    size_t bytes = ZSTD_compress2(it->zstd, it->packed, sizeof it->packed, it->frame, it->frame_bytes);
    it->frame_bytes = 0;
    if (ZSTD_isError(bytes))
        return rh_refuse(error, ((rh_place){it->output.path, 0}), "cannot pack it: %s",
                         ZSTD_getErrorName(bytes));
    return put_number(it, bytes, error) && put(it, it->packed, bytes, error);
}

static bool pack(writer *it, const void *data, size_t bytes, GError **error) {
    for (const uint8_t *rest = data; bytes > 0;) {
        size_t part = MIN(bytes, it->frame_room - it->frame_bytes);
        memcpy(it->frame + it->frame_bytes, rest, part);
        it->frame_bytes += part;
        rest += part;
        bytes -= part;
        if (it->frame_bytes == it->frame_room && !end_frame(it, error))
            return false;
    }
    return true;
}

static bool pack_action(void *state, int rank, const rh_action *action, GError **error) {
    writer *it = state;
    rh_action placeless = *action;
    placeless.place = RH_NOWHERE;
    g_byte_array_set_size(it->record, (guint)rh_action_encoding_bound(action));
    size_t bytes = (size_t)(rh_action_encode(&placeless, it->record->data) - it->record->data);
    if (bytes > RH_LARGEST_RECORD)
        return rh_refuse(error, action->place, "rank %d's action packs to more than the limit of %d MiB",
                         rank, RH_LARGEST_RECORD >> 20);
    it->rank.actions++;
    return pack(it, it->record->data, bytes, error);
}

static bool end_rank(void *state, GError **error) {
    writer *it = state;
    rh_index_entry stored = {GUINT64_TO_LE(it->rank.offset), GUINT64_TO_LE(it->rank.actions)};
    g_array_append_val(it->index, stored);
    bool is_written = end_frame(it, error);
    it->rank = (rh_index_entry){it->offset, 0};
    return is_written;
}

static bool write_head(writer *it, const rh_source *source, GError **error) {
    g_autoptr(GString) header = g_string_new(NULL);
    rh_header_append(header, source);
    if (header->len > RH_LARGEST_HEADER)
        return rh_refuse(error, ((rh_place){it->output.path, 0}),
                         "the trace's definitions pass the limit of %d MiB", RH_LARGEST_HEADER >> 20);
    bool is_written = put(it, RH_PACKED_SIGNATURE, RH_SIGNATURE_BYTES, error) &&
                      put_number(it, RH_NATIVE_VERSION, error) && pack(it, header->str, header->len, error) &&
                      end_frame(it, error);
    it->rank.offset = it->offset;
    return is_written;
}

static bool write_tail(writer *it, GError **error) {
    if (!put(it, it->index->data, it->index->len * sizeof(rh_index_entry), error) ||
        !put_number(it, it->index->len, error))
        return false;
    uint8_t digest[RH_CHECKSUM_BYTES];
    g_checksum_get_digest(it->checksum, digest, &(gsize){sizeof digest});
    return rh_output_file_write(&it->output, digest, sizeof digest, error) &&
           rh_output_file_write(&it->output, RH_PACKED_SIGNATURE, RH_SIGNATURE_BYTES, error);
}

bool rh_packed_write(rh_source *source, const char *path, rh_progress *progress, GError **error) {
    g_autofree writer *it = g_new0(writer, 1);
    it->checksum = g_checksum_new(G_CHECKSUM_SHA256);
    it->zstd = ZSTD_createCCtx();
    it->record = g_byte_array_new();
    it->index = g_array_new(FALSE, FALSE, sizeof(rh_index_entry));
    it->frame_room = rh_frame_bytes(source->ranks);
    ZSTD_CCtx_setParameter(it->zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(it->zstd, ZSTD_c_checksumFlag, 1);
    bool is_written =
        rh_output_file_open(&it->output, path, error) && write_head(it, source, error) &&
        rh_native_drain(source, &(rh_drain_steps){pack_action, end_rank}, it, progress, error) &&
        write_tail(it, error) && rh_output_file_commit(&it->output, error);
    rh_output_file_close(&it->output);
    g_checksum_free(it->checksum);
    ZSTD_freeCCtx(it->zstd);
    g_byte_array_unref(it->record);
    g_array_unref(it->index);
    return is_written;
}
