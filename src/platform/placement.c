#include "platform/placement.h"

#include "base/arrays.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "platform/hostfile.h"

#include <stdlib.h>
#include <string.h>

static int in_natural_order(const void *a, const void *b, void *context) {
    const rh_host *hosts = context;
    return strverscmp(hosts[*(const int *)a].name, hosts[*(const int *)b].name);
}

int *rh_hosts_in_natural_order(const rh_host *hosts, int count) {
    int *order = g_new(int, (size_t)count);
    for (int host = 0; host < count; host++)
        order[host] = host;
    qsort_r(order, (size_t)count, sizeof *order, in_natural_order, (void *)hosts);
    return order;
}

int rh_room_of_host(const rh_host *host, const rh_placement_rule *rule) {
    return MAX(host->cores / rh_cores_per_rank(rule), 1);
}

static GArray *slots_by_core(const rh_placement_rule *rule, const rh_host *hosts, int host_count,
                             int usable_hosts) {
    g_autofree int *all = rule->hosts == NULL ? rh_hosts_in_natural_order(hosts, host_count) : NULL;
    const int *order = rule->hosts != NULL ? (const int *)(void *)rule->hosts->data : all;
    host_count = rule->hosts != NULL ? (int)rule->hosts->len : host_count;
    GArray *slots = g_array_sized_new(FALSE, FALSE, sizeof(rh_slots), (guint)host_count);
    for (int i = 0; i < host_count; i++)
        g_array_append_vals(slots, &(rh_slots){order[i], rh_room_of_host(&hosts[order[i]], rule), false}, 1);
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
        else if ((int64_t)placement->ranks_on_host[host] * rh_cores_per_rank(&placement->rule) >
                 hosts[host].cores)
            rh_note_recurring(
                notes, RH_NOWHERE, "host '%s' has %d cores for %d rank%s, so each gets %.3g in place of %d",
                hosts[host].name, hosts[host].cores, placement->ranks_on_host[host],
                placement->ranks_on_host[host] == 1 ? "" : "s",
                rh_cores_of_rank_on(placement, &hosts[host], host), rh_cores_per_rank(&placement->rule));
    }
}

bool rh_placement_order_parse(rh_placement_rule *rule, const char *text, rh_place place, GError **error) {
    static const char *const NAMES[] = {"block", "round-robin", "shuffle"};
    g_autofree char *name = g_strndup(text, strcspn(text, ":"));
    const char *seed_text = strchr(text, ':');
    for (rule->order = 0; rule->order < G_N_ELEMENTS(NAMES); rule->order++) {
        int64_t seed = 1;
        if (!rh_same_name(name, NAMES[rule->order]) || (seed_text != NULL && rule->order != RH_SHUFFLED))
            continue;
        bool is_valid = seed_text == NULL ||
                        rh_parse_count(seed_text + 1, 0, UINT32_MAX, "the seed", place, &seed, error);
        rule->seed = (uint32_t)seed;
        return is_valid;
    }
    return rh_refuse(error, place, "choose block, round-robin, shuffle or shuffle:SEED, not '%.60s'", text);
}

/* One entry for each host, in the order of its first. */
static void merge_by_host(GArray *slots, int host_count) {
    guint *places = g_new0(guint, (size_t)host_count);
    guint kept = 0;
    for (guint i = 0; i < slots->len; i++) {
        rh_slots entry = g_array_index(slots, rh_slots, i);
        if (places[entry.host] == 0) {
            places[entry.host] = ++kept;
            g_array_index(slots, rh_slots, kept - 1) = entry;
        } else {
            int *count = &g_array_index(slots, rh_slots, places[entry.host] - 1).count;
            *count = (int)MIN((int64_t)*count + entry.count, INT32_MAX);
            g_array_index(slots, rh_slots, places[entry.host] - 1).is_stated = true;
        }
    }
    g_array_set_size(slots, kept);
    g_free(places);
}

/* Each pass takes `most` slots from every entry that has any left. */
static void deal(rh_placement *placement, const GArray *slots, int most) {
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(rh_slots));
    for (int rank = 0; rank < placement->ranks;) {
        if (left->len == 0)
            g_array_append_vals(left, slots->data, slots->len);
        guint kept = 0;
        for (guint i = 0; i < left->len; i++) {
            rh_slots entry = g_array_index(left, rh_slots, i);
            for (int taken = 0; taken < most && entry.count > 0 && rank < placement->ranks;
                 taken++, entry.count--) {
                placement->host_of_rank[rank++] = entry.host;
                placement->hosts_used += placement->ranks_on_host[entry.host]++ == 0;
            }
            if (entry.count > 0)
                g_array_index(left, rh_slots, kept++) = entry;
        }
        g_array_set_size(left, kept);
    }
}

