/* One-line platforms such as "fat-tree:hosts=128,bw=25GBps". docs/platforms.md lists the keys. */
#ifndef RH_PLATFORM_SPEC_H
#define RH_PLATFORM_SPEC_H

#include "machine/cluster.h"
#include "platform/node_keys.h"
#include "platform/settings.h"

typedef struct {
    rh_cluster cluster; /* it holds nothing to free */
    char *description;  /* the spec with its defaults filled in; the caller frees it */
    bool is_ideal;
    int links_per_latency;             /* 2 on the ideal machine, whose `lat` is from end to end */
    int hosts;                         /* to use, from the first: a shape may have more than were asked for */
    rh_node_keys kind_keys, node_keys; /* those of its kind of node, and its own */
    bool states_loopback_bw, states_loopback_lat;
    bool has_one_port;
    const char *watts; /* interned; may be NULL */
} rh_spec;

/* Whether the text names a kind of platform, or else has the form of a spec and names no file. */
bool rh_is_spec(const char *text);

/* Checks the keys and their values, as far as that goes without the number of ranks. */
bool rh_spec_check(const char *text, GError **error);

/* Whether it is a spec whose keys describe links, as all do but loggops:. */
bool rh_is_spec_with_links(const char *text);

/* The value that is typed for the key, under any of its names. For g_free; NULL if there is none. */
char *rh_spec_typed_value(const char *text, const char *key);

/* The file that the spec's node= names, or NULL. It is interned. */
const char *rh_spec_node_file(const char *text);

/* The spec with this value in place of any that the key has. For g_free; NULL on error. */
char *rh_spec_with(const char *text, const char *key, const char *value, GError **error);

/* For ranks with several cores. A spec that leaves its cores open is replaced by one with enough.
 * `ranks_per_host` is set to what the cores hold, if it is 0. */
bool rh_spec_make_room(char **text, int cores_per_rank, int *ranks_per_host, GError **error);

/* Keys that are left out get values that suit `ranks`, at `ranks_per_host`, or one a core if that is 0. */
bool rh_spec_read(rh_spec *result, const char *text, int ranks, int ranks_per_host, GError **error);

/* Gives a cluster the shape of a spec that has no other keys, sized for the cluster's hosts and ports. */
bool rh_spec_read_shape(rh_cluster *cluster, const char *text, rh_place place, GError **error);

/* The <prop> elements that its cluster needs in XML. */
const char *rh_spec_properties(const rh_spec *read);

/* Gives the settings that every spec implies. */
void rh_spec_give_settings(const rh_spec *read, rh_settings *settings);

/* Notes each key that is typed in the spec and that an edit hides. `network_edits` may be NULL. */
void rh_spec_note_hidden_keys(const char *text, const GArray *edits, const GArray *network_edits,
                              rh_notes *notes);

#endif
