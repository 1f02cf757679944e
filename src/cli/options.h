/* The options that say what to simulate on, and how. */
#ifndef RH_CLI_OPTIONS_H
#define RH_CLI_OPTIONS_H

#include "cli/arguments.h"
#include "platform/edits.h"
#include "sim/sim.h"
#include "trace/ti/ti.h"

typedef struct {
    const char *const *operands; /* ends with NULL */
    bool names_trace;            /* set beforehand: the operands may then be names of shipped traces */
    const char *platform;
    GArray *edits;
    rh_placement_rule placement;
    GString *given; /* those that shape the prediction, a line each */
    const char *rules;
    GPtrArray *plugins, *forced;        /* the values of --plugin and --coll */
    double recorded_speed, reduce_rate; /* 0 if not given */
    rh_selection selection;             /* without rules, if none were named */
    rh_network network;
    rh_buffer_mode buffers;
    rh_ti_syntax ti_syntax;
    bool wants_help, wants_json;
    const char *json_path; /* NULL for standard output */
} rh_options;

extern const char rh_options_help[];

enum {
    RH_FIRST_OWN_OPTION = 512
};

/* A command's further options. Their codes are letters, or start from RH_FIRST_OWN_OPTION. */
typedef struct {
    const char *letters; /* as for rh_next_option */
    const struct option *list;
    void (*take)(void *context, int code, GError **error);
    void *context;
} rh_own_options;

/* --cfg goes to `settings`. */
bool rh_options_parse(rh_options *options, rh_settings *settings, const rh_own_options *own, int argc,
                      char **argv, GError **error);

/* Takes one more of them, as in ("rules", "smpi"). False, with no error, for an unknown name. The value must
 * last. */
bool rh_options_add(rh_options *options, rh_settings *settings, const char *name, const char *value,
                    GError **error);

/* Completes the selection from SMPI's settings for it, which our own options override, and the defaults. */
bool rh_options_select_collectives(rh_options *options, const rh_settings *settings, rh_notes *notes,
                                   GError **error);

#endif
