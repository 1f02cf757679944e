/* Turns the options about collectives into a selection of algorithms. */
#ifndef RH_API_ALGORITHMS_H
#define RH_API_ALGORITHMS_H

#include "api/options.h"

/* Starts as zeros. */
typedef struct {
    rh_selection selection; /* without rules, until some are named or the selection is completed */
    const char *rules_name; /* what the rules were loaded from */
    GString *rules_text;    /* stands for a user's rules in a checksum; NULL for built-in ones */
    GPtrArray *objects;     /* of GBytes: each plug-in as it was loaded */
} rh_algorithms;

void rh_algorithms_clear(rh_algorithms *algorithms);

/* Loads the plug-ins and the rules, and looks up the forced algorithms. After the options have changed, a
 * second call loads only what is new. */
bool rh_algorithms_load(rh_algorithms *algorithms, const rh_options *options, GError **error);

/* Completes the selection from SMPI's settings, which our own options override, and from the defaults. */
bool rh_algorithms_complete(rh_algorithms *algorithms, const rh_settings *settings, rh_notes *notes,
                            GError **error);

/* Notes each forced algorithm whose collective is not in the set `called`. `subject` is "trace" or "run". */
void rh_note_unused_algorithms(const rh_selection *selection, unsigned called, const char *subject,
                               rh_notes *notes);

#endif
