#include "trace/otf2/tables.h"

#include "base/hash.h"
#include "base/limits.h"
#include "trace/otf2/exact.h"

#include <inttypes.h>
#include <string.h>

/* EZTrace does not sign its archives, but always defines this region. */
static const char EZTRACE_FINALIZE[] = "EZTrace finalize";

typedef struct {
    uint64_t id;
    char text[];
} string;

/* Every entry of a table starts with its id. */
static void *add(GHashTable *table, const void *head, size_t head_bytes, const void *tail,
                 size_t tail_bytes) {
    if (g_hash_table_contains(table, head))
        return NULL;
    char *entry = g_malloc0(head_bytes + tail_bytes + sizeof(uint64_t));
    memcpy(entry, head, head_bytes);
    if (tail_bytes > 0)
        memcpy(entry + head_bytes, tail, tail_bytes);
    g_hash_table_add(table, entry);
    return entry;
}

static OTF2_CallbackCode once(const void *added) {
    return added != NULL ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_INTERRUPT;
}

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset, uint64_t length,
                                  uint64_t date) {
    rh_otf2_tables *tables = data;
    tables->ticks_per_second = resolution;
    tables->date = date != OTF2_UNDEFINED_TIMESTAMP ? date : 0;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text) {
    /* EZTrace does not sign its archives. Since 2.1, only the name of its first thread gives it away. */
    ((rh_otf2_tables *)data)->is_from_eztrace |=
        strcmp(text, EZTRACE_FINALIZE) == 0 || strcmp(text, "P#0T#0") == 0;
    return once(
        add(((rh_otf2_tables *)data)->strings, &(uint64_t){id}, offsetof(string, text), text, strlen(text)));
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t events, OTF2_LocationGroupRef process) {
    if (type == OTF2_LOCATION_TYPE_CPU_THREAD)
        g_array_append_vals(((rh_otf2_tables *)data)->locations, &(rh_otf2_location){id, events}, 1);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name,
                                   OTF2_StringRef canonical, OTF2_StringRef description, OTF2_RegionRole role,
                                   OTF2_Paradigm paradigm, OTF2_RegionFlag flags, OTF2_StringRef file,
                                   uint32_t first_line, uint32_t last_line) {
    rh_otf2_region region = {.id = id,
                             .name_id = name,
                             .file_id = file,
                             .line = first_line,
                             .is_mpi = paradigm == OTF2_PARADIGM_MPI};
    return once(add(((rh_otf2_tables *)data)->regions, &region, sizeof region, NULL, 0));
}

static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name, OTF2_GroupType type,
                                  OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t size,
                                  const uint64_t *members) {
    rh_otf2_group group = {id, type, paradigm == OTF2_PARADIGM_MPI,
                           (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0, size};
    /* EZTrace gives the world's locations and the world's ranks one number. The first serves as both. */
    const rh_otf2_group *earlier = g_hash_table_lookup(((rh_otf2_tables *)data)->groups, &group.id);
    if (earlier != NULL && earlier->type == OTF2_GROUP_TYPE_COMM_LOCATIONS &&
        type == OTF2_GROUP_TYPE_COMM_GROUP && earlier->size == size)
        return OTF2_CALLBACK_SUCCESS;
    return once(add(((rh_otf2_tables *)data)->groups, &group, offsetof(rh_otf2_group, members), members,
                    size * sizeof *members));
}

static OTF2_CallbackCode on_inter_comm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group,
                                       OTF2_GroupRef other_group, OTF2_CommRef parent, OTF2_CommFlag flags) {
    rh_otf2_tables *tables = data;
    rh_otf2_object comm = {.id = id, .group = group, .other_group = other_group, .parent = parent};
    /* Without its MPI module, EZTrace defines the communicator of its one process twice. */
    tables->lacks_mpi |= tables->is_from_eztrace && g_hash_table_contains(tables->comms, &comm.id);
    if (tables->lacks_mpi)
        return OTF2_CALLBACK_SUCCESS;
    void *added = add(tables->comms, &comm, sizeof comm, NULL, 0);
    g_ptr_array_add(tables->comms_in_order, added);
    return once(added);
}

static OTF2_CallbackCode on_comm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group,
                                 OTF2_CommRef parent, OTF2_CommFlag flags) {
    return on_inter_comm(data, id, name, group, OTF2_UNDEFINED_GROUP, parent, flags);
}

static OTF2_CallbackCode on_window(void *data, OTF2_RmaWinRef id, OTF2_StringRef name, OTF2_CommRef comm,
                                   OTF2_RmaWinFlag flags) {
    return once(add(((rh_otf2_tables *)data)->windows, &(rh_otf2_object){.id = id, .parent = comm},
                    sizeof(rh_otf2_object), NULL, 0));
}

