#include "report/otf2_definitions.h"

#include "base/arrays.h"
#include "trace/otf2/exact.h"

/* A definition may only name those before it, and the strings come first. So all are gone through twice: once
 * with no writer, to collect the strings and the groups, and once to write. */
#define WRITE(record, ...)                                                                    \
    (all->writer != NULL ? (void)OTF2_GlobalDefWriter_Write##record(all->writer, __VA_ARGS__) \
                         : evaluate(0, __VA_ARGS__))

static void evaluate(int unused, ...) {
}

enum {
    ALL_LOCATIONS, /* the two groups that come before those with members */
    SELF,
    FIRST_GROUP,
    MACHINE = 0, /* the root of the system tree */
    MPI_IO = 0,
};

/* Equal values get one number, in the order of their first use. */
typedef struct {
    GHashTable *numbers; /* plus one, by GBytes */
    GPtrArray *values;
} numbering;

typedef struct {
    OTF2_StringRef name;
    uint32_t role;
} region;

typedef struct {
    rh_stream_name who;
    uint64_t events;
} location;

struct rh_otf2_definitions {
    const rh_report *report;
    const rh_definitions *named;
    numbering strings, regions, groups, files, hosts;
    GArray *locations;
    OTF2_GlobalDefWriter *writer;
    OTF2_TimeStamp length;
};

static numbering new_numbering(void) {
    return (numbering){g_hash_table_new(g_bytes_hash, g_bytes_equal),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
}

static uint32_t number_of(numbering *table, const void *value, size_t bytes) {
    g_autoptr(GBytes) sought = g_bytes_new_static(value, bytes);
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(table->numbers, sought));
    if (found == 0) {
        g_ptr_array_add(table->values, g_bytes_new(value, bytes));
        found = table->values->len;
        g_hash_table_insert(table->numbers, table->values->pdata[found - 1], GUINT_TO_POINTER(found));
    }
    return found - 1;
}

static const void *value_of(const numbering *table, uint32_t number) {
    return g_bytes_get_data(table->values->pdata[number], NULL);
}

rh_otf2_definitions *rh_otf2_definitions_new(const rh_report *report) {
    rh_otf2_definitions *all = g_new(rh_otf2_definitions, 1);
    *all = (rh_otf2_definitions){report,          &report->scenario->source->definitions,
                                 new_numbering(), new_numbering(),
                                 new_numbering(), new_numbering(),
                                 new_numbering(), g_array_new(FALSE, FALSE, sizeof(location)),
                                 .writer = NULL};
    return all;
}

void rh_otf2_definitions_free(rh_otf2_definitions *all) {
    const numbering tables[] = {all->strings, all->regions, all->groups, all->files, all->hosts};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_hash_table_unref(tables[i].numbers);
        g_ptr_array_unref(tables[i].values);
    }
    g_array_unref(all->locations);
    g_free(all);
}

OTF2_StringRef rh_otf2_string(rh_otf2_definitions *all, const char *text) {
    return number_of(&all->strings, text, strlen(text) + 1);
}

static OTF2_StringRef G_GNUC_PRINTF(2, 3) printed(rh_otf2_definitions *all, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return rh_otf2_string(all, valid);
}

OTF2_RegionRef rh_otf2_region_named(rh_otf2_definitions *all, const char *name, OTF2_RegionRole role) {
    return number_of(&all->regions, &(region){rh_otf2_string(all, name), role}, sizeof(region));
}

OTF2_GroupRef rh_otf2_group_with(rh_otf2_definitions *all, const int32_t *members, size_t count) {
    return FIRST_GROUP + number_of(&all->groups, members, count * sizeof *members);
}

OTF2_IoHandleRef rh_otf2_file_on(rh_otf2_definitions *all, uint32_t comm) {
    return number_of(&all->files, &comm, sizeof comm);
}

void rh_otf2_define_location(rh_otf2_definitions *all, rh_stream_name who, const rh_otf2_track *track) {
    location added = {.who = who};
    OTF2_EvtWriter_GetNumberOfEvents(track->events, &added.events);
    g_array_append_val(all->locations, added);
    all->length = MAX(all->length, track->earliest);
}

