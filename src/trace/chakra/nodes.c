#include "trace/chakra/nodes.h"

#include "action/graph.h"
#include "trace/generated_chakra.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <zlib.h>

enum {
    LARGEST_MESSAGE = 256 << 20,
    READ_AT_ONCE = 1 << 20, /* so that a false length takes no more memory than the file holds */
};

const char *const rh_chakra_number_names[RH_CHAKRA_NUMBER_COUNT] = {
    "is_cpu_op", "comm_type", "comm_size", "comm_src", "comm_dst", "comm_tag", "num_ops"};

typedef struct {
    gzFile file; /* which passes a plain file through */
    rh_place place;
    GByteArray *message;
    GError **error;
} decoder;

static bool refuse_short(const decoder *decoding) {
    int status = Z_OK;
    gzerror(decoding->file, &status);
    if (status == Z_ERRNO)
        return rh_refuse(decoding->error, decoding->place, "cannot read it: %s", g_strerror(errno));
    return rh_refuse(decoding->error, decoding->place, "the file is %s at byte %" PRId64 ", in %s",
                     status == Z_DATA_ERROR ? "damaged" : "cut short", (int64_t)gztell(decoding->file),
                     decoding->place.line > 0 ? "this node" : "its metadata");
}

/* False at the end of the file, or with the error set. */
static bool read_message(decoder *decoding) {
    uint64_t length = 0;
    for (int shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
        byte = gzgetc(decoding->file);
        int status = Z_OK;
        if (byte < 0) {
            gzerror(decoding->file, &status);
            return (shift > 0 || status != Z_OK || decoding->place.line == 0) && refuse_short(decoding);
        }
        length |= (uint64_t)(byte & 0x7F) << shift;
        if (length > LARGEST_MESSAGE || shift > 28)
            return rh_refuse(decoding->error, decoding->place,
                             "a message passes the limit of %d MiB; the file is damaged, or no Chakra trace",
                             LARGEST_MESSAGE >> 20);
    }
    for (GByteArray *message = g_byte_array_set_size(decoding->message, 0); message->len < length;) {
        guint part = (guint)MIN(length - message->len, READ_AT_ONCE);
        g_byte_array_set_size(message, message->len + part);
        if (gzread(decoding->file, message->data + message->len - part, part) != (int)part)
            return refuse_short(decoding);
    }
    return true;
}

static double number_in(const Rh__Et__Attribute *attribute) {
#define CASE(NAME, name)                     \
    case RH__ET__ATTRIBUTE__VALUE_AS_##NAME: \
        return (double)attribute->as_##name
    switch (attribute->value_case) {
        CASE(DOUBLE, double);
        CASE(FLOAT, float);
        CASE(INT32, int32);
        CASE(INT64, int64);
        CASE(UINT32, uint32);
        CASE(UINT64, uint64);
        CASE(SINT32, sint32);
        CASE(SINT64, sint64);
        CASE(FIXED32, fixed32);
        CASE(FIXED64, fixed64);
        CASE(SFIXED32, sfixed32);
        CASE(SFIXED64, sfixed64);
        CASE(BOOL, bool);
    case RH__ET__ATTRIBUTE__VALUE__NOT_SET:
        /* A writer may leave a zero out. Any other field is a list or bytes. */
        return attribute->base.n_unknown_fields == 0 ? 0 : -1;
    default:
        return -1;
    }
}

static void take_attribute(rh_chakra_node *node, const Rh__Et__Attribute *attribute) {
    for (int number = 0; number < RH_CHAKRA_NUMBER_COUNT; number++) {
        if (g_str_equal(attribute->name, rh_chakra_number_names[number]))
            node->numbers[number] = number_in(attribute);
    }
    if (!g_str_equal(attribute->name, "pg_name"))
        return;
    g_autofree char *name = attribute->value_case == RH__ET__ATTRIBUTE__VALUE_AS_STRING
                                ? g_utf8_make_valid(attribute->as_string, -1)
                                : g_strdup_printf("%.0f", number_in(attribute));
    node->group = g_intern_string(name);
}

