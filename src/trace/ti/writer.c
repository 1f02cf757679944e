#include "trace/ti/writer.h"

#include "action/parallelism.h"
#include "base/output_file.h"
#include "trace/native/drain.h"
#include "trace/native/numbers.h"
#include "trace/native/verbs.h"
#include "trace/ti/line.h"

#include <inttypes.h>
#include <string.h>

enum {
    BYTE = 6,
};

/* SMPI's datatypes, by their size. */
static const int DATATYPES[] = {BYTE, BYTE, 3, -1, 1, -1, -1, -1, 0};

/* TI names a request by these alone, and a wait takes the oldest. */
typedef struct {
    uint64_t id;
    int32_t source, destination, tag;
    bool outlives_wait_all;
} request;

typedef struct {
    rh_output_file output;
    GString *text;
    GArray *open;
    int rank, ranks;
    double recorded_speed;
    bool has_regions;
} writer;

static void G_GNUC_PRINTF(2, 3) add(writer *writing, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(writing->text, format, arguments);
    va_end(arguments);
}

static void begin_line(writer *writing, const char *verb) {
    add(writing, "\n%d %s", writing->rank, verb);
}

static int32_t peer_in_ti(int32_t peer) {
    if (peer == RH_PROC_NULL)
        return RH_TI_PROC_NULL;
    return peer == RH_ANY_SOURCE ? RH_TI_ANY_SOURCE : peer;
}

static void open_request(writer *writing, const rh_action *action, int32_t source, int32_t destination,
                         int32_t tag) {
    request opened = {action->request, source < 0 ? RH_TI_UNDEFINED : source,
                      destination < 0 ? RH_TI_UNDEFINED : destination, tag,
                      rh_action_is(action, RH_OUTLIVES_WAIT_ALL)};
    if (action->request != RH_BLOCKING)
        g_array_append_val(writing->open, opened);
}

/* Each of these returns what TI would lose, or NULL. */

static const char *add_amount(writer *writing, const rh_action *action) {
    bool is_measured = action->kind == RH_ACTION_COMPUTE_SECONDS;
    if (rh_action_has_memory_traffic(action))
        return "its memory traffic";
    if (rh_action_is_parallel(action))
        return "that its threads divide it";
    if (is_measured && writing->recorded_speed == 0)
        return "seconds of computation; --recorded-speed turns them into flops";
    begin_line(writing, action->kind == RH_ACTION_SLEEP ? "sleep " : "compute ");
    rh_append_decimal(writing->text, action->amount * (is_measured ? writing->recorded_speed : 1));
    return NULL;
}

/* A receive that takes any size gets the largest count that SMPI reads. */
static uint64_t capacity_of(const rh_action *action) {
    return action->recv.bytes == RH_ANY_SIZE ? INT32_MAX : action->recv.bytes;
}

static const char *add_message(writer *writing, const rh_action *action) {
    static const char *const SENDS[][2] = {
        {"send", "isend"}, {"Ssend", "ISsend"}, {"bsend", "ibsend"}, {"send", "isend"}};
    bool sends = action->kind == RH_ACTION_SEND;
    bool is_immediate = action->request != RH_BLOCKING;
    rh_side side = sends ? action->send : action->recv;
    int32_t tag = side.tag == RH_ANY_TAG ? RH_TI_ANY_TAG : side.tag;
    begin_line(writing, sends ? SENDS[action->mode][is_immediate] : is_immediate ? "irecv" : "recv");
    add(writing, " %d %d %" PRIu64 " %d", peer_in_ti(side.peer), tag,
        sends ? side.bytes : capacity_of(action), BYTE);
    open_request(writing, action, sends ? writing->rank : side.peer, sends ? side.peer : writing->rank, tag);
    return NULL;
}

static const char *add_sendrecv(writer *writing, const rh_action *action) {
    if (action->request != RH_BLOCKING)
        return "that it does not block";
    begin_line(writing, "sendRecv");
    add(writing, " %" PRIu64 " %d %" PRIu64 " %d %d %d", action->send.bytes, peer_in_ti(action->send.peer),
        capacity_of(action), peer_in_ti(action->recv.peer), BYTE, BYTE);
    return action->send.tag != 0 || action->recv.tag != 0 ? "its tags" : NULL;
}

