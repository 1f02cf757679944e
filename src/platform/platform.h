/* A platform: a spec, an XML file or a fabric's file that has been read and checked, and from which a machine
 * is made. */
#ifndef RH_PLATFORM_PLATFORM_H
#define RH_PLATFORM_PLATFORM_H

#include "engine/engine.h"
#include "platform/editor.h"
#include "platform/host_edits.h"
#include "platform/host_nodes.h"
#include "platform/inputs.h"
#include "platform/placement.h"
#include "platform/profiles.h"
#include "platform/settings.h"

/* It owns all that it points to. Other folders read only the first four fields. */
typedef struct {
    char *description; /* the file's path, or the spec with its defaults */
    rh_profiles profiles;
    int links_per_latency; /* 2 on the ideal machine, whose latency is from end to end */
    int usable_hosts;      /* the first ones, in natural order; 0 for all */

    bool is_file;
    bool is_cluster;          /* then `cluster` is all of it, and its routes come by arithmetic */
    rh_cluster cluster;       /* otherwise it has only the storage */
    char *xml;                /* for SimGrid, if that needs the whole platform, and for export */
    char *steady_xml;         /* the same without its profiles; NULL if it has none */
    const char *watts;        /* of a spec; interned; may be NULL */
    GHashTable *power_states; /* of XML; may be NULL */
    GArray *host_edits;       /* of rh_host_edit */
    GHashTable *obstacles;    /* as in rh_engine_setup */
    rh_editor *editor;
    rh_host_nodes nodes;
    rh_notes *notes; /* borrowed */
} rh_platform;

typedef struct {
    const char *name;            /* a file or a spec */
    int ranks, ranks_per_host;   /* for a spec; the second may be 0 */
    const GArray *edits;         /* of rh_edit */
    const GArray *node_edits;    /* of rh_node_edit; may be NULL */
    const GArray *spec_edits;    /* of rh_spec_edit; may be NULL */
    const GArray *network_edits; /* of rh_network_edit; may be NULL */
    int cores_per_rank;          /* for a spec; may be 0 */
    const GArray *host_edits;    /* of rh_host_edit; may be NULL */
    /* For a spec that several jobs share, in place of `ranks`: the hosts that they need. May be NULL. */
    int64_t (*count_hosts)(const void *jobs, int ranks_per_host);
    const void *jobs;
} rh_platform_request;

/* The platform's <config> is given to `settings`. `notes` must last until the engine is opened. The platform
 * needs clearing even after an error. Files are read through `inputs`, which may be NULL. */
bool rh_platform_load_from(rh_platform *platform, const rh_platform_request *request, rh_inputs *inputs,
                           rh_settings *settings, rh_notes *notes, GError **error);
void rh_platform_clear(rh_platform *platform);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_platform, rh_platform_clear)

/* Notes what the node keys hide, on the hosts of this platform's machine that have ranks. */
void rh_platform_note_hidden(const rh_platform *platform, const rh_machine *machine,
                             const rh_placement *placement, const rh_settings *settings);

/* Notes each --set whose hosts have no rank. */
void rh_platform_note_idle_edits(const rh_platform *platform, const rh_machine *machine,
                                 const int *ranks_on_host);

/* Makes the edited machine, and an engine that holds it. `settings` must be resolved, and outlive the
 * engine's run. NULL on error. */
rh_engine *rh_platform_open_engine(const rh_platform *platform, const rh_settings *settings, int ranks,
                                   bool wants_simgrid_network, GError **error);

#endif
