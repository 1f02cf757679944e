#include "platform/placement.h"

#include "platform/hostfile.h"

#include <string.h>

static int in_natural_order(const void *a, const void *b, void *context) {
    const rh_host *hosts = context;
    return strverscmp(hosts[((const rh_slots *)a)->host].name, hosts[((const rh_slots *)b)->host].name);
}

static GArray *slots_by_core(const rh_host *hosts, int host_count, int usable_hosts) {
    GArray *slots = g_array_sized_new(FALSE, FALSE, sizeof(rh_slots), (guint)host_count);
    for (int host = 0; host < host_count; host++) {
        rh_slots entry = {host, hosts[host].cores};
        g_array_append_val(slots, entry);
    }
    g_array_sort_with_data(slots, in_natural_order, (void *)hosts);
    return usable_hosts > 0 ? g_array_set_size(slots, (guint)usable_hosts) : slots;
}

static void note_oversubscription(const rh_placement *placement, const rh_host *hosts, int host_count,
                                  rh_notes *notes) {
    for (int host = 0; host < host_count; host++) {
        if (placement->ranks_on_host[host] > hosts[host].cores)
            rh_note_recurring(notes, RH_NOWHERE,
                              "host '%s' has %d ranks on %d core%s, so they slow each other",
                              hosts[host].name, placement->ranks_on_host[host], hosts[host].cores,
                              hosts[host].cores == 1 ? "" : "s");
    }
}

bool rh_placement_make(rh_placement *placement, int ranks, const rh_host *hosts, int host_count,
                       int usable_hosts, const char *hostfile, rh_notes *notes, GError **error) {
    g_autoptr(GArray) slots = hostfile != NULL ? rh_hostfile_read(hostfile, hosts, host_count, error)
                                               : slots_by_core(hosts, host_count, usable_hosts);
    if (slots == NULL)
        return false;
    *placement = (rh_placement){ranks, g_new(int, (size_t)ranks), g_new0(int, (size_t)host_count), 0};
    int rank = 0;
    for (guint i = 0; rank < ranks; i = (i + 1) % slots->len) {
        rh_slots entry = g_array_index(slots, rh_slots, i);
        for (int slot = 0; slot < entry.count && rank < ranks; slot++) {
            placement->host_of_rank[rank++] = entry.host;
            placement->hosts_used += placement->ranks_on_host[entry.host]++ == 0;
        }
    }
    note_oversubscription(placement, hosts, host_count, notes);
    return true;
}

void rh_placement_clear(rh_placement *placement) {
    g_free(placement->host_of_rank);
    g_free(placement->ranks_on_host);
}