static void add_counts(writer *writing, const rh_action *action, rh_list_name name, int blocks,
                       uint32_t element, bool has_total) {
    rh_list listed = rh_action_list(action, name);
    uint64_t each = (name == RH_SEND_SIZES ? action->send : action->recv).bytes;
    uint64_t total = 0;
    for (int i = 0; has_total && i < blocks; i++)
        total += listed.count > 0 ? listed.values[i] : each;
    if (has_total)
        add(writing, " %" PRIu64, total);
    for (int i = 0; i < blocks; i++)
        add(writing, " %" PRIu64, (listed.count > 0 ? listed.values[i] : each) / element);
}

static bool has_whole_elements(const rh_action *action, uint32_t element) {
    rh_list listed = rh_action_list(action, RH_RECV_SIZES);
    bool holds =
        element < G_N_ELEMENTS(DATATYPES) && DATATYPES[element] >= 0 && action->recv.bytes % element == 0;
    for (size_t i = 0; i < listed.count; i++)
        holds = holds && listed.values[i] % element == 0;
    return holds;
}

static void add_blocks(writer *writing, const rh_action *action) {
    rh_collective collective = action->collective;
    rh_list listed = rh_action_list(action, RH_RECV_SIZES);
    if (rh_collective_has_private_sizes(collective))
        add_counts(writing, action, RH_SEND_SIZES, collective == RH_GATHERV ? 1 : writing->ranks, 1,
                   collective == RH_ALLTOALLV);
    else
        add(writing, " %" PRIu64, listed.count > 0 ? listed.values[writing->rank] : action->recv.bytes);
    bool lists_blocks = collective == RH_GATHERV || collective == RH_ALLGATHERV || collective == RH_ALLTOALLV;
    add_counts(writing, action, RH_RECV_SIZES, lists_blocks ? writing->ranks : 1, 1,
               collective == RH_ALLTOALLV);
}

static const char *add_collective(writer *writing, const rh_action *action) {
    rh_collective collective = action->collective;
    uint32_t element = MAX(action->element_bytes, 1);
    g_autofree char *name =
        g_strconcat(action->request != RH_BLOCKING ? "i" : "",
                    collective == RH_REDUCE_SCATTER ? "reducescatter" : rh_collective_name(collective), NULL);
    if (rh_collective_is_neighborly(collective))
        return "the call";
    if (!has_whole_elements(action, element))
        return "the size of its elements";
    if (rh_action_is(action,
                     RH_NONCOMMUTATIVE |
                         (collective == RH_ALLTOALL || collective == RH_ALLTOALLV ? RH_IN_PLACE : 0U)))
        return rh_action_is(action, RH_NONCOMMUTATIVE) ? "that it does not commute" : "that it is in place";
    if (rh_action_is(action, RH_DERIVED_TYPE))
        return "that its datatype is derived";
    begin_line(writing, name);
    if (collective >= RH_GATHER)
        add_blocks(writing, action);
    else if (collective != RH_BARRIER)
        add_counts(writing, action, RH_RECV_SIZES, collective == RH_REDUCE_SCATTER ? writing->ranks : 1,
                   element, false);
    if (rh_collective_reduces(collective))
        add(writing, " 0");
    if (rh_collective_has_root(collective))
        add(writing, " %d", action->root);
    for (int types = (collective != RH_BARRIER) + (collective >= RH_GATHER); types > 0; types--)
        add(writing, " %d", DATATYPES[element]);
    open_request(writing, action, -1, -1, rh_ti_verb_named(name)->wait_tag);
    return NULL;
}

static const char *add_completion(writer *writing, const char *verb, uint64_t id) {
    const request *open = (const request *)(void *)writing->open->data;
    guint index = 0;
    while (index < writing->open->len && open[index].id != id)
        index++;
    if (index == writing->open->len)
        return "which request it names";
    const request *named = &open[index];
    for (const request *older = open; older < named; older++) {
        if (older->source == named->source && older->destination == named->destination &&
            older->tag == named->tag)
            return "that it overtakes an older request with the same peers and tag";
    }
    begin_line(writing, verb);
    add(writing, " %d %d %d", named->source, named->destination, named->tag);
    if (strcmp(verb, "wait") == 0)
        g_array_remove_index(writing->open, index);
    return NULL;
}

