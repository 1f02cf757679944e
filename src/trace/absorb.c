/* Stored sweeps hold these checksums, so a trace that reads the same must keep its own. */
#include "trace/absorb.h"

#include "action/codec.h"
#include "trace/graph/source.h"
#include "trace/native/header.h"
#include "trace/store.h"

typedef struct {
    const rh_source *original;
    GChecksum *checksum;
    GByteArray *record;
    rh_stream_name who;
    bool hashes_sites;
} hashing;

static bool copy_plainly(void *context, rh_rewriting *copy, const rh_action *action) {
    return action == NULL || rh_rewriting_add(copy, action);
}

static void end_stream(hashing *pass) {
    bool ends_rank = ++pass->who.stream == rh_source_streams(pass->original, pass->who.rank);
    /* No record has a length of 1 with a mask of 1, so these bytes set the streams apart. */
    g_checksum_update(pass->checksum, (const guchar *)(ends_rank ? "" : "\1\1"), ends_rank ? 1 : 2);
    if (ends_rank)
        pass->who = (rh_stream_name){pass->who.rank + 1, 0};
}

static bool copy_and_hash(void *context, rh_rewriting *copy, const rh_action *action) {
    hashing *pass = context;
    if (action == NULL) {
        end_stream(pass);
        return true;
    }
    rh_action hashed = *action;
    hashed.site = pass->hashes_sites ? action->site : RH_NO_SITE;
    uint8_t *record = g_byte_array_set_size(pass->record, (guint)rh_action_encoding_bound(action))->data;
    g_checksum_update(pass->checksum, record, rh_action_encode(&hashed, record) - record);
    return rh_rewriting_add(copy, action);
}

bool rh_absorb_trace(rh_source **source, char **digest, GError **error) {
    g_assert(digest == NULL || !(*source)->is_pattern);
    bool is_graph = (*source)->graphs != NULL;
    if ((*source)->is_pattern || (is_graph && digest == NULL))
        return true;
    if (digest == NULL)
        return rh_store_rewrite(source, copy_plainly, NULL, error);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GByteArray) record = g_byte_array_new();
    g_autoptr(GString) header = g_string_new(NULL);
    /* An archive's sites follow from its regions, and the first release made none. */
    hashing pass = {*source, checksum, record, .hashes_sites = g_strcmp0((*source)->format, "OTF2") != 0};
    if (is_graph)
        rh_graph_source_hash(*source, checksum);
    else if (!rh_store_rewrite(source, copy_and_hash, &pass, error))
        return false;
    rh_source described = **source;
    described.features &= pass.hashes_sites ? ~0U : ~(unsigned)RH_USES_SITES;
    rh_header_append(header, rh_native_version_for(&described), &described);
    g_checksum_update(checksum, (guchar *)header->str, (gssize)header->len);
    *digest = g_strdup(g_checksum_get_string(checksum));
    return true;
}
