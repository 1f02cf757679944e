#include "platform/host_nodes.h"

#include "base/wildcards.h"

static const rh_place OPTION = {"--set", 0};

void rh_host_nodes_clear(rh_host_nodes *nodes) {
    g_clear_pointer(&nodes->exceptions, g_hash_table_unref);
    g_clear_pointer(&nodes->edits, g_array_unref);
}

void rh_host_nodes_add_exception(rh_host_nodes *nodes, const GPtrArray *names, const rh_node_keys *keys) {
    if (nodes->exceptions == NULL)
        nodes->exceptions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_rc_box_release);
    rh_node_keys *shared = g_rc_box_new(rh_node_keys);
    *shared = *keys;
    for (guint i = 0; i < names->len; i++)
        g_hash_table_insert(nodes->exceptions, g_strdup(names->pdata[i]), g_rc_box_acquire(shared));
    g_rc_box_release(shared);
}

/* An edit, and what has become of it. */
typedef struct {
    const rh_node_edit *edit;
    bool matches; /* the host in hand */
    bool has_matched, has_effect;
    const rh_node_edit *hidden_by;
} step;

typedef struct {
    rh_machine *machine;
    rh_notes *notes;
    GArray *steps;        /* in the order in which they apply */
    GHashTable *by_cause; /* all that decides a host's node, as bytes -> the node, or NULL */
    GHashTable *by_keys;  /* an rh_node_keys in its one spelling, as bytes -> the node */
} giver;

static void track_hiding(const giver *state, step *earlier) {
    const step *end = &g_array_index(state->steps, step, state->steps->len);
    earlier->has_matched = true;
    for (const step *later = earlier + 1; later < end; later++) {
        if (later->matches && later->edit->key == earlier->edit->key && later->edit->value != NULL) {
            earlier->hidden_by = later->edit;
            return;
        }
    }
    earlier->has_effect = true;
}

static const rh_node *shared_node(giver *state, const rh_node_keys *keys) {
    rh_node node = rh_node_from_keys(keys);
    rh_node_keys spelling = rh_node_keys_of(&node);
    g_autoptr(GBytes) identity = g_bytes_new(&spelling, sizeof spelling);
    const rh_node *shared = g_hash_table_lookup(state->by_keys, identity);
    if (shared != NULL) {
        rh_node_clear_curves(&node);
        return shared;
    }
    shared = rh_machine_add_node(state->machine, &node);
    g_hash_table_insert(state->by_keys, g_bytes_ref(identity), (void *)shared);
    return shared;
}

static bool make_node(giver *state, rh_node_keys keys, const rh_host *host, const rh_node **node,
                      GError **error) {
    for (guint i = 0; i < state->steps->len; i++) {
        step *each = &g_array_index(state->steps, step, i);
        if (!each->matches)
            continue;
        track_hiding(state, each);
        if (!rh_node_edit_apply(each->edit, &keys, host->name, state->notes, error))
            return false;
    }
    g_autoptr(GError) problem = NULL;
    if (!rh_node_keys_check(&keys, host->cores, &(rh_node_key){0}, &problem))
        return rh_refuse(error, OPTION, "on host '%.100s', %s", host->name, problem->message);
    *node = rh_node_keys_count(&keys) > 0 ? shared_node(state, &keys) : NULL;
    return true;
}

static bool find_node(giver *state, const rh_node_keys *keys, const rh_host *host, const rh_node **node,
                      GError **error) {
    GByteArray *facts = g_byte_array_new();
    g_byte_array_append(facts, (const guint8 *)keys, sizeof *keys);
    g_byte_array_append(facts, (const guint8 *)&host->cores, sizeof host->cores);
    for (guint i = 0; i < state->steps->len; i++) {
        step *each = &g_array_index(state->steps, step, i);
        const char *pattern = each->edit->pattern;
        each->matches = pattern == NULL || rh_wildcards_match(pattern, host->name);
        g_byte_array_append(facts, &(guint8){each->matches}, 1);
    }
    g_autoptr(GBytes) cause = g_byte_array_free_to_bytes(facts);
    if (g_hash_table_lookup_extended(state->by_cause, cause, NULL, (void **)node))
        return true;
    if (!make_node(state, *keys, host, node, error))
        return false;
    g_hash_table_insert(state->by_cause, g_bytes_ref(cause), (void *)*node);
    return true;
}

