/* Which ranks of a communicator share a host. Hosts are numbered in the order of their lowest ranks. */
#ifndef RH_COLL_LAYOUT_H
#define RH_COLL_LAYOUT_H

#include <stdbool.h>

typedef struct {
    int hosts;
    bool consecutive;  /* each host's ranks are a run of numbers */
    int *host_of;      /* by rank */
    int *position_of;  /* by rank: its place among its host's ranks */
    int *leaders;      /* by host: its lowest rank */
    int *members;      /* the ranks, host after host */
    int *first_member; /* by host, and one past the last: an index into `members` */
} rh_layout;

/* `host_ids` gives each rank's host, as a number below `id_limit`. */
void rh_layout_init(rh_layout *layout, int ranks, const int *host_ids, int id_limit);
void rh_layout_clear(rh_layout *layout);

static inline int rh_layout_ranks_on(const rh_layout *layout, int host) {
    return layout->first_member[host + 1] - layout->first_member[host];
}

static inline const int *rh_layout_members_of(const rh_layout *layout, int host) {
    return layout->members + layout->first_member[host];
}

#endif
