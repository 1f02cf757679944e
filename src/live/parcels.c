#include "live/parcels.h"

#include <string.h>

rh_sparse *rh_parcel_open(rh_commons *commons, rh_parcel *parcel) {
    rh_sparse *contents = rh_sparse_new();
    const char *data = rh_parcel_data(parcel);
    for (const rh_run *run = parcel->runs; run < parcel->runs + parcel->run_count; data += run++->bytes)
        rh_sparse_append(contents, run->offset, data, run->bytes);
    rh_arena_return(&commons->arena, parcel);
    return contents;
}

rh_parcel *rh_parcel_make(rh_commons *commons, const rh_sparse *contents, GError **error) {
    uint64_t bytes = 0;
    for (guint i = 0; i < contents->len; i++)
        bytes += g_bytes_get_size(rh_sparse_at(contents, i)->bytes);
    rh_parcel *parcel =
        rh_commons_take(commons, sizeof *parcel + contents->len * sizeof(rh_run) + bytes, error);
    if (parcel == NULL)
        return NULL;
    *parcel = (rh_parcel){.run_count = contents->len};
    char *data = rh_parcel_data(parcel);
    for (guint i = 0; i < contents->len; data += parcel->runs[i++].bytes) {
        const rh_fragment *fragment = rh_sparse_at(contents, i);
        parcel->runs[i] = (rh_run){fragment->offset, g_bytes_get_size(fragment->bytes)};
        memcpy(data, g_bytes_get_data(fragment->bytes, NULL), parcel->runs[i].bytes);
    }
    return parcel;
}
