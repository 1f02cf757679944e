#include "live/comm_creation.h"

#include "base/arrays.h"
#include "live/segment.h"

#include <stdlib.h>
#include <string.h>

struct rh_comm_creations {
    rh_definitions *definitions;
    rh_shared_segment *segment;
    GHashTable *open;    /* the creations that lack members, by identity_of */
    GHashTable *members; /* by rh_group: its copy in the arena */
};

typedef struct {
    int32_t color, side, key, position, rank;
    rh_shared_comm_view *view;
} split_entry;

typedef struct {
    rh_command_kind kind;
    int first_rank;
    rh_place first_place;
    int expected, present;
    uint32_t comm; /* of a copy or an assembly; or the window */
    rh_window_table *table;
    GArray *entries; /* of a split */
} creation;

static void free_creation(void *freed) {
    g_array_unref(((creation *)freed)->entries);
    g_free(freed);
}

rh_comm_creations *rh_comm_creations_new(rh_definitions *definitions, rh_shared_segment *segment) {
    rh_comm_creations *creations = g_new(rh_comm_creations, 1);
    *creations = (rh_comm_creations){
        definitions, segment,
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, free_creation),
        g_hash_table_new(NULL, NULL)};
    return creations;
}

void rh_comm_creations_free(rh_comm_creations *creations) {
    g_hash_table_unref(creations->open);
    g_hash_table_unref(creations->members);
    g_free(creations);
}

bool rh_comm_creations_view(rh_comm_creations *creations, int rank, uint32_t comm,
                            rh_shared_comm_view *shared, GError **error) {
    const rh_group *group = rh_comm_defined(creations->definitions, comm)->group;
    int32_t *members = g_hash_table_lookup(creations->members, group);
    if (members == NULL) {
        members = rh_segment_take(creations->segment, (size_t)group->size * sizeof *members, error);
        if (members == NULL)
            return false;
        memcpy(members, group->members, (size_t)group->size * sizeof *members);
        g_hash_table_insert(creations->members, (void *)group, members);
    }
    rh_comm_view view;
    rh_comm_view_find(creations->definitions, comm, rank, &view);
    const rh_arena *arena = &creations->segment->arena;
    *shared = (rh_shared_comm_view){comm,
                                    view.rank,
                                    view.size,
                                    view.peer_count,
                                    rh_arena_offset(arena, members + view.first),
                                    rh_arena_offset(arena, members + (view.peers - group->members))};
    return true;
}

bool rh_comm_creations_pair(rh_comm_creations *creations, int first, rh_shared_comm_view *firsts_view,
                            int second, rh_shared_comm_view *seconds_view, GError **error) {
    uint32_t comm = 0;
    return rh_define_comm(creations->definitions, NULL, (int32_t[]){first, second}, 2, 0, RH_NOWHERE, &comm,
                          error) &&
           rh_comm_creations_view(creations, first, comm, firsts_view, error) &&
           rh_comm_creations_view(creations, second, comm, seconds_view, error);
}

static int compare(int32_t a, int32_t b) {
    return (a > b) - (a < b);
}

static int by_new_rank(const void *first, const void *second) {
    const split_entry *a = first;
    const split_entry *b = second;
    return 8 * compare(a->color, b->color) + 4 * compare(a->side, b->side) + 2 * compare(a->key, b->key) +
           compare(a->position, b->position);
}

/* Makes the communicator of one color. In a split of an inter-communicator, both groups must have the color.
 */
static bool define_color(rh_comm_creations *creations, const split_entry *entries, int count,
                         bool needs_two_groups, GError **error) {
    g_autofree int32_t *members = rh_new_zeroed(int32_t, (size_t)count);
    int in_first_group = 0;
    for (int i = 0; i < count; i++) {
        members[i] = entries[i].rank;
        in_first_group += entries[i].side == 0;
    }
    int split = in_first_group < count ? in_first_group : 0;
    if (entries->color == RH_NO_COLOR || (needs_two_groups && split == 0))
        return true;
    uint32_t comm = 0;
    bool is_well =
        rh_define_comm(creations->definitions, NULL, members, count, split, RH_NOWHERE, &comm, error);
    for (int i = 0; i < count && is_well; i++)
        is_well = rh_comm_creations_view(creations, members[i], comm, entries[i].view, error);
    return is_well;
}

static bool add_split_entry(rh_comm_creations *creations, creation *split, int rank,
                            const rh_command *command, uint32_t parent, rh_shared_comm_view *made,
                            GError **error) {
    rh_comm_view view;
    rh_comm_view_find(creations->definitions, parent, rank, &view);
    bool has_sides = view.is_inter && !command->merges;
    split_entry added = {
        command->color, has_sides && view.first > 0, command->key, view.first + view.rank, rank, made};
    g_array_append_val(split->entries, added);
    *made = (rh_shared_comm_view){0};
    if (split->present < split->expected)
        return true;
    g_array_sort(split->entries, by_new_rank);
    const split_entry *entries = &g_array_index(split->entries, split_entry, 0);
    for (int first = 0, end = 0; first < split->present; first = end) {
        while (end < split->present && entries[end].color == entries[first].color)
            end++;
        if (!define_color(creations, entries + first, end - first, has_sides, error))
            return false;
    }
    return true;
}

bool rh_define_copy_of_comm(rh_definitions *definitions, uint32_t original, int32_t rank, rh_place place,
                            uint32_t *copy, GError **error) {
    rh_comm_definition copied = *rh_comm_defined(definitions, original);
    rh_group group = copied.group != NULL ? *copied.group : (rh_group){1, &rank, NULL};
    return rh_define_comm(definitions, NULL, group.members, group.size, copied.split, place, copy, error);
}

