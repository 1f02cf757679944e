/* Stored sweeps hold these checksums. So what is hashed, and its order, must stay the same for inputs that
 * give the same result. Hash a new kind of input only when it is there. */
#include "api/sweep/checksum.h"

#include "platform/spec_edits.h"
#include "sim/nodes/nodes.h"

/* A zero ends each input, even one that is absent. */
static void add_bytes(GChecksum *checksum, const void *bytes, size_t count) {
    if (count > 0)
        g_checksum_update(checksum, bytes, (gssize)count);
    g_checksum_update(checksum, (const guchar *)"", 1);
}

static void add_contents(GChecksum *checksum, GBytes *contents) {
    gsize count = 0;
    const void *bytes = contents != NULL ? g_bytes_get_data(contents, &count) : NULL;
    add_bytes(checksum, bytes, count);
}

static void add_file(GChecksum *checksum, const rh_setup *setup, const char *path) {
    g_autoptr(GError) unread = NULL;
    add_contents(checksum, path != NULL ? rh_inputs_read(setup->inputs, path, &unread) : NULL);
}

static void add_keys(GChecksum *checksum, const rh_config *config) {
    for (guint i = 0; i < config->given->len; i++) {
        const rh_given_key *given = rh_config_given(config, i);
        if (!(given->key->traits & RH_KEY_SHAPES))
            continue;
        g_autofree char *text = rh_given_text(given);
        bool is_spec_key = rh_is_platform_key(given->key) && given->part != NULL;
        g_autofree char *line = is_spec_key
                                    ? g_strconcat(text, "\n", NULL)
                                    : g_strdup_printf("%s=%s\n", given->key->name, text != NULL ? text : "");
        g_checksum_update(checksum, (const guchar *)line, -1);
    }
}

/* Earlier releases gave no energy, and left the nodes out where there were profiles. */
static void add_conditions(GChecksum *checksum, const rh_scenario *scenario) {
    const rh_conditions *conditions = &scenario->conditions;
    for (guint i = 0; i < conditions->noise_sources->len; i++) {
        const rh_step_function *measured =
            g_array_index(conditions->noise_sources, rh_noise_source, i).measured;
        if (measured != NULL) {
            add_bytes(checksum, measured->jumps->data, measured->jumps->len * sizeof(rh_jump));
            add_bytes(checksum, &measured->period, sizeof measured->period);
        }
    }
    if (rh_machine_power(scenario->machine) != NULL)
        g_checksum_update(checksum, (const guchar *)"energy", -1);
    if ((conditions->hosts != NULL || conditions->changes_links) && rh_scenario_has_nodes(scenario))
        g_checksum_update(checksum, (const guchar *)"nodes", -1);
}

char *rh_checksum_of_inputs(const rh_setup *setup, const char *trace_digest) {
    const rh_algorithms *algorithms = &setup->algorithms;
    const GString *rules = algorithms->rules_text;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)trace_digest, -1);
    add_keys(checksum, &setup->config);
    add_file(checksum, setup, setup->platform.is_file ? setup->options.platform : NULL);
    add_file(checksum, setup, setup->options.placement.hostfile);
    add_bytes(checksum, rules != NULL ? rules->str : NULL, rules != NULL ? rules->len : 0);
    for (guint i = 0; i < algorithms->objects->len; i++)
        add_contents(checksum, algorithms->objects->pdata[i]);
    for (guint i = 0; i < setup->platform.profiles.paths->len; i++)
        add_file(checksum, setup, setup->platform.profiles.paths->pdata[i]);
    const char *node_file = rh_node_file_of(setup->options.platform, setup->options.spec_edits);
    if (node_file != NULL)
        add_file(checksum, setup, node_file);
    add_conditions(checksum, &setup->scenario);
    bool has_sweeps_speed = setup->scenario.recorded_speed != setup->options.recorded_speed;
    if (has_sweeps_speed)
        g_checksum_update(checksum, (const guchar *)rh_format_exactly(setup->scenario.recorded_speed).text,
                          -1);
    return g_strdup(g_checksum_get_string(checksum));
}

char *rh_checksum_of_fixed_platform(const rh_setup *setup) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GArray) no_edits = g_array_new(FALSE, FALSE, sizeof(rh_spec_edit));
    for (guint i = 0; i < setup->config.given->len; i++) {
        const rh_given_key *given = rh_config_given(&setup->config, i);
        if (given->key->group != RH_PLATFORM_KEYS || given->is_varied ||
            rh_config_is_replaced(&setup->config, i))
            continue;
        g_autofree char *line = g_strdup_printf("%s=%s\n", given->key->name, given->value);
        g_checksum_update(checksum, (const guchar *)line, -1);
        if (given->key->traits & RH_KEY_INPUT)
            add_file(checksum, setup, given->value);
        if (rh_is_platform_key(given->key))
            add_file(checksum, setup, rh_node_file_of(given->value, no_edits));
    }
    return g_strdup(g_checksum_get_string(checksum));
}

char *rh_checksum_with_model(const char *inputs) {
    g_autofree char *text = g_strdup_printf("%s model %d", inputs, RH_MODEL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}