/* The setup notes an edit of all hosts that another of all hosts replaces, since it knows of --vary. */
static bool report_step(const giver *state, const step *done, GError **error) {
    const rh_node_edit *edit = done->edit;
    if (!done->has_matched)
        return rh_refuse(error, OPTION, "no host is named '%.100s'; 'rehearse platform' lists the names",
                         edit->pattern);
    const rh_node_edit *hider = done->hidden_by;
    if (hider == NULL || hider->pattern == NULL || hider->text == edit->text)
        return true;
    if (!done->has_effect || hider < edit)
        rh_note(state->notes, OPTION, "%s hides %s on the hosts that it names", hider->text, edit->text);
    return true;
}

static void share_reduce_rate(rh_machine *machine) {
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(machine, &count);
    const rh_node *first = hosts[0].node;
    bool is_one_node = true;
    for (int host = 0; host < count; host++) {
        if (hosts[host].node == NULL || hosts[host].node->reduce_rate != first->reduce_rate)
            return;
        is_one_node = is_one_node && hosts[host].node == first;
    }
    if (first == NULL || first->reduce_rate == 0)
        return;
    rh_machine_set_reduce_rate(machine, first->reduce_rate);
    rh_node_keys keys = rh_node_keys_of(first);
    for (int host = 0; host < count && is_one_node && rh_node_keys_count(&keys) == 1; host++)
        rh_machine_set_node(machine, host, NULL);
}

static GArray *steps_of(const GArray *edits) {
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(step));
    for (int has_pattern = 0; edits != NULL && has_pattern < 2; has_pattern++) {
        for (guint i = 0; i < edits->len; i++) {
            step added = {.edit = &g_array_index(edits, rh_node_edit, i)};
            if ((added.edit->pattern != NULL) == has_pattern)
                g_array_append_val(steps, added);
        }
    }
    return steps;
}

static GHashTable *new_table_by_bytes(void) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

bool rh_host_nodes_give(const rh_host_nodes *nodes, rh_machine *machine, rh_notes *notes, GError **error) {
    g_autoptr(GArray) steps = steps_of(nodes->edits);
    if (steps->len == 0 && nodes->exceptions == NULL && rh_node_keys_count(&nodes->keys) == 0)
        return true;
    g_autoptr(GHashTable) by_cause = new_table_by_bytes();
    g_autoptr(GHashTable) by_keys = new_table_by_bytes();
    giver state = {machine, notes, steps, by_cause, by_keys};
    bool may_differ = nodes->exceptions != NULL ||
                      (steps->len > 0 && g_array_index(steps, step, steps->len - 1).edit->pattern != NULL);
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(machine, &count);
    const rh_node *node = NULL;
    for (int host = 0; host < count; host++) {
        const rh_node_keys *own =
            nodes->exceptions != NULL ? g_hash_table_lookup(nodes->exceptions, hosts[host].name) : NULL;
        bool is_as_before = host > 0 && !may_differ && hosts[host].cores == hosts[host - 1].cores;
        if (!is_as_before && !find_node(&state, own != NULL ? own : &nodes->keys, &hosts[host], &node, error))
            return false;
        rh_machine_set_node(machine, host, node);
    }
    for (guint i = 0; i < steps->len; i++) {
        if (!report_step(&state, &g_array_index(steps, step, i), error))
            return false;
    }
    share_reduce_rate(machine);
    return true;
}

rh_node_keys rh_node_keys_of_host(const rh_machine *machine, const rh_host *host) {
    if (host->node != NULL)
        return rh_node_keys_of(host->node);
    rh_node_keys keys = {0};
    if (rh_machine_reduce_rate(machine) > 0)
        rh_node_keys_set_number(&keys, RH_NODE_REDUCE, rh_machine_reduce_rate(machine), RH_NOWHERE, NULL);
    return keys;
}
