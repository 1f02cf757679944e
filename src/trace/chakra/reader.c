#include "trace/chakra/chakra.h"

#include "base/limits.h"
#include "trace/chakra/files.h"
#include "trace/chakra/groups.h"
#include "trace/chakra/nodes.h"
#include "trace/graph/builder.h"

#include <inttypes.h>
#include <math.h>

/* The CPUs of the graph. The last computes nothing, so receives and empty nodes never wait for it. */
enum {
    HOST,
    DEVICE,
    NETWORK,
};

typedef struct {
    rh_graph_builder *builder;
    rh_source *source;
    rh_chakra_groups *groups;
    bool stands_for_all;
    int rank;
    rh_place place; /* of the node in hand */
    struct {
        uint64_t rooted, of_memory, in_flops, uneven;
    } assumed;
    uint64_t launches, communications;
    GError **error;
} reader;

static bool has(const rh_chakra_node *node, rh_chakra_number which) {
    return !isnan(node->numbers[which]);
}

/* An attribute of another type, such as a string, is decoded as -1. */
static bool check_number(const reader *reading, const rh_chakra_node *node, rh_chakra_number which) {
    return !(node->numbers[which] < 0) ||
           rh_refuse(reading->error, reading->place, "the %s of node %" PRIu64 " is not %s",
                     rh_chakra_number_names[which], node->id,
                     which == RH_CHAKRA_IS_CPU_OP ? "a boolean" : "a number from 0");
}

/* An attribute that is left out is 0. */
static bool take_whole(const reader *reading, const rh_chakra_node *node, rh_chakra_number which,
                       uint64_t most, uint64_t *value) {
    double number = has(node, which) ? node->numbers[which] : 0;
    if (number < 0 || number > (double)most || number != floor(number))
        return rh_refuse(reading->error, reading->place,
                         "the %s of node %" PRIu64 " is not a whole number from 0 to %" PRIu64,
                         rh_chakra_number_names[which], node->id, most);
    *value = (uint64_t)number;
    return true;
}

static bool take_size(const reader *reading, const rh_chakra_node *node, uint64_t *bytes) {
    if (!has(node, RH_CHAKRA_COMM_SIZE))
        return rh_refuse(reading->error, reading->place,
                         "node %" PRIu64 " communicates, but has no comm_size", node->id);
    return take_whole(reading, node, RH_CHAKRA_COMM_SIZE, RH_MAX_BUFFER_BYTES, bytes);
}

static bool read_message(const reader *reading, const rh_chakra_node *node, rh_action *action) {
    bool is_send = node->type == RH_CHAKRA_SEND;
    uint64_t peer = 0;
    uint64_t tag = 0;
    uint64_t bytes = 0;
    if (!take_whole(reading, node, is_send ? RH_CHAKRA_COMM_DST : RH_CHAKRA_COMM_SRC, INT32_MAX, &peer) ||
        !take_whole(reading, node, RH_CHAKRA_COMM_TAG, INT32_MAX, &tag) || !take_size(reading, node, &bytes))
        return false;
    if (reading->stands_for_all)
        return rh_refuse(reading->error, reading->place,
                         "node %" PRIu64
                         " is a %s, so this file cannot stand for other ranks. Give every rank's "
                         "file, without --ranks",
                         node->id, is_send ? "send" : "receive");
    if (peer >= (uint64_t)reading->source->ranks)
        return rh_refuse(reading->error, reading->place,
                         "node %" PRIu64 " %s rank %" PRIu64 ", whose file is missing", node->id,
                         is_send ? "sends to" : "receives from", peer);
    action->kind = is_send ? RH_ACTION_SEND : RH_ACTION_RECV;
    *(is_send ? &action->send : &action->recv) = (rh_side){(int32_t)peer, (int32_t)tag, bytes};
    return true;
}

