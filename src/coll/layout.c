#include "coll/layout.h"

#include <glib.h>

void rh_layout_init(rh_layout *layout, int ranks, const int *host_ids, int id_limit) {
    size_t count = (size_t)ranks;
    *layout = (rh_layout){
        .consecutive = true,
        .host_of = g_new(int, count),
        .position_of = g_new(int, count),
        .leaders = g_new(int, count),
        .members = g_new(int, count),
        .first_member = g_new0(int, count + 1),
    };
    int *hosts_before = g_new0(int, (size_t)id_limit); /* plus one; 0 for a host not yet seen */
    for (int rank = 0; rank < ranks; rank++) {
        int *seen = &hosts_before[host_ids[rank]];
        if (*seen == 0) {
            layout->leaders[layout->hosts++] = rank;
            *seen = layout->hosts;
        }
        layout->consecutive = layout->consecutive && *seen == layout->hosts;
        layout->host_of[rank] = *seen - 1;
        layout->position_of[rank] = layout->first_member[*seen]++;
    }
    g_free(hosts_before);
    for (int host = 0; host < layout->hosts; host++)
        layout->first_member[host + 1] += layout->first_member[host];
    for (int rank = 0; rank < ranks; rank++)
        layout->members[layout->first_member[layout->host_of[rank]] + layout->position_of[rank]] = rank;
}

void rh_layout_clear(rh_layout *layout) {
    g_free(layout->host_of);
    g_free(layout->position_of);
    g_free(layout->leaders);
    g_free(layout->members);
    g_free(layout->first_member);
}
