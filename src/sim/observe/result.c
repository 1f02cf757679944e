#include "sim/observe/result.h"

#include "base/hash.h"

void rh_result_init(rh_result *result, const rh_source *source, bool counts_pairs) {
    *result = (rh_result){
        .times = g_new0(rh_rank_times, (size_t)source->ranks),
        .overlaps = source->graphs != NULL ? g_new0(rh_overlap, (size_t)source->ranks) : NULL,
        .regions = g_array_new(FALSE, TRUE, sizeof(rh_region_times)),
        .sites = g_array_new(FALSE, TRUE, sizeof(rh_site_times)),
        .algorithms = g_array_new(FALSE, FALSE, sizeof(rh_algorithm_use)),
        .link_bytes = g_array_new(FALSE, FALSE, sizeof(rh_link_bytes)),
        .pairs = counts_pairs ? g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, NULL) : NULL,
    };
}

void rh_result_clear(rh_result *result) {
    g_clear_pointer(&result->journal, rh_journal_free);
    g_clear_pointer(&result->calls, rh_call_log_free);
    g_clear_pointer(&result->times, g_free);
    g_clear_pointer(&result->overlaps, g_free);
    g_clear_pointer(&result->pairs, g_hash_table_unref);
    g_clear_pointer(&result->regions, g_array_unref);
    g_clear_pointer(&result->focus.visits, g_array_unref);
    g_clear_pointer(&result->sites, g_array_unref);
    g_clear_pointer(&result->algorithms, g_array_unref);
    g_clear_pointer(&result->link_bytes, g_array_unref);
    g_clear_pointer(&result->stuck, g_array_unref);
}

rh_region_times *rh_result_region(rh_result *result, uint64_t region) {
    if (region >= result->regions->len)
        g_array_set_size(result->regions, (guint)region + 1);
    return &g_array_index(result->regions, rh_region_times, region);
}

rh_site_times *rh_result_site(rh_result *result, uint32_t site) {
    if (site >= result->sites->len)
        g_array_set_size(result->sites, site + 1);
    return &g_array_index(result->sites, rh_site_times, site);
}

void rh_result_count_message(rh_result *result, rh_traffic *share, uint64_t bytes, rh_place place,
                             GError **error) {
    result->traffic.messages++;
    result->traffic.bytes += bytes;
    share->messages++;
    share->bytes += bytes;
    if (result->traffic.bytes > INT64_MAX)
        (void)rh_refuse(error, place, "the traffic passes the limit of 2^63 bytes");
}

void rh_result_count_pair(rh_result *result, int source, int destination, uint64_t bytes) {
    rh_pair_traffic sought = {(uint64_t)source << 32 | (uint64_t)destination, {0, 0}};
    rh_pair_traffic *pair = g_hash_table_lookup(result->pairs, &sought);
    if (pair == NULL) {
        pair = g_memdup2(&sought, sizeof sought);
        g_hash_table_add(result->pairs, pair);
    }
    pair->traffic.messages++;
    pair->traffic.bytes += bytes;
}

void rh_result_count_link(rh_result *result, rh_link_load link) {
    size_t position = MIN(result->links_used, RH_LINKS_LISTED);
    result->links_used++;
    g_array_append_vals(result->link_bytes, &(rh_link_bytes){link.number, link.bytes}, 1);
    for (; position > 0 && result->busiest_links[position - 1].load < link.load; position--) {
        if (position < RH_LINKS_LISTED)
            result->busiest_links[position] = result->busiest_links[position - 1];
    }
    if (position < RH_LINKS_LISTED)
        result->busiest_links[position] = link;
}

bool rh_result_count_algorithm(rh_result *result, rh_collective collective, const rh_choice *choice,
                               bool is_forced) {
    for (guint i = 0; i < result->algorithms->len; i++) {
        rh_algorithm_use *use = &g_array_index(result->algorithms, rh_algorithm_use, i);
        if (use->collective == collective && use->choice == choice) {
            use->calls++;
            return false;
        }
    }
    rh_algorithm_use first = {collective, choice, is_forced, 1};
    g_array_append_val(result->algorithms, first);
    return true;
}

static void clear_stuck_rank(void *element) {
    rh_stuck_rank *stuck = element;
    g_free(stuck->place);
    g_free(stuck->waits_for);
}

void rh_result_add_stuck_rank(rh_result *result, int rank, rh_place place, const char *waits_for) {
    if (result->stuck == NULL) {
        result->stuck = g_array_new(FALSE, FALSE, sizeof(rh_stuck_rank));
        g_array_set_clear_func(result->stuck, clear_stuck_rank);
    }
    GString *where = g_string_new(NULL);
    rh_place_append(where, place);
    if (g_str_has_suffix(where->str, ": "))
        g_string_truncate(where, where->len - 2);
    rh_stuck_rank stuck = {rank, g_string_free(where, FALSE), g_strdup(waits_for)};
    g_array_append_val(result->stuck, stuck);
}
