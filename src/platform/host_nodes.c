#include "platform/host_nodes.h"

#include "platform/host_steps.h"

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

typedef struct {
    rh_machine *machine;
    rh_notes *notes;
    GArray *steps;        /* of rh_host_step, in the order in which they apply */
    GHashTable *by_cause; /* all that decides a host's node, as bytes -> the node, or NULL */
    GHashTable *by_keys;  /* an rh_node_keys in its one spelling, as bytes -> the node */
} giver;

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

static bool make_node(giver *state, rh_node_keys keys, const rh_host *host, int number, const rh_node **node,
                      GError **error) {
    for (guint i = 0; i < state->steps->len; i++) {
        const rh_host_step *step = &g_array_index(state->steps, rh_host_step, i);
        if (rh_host_step_names(step, number) &&
            !rh_node_edit_apply(step->edit, &keys, host->name, state->notes, error))
            return false;
    }
    g_autoptr(GError) problem = NULL;
    if (!rh_node_keys_check(&keys, host->cores, &(rh_node_key){0}, &problem))
        return rh_refuse(error, OPTION, "on host '%.100s', %s", host->name, problem->message);
    *node = rh_node_keys_count(&keys) > 0 ? shared_node(state, &keys) : NULL;
    return true;
}

static bool find_node(giver *state, const rh_node_keys *keys, const rh_host *host, int number,
                      const rh_node **node, GError **error) {
    GByteArray *facts = g_byte_array_new();
    g_byte_array_append(facts, (const guint8 *)keys, sizeof *keys);
    g_byte_array_append(facts, (const guint8 *)&host->cores, sizeof host->cores);
    for (guint i = 0; i < state->steps->len; i++) {
        guint8 is_named = rh_host_step_names(&g_array_index(state->steps, rh_host_step, i), number);
        g_byte_array_append(facts, &is_named, 1);
    }
    g_autoptr(GBytes) cause = g_byte_array_free_to_bytes(facts);
    if (g_hash_table_lookup_extended(state->by_cause, cause, NULL, (void **)node))
        return true;
    if (!make_node(state, *keys, host, number, node, error))
        return false;
    g_hash_table_insert(state->by_cause, g_bytes_ref(cause), (void *)*node);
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
    GArray *steps = rh_host_steps_new();
    for (guint i = 0; edits != NULL && i < edits->len; i++) {
        const rh_node_edit *edit = &g_array_index(edits, rh_node_edit, i);
        rh_host_step step = {edit,
                             edit->text,
                             edit->pattern,
                             (int)edit->key,
                             .is_value = edit->value != NULL,
                             .is_noted_by_setup = true};
        g_array_append_val(steps, step);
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
    if (!rh_host_steps_order(steps, machine, notes, error))
        return false;
    g_autoptr(GHashTable) by_cause = new_table_by_bytes();
    g_autoptr(GHashTable) by_keys = new_table_by_bytes();
    giver state = {machine, notes, steps, by_cause, by_keys};
    bool may_differ = nodes->exceptions != NULL ||
                      (steps->len > 0 && g_array_index(steps, rh_host_step, steps->len - 1).pattern != NULL);
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(machine, &count);
    const rh_node *node = NULL;
    for (int host = 0; host < count; host++) {
        const rh_node_keys *own =
            nodes->exceptions != NULL ? g_hash_table_lookup(nodes->exceptions, hosts[host].name) : NULL;
        bool is_as_before = host > 0 && !may_differ && hosts[host].cores == hosts[host - 1].cores;
        if (!is_as_before &&
            !find_node(&state, own != NULL ? own : &nodes->keys, &hosts[host], host, &node, error))
            return false;
        rh_machine_set_node(machine, host, node);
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
