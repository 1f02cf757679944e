#include "live/partition_matching.h"

#include "base/error.h"
#include "live/comm_creation.h"

struct rh_partition_matching {
    rh_definitions *definitions;
    const rh_arena *arena;
    GHashTable *waiting; /* by envelope: a queue of the unmatched ends, which are all of one kind */
    GHashTable *copies;  /* by the program's communicator: its comm_copy */
};

typedef struct {
    uint32_t comm;
    int32_t next_tag;
} comm_copy;

static GHashTable *new_table(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, free_value);
}

rh_partition_matching *rh_partition_matching_new(rh_definitions *definitions, const rh_arena *arena) {
    rh_partition_matching *matching = g_new(rh_partition_matching, 1);
    *matching = (rh_partition_matching){definitions, arena, new_table((GDestroyNotify)g_queue_free),
                                        new_table(g_free)};
    return matching;
}

void rh_partition_matching_free(rh_partition_matching *matching) {
    g_hash_table_unref(matching->waiting);
    g_hash_table_unref(matching->copies);
    g_free(matching);
}

/* Each rank has an MPI_COMM_SELF of its own, under one number. NULL on error. */
static comm_copy *copy_of(rh_partition_matching *matching, const rh_action *action, int32_t rank,
                          GError **error) {
    int64_t names[] = {action->comm, action->comm == RH_COMM_SELF ? rank : 0};
    g_autoptr(GBytes) key = g_bytes_new(names, sizeof names);
    comm_copy *copy = g_hash_table_lookup(matching->copies, key);
    if (copy != NULL)
        return copy;
    copy = g_new0(comm_copy, 1);
    g_hash_table_insert(matching->copies, g_bytes_ref(key), copy);
    bool is_defined =
        rh_define_copy_of_comm(matching->definitions, action->comm, rank, action->place, &copy->comm, error);
    return is_defined ? copy : NULL;
}

static bool reserve_tags(rh_partition_matching *matching, const rh_action *action, rh_partitioned_pair *end,
                         GError **error) {
    comm_copy *copy = copy_of(matching, action, end->sender, error);
    if (copy == NULL)
        return false;
    int32_t count = end->has_sender ? end->partitions : end->early_receives;
    if (count > INT32_MAX - copy->next_tag)
        return rh_program_failed(error, action->place,
                                 "the partitioned requests of one communicator pass %d partitions in all, "
                                 "which is the limit",
                                 INT32_MAX);
    end->comm = copy->comm;
    *(end->has_sender ? &end->first_tag : &end->first_early_tag) = copy->next_tag;
    copy->next_tag += count;
    return true;
}

static void join_ends(rh_partitioned_pair *first, const rh_partitioned_pair *second) {
    if (!second->has_sender)
        return;
    first->has_sender = true;
    first->first_tag = second->first_tag;
    first->partitions = second->partitions;
    first->bytes = second->bytes;
}

bool rh_partition_matching_join(rh_partition_matching *matching, const rh_action *action,
                                rh_partitioned_pair *end, GError **error) {
    int64_t envelope[] = {action->comm, end->sender, end->receiver,
                          end->has_sender ? action->send.tag : action->recv.tag};
    g_autoptr(GBytes) key = g_bytes_new(envelope, sizeof envelope);
    GQueue *queue = g_hash_table_lookup(matching->waiting, key);
    rh_partitioned_pair *oldest = queue != NULL ? g_queue_peek_head(queue) : NULL;
    bool is_second = oldest != NULL && oldest->has_sender != end->has_sender;
    if ((end->has_sender || !is_second) && !reserve_tags(matching, action, end, error))
        return false;
    end->shared = rh_arena_offset(matching->arena, is_second ? oldest : end);
    if (is_second) {
        join_ends(g_queue_pop_head(queue), end);
        if (g_queue_is_empty(queue))
            g_hash_table_remove(matching->waiting, key);
        return true;
    }
    if (queue == NULL)
        g_hash_table_insert(matching->waiting, g_bytes_ref(key), queue = g_queue_new());
    /* The queue's hold passes to the other end. */
    end->holders++;
    g_queue_push_tail(queue, end);
    return true;
}
