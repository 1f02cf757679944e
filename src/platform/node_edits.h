/* --set for the keys of a node. */
#ifndef RH_PLATFORM_NODE_EDITS_H
#define RH_PLATFORM_NODE_EDITS_H

#include "base/notes.h"
#include "platform/node_keys.h"

/* A plain value. Its texts are interned. */
typedef struct {
    const char *text;    /* as it was typed */
    const char *pattern; /* a set of hosts; NULL for all */
    rh_node_key key;
    const char *value; /* NULL for a factor */
    double factor;
} rh_node_edit;

/* Whether it names a key of a node, with or without ":PATTERN". */
bool rh_node_edit_key(const char *name, rh_node_key *key);

/* `name` must be such a key. */
bool rh_node_edit_parse(rh_node_edit *edit, const char *name, const char *value, rh_place place,
                        GError **error);

/* `host` names a host that has these keys, for errors. */
bool rh_node_edit_apply(const rh_node_edit *edit, rh_node_keys *keys, const char *host, rh_notes *notes,
                        GError **error);

#endif
