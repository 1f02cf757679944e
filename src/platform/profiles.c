#include "platform/profiles.h"

#include "platform/profile_text.h"

/* The attribute that names a kind's file, and the kind of its <trace_connect>. */
static const struct {
    const char *attribute, *connection;
} KINDS[RH_PROFILE_KIND_COUNT] = {
    [RH_PROFILE_SPEED] = {"speed_file", "SPEED"},
    [RH_PROFILE_HOST_STATE] = {"state_file", "HOST_AVAIL"},
    [RH_PROFILE_BANDWIDTH] = {"bandwidth_file", "BANDWIDTH"},
    [RH_PROFILE_LATENCY] = {"latency_file", "LATENCY"},
    [RH_PROFILE_LINK_STATE] = {"state_file", "LINK_AVAIL"},
};

static const char OLD_SPEED_FILE[] = "availability_file";

typedef struct {
    rh_profiles *profiles;
    const rh_document *document;
    rh_inputs *inputs;
    rh_notes *notes;
    GHashTable *traces; /* from a <trace>'s id to the element */
    GHashTable *read;   /* from an interned path, or a <trace>, to its function */
    GHashTable *states; /* from such a function to its form for a state */
    guint values;       /* in all that have been read */
    GError *failure;
} reader;

void rh_profiles_init(rh_profiles *profiles) {
    *profiles = (rh_profiles){g_ptr_array_new_with_free_func(g_free),
                              g_ptr_array_new_with_free_func((GDestroyNotify)rh_step_function_free),
                              g_array_new(FALSE, FALSE, sizeof(rh_profile)), NULL};
}

void rh_profiles_clear(rh_profiles *profiles) {
    g_clear_pointer(&profiles->paths, g_ptr_array_unref);
    g_clear_pointer(&profiles->functions, g_ptr_array_unref);
    g_clear_pointer(&profiles->list, g_array_unref);
}

/* Thousands of hosts may name one profile, so each is kept under its source. */
static const rh_step_function *parse(reader *in, const void *source, const char *text, rh_place start,
                                     double period) {
    rh_step_function *values = rh_profile_parse(text, start, period, in->values, in->notes, &in->failure);
    g_hash_table_insert(in->read, (void *)source, values);
    if (values != NULL) {
        g_ptr_array_add(in->profiles->functions, values);
        in->values += values->jumps->len;
    }
    return values;
}

/* The grammar has put each file's path from the root. SimGrid's back end reads the file again by itself. */
static const rh_step_function *read_file(reader *in, const char *from_root) {
    g_autofree char *whole = g_strconcat("/", from_root, NULL);
    const char *path = g_intern_string(whole);
    if (g_hash_table_contains(in->read, path))
        return g_hash_table_lookup(in->read, path);
    g_autoptr(GBytes) kept = rh_input_read(in->inputs, path, &in->failure);
    g_autoptr(GBytes) on_disk = kept != NULL ? rh_input_read_afresh(path, &in->failure) : NULL;
    if (on_disk == NULL)
        return NULL;
    if (!g_bytes_equal(kept, on_disk))
        (void)rh_refuse(&in->failure, ((rh_place){path, 0}),
                        "the profile has changed since the first simulation read it");
    g_autofree char *text = g_strndup(g_bytes_get_data(kept, NULL), g_bytes_get_size(kept));
    return parse(in, path, text != NULL ? text : "", (rh_place){path, 1}, 0);
}

/* As in SimGrid, the periodicity of a <trace> does not apply to its file. */
static const rh_step_function *read_trace(reader *in, const xmlNode *trace) {
    if (rh_has_attribute(trace, "file"))
        return read_file(in, rh_attribute(trace, "file"));
    if (g_hash_table_contains(in->read, trace))
        return g_hash_table_lookup(in->read, trace);
    xmlChar *text = xmlNodeGetContent(trace);
    const rh_step_function *values =
        parse(in, trace, (const char *)text, rh_document_place(in->document, trace, NULL),
              g_ascii_strtod(rh_attribute(trace, "periodicity"), NULL));
    xmlFree(text);
    return values;
}

static const rh_step_function *as_state(reader *in, const rh_step_function *values) {
    rh_step_function *state = g_hash_table_lookup(in->states, values);
    if (state != NULL)
        return state;
    g_ptr_array_add(in->profiles->functions, state = rh_step_function_new(1));
    g_hash_table_insert(in->states, (void *)values, state);
    state->period = values->period;
    for (guint i = 0; i < values->jumps->len; i++) {
        const rh_jump *jump = &g_array_index(values->jumps, rh_jump, i);
        rh_step_function_add(state, jump->time, jump->value > 0);
    }
    return state;
}

