#include "trace/dumpi/membership.h"

#include "base/arrays.h"
#include "base/hash.h"

enum {
    NO_COLOR = -1
};

typedef struct {
    rh_dumpi_handles handles;
    GQueue calls; /* the first is the one that the rank waits in */
    GArray *made;
    guint taken;
} actor;

/* Every call that makes a communicator can be written as a split. This is one rank's colour and key in it. */
typedef struct {
    int64_t color, side, key, position;
    int32_t rank;
} vote;

struct rh_dumpi_membership {
    rh_definitions *definitions;
    actor *actors;
    GQueue ready;
    GHashTable *votes;   /* by communicator, of the making under way */
    GHashTable *grids;   /* by communicator, its dimensions */
    GHashTable *bridges; /* by their two leaders, the votes of sides that wait for the other */
    rh_place place;
    GError *error;
};

static GHashTable *new_table_of_arrays(void) {
    return g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, (GDestroyNotify)g_array_unref);
}

static GArray *look_up(GHashTable *table, int64_t key) {
    return g_hash_table_lookup(table, &key);
}

static void put(GHashTable *table, int64_t key, GArray *array) {
    g_hash_table_insert(table, g_memdup2(&key, sizeof key), g_array_ref(array));
}

static GArray *take_out(GHashTable *table, int64_t key) {
    GArray *array = look_up(table, key);
    array = array != NULL ? g_array_ref(array) : NULL;
    g_hash_table_remove(table, &key);
    return array;
}

rh_dumpi_membership *rh_dumpi_membership_new(rh_definitions *definitions) {
    rh_dumpi_membership *membership = g_new(rh_dumpi_membership, 1);
    *membership = (rh_dumpi_membership){.definitions = definitions,
                                        .actors = g_new0(actor, (size_t)definitions->ranks),
                                        .votes = new_table_of_arrays(),
                                        .grids = new_table_of_arrays(),
                                        .bridges = new_table_of_arrays()};
    return membership;
}

static void free_call(void *freed) {
    rh_dumpi_record *call = freed;
    g_free((void *)call->indices.items);
    g_free((void *)call->ranges.items);
    g_free((void *)call->dims.items);
    g_free(call);
}

void rh_dumpi_membership_free(rh_dumpi_membership *membership) {
    for (actor *each = membership->actors; each < membership->actors + membership->definitions->ranks;
         each++) {
        rh_dumpi_handles_clear(&each->handles);
        g_queue_clear_full(&each->calls, free_call);
        g_clear_pointer(&each->made, g_array_unref);
    }
    g_queue_clear(&membership->ready);
    g_hash_table_unref(membership->votes);
    g_hash_table_unref(membership->grids);
    g_hash_table_unref(membership->bridges);
    g_free(membership->actors);
    g_free(membership);
}

static void keep_items(rh_dumpi_argument *array) {
    array->items = g_memdup2(array->items, (size_t)array->value * array->item_bytes);
}

void rh_dumpi_membership_see(rh_dumpi_membership *membership, int rank, const rh_dumpi_record *record) {
    if (record->function->family != RH_DUMPI_NEW_COMM && !rh_dumpi_changes_handles(record))
        return;
    actor *seen = &membership->actors[rank];
    if (seen->made == NULL) {
        rh_dumpi_handles_init(&seen->handles, membership->definitions, rank);
        seen->made = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        g_queue_push_tail(&membership->ready, seen);
    }
    rh_dumpi_record *call = g_memdup2(record, sizeof *record);
    keep_items(&call->indices);
    keep_items(&call->ranges);
    keep_items(&call->dims);
    g_queue_push_tail(&seen->calls, call);
}

static const rh_dumpi_record *call_of(const rh_dumpi_membership *membership, int rank) {
    return membership->actors[rank].calls.head->data;
}

static void give(rh_dumpi_membership *membership, int rank, uint32_t comm) {
    actor *given = &membership->actors[rank];
    rh_dumpi_record *call = g_queue_pop_head(&given->calls);
    if (comm != 0)
        rh_dumpi_bind(given->handles.comms, call->newcomm.value, comm);
    g_array_append_val(given->made, comm);
    free_call(call);
    g_queue_push_tail(&membership->ready, given);
}