static bool define_assembly(rh_comm_creations *creations, rh_list listed, int split, const rh_action *action,
                            uint32_t *comm, GError **error) {
    g_autofree int32_t *members = rh_new_zeroed(int32_t, listed.count);
    for (size_t i = 0; i < listed.count; i++)
        members[i] = (int32_t)listed.values[i];
    return rh_define_comm(creations->definitions, NULL, members, (int)listed.count, split, action->place,
                          comm, error);
}

/* A creation is known by its parent and its number there. One with listed members is known by those and its
 * tag: none of them can reach the next such creation before all have reached this one. */
static GBytes *identity_of(int rank, const rh_command *command, const rh_action *action) {
    rh_list listed = rh_action_list(action, RH_SOURCES);
    uint64_t head[] = {listed.count, (uint64_t)(listed.count > 0 ? command->key : 0), action->comm,
                       action->comm == RH_COMM_SELF ? (uint64_t)rank : 0, command->sequence};
    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (const guint8 *)head, sizeof head);
    g_byte_array_append(bytes, (const guint8 *)listed.values, (guint)(listed.count * sizeof *listed.values));
    return g_byte_array_free_to_bytes(bytes);
}

static bool define_window(rh_comm_creations *creations, creation *opened, const rh_action *action,
                          GError **error) {
    opened->table = rh_segment_take(
        creations->segment, sizeof *opened->table + (size_t)opened->expected * sizeof *opened->table->parts,
        error);
    if (opened->table != NULL)
        *opened->table = (rh_window_table){.holders = opened->expected};
    return opened->table != NULL &&
           rh_define_window(creations->definitions, NULL, action->comm, action->place, &opened->comm, error);
}

static bool add_part(rh_comm_creations *creations, const creation *joined, int rank,
                     const rh_command *command, rh_action *action, GError **error) {
    rh_shared_segment *segment = creations->segment;
    rh_window_table *table = joined->table;
    rh_comm_view view;
    rh_comm_view_find(creations->definitions, action->comm, rank, &view);
    table->parts[view.rank] = (struct rh_window_part){.bytes = action->recv.bytes, .unit = command->key};
    rh_created_window *created = rh_arena_at(&segment->arena, command->output);
    *created = (rh_created_window){joined->comm, rh_arena_offset(&segment->arena, table)};
    action->window = joined->comm;
    action->comm = 0;
    if (joined->present < joined->expected || action->kind != RH_ACTION_WIN_ALLOCATE_SHARED)
        return true;
    uint64_t bytes = 0;
    for (int i = 0; i < joined->expected; bytes += table->parts[i++].bytes)
        table->parts[i].start = bytes;
    table->memory = rh_arena_offset(&segment->arena, rh_segment_take(segment, bytes, error));
    return table->memory != 0;
}

static bool begin_creation(rh_comm_creations *creations, creation *opened, const rh_command *command,
                           const rh_action *action, GError **error) {
    rh_list listed = rh_action_list(action, RH_SOURCES);
    const rh_group *parent = rh_comm_defined(creations->definitions, action->comm)->group;
    if (command->kind == RH_ASSEMBLE) {
        opened->expected = (int)listed.count;
        return define_assembly(creations, listed, command->key, action, &opened->comm, error);
    }
    opened->expected = parent != NULL ? parent->size : 1;
    if (command->kind == RH_EXPOSE)
        return define_window(creations, opened, action, error);
    return command->kind == RH_SPLIT ||
           rh_define_copy_of_comm(creations->definitions, action->comm, opened->first_rank, RH_NOWHERE,
                                  &opened->comm, error);
}

static bool report_mismatch(const creation *joined, int rank, const rh_action *action, GError **error) {
    g_autoptr(GString) other = g_string_new(NULL);
    rh_place_append_aside(other, joined->first_place);
    return rh_program_failed(error, action->place,
                             "mismatched collectives: rank %d makes a communicator or a window in this way, "
                             "but rank %d in another%s",
                             rank, joined->first_rank, other->str);
}

bool rh_comm_creations_join(rh_comm_creations *creations, int rank, const rh_command *command,
                            rh_action *action, rh_shared_comm_view *created, GError **error) {
    g_autoptr(GBytes) identity = identity_of(rank, command, action);
    creation *joined = g_hash_table_lookup(creations->open, identity);
    if (joined == NULL) {
        joined = g_new(creation, 1);
        *joined = (creation){command->kind, rank, action->place,
                             .entries = g_array_new(FALSE, FALSE, sizeof(split_entry))};
        g_hash_table_insert(creations->open, g_bytes_ref(identity), joined);
        if (!begin_creation(creations, joined, command, action, error))
            return false;
    }
    if (joined->kind != command->kind)
        return report_mismatch(joined, rank, action, error);
    g_assert(joined->present < joined->expected);
    joined->present++;
    bool is_well = false;
    if (command->kind == RH_SPLIT)
        is_well = add_split_entry(creations, joined, rank, command, action->comm, created, error);
    else if (command->kind == RH_EXPOSE)
        is_well = add_part(creations, joined, rank, command, action, error);
    else
        is_well = rh_comm_creations_view(creations, rank, joined->comm, created, error);
    if (command->kind == RH_ASSEMBLE)
        *action = (rh_action){.kind = RH_ACTION_COMM_CREATE, .comm = joined->comm, .place = action->place};
    if (joined->present == joined->expected)
        g_hash_table_remove(creations->open, identity);
    return is_well;
}
