/* The order of the edits that --set makes to hosts, the hosts that each names, and which hides which. */
#ifndef RH_PLATFORM_HOST_STEPS_H
#define RH_PLATFORM_HOST_STEPS_H

#include "base/notes.h"
#include "machine/machine.h"

typedef struct {
    const void *edit;    /* the caller's own */
    const char *text;    /* as it was typed */
    const char *pattern; /* a set of hosts; NULL for all */
    int key;
    int stage;              /* a lower one applies first, whatever its pattern */
    bool is_value;          /* it replaces what came before it under its key, as a factor does not */
    bool is_of_spec;        /* it is a key of the spec, and no --set */
    bool is_noted_by_setup; /* if an edit of all hosts replaces it, since the setup knows of --vary */
    guint position;         /* in the order of typing; set by rh_host_steps_order, as is the next */
    GArray *hosts;          /* of int, rising; NULL for all. The array of steps owns it */
    bool keeps_typed_order; /* within its stage, as scripts for version 0.1.0 expect of speeds */
} rh_host_step;

/* An array for them, to be filled in the order of typing. */
GArray *rh_host_steps_new(void);

/* Sorts them by stage, and within one puts those with a pattern last. Refuses a pattern that names no host,
 * and notes what a value hides. */
bool rh_host_steps_order(GArray *steps, const rh_machine *machine, rh_notes *notes, GError **error);

bool rh_host_step_names(const rh_host_step *step, int host);

#endif