static OTF2_CallbackCode on_dimension(void *data, OTF2_CartDimensionRef id, OTF2_StringRef name,
                                      uint32_t size, OTF2_CartPeriodicity periodicity) {
    rh_otf2_dimension dimension = {id, size, periodicity == OTF2_CART_PERIODIC_TRUE};
    add(((rh_otf2_tables *)data)->dimensions, &dimension, sizeof dimension, NULL, 0);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_grid(void *data, OTF2_CartTopologyRef id, OTF2_StringRef name, OTF2_CommRef comm,
                                 uint8_t count, const OTF2_CartDimensionRef *dimensions) {
    add(((rh_otf2_tables *)data)->grids, &(rh_otf2_grid){comm, count}, offsetof(rh_otf2_grid, dimensions),
        dimensions, count * sizeof *dimensions);
    return OTF2_CALLBACK_SUCCESS;
}

const char *rh_otf2_text_of(const rh_otf2_tables *tables, uint64_t id) {
    const string *found = g_hash_table_lookup(tables->strings, &id);
    return found != NULL ? found->text : NULL;
}

static bool says(const rh_otf2_tables *tables, OTF2_StringRef id, const char *text) {
    return g_strcmp0(rh_otf2_text_of(tables, id), text) == 0;
}

static OTF2_CallbackCode on_attribute(void *data, OTF2_AttributeRef id, OTF2_StringRef name,
                                      OTF2_StringRef description, OTF2_Type type) {
    if (type == OTF2_TYPE_UINT64 && says(data, name, "Offset"))
        ((rh_otf2_tables *)data)->offset_attribute = id;
    if (type == OTF2_TYPE_STRING && says(data, name, RH_OTF2_ACTION_ATTRIBUTE))
        ((rh_otf2_tables *)data)->action_attribute = id;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_io_paradigm(void *data, OTF2_IoParadigmRef id, OTF2_StringRef identification,
                                        OTF2_StringRef name, OTF2_IoParadigmClass class,
                                        OTF2_IoParadigmFlag flags, uint8_t count,
                                        const OTF2_IoParadigmProperty *properties, const OTF2_Type *types,
                                        const OTF2_AttributeValue *values) {
    if (says(data, identification, "MPI-IO"))
        ((rh_otf2_tables *)data)->mpi_io = id;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_io_handle(void *data, OTF2_IoHandleRef id, OTF2_StringRef name,
                                      OTF2_IoFileRef file, OTF2_IoParadigmRef paradigm,
                                      OTF2_IoHandleFlag flags, OTF2_CommRef comm, OTF2_IoHandleRef parent) {
    rh_otf2_tables *tables = data;
    if (paradigm != tables->mpi_io || comm == OTF2_UNDEFINED_COMM)
        return OTF2_CALLBACK_SUCCESS;
    return once(
        add(tables->files, &(rh_otf2_object){.id = id, .parent = comm}, sizeof(rh_otf2_object), NULL, 0));
}

static bool read_definitions(rh_otf2_tables *tables, OTF2_Reader *reader) {
    OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(reader);
    uint64_t promised = 0;
    if (definitions == NULL || OTF2_Reader_GetNumberOfGlobalDefinitions(reader, &promised) != OTF2_SUCCESS)
        return false;
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, on_region);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_comm);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_inter_comm);
    OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(callbacks, on_window);
    OTF2_GlobalDefReaderCallbacks_SetCartDimensionCallback(callbacks, on_dimension);
    OTF2_GlobalDefReaderCallbacks_SetCartTopologyCallback(callbacks, on_grid);
    OTF2_GlobalDefReaderCallbacks_SetAttributeCallback(callbacks, on_attribute);
    OTF2_GlobalDefReaderCallbacks_SetIoParadigmCallback(callbacks, on_io_paradigm);
    OTF2_GlobalDefReaderCallbacks_SetIoHandleCallback(callbacks, on_io_handle);
    OTF2_Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks, tables);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    uint64_t count = 0;
    return OTF2_Reader_ReadGlobalDefinitions(reader, definitions, promised + 1, &count) == OTF2_SUCCESS &&
           count == promised;
}

static gboolean lists_ranks(void *key, void *value, void *unused) {
    const rh_otf2_group *group = key;
    return group->is_mpi && group->type == OTF2_GROUP_TYPE_COMM_LOCATIONS;
}

