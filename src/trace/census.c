#include "trace/census.h"

#include "action/persistent.h"
#include "trace/native/drain.h"
#include "trace/native/verbs.h"

#include <string.h>

typedef struct {
    rh_census *census;
    GHashTable *by_verb;
    const rh_source *source;
    rh_persistent persistent;
    GArray *early_starts; /* of rh_action: those whose request a later stream of the rank may make */
} counter;

static double side_bytes(const rh_action *action, rh_list_name name) {
    rh_list listed = rh_action_list(action, name);
    uint64_t one = (name == RH_SEND_SIZES ? action->send : action->recv).bytes;
    double sum = listed.count > 0 || one == RH_ANY_SIZE ? 0 : (double)one;
    for (size_t i = 0; i < listed.count; i++)
        sum += (double)listed.values[i];
    return sum;
}

static void count_message(rh_census *census, const rh_action *action) {
    if ((action->kind != RH_ACTION_SEND && action->kind != RH_ACTION_SENDRECV) ||
        action->send.peer == RH_PROC_NULL || rh_action_is(action, RH_WAS_CANCELLED))
        return;
    census->messages++;
    census->message_bytes += action->send.bytes;
    census->size_classes[action->send.bytes > 0 ? g_bit_storage(action->send.bytes) : 0]++;
}

static rh_call_count *count_of(counter *counting, const rh_action *action) {
    const char *verb = rh_text_verb_of(action)->name;
    rh_call_count *count = g_hash_table_lookup(counting->by_verb, verb);
    if (count == NULL) {
        count = g_memdup2(&(rh_call_count){.verb = verb}, sizeof *count);
        g_hash_table_insert(counting->by_verb, (void *)verb, count);
    }
    return count;
}

static bool count_operation(counter *counting, rh_call_count *count, const rh_action *action,
                            GError **error) {
    rh_action done = *action;
    if (action->kind == RH_ACTION_START && !rh_persistent_start(&counting->persistent, action, &done, error))
        return false;
    double sent = side_bytes(&done, RH_SEND_SIZES);
    count->bytes += sent > 0 || done.kind == RH_ACTION_SENDRECV ? sent : side_bytes(&done, RH_RECV_SIZES);
    counting->census->comm_calls[done.comm] += rh_kind_is_on_comm(done.kind);
    count_message(counting->census, &done);
    return true;
}

static bool count_action(void *state, rh_stream_name who, const rh_action *action, GError **error) {
    counter *counting = state;
    rh_census *census = counting->census;
    if (action->kind == RH_ACTION_OPERATION)
        return true;
    if (rh_kind_is_time(action->kind)) {
        *(action->kind == RH_ACTION_COMPUTE ? &census->flops
          : action->kind == RH_ACTION_SLEEP ? &census->slept
                                            : &census->seconds) += action->amount;
        census->memory_bytes += (double)action->recv.bytes;
        return true;
    }
    rh_call_count *count = count_of(counting, action);
    count->calls += rh_kind_is_failed_polls(action->kind) ? action->number : 1;
    if (rh_action_is(action, RH_PERSISTENT)) {
        rh_persistent_define(&counting->persistent, action);
        return true;
    }
    if (action->kind == RH_ACTION_START && who.stream + 1 < rh_source_streams(counting->source, who.rank) &&
        !rh_persistent_has(&counting->persistent, action->request)) {
        g_array_append_val(counting->early_starts, *action);
        return true;
    }
    return count_operation(counting, count, action, error);
}

static bool end_stream(void *state, rh_stream_name who, GError **error) {
    counter *counting = state;
    if (who.stream + 1 < rh_source_streams(counting->source, who.rank))
        return true;
    for (guint i = 0; i < counting->early_starts->len; i++) {
        const rh_action *start = &g_array_index(counting->early_starts, rh_action, i);
        if (!count_operation(counting, count_of(counting, start), start, error))
            return false;
    }
    g_array_set_size(counting->early_starts, 0);
    rh_persistent_clear(&counting->persistent);
    return true;
}

static void list_count(void *verb, void *count, void *calls) {
    g_array_append_vals(calls, count, 1);
}

static int by_falling_calls(const void *a, const void *b) {
    const rh_call_count *first = a;
    const rh_call_count *second = b;
    return first->calls != second->calls ? (first->calls < second->calls) - (first->calls > second->calls)
                                         : strcmp(first->verb, second->verb);
}

bool rh_census_take(rh_census *census, rh_source *source, rh_progress *progress, GError **error) {
    census->calls = g_array_new(FALSE, FALSE, sizeof(rh_call_count));
    census->comm_calls = g_new0(uint64_t, source->definitions.comms->len);
    g_autoptr(GHashTable) by_verb = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) early_starts = g_array_new(FALSE, FALSE, sizeof(rh_action));
    counter counting = {census, by_verb, source, {0}, early_starts};
    bool is_counted =
        rh_native_drain(source, &(rh_drain_steps){count_action, end_stream}, &counting, progress, error);
    rh_persistent_clear(&counting.persistent);
    g_hash_table_foreach(by_verb, list_count, census->calls);
    g_array_sort(census->calls, by_falling_calls);
    return is_counted;
}

void rh_census_clear(rh_census *census) {
    g_clear_pointer(&census->calls, g_array_unref);
    g_free(census->comm_calls);
}