/* The coordinates along the dimensions that MPI_Cart_sub drops, as one number. */
static int64_t slice_of(const GArray *grid, const rh_dumpi_argument *remains, int64_t rank) {
    int64_t slice = 0;
    int64_t stride = 1;
    for (guint i = grid != NULL ? grid->len : 0; i > 0 && stride <= rank; i--) {
        int64_t length = MAX(g_array_index(grid, int64_t, i - 1), 1);
        slice += rh_dumpi_item(remains, i - 1) != 0 ? 0 : rank / stride % length * stride;
        stride *= length;
    }
    return slice;
}

static void vote_by_group(vote *cast, const GArray *group, bool is_inter) {
    cast->color = NO_COLOR;
    for (guint i = 0; group != NULL && i < group->len; i++) {
        if (g_array_index(group, int32_t, i) == cast->rank) {
            cast->color = is_inter ? 0 : g_array_index(group, int32_t, 0);
            cast->key = i;
        }
    }
}

static vote vote_of(const rh_dumpi_membership *membership, int rank, uint32_t parent,
                    const rh_comm_view *view) {
    const rh_dumpi_record *call = call_of(membership, rank);
    rh_dumpi_comm_making making = call->function->variant;
    vote cast = {call->color.value, view->first > 0, call->key.value, view->first + view->rank, rank};
    if (making == RH_DUMPI_SUBSET)
        vote_by_group(&cast, rh_dumpi_group(&membership->actors[rank].handles, call->group.value),
                      view->is_inter);
    if (making == RH_DUMPI_SLICE)
        cast.color = slice_of(look_up(membership->grids, parent), &call->dims, view->rank);
    if (making == RH_DUMPI_MERGE) {
        cast.side = 0;
        cast.key = call->flag.value != 0;
    }
    if (call->newcomm.value == RH_DUMPI_NULL_COMM || cast.color < 0)
        cast.color = NO_COLOR;
    return cast;
}

static int by_place(const void *a, const void *b) {
    const vote *first = a;
    const vote *second = b;
    const int64_t differences[] = {first->color - second->color, first->side - second->side,
                                   first->key - second->key, first->position - second->position};
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(differences) && differences[i] == 0)
        i++;
    return (differences[i] > 0) - (differences[i] < 0);
}

static void keep_grid(rh_dumpi_membership *membership, uint32_t parent, uint32_t comm,
                      const rh_dumpi_record *call) {
    rh_dumpi_comm_making making = call->function->variant;
    const GArray *inherited =
        making == RH_DUMPI_COPY || making == RH_DUMPI_SLICE ? look_up(membership->grids, parent) : NULL;
    g_autoptr(GArray) grid = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (int64_t i = 0; making == RH_DUMPI_TOPOLOGY && i < call->dims.value; i++)
        g_array_append_vals(grid, &(int64_t){rh_dumpi_item(&call->dims, i)}, 1);
    for (guint i = 0; inherited != NULL && i < inherited->len; i++) {
        if (making == RH_DUMPI_COPY || rh_dumpi_item(&call->dims, i) != 0)
            g_array_append_val(grid, g_array_index(inherited, int64_t, i));
    }
    put(membership->grids, comm, grid);
}

static void make_comm(rh_dumpi_membership *membership, uint32_t parent, const vote *votes, int count) {
    g_autofree int32_t *members = rh_new_zeroed(int32_t, (size_t)count);
    int first_side = 0;
    for (int i = 0; i < count; i++) {
        members[i] = votes[i].rank;
        first_side += votes[i].side == 0;
    }
    uint32_t comm = 0;
    if (votes->color != NO_COLOR &&
        rh_define_comm(membership->definitions, NULL, members, count, first_side % count, membership->place,
                       &comm, &membership->error))
        keep_grid(membership, parent, comm, call_of(membership, votes->rank));
    for (int i = 0; i < count; i++)
        give(membership, members[i], comm);
}