static void define_properties(rh_otf2_definitions *all) {
    OTF2_StringRef mpi_io = rh_otf2_string(all, "MPI-IO");
    WRITE(Paradigm, OTF2_PARADIGM_MPI, rh_otf2_string(all, "MPI"), OTF2_PARADIGM_CLASS_PROCESS);
    WRITE(IoParadigm, MPI_IO, mpi_io, mpi_io, OTF2_IO_PARADIGM_CLASS_PARALLEL, OTF2_IO_PARADIGM_FLAG_NONE, 0,
          NULL, NULL, NULL);
    WRITE(Attribute, RH_OTF2_ACTION, rh_otf2_string(all, RH_OTF2_ACTION_ATTRIBUTE),
          rh_otf2_string(all, "All the call's arguments, for a replay"), OTF2_TYPE_STRING);
    WRITE(Attribute, RH_OTF2_OFFSET, rh_otf2_string(all, "Offset"),
          rh_otf2_string(all, "Of the first byte in the file"), OTF2_TYPE_UINT64);
}

static void define_system(rh_otf2_definitions *all) {
    const rh_scenario *scenario = all->report->scenario;
    const rh_host *hosts = rh_machine_hosts(scenario->machine, &(int){0});
    const int *host_of_rank = scenario->placement->host_of_rank;
    WRITE(SystemTreeNode, MACHINE, printed(all, "%s", all->report->platform->description),
          rh_otf2_string(all, "machine"), OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    WRITE(SystemTreeNodeDomain, MACHINE, OTF2_SYSTEM_TREE_DOMAIN_MACHINE);
    for (uint32_t i = 0; i < all->hosts.values->len; i++) {
        WRITE(SystemTreeNode, 1 + i, printed(all, "%s", hosts[*(const int *)value_of(&all->hosts, i)].name),
              rh_otf2_string(all, "node"), MACHINE);
        WRITE(SystemTreeNodeDomain, 1 + i, OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY);
    }
    for (int rank = 0; rank < all->named->ranks; rank++)
        WRITE(LocationGroup, (uint32_t)rank, printed(all, "MPI Rank %d", rank),
              OTF2_LOCATION_GROUP_TYPE_PROCESS, 1 + number_of(&all->hosts, &host_of_rank[rank], sizeof(int)),
              OTF2_UNDEFINED_LOCATION_GROUP);
    for (guint i = 0; i < all->locations->len; i++) {
        location each = g_array_index(all->locations, location, i);
        WRITE(Location, rh_otf2_location_of(each.who),
              each.who.stream > 0 ? printed(all, "Stream %d", each.who.stream)
                                  : rh_otf2_string(all, "Master thread"),
              OTF2_LOCATION_TYPE_CPU_THREAD, each.events, (uint32_t)each.who.rank);
    }
}

/* As in Score-P's archives, the file of an MPI call is "MPI". */
static void define_regions(rh_otf2_definitions *all) {
    for (uint32_t i = 0; i < all->regions.values->len; i++) {
        const region *each = value_of(&all->regions, i);
        bool is_mpi = g_str_has_prefix(value_of(&all->strings, each->name), "MPI_");
        WRITE(Region, i, each->name, each->name, rh_otf2_string(all, ""), (OTF2_RegionRole)each->role,
              is_mpi ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER, OTF2_REGION_FLAG_NONE,
              rh_otf2_string(all, is_mpi ? "MPI" : ""), 0, 0);
    }
}

/* With no members, it has the ranks from 0. */
static void define_group(rh_otf2_definitions *all, OTF2_GroupRef number, OTF2_GroupType type,
                         const int32_t *members, size_t count) {
    g_autofree uint64_t *wide = rh_new_zeroed(uint64_t, count + 1);
    for (size_t i = 0; i < count; i++)
        wide[i] = members != NULL ? (uint64_t)members[i] : i;
    WRITE(Group, number, rh_otf2_string(all, ""), type, OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE,
          (uint32_t)count, wide);
}

static void define_groups(rh_otf2_definitions *all) {
    define_group(all, ALL_LOCATIONS, OTF2_GROUP_TYPE_COMM_LOCATIONS, NULL, (size_t)all->named->ranks);
    define_group(all, SELF, OTF2_GROUP_TYPE_COMM_SELF, NULL, 0);
    for (uint32_t i = 0; i < all->groups.values->len; i++)
        define_group(all, FIRST_GROUP + i, OTF2_GROUP_TYPE_COMM_GROUP, value_of(&all->groups, i),
                     g_bytes_get_size(all->groups.values->pdata[i]) / sizeof(int32_t));
}

static void define_communicator(rh_otf2_definitions *all, uint32_t number) {
    const rh_comm_definition *comm = rh_comm_defined(all->named, number);
    const rh_group *group = comm->group;
    OTF2_StringRef name = printed(all, "%s",
                                  number == RH_COMM_WORLD  ? "MPI_COMM_WORLD"
                                  : number == RH_COMM_SELF ? "MPI_COMM_SELF"
                                                           : comm->name);
    if (comm->split > 0) {
        OTF2_GroupRef first = rh_otf2_group_with(all, group->members, (size_t)comm->split);
        WRITE(InterComm, number, name, first,
              rh_otf2_group_with(all, group->members + comm->split, (size_t)(group->size - comm->split)),
              OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    } else {
        WRITE(Comm, number, name,
              group != NULL ? rh_otf2_group_with(all, group->members, (size_t)group->size) : SELF,
              OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    }
}

static void define_windows_and_files(rh_otf2_definitions *all) {
    for (uint32_t i = 0; i < all->named->windows->len; i++) {
        const rh_window_definition *window = rh_window_defined(all->named, i);
        WRITE(RmaWin, i, printed(all, "%s", window->name), window->comm,
              OTF2_RMA_WIN_FLAG_CREATE_DESTROY_EVENTS);
    }
    for (uint32_t i = 0; i < all->files.values->len; i++) {
        uint32_t comm = *(const uint32_t *)value_of(&all->files, i);
        OTF2_StringRef name = printed(all, "file on %s", rh_comm_defined(all->named, comm)->name);
        WRITE(IoRegularFile, i, name, MACHINE);
        WRITE(IoHandle, i, name, i, MPI_IO, OTF2_IO_HANDLE_FLAG_NONE, comm, OTF2_UNDEFINED_IO_HANDLE);
    }
}

static void define_all_but_strings(rh_otf2_definitions *all) {
    define_properties(all);
    define_system(all);
    define_regions(all);
    define_groups(all);
    for (uint32_t comm = 0; comm < all->named->comms->len; comm++)
        define_communicator(all, comm);
    define_windows_and_files(all);
}

/* Readers expect a file of local definitions for each location, though ours need none. */
static void write_local_definitions(const rh_otf2_definitions *all, OTF2_Archive *archive) {
    OTF2_Archive_OpenDefFiles(archive);
    for (guint i = 0; i < all->locations->len; i++)
        OTF2_Archive_CloseDefWriter(
            archive, OTF2_Archive_GetDefWriter(
                         archive, rh_otf2_location_of(g_array_index(all->locations, location, i).who)));
    OTF2_Archive_CloseDefFiles(archive);
}

void rh_otf2_write_definitions(rh_otf2_definitions *all, OTF2_Archive *archive) {
    write_local_definitions(all, archive);
    for (int rank = 0; rank < all->named->ranks; rank++)
        number_of(&all->hosts, &all->report->scenario->placement->host_of_rank[rank], sizeof(int));
    define_all_but_strings(all);
    all->writer = OTF2_Archive_GetGlobalDefWriter(archive);
    WRITE(ClockProperties, (uint64_t)RH_OTF2_TICKS_A_SECOND, 0, all->length, OTF2_UNDEFINED_TIMESTAMP);
    for (uint32_t i = 0; i < all->strings.values->len; i++)
        WRITE(String, i, value_of(&all->strings, i));
    define_all_but_strings(all);
}