static bool read_collective(reader *reading, const rh_chakra_node *node, rh_action *action) {
    static const rh_collective BY_TYPE[] = {RH_ALLREDUCE,      RH_REDUCE, RH_ALLGATHER, RH_GATHER,
                                            RH_SCATTER,        RH_BCAST,  RH_ALLTOALL,  RH_REDUCE_SCATTER,
                                            RH_REDUCE_SCATTER, RH_BARRIER};
    uint64_t type = 0;
    if (!take_whole(reading, node, RH_CHAKRA_COMM_TYPE, G_N_ELEMENTS(BY_TYPE) - 1, &type) ||
        !rh_chakra_groups_find(reading->groups, node->group, reading->place, &action->comm, reading->error))
        return false;
    action->kind = RH_ACTION_COLLECTIVE;
    action->collective = BY_TYPE[type];
    reading->assumed.rooted += rh_collective_has_root(action->collective);
    if (action->collective != RH_BARRIER && !take_size(reading, node, &action->recv.bytes))
        return false;
    /* The size is a rank's input, which these cut into a block for each member. */
    if (action->collective == RH_ALLTOALL || action->collective == RH_REDUCE_SCATTER ||
        action->collective == RH_SCATTER) {
        uint64_t members =
            (uint64_t)rh_comm_defined(&reading->source->definitions, action->comm)->group->size;
        reading->assumed.uneven += action->recv.bytes % members != 0;
        action->recv.bytes = (action->recv.bytes + members - 1) / members;
    }
    return true;
}

static void read_work(reader *reading, const rh_chakra_node *node, rh_action *action) {
    bool is_in_flops = node->microseconds == 0 && node->numbers[RH_CHAKRA_NUM_OPS] > 0;
    action->kind = is_in_flops ? RH_ACTION_COMPUTE : RH_ACTION_COMPUTE_SECONDS;
    action->amount = is_in_flops ? node->numbers[RH_CHAKRA_NUM_OPS] : (double)node->microseconds / 1e6;
    reading->assumed.in_flops += is_in_flops;
    reading->assumed.of_memory += node->type == RH_CHAKRA_LOAD || node->type == RH_CHAKRA_STORE;
}

static bool add_node(reader *reading, const rh_chakra_node *node) {
    rh_action action = {.kind = RH_ACTION_COMPUTE_SECONDS, .place = reading->place};
    rh_graph_operation traits = {.cpu = NETWORK};
    bool is_on_host = node->numbers[RH_CHAKRA_IS_CPU_OP] > 0;
    bool is_launch = is_on_host && !has(node, RH_CHAKRA_COMM_SIZE);
    if (node->type > RH_CHAKRA_COLLECTIVE)
        return rh_refuse(reading->error, reading->place, "node %" PRIu64 " has the unknown type %u", node->id,
                         node->type);
    if (!check_number(reading, node, RH_CHAKRA_IS_CPU_OP) ||
        (node->microseconds == 0 && !check_number(reading, node, RH_CHAKRA_NUM_OPS)))
        return false;
    reading->launches += node->type >= RH_CHAKRA_SEND && is_launch;
    if (node->type >= RH_CHAKRA_SEND && !is_launch) {
        reading->communications++;
        traits.is_pushed = node->type == RH_CHAKRA_SEND;
        if (!(node->type == RH_CHAKRA_COLLECTIVE ? read_collective(reading, node, &action)
                                                 : read_message(reading, node, &action)))
            return false;
    } else if (node->type > RH_CHAKRA_METADATA) {
        traits.cpu = is_on_host ? HOST : DEVICE;
        read_work(reading, node, &action);
    }
    return rh_graph_builder_add(reading->builder, reading->rank, &action, traits, reading->error);
}

static bool link_node(const reader *reading, const rh_chakra_rank *rank, uint32_t index) {
    const rh_chakra_node *node = &g_array_index(rank->nodes, rh_chakra_node, index);
    for (uint32_t i = 0; i < node->dependencies; i++) {
        uint64_t id = g_array_index(rank->dependencies, uint64_t, node->first_dependency + i);
        uint32_t awaited = 0;
        if (!rh_chakra_rank_find(rank, id, &awaited))
            return rh_refuse(reading->error, reading->place,
                             "node %" PRIu64 " depends on node %" PRIu64
                             ", which the file lacks; it may be cut short",
                             node->id, id);
        if (!rh_graph_builder_link(reading->builder, awaited, rh_edge_to(index, false), reading->place,
                                   reading->error))
            return false;
    }
    return true;
}