static void add_wait_all(writer *writing) {
    guint kept = 0;
    for (guint i = 0; i < writing->open->len; i++) {
        if (g_array_index(writing->open, request, i).outlives_wait_all)
            g_array_index(writing->open, request, kept++) = g_array_index(writing->open, request, i);
    }
    begin_line(writing, "waitall");
    add(writing, " %u", writing->open->len - kept);
    g_array_set_size(writing->open, kept);
}

static const char *add_wait(writer *writing, const rh_action *action) {
    rh_list listed = rh_action_list(action, RH_REQUESTS);
    const char *loss = listed.count == 0 ? add_completion(writing, "wait", action->request) : NULL;
    if (listed.count > 0 && listed.count == writing->open->len) {
        begin_line(writing, "waitall");
        add(writing, " %zu", listed.count);
        g_array_set_size(writing->open, 0);
        return NULL;
    }
    for (size_t i = 0; i < listed.count && loss == NULL; i++)
        loss = add_completion(writing, "wait", listed.values[i]);
    return loss;
}

static const char *add_action(writer *writing, const rh_action *action) {
    if (action->comm != RH_COMM_WORLD)
        return "its communicator";
    if (rh_action_is(action, RH_PERSISTENT | RH_WAS_CANCELLED))
        return "what becomes of its request";
    switch (action->kind) {
    case RH_ACTION_COMPUTE:
    case RH_ACTION_COMPUTE_SECONDS:
    case RH_ACTION_SLEEP:
        return add_amount(writing, action);
    case RH_ACTION_ENTER:
    case RH_ACTION_LEAVE:
        writing->has_regions = true;
        return NULL;
    case RH_ACTION_SEND:
    case RH_ACTION_RECV:
        return add_message(writing, action);
    case RH_ACTION_SENDRECV:
        return add_sendrecv(writing, action);
    case RH_ACTION_COLLECTIVE:
        return add_collective(writing, action);
    case RH_ACTION_WAIT:
        return add_wait(writing, action);
    case RH_ACTION_SMPI_TEST:
        return add_completion(writing, "test", action->request);
    case RH_ACTION_WAIT_ALL:
        add_wait_all(writing);
        return NULL;
    default:
        return "the call";
    }
}

static bool flush(writer *writing, GError **error) {
    bool is_written = rh_output_file_write(&writing->output, writing->text->str, writing->text->len, error);
    g_string_truncate(writing->text, 0);
    return is_written;
}

static bool write_action(void *state, rh_stream_name who, const rh_action *action, GError **error) {
    const char *loss = who.stream > 0 ? "its stream" : add_action(state, action);
    return loss == NULL
               ? flush(state, error)
               : rh_refuse(error, action->place, "rank %d's %s cannot be written as TI, which would lose %s",
                           who.rank, rh_text_verb_of(action)->name, loss);
}

static bool end_rank(void *state, rh_stream_name who, GError **error) {
    writer *writing = state;
    if (who.stream > 0)
        return true;
    begin_line(writing, "finalize");
    g_array_set_size(writing->open, 0);
    if (++writing->rank < writing->ranks)
        begin_line(writing, "init");
    else
        add(writing, "\n");
    return flush(writing, error);
}

bool rh_ti_write(rh_source *source, const char *path, double recorded_speed, rh_notes *notes,
                 rh_progress *progress, GError **error) {
    rh_place place = {path, 0};
    if (source->origin.is_incomplete || source->origin.unrecorded != NULL)
        return rh_refuse(error, place, "TI would lose the warning that the trace %s",
                         source->origin.is_incomplete ? "is incomplete" : "lacks some calls");
    if (source->graphs != NULL)
        return rh_refuse(error, place, "TI holds a sequence for each rank, and this trace is a graph");
    if (rh_stream_table_further(&source->streams) > 0)
        return rh_refuse(error, place, "TI has one stream for each rank, and this trace has more");
    g_autoptr(GString) text = g_string_new("0 init");
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(request));
    writer writing = {.text = text, .open = open, .ranks = source->ranks, .recorded_speed = recorded_speed};
    bool is_written =
        rh_output_file_open(&writing.output, path, error) &&
        rh_native_drain(source, &(rh_drain_steps){write_action, end_rank}, &writing, progress, error) &&
        rh_output_file_commit(&writing.output, error);
    rh_output_file_close(&writing.output);
    if (writing.has_regions || source->origin.tool != NULL || source->origin.warnings != NULL)
        rh_note(notes, place,
                "TI has no place for regions, notes or the facts of a recording, so they are left out");
    return is_written;
}