static bool put_ranks_first(rh_otf2_tables *tables, GError **error) {
    const rh_otf2_group *world = g_hash_table_find(tables->groups, lists_ranks, NULL);
    if (world == NULL || world->size == 0 || tables->lacks_mpi)
        return rh_refuse(
            error, tables->place,
            "this OTF2 archive has no MPI ranks: the program did not use MPI, or was traced without it. "
            "Score-P needs --mpp=mpi, and EZTrace needs its module for your MPI, as in '-t openmpi'");
    if (world->size > RH_MAX_RANKS)
        return rh_refuse(error, tables->place, "this OTF2 archive has %u ranks, beyond the limit of %d",
                         world->size, RH_MAX_RANKS);
    g_autoptr(GArray) threads = g_steal_pointer(&tables->locations);
    g_autoptr(GHashTable) unranked = g_hash_table_new(rh_hash_int64, g_int64_equal);
    for (guint i = 0; i < threads->len; i++)
        g_hash_table_add(unranked, &g_array_index(threads, rh_otf2_location, i));
    tables->locations = g_array_new(FALSE, FALSE, sizeof(rh_otf2_location));
    tables->ranks = (int)world->size;
    for (uint32_t rank = 0; rank < world->size; rank++) {
        const rh_otf2_location *location = g_hash_table_lookup(unranked, &world->members[rank]);
        if (location == NULL)
            return rh_refuse(error, tables->place, "rank %u has no location of its own", rank);
        g_array_append_vals(tables->locations, location, 1);
        g_hash_table_remove(unranked, location);
    }
    for (guint i = 0; i < threads->len; i++) {
        const rh_otf2_location *thread = &g_array_index(threads, rh_otf2_location, i);
        if (thread->events > 0 && g_hash_table_remove(unranked, thread))
            g_array_append_vals(tables->locations, thread, 1);
    }
    /* EZTrace says that every location has 2 events. */
    for (guint i = 0; tables->is_from_eztrace && i < tables->locations->len; i++)
        g_array_index(tables->locations, rh_otf2_location, i).events = 0;
    return true;
}

static GHashTable *new_table(void) {
    return g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, NULL);
}

bool rh_otf2_tables_read(rh_otf2_tables *tables, rh_otf2_archive *archive, GError **error) {
    *tables = (rh_otf2_tables){.place = archive->place,
                               .strings = new_table(),
                               .regions = new_table(),
                               .groups = new_table(),
                               .comms = new_table(),
                               .windows = new_table(),
                               .dimensions = new_table(),
                               .grids = new_table(),
                               .files = new_table(),
                               .mpi_io = OTF2_UNDEFINED_IO_PARADIGM,
                               .offset_attribute = OTF2_UNDEFINED_ATTRIBUTE,
                               .action_attribute = OTF2_UNDEFINED_ATTRIBUTE,
                               .comms_in_order = g_ptr_array_new(),
                               .locations = g_array_new(FALSE, FALSE, sizeof(rh_otf2_location))};
    bool is_read = read_definitions(tables, archive->reader) && tables->ticks_per_second > 0;
    archive->files = tables->files;
    archive->offset_attribute = tables->offset_attribute;
    archive->action_attribute = tables->action_attribute;
    return rh_otf2_check(archive, is_read, "the definitions", error) && put_ranks_first(tables, error);
}

void rh_otf2_tables_clear(rh_otf2_tables *tables) {
    g_hash_table_unref(tables->strings);
    g_hash_table_unref(tables->regions);
    g_hash_table_unref(tables->groups);
    g_hash_table_unref(tables->comms);
    g_hash_table_unref(tables->windows);
    g_hash_table_unref(tables->dimensions);
    g_hash_table_unref(tables->grids);
    g_hash_table_unref(tables->files);
    g_ptr_array_unref(tables->comms_in_order);
    g_array_unref(tables->locations);
}

static void *find(const rh_otf2_tables *tables, GHashTable *table, const char *what, uint64_t id,
                  GError **error) {
    void *entry = g_hash_table_lookup(table, &id);
    if (entry == NULL)
        (void)rh_refuse(error, tables->place, "the archive uses %s %" PRIu64 ", but does not define it", what,
                        id);
    return entry;
}

const rh_otf2_region *rh_otf2_region_of(rh_otf2_tables *tables, uint64_t id, GError **error) {
    rh_otf2_region *region = find(tables, tables->regions, "region", id, error);
    if (region != NULL && region->name == NULL) {
        const string *name = g_hash_table_lookup(tables->strings, &(uint64_t){region->name_id});
        region->name = name != NULL && name->text[0] != '\0' ? name->text : "unnamed";
        const string *file = g_hash_table_lookup(tables->strings, &(uint64_t){region->file_id});
        region->file = file != NULL && file->text[0] != '\0' ? file->text : NULL;
        region->call = rh_otf2_call_named(region->name);
        /* Not every tracer gives its MPI regions that paradigm, and a user's function may start with MPI_. */
        if (!region->is_mpi && region->call.role == RH_OTF2_LOCAL_CALL)
            region->call.role = RH_OTF2_USER_CODE;
        if (strcmp(region->name, EZTRACE_FINALIZE) == 0)
            region->call.role = RH_OTF2_FINALIZE;
        if (tables->is_from_eztrace && strcmp(region->name, "Working") == 0)
            region->call.role = RH_OTF2_TRACERS_OWN;
    }
    return region;
}

