#include "report/report.h"

#include <inttypes.h>

static int by_ranks(const void *a, const void *b) {
    uint64_t first = ((const rh_pair_traffic *)a)->ranks;
    uint64_t second = ((const rh_pair_traffic *)b)->ranks;
    return (first > second) - (first < second);
}

char *rh_report_traffic_csv(const rh_report *report) {
    g_autoptr(GList) pairs = g_list_sort(g_hash_table_get_keys(report->result->pairs), by_ranks);
    GString *text = g_string_new("from,to,messages,bytes\n");
    for (const GList *link = pairs; link != NULL; link = link->next) {
        const rh_pair_traffic *pair = link->data;
        g_string_append_printf(text, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", pair->ranks >> 32,
                               pair->ranks & UINT32_MAX, pair->traffic.messages, pair->traffic.bytes);
    }
    return g_string_free(text, FALSE);
}
