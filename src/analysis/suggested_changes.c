#include "analysis/suggested_changes.h"

enum {
    MOST_CHANGES = 3
};

static const double LEAST_GAIN = 0.001; /* of the time */

static int by_falling_gain(const void *a, const void *b) {
    double one = ((const rh_suggested_change *)a)->gain;
    double other = ((const rh_suggested_change *)b)->gain;
    return (one < other) - (one > other);
}

/* Balancing needs the whole trace in advance, as a sequence of calls. */
static double gain_of_balance(const rh_scenario *scenario, const rh_result *result) {
    double mean = 0;
    for (int rank = 0; rank < scenario->source->ranks; rank++)
        mean += result->times[rank].spent[RH_COMPUTING] / scenario->source->ranks;
    return scenario->settings->is_live || scenario->source->graphs != NULL
               ? 0
               : result->path.parts[RH_PART_COMPUTATION] - mean;
}

/* A factor applies only to a key that every host has. */
static rh_node least_figures(const rh_machine *machine) {
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(machine, &count);
    rh_node least = {.overhead = G_MAXDOUBLE, .memory_bandwidth = G_MAXDOUBLE, .message_rate = G_MAXDOUBLE};
    for (const rh_host *host = hosts; host < hosts + count; host++) {
        if (host->node == NULL)
            return (rh_node){0};
        least.overhead = MIN(least.overhead, host->node->overhead);
        least.memory_bandwidth = MIN(least.memory_bandwidth, host->node->memory_bandwidth);
        least.message_rate = MIN(least.message_rate, host->node->message_rate);
    }
    return least;
}

const char *rh_edit_that_scales_links(const GArray *edits, rh_dimension dimension, double factor) {
    const char *key = dimension == RH_SECONDS ? "latency" : "bandwidth";
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s=x%.5g", key, factor);
    bool has_named_value = false;
    for (guint i = 0; i < edits->len; i++) {
        const rh_edit *edit = &g_array_index(edits, rh_edit, i);
        if (edit->dimension != dimension || edit->pattern == NULL)
            continue;
        /* A new value would hide this factor. The pattern * is second best, since it takes loopbacks too. */
        if (edit->is_factor && has_named_value) {
            g_string_printf(text, "'%s:*=x%.5g'", key, factor);
            break;
        }
        if (edit->is_factor)
            continue;
        has_named_value = true;
        g_autofree char *scaled = g_strdup_printf("%s:%s=%.5g%s", key, edit->pattern, edit->value * factor,
                                                  rh_base_unit(dimension));
        g_autofree char *quoted = g_shell_quote(scaled);
        g_string_append_printf(text, " --set %s", quoted);
    }
    return g_intern_string(text->str);
}

GArray *rh_suggest_changes(const rh_scenario *scenario, const rh_result *result, const GArray *edits) {
    const double *parts = result->path.parts;
    rh_node node = least_figures(scenario->machine);
    const rh_storage *storage = rh_machine_storage(scenario->machine);
    bool is_loggops = scenario->network == RH_NETWORK_LOGGOPS;
    double of_network =
        result->links_used > 0 || is_loggops ? result->simulated_time - result->ideal_time : 0;
    const rh_suggested_change all[] = {
        {"Hosts twice as fast", "speed=x2", parts[RH_PART_COMPUTATION] / 2},
        {"Evening out the ranks' work before every single call", "compute=balanced",
         gain_of_balance(scenario, result)},
        {"Links with a tenth of the latency", rh_edit_that_scales_links(edits, RH_SECONDS, 0.1),
         MIN(0.9 * parts[RH_PART_LATENCY], of_network)},
        {"Links with ten times the bandwidth", rh_edit_that_scales_links(edits, RH_BANDWIDTH, 10),
         MIN(0.9 * parts[RH_PART_BANDWIDTH] + parts[RH_PART_CONTENTION], of_network)},
        {"Half the overhead for each message", is_loggops ? "o=x0.5" : "overhead=x0.5",
         node.overhead > 0 || is_loggops ? parts[RH_PART_OVERHEAD] / 2 : 0},
        {"Memory twice as fast", "mem-bw=x2", node.memory_bandwidth > 0 ? parts[RH_PART_MEMORY] / 2 : 0},
        {"Ports that take twice the messages", "msg-rate=x2",
         node.message_rate > 0 ? parts[RH_PART_MESSAGE_RATE] : 0},
        {"A file system twice as fast", "storage-bw=x2", storage->bandwidth > 0 ? parts[RH_PART_IO] / 2 : 0},
    };
    GArray *suggestions = g_array_new(FALSE, FALSE, sizeof(rh_suggested_change));
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        if (all[i].gain >= LEAST_GAIN * result->simulated_time)
            g_array_append_val(suggestions, all[i]);
    }
    g_array_sort(suggestions, by_falling_gain);
    return g_array_set_size(suggestions, MIN(suggestions->len, MOST_CHANGES));
}
