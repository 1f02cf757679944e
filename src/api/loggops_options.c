#include "api/loggops_options.h"

#include "platform/network_keys.h"

static bool refuse(const char *option, const char *value, const char *reason, GError **error) {
    return rh_refuse(error, ((rh_place){option, 0}), "%.100s cannot be combined with loggops:, which %s",
                     value, reason);
}

static bool check_edits(const rh_options *options, GError **error) {
    for (guint i = 0; i < options->edits->len; i++) {
        const rh_edit *edit = &g_array_index(options->edits, rh_edit, i);
        if (edit->pattern != NULL && edit->dimension != RH_SPEED)
            return refuse("--set", edit->text, "has one L and one G for all messages", error);
    }
    if (options->node_edits->len > 0)
        return refuse("--set", g_array_index(options->node_edits, rh_node_edit, 0).text,
                      "has no model of a node", error);
    for (guint i = 0; i < options->network_edits->len; i++) {
        rh_network_key key = g_array_index(options->network_edits, rh_network_edit, i).key;
        if (!rh_network_key_is_of_storage(key))
            return refuse("--set", rh_network_key_name(key), "has no links, ports or routes", error);
    }
    for (guint i = 0; i < options->changes->len; i++) {
        const rh_change *change = &g_array_index(options->changes, rh_change, i);
        if (!rh_change_is_of_hosts(change))
            return refuse("--at", change->edit.text, "has no links", error);
    }
    return true;
}

static bool check_settings(const rh_options *options, GError **error) {
    static const char OF_MESSAGES[] = "^(network/|rehearse/|maxmin/|surf/|precision/|smpi/"
                                      "(os|ois|or|(bw|lat).factor|async.*|send.is.*|IB.*)$)";
    for (guint i = 0; i < options->settings->len; i++) {
        const char *name = g_array_index(options->settings, rh_named_value, i).name;
        if (g_regex_match_simple(OF_MESSAGES, name, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return refuse("--cfg", name, "takes all that a message costs from its six keys", error);
    }
    return true;
}

bool rh_check_loggops_options(const rh_options *options, const rh_placement *placement, GError **error) {
    if (options->network == RH_NETWORK_SIMGRID)
        return refuse("--network", "simgrid", "is a network model itself", error);
    if (options->has_jobs)
        return refuse("--job", "a job among others", "has no links on which jobs could meet", error);
    if (options->precision > 0)
        return refuse("--precision", "a precision", "shares no links", error);
    if (options->memory_traffic > 0)
        return refuse("--memory-traffic", "a rate", "has no model of a node", error);
    if (placement->hosts_used < placement->ranks)
        return refuse(options->placement.ranks_per_host > 1 ? "--ranks-per-host"
                      : options->placement.hostfile != NULL ? "--hostfile"
                                                            : "--platform",
                      "a host with several ranks", "gives each rank a host of its own", error);
    return check_edits(options, error) && check_settings(options, error);
}