static void name_by_id(void *nodes, uint32_t index, GString *text) {
    g_string_append_printf(text, "node %" PRIu64, g_array_index((GArray *)nodes, rh_chakra_node, index).id);
}

static bool read_rank(reader *reading, const char *path) {
    g_auto(rh_chakra_rank) rank = {0};
    if (!rh_chakra_rank_read(&rank, path, reading->error))
        return false;
    if (rank.nodes->len == 0)
        return rh_refuse(reading->error, ((rh_place){path, 0}), "the file has no nodes; it may be cut short");
    for (guint i = 0; i < rank.metadata->len; i++)
        rh_chakra_groups_take_metadata(reading->groups, rank.metadata->pdata[i]);
    for (uint32_t index = 0; index < rank.nodes->len; index++) {
        const rh_chakra_node *node = &g_array_index(rank.nodes, rh_chakra_node, index);
        reading->place = (rh_place){path, node->position};
        if (!add_node(reading, node) || !link_node(reading, &rank, index))
            return false;
    }
    return rh_graph_builder_end_rank(reading->builder, reading->rank, true, name_by_id, rank.nodes,
                                     reading->error);
}

static void warn_of_assumptions(const reader *reading) {
    rh_origin *origin = &reading->source->origin;
    rh_origin_warn_count(origin, "collectives that name no root", reading->assumed.rooted,
                         "are given their group's first rank");
    rh_origin_warn_count(origin, "nodes that load or store memory", reading->assumed.of_memory,
                         "take only the duration that the trace gives");
    rh_origin_warn_count(origin, "nodes without a duration", reading->assumed.in_flops,
                         "take their num_ops as flops at the host's speed, whatever their tensor_size");
    rh_origin_warn_count(origin, "collectives whose size their group does not divide",
                         reading->assumed.uneven, "have their blocks rounded up");
    if (reading->communications == 0)
        rh_origin_warn_count(
            origin, "nodes that only launch communication", reading->launches,
            "have is_cpu_op and no comm_size. No other node communicates, so nothing is sent");
    if (rh_chakra_groups_may_be_part(reading->groups))
        rh_origin_warn(origin,
                       "the file's process group is taken for all ranks, though the trace does not say "
                       "how many the job had");
}

static GPtrArray *find_files(const char *path, int ranks, GError **error) {
    bool is_lone = ranks > 0 && !g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(GPtrArray) files = is_lone ? g_ptr_array_new() : rh_chakra_files(path, error);
    if (is_lone)
        g_ptr_array_add(files, (void *)path);
    if (files == NULL || ranks == 0 || files->len == 1)
        return g_steal_pointer(&files);
    (void)rh_refuse(error, ((rh_place){path, 0}),
                    "this folder has files for %u ranks; with --ranks, name the one that is to stand for all",
                    files->len);
    return NULL;
}

rh_source *rh_chakra_read(const char *path, const rh_graph_options *options, rh_progress *progress,
                          GError **error) {
    g_autoptr(GPtrArray) files = find_files(path, options->ranks, error);
    if (files == NULL)
        return NULL;
    g_autoptr(rh_graph_builder) builder = rh_graph_builder_new((int)files->len);
    rh_source *source = rh_graph_builder_source(builder);
    g_autoptr(rh_chakra_groups) groups = rh_chakra_groups_new(&source->definitions, options->ranks > 0);
    reader reading = {builder, source, groups, options->ranks > 0, .error = error};
    if (options->groups != NULL && !rh_chakra_groups_read_file(groups, options->groups, error))
        return NULL;
    for (; reading.rank < source->ranks; reading.rank++) {
        if (!read_rank(&reading, files->pdata[reading.rank]))
            return NULL;
        rh_progress_report(progress, "reading", (reading.rank + 1.0) / source->ranks);
    }
    warn_of_assumptions(&reading);
    return rh_graph_builder_finish(builder, error);
}