/* Adds the other side's votes to these, or else leaves these for it to find. */
static bool meet_other_side(rh_dumpi_membership *membership, GArray *votes) {
    int64_t position = call_of(membership, g_array_index(votes, vote, 0).rank)->root.value;
    int32_t leader = g_array_index(votes, vote, CLAMP(position, 0, votes->len - 1)).rank;
    const rh_dumpi_record *call = call_of(membership, leader);
    uint32_t through = rh_dumpi_find(membership->actors[leader].handles.comms, call->peercomm.value);
    rh_comm_view view;
    if (through == RH_DUMPI_UNKNOWN || !rh_comm_view_find(membership->definitions, through, leader, &view) ||
        call->dest.value < 0 || call->dest.value >= view.peer_count)
        return false;
    int64_t other = view.peers[call->dest.value];
    g_autoptr(GArray) others = take_out(membership->bridges, other << 32 | leader);
    for (guint i = 0; i < votes->len; i++)
        g_array_index(votes, vote, i).side = leader > other;
    if (others == NULL) {
        put(membership->bridges, (int64_t)leader << 32 | other, votes);
        return false;
    }
    g_array_append_vals(votes, others->data, others->len);
    g_array_sort(votes, by_place);
    return true;
}

static void count_votes(rh_dumpi_membership *membership, uint32_t parent, GArray *votes) {
    g_array_sort(votes, by_place);
    bool is_bridge =
        call_of(membership, g_array_index(votes, vote, 0).rank)->function->variant == RH_DUMPI_BRIDGE;
    if (is_bridge && !meet_other_side(membership, votes))
        return;
    const vote *all = &g_array_index(votes, vote, 0);
    for (guint first = 0, end = 1; end <= votes->len; end++) {
        if (end == votes->len || all[end].color != all[first].color) {
            make_comm(membership, parent, all + first, (int)(end - first));
            first = end;
        }
    }
}

static void enter_making(rh_dumpi_membership *membership, const actor *entering) {
    int rank = entering->handles.rank;
    uint32_t parent = rh_dumpi_find(entering->handles.comms, call_of(membership, rank)->comm.value);
    rh_comm_view view;
    if (parent == RH_DUMPI_UNKNOWN || !rh_comm_view_find(membership->definitions, parent, rank, &view)) {
        give(membership, rank, RH_DUMPI_UNKNOWN);
        return;
    }
    g_autoptr(GArray) votes = take_out(membership->votes, parent);
    if (votes == NULL)
        votes = g_array_new(FALSE, FALSE, sizeof(vote));
    vote cast = vote_of(membership, rank, parent, &view);
    g_array_append_val(votes, cast);
    if ((int)votes->len < view.size + (view.is_inter ? view.peer_count : 0))
        put(membership->votes, parent, votes);
    else
        count_votes(membership, parent, votes);
}

bool rh_dumpi_membership_resolve(rh_dumpi_membership *membership, rh_place place, GError **error) {
    membership->place = place;
    for (actor *next; membership->error == NULL && (next = g_queue_pop_head(&membership->ready)) != NULL;) {
        while (next->calls.head != NULL && rh_dumpi_changes_handles(next->calls.head->data)) {
            rh_dumpi_handles_follow(&next->handles, next->calls.head->data);
            free_call(g_queue_pop_head(&next->calls));
        }
        if (next->calls.head != NULL)
            enter_making(membership, next);
        else
            rh_dumpi_handles_clear(&next->handles);
    }
    if (membership->error == NULL)
        return true;
    g_propagate_error(error, g_steal_pointer(&membership->error));
    return false;
}

uint32_t rh_dumpi_membership_next(rh_dumpi_membership *membership, int rank) {
    actor *asked = &membership->actors[rank];
    return asked->made != NULL && asked->taken < asked->made->len
               ? g_array_index(asked->made, uint32_t, asked->taken++)
               : RH_DUMPI_UNKNOWN;
}