static void shuffle(rh_placement *placement, uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (int rank = placement->ranks - 1; rank > 0; rank--) {
        int other = g_rand_int_range(random, 0, rank + 1);
        int host = placement->host_of_rank[other];
        placement->host_of_rank[other] = placement->host_of_rank[rank];
        placement->host_of_rank[rank] = host;
    }
}

/* As rh_node_place_of divides the cores. */
static int first_core_of(int domain, int cores, int domains) {
    return (int)(((int64_t)domain * cores + domains - 1) / domains);
}

/* Each turn takes the next free core of the next domain that has one. */
static int core_of_turn(int turn, int cores, int domains) {
    int full_rounds = cores / domains;
    if (turn < full_rounds * domains)
        return first_core_of(turn % domains, cores, domains) + turn / domains;
    /* Some domains have one core more. This is the one that holds the spare core of that number. */
    int domain = (int)((int64_t)(turn - full_rounds * domains) * domains / (cores % domains));
    return first_core_of(domain, cores, domains) + full_rounds;
}

static int domains_of(const rh_host *host, rh_mapping mapping) {
    if (mapping == RH_MAP_BY_CORE || host->node == NULL)
        return 1;
    return mapping == RH_MAP_BY_NUMA ? host->node->numa_domains : host->node->sockets;
}

int rh_core_of_slot(const rh_host *host, int slot, const rh_placement_rule *rule) {
    int room = rh_room_of_host(host, rule);
    int domains = MIN(domains_of(host, rule->mapping), room);
    return (domains > 1 ? core_of_turn(slot, room, domains) : slot) * rh_cores_per_rank(rule);
}

static void choose_cores(rh_placement *placement, const rh_host *hosts, int host_count, rh_mapping mapping,
                         rh_notes *notes) {
    g_autofree int *taken = rh_new_zeroed(int, (size_t)host_count);
    bool has_domains = false;
    bool has_moved = false;
    for (int rank = 0; rank < placement->ranks; rank++) {
        int host = placement->host_of_rank[rank];
        int turn = taken[host]++ % rh_room_of_host(&hosts[host], &placement->rule);
        placement->core_of_rank[rank] = rh_core_of_slot(&hosts[host], turn, &placement->rule);
        has_domains = has_domains || domains_of(&hosts[host], mapping) > 1;
        has_moved = has_moved || placement->core_of_rank[rank] != turn * rh_cores_per_rank(&placement->rule);
    }
    if (mapping == RH_MAP_BY_CORE || has_moved)
        return;
    bool is_numa = mapping == RH_MAP_BY_NUMA;
    if (has_domains)
        rh_note(notes, RH_NOWHERE, "--map-by %s changes nothing: each rank keeps the core that it would have",
                is_numa ? "numa" : "socket");
    else
        rh_note(notes, RH_NOWHERE, "--map-by %s changes nothing: no host in use has %s above 1",
                is_numa ? "numa" : "socket", is_numa ? "numa" : "sockets");
}

static GArray *slots_of_host_file(const rh_placement_rule *rule, const rh_host *hosts, int host_count,
                                  GError **error) {
    g_autoptr(GBytes) bytes = rh_input_read(rule->inputs, rule->hostfile, error);
    return bytes != NULL ? rh_hostfile_parse(rule->hostfile, bytes, hosts, host_count, error) : NULL;
}

static void impose_ranks_per_host(GArray *slots, const rh_host *hosts, const rh_placement_rule *rule,
                                  rh_notes *notes) {
    for (guint i = 0; i < slots->len; i++) {
        rh_slots *entry = &g_array_index(slots, rh_slots, i);
        if (entry->is_stated && entry->count != rule->ranks_per_host)
            rh_note_recurring(notes, (rh_place){"--ranks-per-host", 0},
                              "%d hides the %d slots that %s gives host '%s'", rule->ranks_per_host,
                              entry->count, rule->hostfile, hosts[entry->host].name);
        entry->count = rule->ranks_per_host;
    }
}

