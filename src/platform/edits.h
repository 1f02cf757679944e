/* --set: changes to a platform's bandwidths, latencies and speeds. */
#ifndef RH_PLATFORM_EDITS_H
#define RH_PLATFORM_EDITS_H

#include "base/notes.h"
#include "base/quantity.h"
#include "engine/engine.h"
#include "platform/document.h"

typedef struct {
    const char *text;    /* as it was typed; interned, as is the next */
    const char *pattern; /* of names, with * and ?; NULL for all */
    rh_dimension dimension;
    bool is_factor;
    double value;
} rh_edit;

/* Whether the key is bandwidth, latency or speed, with or without ":PATTERN". */
bool rh_is_edit_key(const char *key);

bool rh_edit_parse(rh_edit *edit, const char *key, const char *value, rh_place place, GError **error);

/* The edits of all links are made in the document, as by hand. The others need the names that SimGrid gives
 * the parts of a cluster, or must leave the first speed known, so they are made in the engine, and after
 * those. */
bool rh_edit_all_links(const GArray *edits, rh_document *document, bool is_ideal, rh_notes *notes,
                       GError **error);
bool rh_edit_engine(const GArray *edits, rh_engine *engine, GError **error);

/* Makes in the document what rh_edit_engine has made in the engine, or refuses if XML cannot say it. */
bool rh_edit_the_rest(const GArray *edits, rh_document *document, rh_engine *engine, GError **error);

#endif