static bool stops_for_good(const rh_step_function *speed) {
    if (speed->period == 0 || speed->jumps->len == 0)
        return rh_step_function_last(speed) == 0;
    double first = g_array_index(speed->jumps, rh_jump, 0).time;
    return rh_step_function_area(speed, first + speed->period) == rh_step_function_area(speed, first);
}

/* The values are NULL after an error, and if they are random. */
static void add_profile(reader *in, rh_profile_kind kind, const char *element, const rh_step_function *values,
                        const xmlNode *cause) {
    const char **need = &in->profiles->need_simgrid_for;
    if (values == NULL) {
        *need = "stochastic profiles";
        return;
    }
    if (kind == RH_PROFILE_HOST_STATE || kind == RH_PROFILE_LINK_STATE)
        values = as_state(in, values);
    bool stalls = kind == RH_PROFILE_SPEED
                      ? stops_for_good(values)
                      : kind == RH_PROFILE_BANDWIDTH && rh_step_function_next_zero(values, 0) < G_MAXDOUBLE;
    rh_profile profile = {kind, g_intern_string(element), values, {in->document->name, 0}};
    if (rh_element_is(cause, "trace_connect"))
        profile.place = rh_document_place(in->document, cause, NULL);
    if (stalls)
        *need = "a profile's bandwidth of 0, or a speed that stays 0";
    else
        g_array_append_val(in->profiles->list, profile);
}

static void connect_trace(reader *in, const xmlNode *connection) {
    const xmlNode *trace = g_hash_table_lookup(in->traces, rh_attribute(connection, "trace"));
    const char *named =
        rh_has_attribute(connection, "kind") ? rh_attribute(connection, "kind") : "HOST_AVAIL";
    rh_profile_kind kind = 0;
    while (kind + 1 < RH_PROFILE_KIND_COUNT && !g_str_equal(KINDS[kind].connection, named))
        kind++;
    if (trace == NULL)
        (void)rh_refuse(&in->failure, rh_document_place(in->document, connection, "trace"),
                        "no <trace> '%.100s' is declared above", rh_attribute(connection, "trace"));
    else
        add_profile(in, kind, rh_attribute(connection, "element"), read_trace(in, trace), connection);
}

static void read_element(xmlNode *element, void *context) {
    reader *in = context;
    for (const xmlAttr *attribute = element->properties; attribute != NULL; attribute = attribute->next) {
        const char *name = (const char *)attribute->name;
        if (!g_str_has_suffix(name, "file") || !rh_has_attribute(element, name))
            continue;
        g_ptr_array_add(in->profiles->paths, g_strconcat("/", rh_attribute(element, name), NULL));
        rh_profile_kind kind = rh_has_attribute(element, "speed") ? RH_PROFILE_SPEED : RH_PROFILE_BANDWIDTH;
        while (kind < RH_PROFILE_KIND_COUNT && !g_str_equal(KINDS[kind].attribute, name) &&
               !g_str_equal(name, OLD_SPEED_FILE))
            kind++;
        if (kind < RH_PROFILE_KIND_COUNT && in->failure == NULL)
            add_profile(in, kind, rh_attribute(element, "id"), read_file(in, rh_attribute(element, name)),
                        element);
    }
    if (rh_element_is(element, "trace") && in->failure == NULL) {
        read_trace(in, element);
        g_hash_table_insert(in->traces, (void *)rh_attribute(element, "id"), element);
    }
    if (rh_element_is(element, "trace_connect") && in->failure == NULL)
        connect_trace(in, element);
}

bool rh_profiles_read(rh_profiles *profiles, rh_document *document, rh_inputs *inputs, rh_notes *notes,
                      GError **error) {
    g_autoptr(GHashTable) traces = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) states = g_hash_table_new(NULL, NULL);
    reader in = {profiles, document, inputs, notes, traces, read, states, 0, NULL};
    rh_document_visit(document, read_element, &in);
    if (in.failure != NULL)
        g_propagate_error(error, in.failure);
    return in.failure == NULL;
}

static void drop_from(xmlNode *element, void *unused) {
    for (rh_profile_kind kind = 0; kind < RH_PROFILE_KIND_COUNT; kind++)
        xmlUnsetProp(element, (const xmlChar *)KINDS[kind].attribute);
    xmlUnsetProp(element, (const xmlChar *)OLD_SPEED_FILE);
    for (xmlNode *child = xmlFirstElementChild(element), *next = NULL; child != NULL; child = next) {
        next = xmlNextElementSibling(child);
        if (rh_element_is(child, "trace") || rh_element_is(child, "trace_connect")) {
            xmlUnlinkNode(child);
            xmlFreeNode(child);
        }
    }
}

void rh_document_drop_profiles(rh_document *document) {
    rh_document_visit(document, drop_from, NULL);
}