static bool take_node(rh_chakra_rank *rank, const decoder *decoding) {
    if (rank->nodes->len == RH_MOST_OPERATIONS || rank->dependencies->len > RH_MOST_DEPENDENCIES)
        return rh_refuse(decoding->error, decoding->place,
                         "the rank passes the limit of %d nodes, or of %d dependencies", RH_MOST_OPERATIONS,
                         RH_MOST_DEPENDENCIES);
    Rh__Et__Node *message = rh__et__node__unpack(NULL, decoding->message->len, decoding->message->data);
    if (message == NULL)
        return rh_refuse(decoding->error, decoding->place,
                         "this node, which ends at byte %" PRId64 ", cannot be decoded; the file is damaged",
                         (int64_t)gztell(decoding->file));
    rh_chakra_node node = {.id = message->id,
                           .microseconds = message->microseconds,
                           .type = message->type,
                           .position = (uint32_t)decoding->place.line,
                           .first_dependency = rank->dependencies->len,
                           .dependencies = (uint32_t)message->n_data_dependencies};
    for (int number = 0; number < RH_CHAKRA_NUMBER_COUNT; number++)
        node.numbers[number] = NAN;
    for (size_t i = 0; i < message->n_attributes; i++)
        take_attribute(&node, message->attributes[i]);
    g_array_append_vals(rank->dependencies, message->data_dependencies, node.dependencies);
    g_array_append_val(rank->nodes, node);
    if (node.type == RH_CHAKRA_METADATA && message->inputs != NULL)
        g_ptr_array_add(rank->metadata, g_strdup(message->inputs->values));
    rh__et__node__free_unpacked(message, NULL);
    return true;
}

static bool read_metadata(decoder *decoding) {
    int first = gzungetc(gzgetc(decoding->file), decoding->file);
    int second = first == '{' && gzgetc(decoding->file) >= 0 ? gzgetc(decoding->file) : 0;
    if (first == '{' && (second == '"' || second == ' ' || second == '\r'))
        return rh_refuse(decoding->error, decoding->place,
                         "this is JSON; Chakra's converter makes an execution trace of it");
    if (first == '{')
        gzrewind(decoding->file);
    if (!read_message(decoding))
        return false;
    Rh__Et__Metadata *message =
        rh__et__metadata__unpack(NULL, decoding->message->len, decoding->message->data);
    if (message == NULL)
        return rh_refuse(decoding->error, decoding->place,
                         "this is no Chakra trace: it does not start with metadata");
    rh__et__metadata__free_unpacked(message, NULL);
    return true;
}

static int by_id(const void *a, const void *b) {
    uint64_t first = ((const rh_chakra_node *)a)->id;
    uint64_t second = ((const rh_chakra_node *)b)->id;
    return (first > second) - (first < second);
}

static bool ids_rise(const GArray *nodes) {
    for (guint i = 1; i < nodes->len; i++) {
        if (g_array_index(nodes, rh_chakra_node, i).id <= g_array_index(nodes, rh_chakra_node, i - 1).id)
            return false;
    }
    return true;
}

static bool sort_nodes(GArray *nodes, const char *path, GError **error) {
    if (ids_rise(nodes))
        return true;
    g_array_sort(nodes, by_id);
    for (guint i = 1; i < nodes->len; i++) {
        const rh_chakra_node *node = &g_array_index(nodes, rh_chakra_node, i);
        if (node->id == node[-1].id)
            return rh_refuse(error, ((rh_place){path, node->position}),
                             "an earlier node has the id %" PRIu64 " too", node->id);
    }
    return true;
}

bool rh_chakra_rank_read(rh_chakra_rank *rank, const char *path, GError **error) {
    *rank =
        (rh_chakra_rank){g_array_new(FALSE, FALSE, sizeof(rh_chakra_node)),
                         g_array_new(FALSE, FALSE, sizeof(uint64_t)), g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GByteArray) message = g_byte_array_new();
    decoder decoding = {gzopen(path, "rb"), {path, 0}, message, error};
    if (decoding.file == NULL)
        return rh_refuse(error, decoding.place, "cannot open it: %s", g_strerror(errno));
    for (bool goes_on = read_metadata(&decoding); goes_on;) {
        decoding.place.line++;
        goes_on = read_message(&decoding) && take_node(rank, &decoding);
        /* Each zero byte is a node, so a repeated id is looked for whenever the nodes have doubled. */
        if (goes_on && (rank->nodes->len & (rank->nodes->len - 1)) == 0)
            goes_on = sort_nodes(rank->nodes, path, error);
    }
    gzclose(decoding.file);
    return *error == NULL && sort_nodes(rank->nodes, path, error);
}

void rh_chakra_rank_clear(rh_chakra_rank *rank) {
    g_clear_pointer(&rank->nodes, g_array_unref);
    g_clear_pointer(&rank->dependencies, g_array_unref);
    g_clear_pointer(&rank->metadata, g_ptr_array_unref);
}

bool rh_chakra_rank_find(const rh_chakra_rank *rank, uint64_t id, uint32_t *index) {
    return g_array_binary_search(rank->nodes, &(rh_chakra_node){.id = id}, by_id, index);
}