const rh_otf2_group *rh_otf2_group_of(const rh_otf2_tables *tables, uint64_t id, GError **error) {
    return find(tables, tables->groups, "group", id, error);
}

void rh_otf2_append_members(GArray *members, const rh_otf2_group *group) {
    for (uint32_t i = 0; i < group->size; i++) {
        uint64_t member = group->type == OTF2_GROUP_TYPE_COMM_LOCATIONS ? i : group->members[i];
        g_array_append_vals(members, &(int32_t){(int32_t)MIN(member, INT32_MAX)}, 1);
    }
}

static bool is_everyone(const GArray *members, int ranks) {
    bool holds = (int)members->len == ranks;
    for (int i = 0; holds && i < ranks; i++)
        holds = g_array_index(members, int32_t, i) == i;
    return holds;
}

static bool define_comm(const rh_otf2_tables *tables, rh_otf2_object *comm, rh_definitions *definitions,
                        bool *has_world, GError **error) {
    bool is_inter = comm->other_group != OTF2_UNDEFINED_GROUP;
    const rh_otf2_group *group = rh_otf2_group_of(tables, comm->group, error);
    const rh_otf2_group *other = is_inter ? rh_otf2_group_of(tables, comm->other_group, error) : group;
    if (group == NULL || other == NULL)
        return false;
    /* A group of the type COMM_SELF does not say which rank it is, so no inter-communicator can have one. */
    bool is_self = group->type == OTF2_GROUP_TYPE_COMM_SELF && !is_inter;
    comm->is_defined = group->is_mpi && (is_self || (group->size > 0 && other->size > 0));
    comm->has_world_ranks = group->has_world_ranks;
    comm->number = is_self ? RH_COMM_SELF : RH_COMM_WORLD;
    if (!comm->is_defined || is_self)
        return true;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(int32_t));
    rh_otf2_append_members(members, group);
    if (is_inter)
        rh_otf2_append_members(members, other);
    if (!*has_world && !is_inter && comm->parent == OTF2_UNDEFINED_COMM &&
        is_everyone(members, tables->ranks)) {
        *has_world = true;
        return true;
    }
    return rh_define_comm(definitions, NULL, &g_array_index(members, int32_t, 0), (int)members->len,
                          is_inter ? (int)group->size : 0, tables->place, &comm->number, error);
}

bool rh_otf2_define_comms(rh_otf2_tables *tables, rh_definitions *definitions, GError **error) {
    bool has_world = false;
    for (guint i = 0; i < tables->comms_in_order->len; i++) {
        if (!define_comm(tables, tables->comms_in_order->pdata[i], definitions, &has_world, error))
            return false;
    }
    return true;
}

const rh_otf2_object *rh_otf2_comm_of(const rh_otf2_tables *tables, uint64_t id, GError **error) {
    const rh_otf2_object *comm = find(tables, tables->comms, "communicator", id, error);
    if (comm == NULL || comm->is_defined)
        return comm;
    (void)rh_refuse(error, tables->place, "communicator %" PRIu64 " is not MPI's, or does not list its ranks",
                    id);
    return NULL;
}

const rh_otf2_object *rh_otf2_window_of(rh_otf2_tables *tables, rh_definitions *definitions, uint64_t id,
                                        GError **error) {
    rh_otf2_object *window = find(tables, tables->windows, "window", id, error);
    if (window == NULL || window->is_defined)
        return window;
    const rh_otf2_object *comm = rh_otf2_comm_of(tables, window->parent, error);
    if (comm == NULL ||
        !rh_define_window(definitions, NULL, comm->number, tables->place, &window->number, error))
        return NULL;
    window->is_defined = true;
    window->has_world_ranks = comm->has_world_ranks;
    return window;
}

int32_t rh_otf2_peer_in(const rh_definitions *definitions, uint32_t comm, bool is_world_rank, uint32_t peer) {
    int32_t rank = (int32_t)MIN(peer, INT32_MAX);
    rh_comm_view view;
    if (!is_world_rank)
        return rank;
    return rank < definitions->ranks && rh_comm_view_find(definitions, comm, rank, &view) ? view.rank
                                                                                          : INT32_MAX;
}
