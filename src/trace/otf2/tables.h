/* An archive's global definitions, and the trace's own numbers for them. */
#ifndef RH_TRACE_OTF2_TABLES_H
#define RH_TRACE_OTF2_TABLES_H

#include "trace/numbering.h"
#include "trace/otf2/archive.h"
#include "trace/otf2/calls.h"

typedef struct {
    uint64_t id;
    uint32_t name_id, file_id, line;
    bool is_mpi;
    const char *name; /* NULL until it is first asked for */
    const char *file; /* likewise, and NULL if the archive does not say */
    rh_otf2_call call;
} rh_otf2_region;

typedef struct {
    uint64_t id;
    OTF2_GroupType type;
    bool is_mpi, has_world_ranks; /* in the events of its communicators */
    uint32_t size;
    uint64_t members[];
} rh_otf2_group;

/* A communicator, a window or a file's handle. */
typedef struct {
    uint64_t id;
    uint32_t group, other_group, parent; /* the parent of the last two is their communicator */
    bool is_defined, has_world_ranks;
    uint32_t number;
} rh_otf2_object;

/* One dimension of a Cartesian topology. */
typedef struct {
    uint64_t id;
    uint32_t size;
    bool is_periodic;
} rh_otf2_dimension;

typedef struct {
    uint64_t comm; /* the archive's number for it */
    uint32_t count;
    uint32_t dimensions[];
} rh_otf2_grid;

typedef struct {
    rh_place place;
    uint64_t ticks_per_second, date;
    GHashTable *strings, *regions, *groups, *comms, *windows, *dimensions, *grids;
    GHashTable *files; /* the handles of MPI-IO that name their communicator */
    OTF2_IoParadigmRef mpi_io;
    OTF2_AttributeRef offset_attribute, action_attribute;
    GPtrArray *comms_in_order;
    GArray *locations; /* of rh_otf2_location: the ranks' in order, and then the other threads' */
    int ranks;
    bool is_from_eztrace, lacks_mpi;
} rh_otf2_tables;

/* The tables must be cleared even after a failure. */
bool rh_otf2_tables_read(rh_otf2_tables *tables, rh_otf2_archive *archive, GError **error);
void rh_otf2_tables_clear(rh_otf2_tables *tables);

/* These refuse what is not defined, and give NULL. The tables own the results. A window is defined when it is
 * first asked for. */
bool rh_otf2_define_comms(rh_otf2_tables *tables, rh_definitions *definitions, GError **error);
const rh_otf2_region *rh_otf2_region_of(rh_otf2_tables *tables, uint64_t id, GError **error);
const rh_otf2_group *rh_otf2_group_of(const rh_otf2_tables *tables, uint64_t id, GError **error);
const rh_otf2_object *rh_otf2_comm_of(const rh_otf2_tables *tables, uint64_t id, GError **error);
const rh_otf2_object *rh_otf2_window_of(rh_otf2_tables *tables, rh_definitions *definitions, uint64_t id,
                                        GError **error);

/* NULL if it is not defined. */
const char *rh_otf2_text_of(const rh_otf2_tables *tables, uint64_t id);

/* Appends the members to an array of int32_t. */
void rh_otf2_append_members(GArray *members, const rh_otf2_group *group);

/* The rank in `comm` that an event's peer or root stands for. */
int32_t rh_otf2_peer_in(const rh_definitions *definitions, uint32_t comm, bool is_world_rank, uint32_t peer);

#endif
