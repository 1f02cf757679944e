#include "trace/otf2/exact.h"

char *rh_otf2_path_of_trace(const char *anchor) {
    return g_strdup_printf("%.*s/" RH_OTF2_TRACE_FILE, (int)(strlen(anchor) - strlen(".otf2")), anchor);
}

char *rh_otf2_exact_text(rh_action action) {
    action.place = RH_NOWHERE;
    action.site = 0;
    action.amount = 0;
    action.request = action.request != RH_BLOCKING;
    action.number = rh_accesses_file(action.kind) ? 0 : action.number;
    g_autofree uint8_t *record = g_malloc(rh_action_encoding_bound(&action));
    return g_base64_encode(record, (size_t)(rh_action_encode(&action, record) - record));
}

bool rh_otf2_exact_action(const char *text, rh_action *action, rh_list_storage *storage) {
    gsize bytes = 0;
    g_autofree uint8_t *record = g_base64_decode(text, &bytes);
    if (!rh_action_decode_record(record, bytes, action, storage) || rh_action_is(action, RH_PERSISTENT))
        return false;
    rh_action_kind kind = action->kind;
    if (kind == RH_ACTION_COLLECTIVE || rh_kind_is_on_file(kind))
        return true;
    return action->request == RH_BLOCKING && (rh_kind_is_on_window(kind) || kind == RH_ACTION_SLEEP ||
                                              kind == RH_ACTION_PROBE || kind == RH_ACTION_SMPI_PROBE);
}
