/* --at: changes to the machine that take effect during a run. */
#ifndef RH_PLATFORM_CONDITIONS_CHANGES_H
#define RH_PLATFORM_CONDITIONS_CHANGES_H

#include "machine/machine.h"
#include "platform/edits.h"

enum {
    RH_MOST_CHANGES = 10000,
    RH_MOST_SPEED_CHANGES = 10000000, /* of all hosts, where those that change alike count as one */
    RH_MOST_CHANGED = 200000000,      /* hosts and links, summed over the changes */
};

typedef enum {
    RH_CHANGE_FIGURE, /* a bandwidth, a latency or a speed */
    RH_CHANGE_REMOVE,
    RH_CHANGE_RESTORE,
} rh_change_kind;

typedef struct {
    double time;
    rh_change_kind kind;
    rh_edit edit;    /* of the other kinds, only its text and its pattern */
    GArray *targets; /* the numbers of its links or hosts, as uint32_t. Owned; NULL until they are found */
} rh_change;

static inline bool rh_change_is_of_hosts(const rh_change *change) {
    return change->kind == RH_CHANGE_FIGURE && change->edit.dimension == RH_SPEED;
}

/* An array of them, which clears its elements. */
GArray *rh_changes_new(void);

/* Takes the two halves of TIME:KEY=VALUE. */
bool rh_changes_add(GArray *changes, const char *time_and_key, const char *value, rh_place place,
                    GError **error);

/* Moves all of them, so that the earliest comes at that time. */
bool rh_changes_move(GArray *changes, const char *time, rh_place place, GError **error);

/* Sorts them by time, and finds their targets. Refuses one that has none. */
bool rh_changes_find_targets(GArray *changes, const rh_machine *machine, GError **error);

/* A figure after the change. It is kept within the limits of a platform's figures. */
double rh_change_apply(const rh_change *change, double before);

#endif