static GArray *slots_by_rule(const rh_placement_rule *rule, const rh_host *hosts, int host_count,
                             int usable_hosts, rh_notes *notes, GError **error) {
    GArray *slots = rule->hostfile != NULL ? slots_of_host_file(rule, hosts, host_count, error)
                                           : slots_by_core(rule, hosts, host_count, usable_hosts);
    if (slots != NULL && (rule->order == RH_ROUND_ROBIN || rule->ranks_per_host > 0))
        merge_by_host(slots, host_count);
    if (slots != NULL && rule->ranks_per_host > 0)
        impose_ranks_per_host(slots, hosts, rule, notes);
    return slots;
}

static int slots_with_a_core(const rh_placement *placement, rh_slots entry, const rh_host *hosts) {
    return MIN(entry.count, rh_room_of_host(&hosts[entry.host], &placement->rule));
}

/* Merges the entries by host. */
static void count_free_slots(rh_placement *placement, GArray *slots, const rh_host *hosts, int host_count) {
    if (placement->rule.hostfile != NULL)
        merge_by_host(slots, host_count);
    for (guint i = 0; i < slots->len; i++) {
        rh_slots entry = g_array_index(slots, rh_slots, i);
        placement->free_slots +=
            MAX(0, slots_with_a_core(placement, entry, hosts) - placement->ranks_on_host[entry.host]);
    }
}

bool rh_placement_make(rh_placement *placement, int ranks, const rh_host *hosts, int host_count,
                       int usable_hosts, const rh_placement_rule *rule, rh_notes *notes, GError **error) {
    g_autoptr(GArray) slots = slots_by_rule(rule, hosts, host_count, usable_hosts, notes, error);
    if (slots == NULL)
        return false;
    if (rule->ranks_per_host > 0 && (int64_t)slots->len * rule->ranks_per_host < ranks)
        return rh_refuse(error, ((rh_place){"--ranks-per-host", 0}),
                         "%d ranks do not fit on %u hosts at %d each", ranks, slots->len,
                         rule->ranks_per_host);
    *placement = (rh_placement){.ranks = ranks,
                                .host_of_rank = g_new(int, (size_t)ranks),
                                .ranks_on_host = g_new0(int, (size_t)host_count),
                                .core_of_rank = g_new(int, (size_t)ranks),
                                .rule = *rule,
                                .usable_hosts = usable_hosts};
    deal(placement, slots, rule->order == RH_ROUND_ROBIN ? 1 : ranks);
    if (rule->order == RH_SHUFFLED)
        shuffle(placement, rule->seed);
    choose_cores(placement, hosts, host_count, rule->mapping, notes);
    note_oversubscription(placement, hosts, host_count, notes);
    count_free_slots(placement, slots, hosts, host_count);
    return true;
}

void rh_placement_reserve(rh_placement *placement, int spawnable) {
    placement->spawnable = spawnable;
    placement->host_of_rank = g_renew(int, placement->host_of_rank, rh_most_ranks(placement));
    placement->core_of_rank = g_renew(int, placement->core_of_rank, rh_most_ranks(placement));
}

int *rh_placement_slots(const rh_placement *placement, const rh_host *hosts, int host_count, GError **error) {
    g_autoptr(rh_notes) given_before = rh_notes_new();
    g_autoptr(GArray) slots =
        slots_by_rule(&placement->rule, hosts, host_count, placement->usable_hosts, given_before, error);
    if (slots == NULL)
        return NULL;
    merge_by_host(slots, host_count);
    int *of_host = g_new0(int, (size_t)host_count);
    for (guint i = 0; i < slots->len; i++) {
        rh_slots entry = g_array_index(slots, rh_slots, i);
        of_host[entry.host] = slots_with_a_core(placement, entry, hosts);
    }
    return of_host;
}

const rh_host *rh_first_host(const rh_host *hosts, int count) {
    const rh_host *first = hosts;
    for (const rh_host *host = first + 1; host < hosts + count; host++)
        first = strverscmp(host->name, first->name) < 0 ? host : first;
    return first;
}

void rh_placement_clear(rh_placement *placement) {
    g_free(placement->host_of_rank);
    g_free(placement->ranks_on_host);
    g_free(placement->core_of_rank);
    g_free(placement->has_left);
    g_clear_pointer(&placement->spawned, g_array_unref);
}
