/* Applies --set to the links, in two passes.
 *
 * The edits of all links change the description, a cluster or a document, as an edit by hand would: a bundle
 * of cables stays as many times wider than one, and loopbacks stay as they are. The other edits then change
 * the machine, which has the names that they match. */
#ifndef RH_PLATFORM_EDITOR_H
#define RH_PLATFORM_EDITOR_H

#include "machine/cluster.h"
#include "machine/machine.h"
#include "platform/document.h"
#include "platform/edits.h"
#include "platform/network_keys.h"

typedef struct rh_editor rh_editor;

/* Copies the edits, arrays of rh_edit and of rh_network_edit. The second may be NULL. Speeds are left to
 * host_edits.h. `notes` must last until the second pass. */
rh_editor *rh_editor_new(const GArray *edits, const GArray *network_edits, rh_notes *notes);
void rh_editor_free(rh_editor *editor);

/* The first pass is one of these. A latency that is given is shared among `links_per_latency` links. */
bool rh_editor_edit_cluster(rh_editor *editor, rh_cluster *cluster, int links_per_latency, GError **error);
bool rh_editor_edit_document(rh_editor *editor, rh_document *document, GError **error);

/* The rest of the first pass, for the cluster of a document: the figures and keys that are properties. */
bool rh_editor_edit_network(rh_editor *editor, rh_cluster *cluster, GError **error);

/* In its place, for a platform that lists its routes: edits only the cluster's storage. */
bool rh_editor_edit_storage(const rh_editor *editor, rh_cluster *cluster, GError **error);

/* The second pass, which also notes each edit that another has hidden. */
bool rh_editor_edit_machine(rh_editor *editor, rh_machine *machine, GError **error);

#endif
