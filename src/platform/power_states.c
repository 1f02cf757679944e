#include "platform/power_states.h"

#include "base/limits.h"
#include "base/spelling.h"
#include "base/units.h"
#include "platform/grammar.h"
#include "platform/node_xml.h"
#include "platform/typing.h"

static bool read_watts(char *text, double *watts) {
    static const rh_unit_scale UNITS[] = {{"", 1}, {"W", 1}, {"kW", 1e3}, {NULL, 0}};
    char *unit = (char *)rh_take_decimal(g_strstrip(text), watts);
    double scale = unit != NULL ? rh_scale_of(g_strchug(unit), UNITS) : 0;
    *watts *= scale;
    return scale > 0 && *watts >= 0 && *watts <= RH_MAX_QUANTITY;
}

bool rh_power_parse(rh_power *power, const char *text, const char *what, rh_place place, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ":", -1);
    guint count = g_strv_length(parts);
    double watts[3] = {0};
    bool is_sound = count == 2 || count == 3;
    for (guint i = 0; is_sound && i < count; i++)
        is_sound = read_watts(parts[i], &watts[i]);
    if (!is_sound)
        return rh_refuse(error, place,
                         "%s is '%.60s'; it takes the watts of a host as IDLE:BUSY, as in 90:350", what,
                         text) ||
               rh_explain_number(text, error);
    *power = (rh_power){watts[0], watts[count - 2], watts[count - 1], .is_given = true};
    return power->busy >= power->idle ||
           rh_refuse(error, place, "%s is '%.60s', so a busy host would draw less than an idle one", what,
                     text);
}

typedef struct {
    GHashTable *by_host;
    rh_document *document;
    rh_notes *notes;
    GError *failure;
} reader;

/* NULL if the element has none. */
static const xmlNode *property_of(const xmlNode *element, const char *id) {
    for (xmlNode *child = xmlFirstElementChild((xmlNode *)element); child != NULL;
         child = xmlNextElementSibling(child)) {
        if (rh_element_is(child, "prop") && rh_same_name(rh_attribute(child, "id"), id))
            return child;
    }
    return NULL;
}

static void read_power(reader *in, rh_power *power, const xmlNode *property, const char *text) {
    g_autoptr(GError) problem = NULL;
    if (!rh_power_parse(power, text, rh_attribute(property, "id"), RH_NOWHERE, &problem))
        (void)rh_refuse_element(&in->failure, in->document, property, "value", "%s", problem->message);
}

static void read_wattages(reader *in, rh_power_states *host, const xmlNode *property) {
    g_auto(GStrv) wattages = g_strsplit(rh_attribute(property, "value"), ",", -1);
    if (g_strv_length(wattages) != host->count)
        (void)rh_refuse_element(&in->failure, in->document, property, "value",
                                "wattage_per_state needs an entry for each of the %u speeds, and has %u",
                                host->count, g_strv_length(wattages));
    for (guint i = 0; i < host->count && in->failure == NULL; i++) {
        read_power(in, &host->states[i].power, property, wattages[i]);
        host->states[i].power.is_simgrids = true;
    }
}

static double read_off(reader *in, const xmlNode *property) {
    g_autofree char *text = g_strdup(property != NULL ? rh_attribute(property, "value") : "0");
    double watts = 0;
    if (!read_watts(text, &watts))
        (void)rh_refuse_element(&in->failure, in->document, property, "value",
                                "wattage_off is '%.60s'; it takes a number of watts", text);
    return watts;
}

/* `watts` is the innermost such property, or NULL. SimGrid's own wattage wins over it. */
static void read_hosts(reader *in, const xmlNode *element, const xmlNode *watts) {
    g_auto(GStrv) speeds = g_strsplit(rh_attribute(element, "speed"), ",", -1);
    const xmlNode *wattages = property_of(element, "wattage_per_state");
    guint count = g_strv_length(speeds);
    if (count == 1 && wattages == NULL && watts == NULL)
        return;
    rh_power_states *host = g_rc_box_alloc0(sizeof *host + count * sizeof(rh_power_state));
    host->count = count;
    host->chosen = rh_has_attribute(element, "pstate")
                       ? (guint)g_ascii_strtoull(rh_attribute(element, "pstate"), NULL, 10)
                       : 0;
    if (wattages != NULL)
        read_wattages(in, host, wattages);
    else if (watts != NULL)
        read_power(in, &host->states[host->chosen].power, watts, rh_attribute(watts, "value"));
    for (guint i = 0; i < count; i++) {
        host->states[i].speed = g_ascii_strtod(speeds[i], NULL);
        host->states[i].power.off = read_off(in, property_of(element, "wattage_off"));
    }
    g_autoptr(GPtrArray) names = rh_names_of_hosts(element);
    for (guint i = 0; i < names->len; i++)
        g_hash_table_insert(in->by_host, g_strdup(names->pdata[i]), g_rc_box_acquire(host));
    g_rc_box_release(host);
}

static void check_watts(reader *in, const xmlNode *property) {
    const xmlNode *holder = property->parent;
    if (!rh_element_is_zone(holder) && !rh_has_attribute(holder, "speed"))
        (void)rh_refuse_element(&in->failure, in->document, property, NULL,
                                RH_WATTS_PROPERTY
                                " belongs to a <host>, a <cluster> or a <zone>, not to a <%s>",
                                rh_element_name(holder));
    else if (property_of(holder, RH_WATTS_PROPERTY) != property)
        (void)rh_refuse_element(&in->failure, in->document, property, NULL,
                                RH_WATTS_PROPERTY " is given twice");
}

static void check_property(reader *in, const xmlNode *property) {
    const char *id = rh_attribute(property, "id");
    bool is_on_host = rh_has_attribute(property->parent, "speed");
    if (rh_same_name(id, RH_WATTS_PROPERTY))
        check_watts(in, property);
    else if (g_str_equal(id, "wattage_range") || g_str_equal(id, "wifi_watt_values"))
        rh_note(in->notes, (rh_place){in->document->name, 0}, "the energy of links (%s) is not counted", id);
    else if (g_str_equal(id, "watt_per_state") || (g_str_equal(id, "wattage_per_state") && !is_on_host))
        rh_note(in->notes, (rh_place){in->document->name, 0},
                "this %s changes nothing, as in SimGrid; a <host> or a <cluster> takes wattage_per_state",
                id);
}

/* Like the keys of a node, watts comes down from the zones around a host. */
static void read_tree(reader *in, xmlNode *element, const xmlNode *outer_watts) {
    const xmlNode *own_watts = property_of(element, RH_WATTS_PROPERTY);
    const xmlNode *watts = own_watts != NULL ? own_watts : outer_watts;
    if (rh_has_attribute(element, "speed"))
        read_hosts(in, element, watts);
    else if (rh_element_is(element, "prop"))
        check_property(in, element);
    for (xmlNode *child = xmlFirstElementChild(element); child != NULL && in->failure == NULL;
         child = xmlNextElementSibling(child))
        read_tree(in, child, watts);
}

bool rh_power_states_from_xml(GHashTable **by_host, rh_document *document, rh_notes *notes, GError **error) {
    *by_host = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_rc_box_release);
    reader in = {*by_host, document, notes, NULL};
    read_tree(&in, xmlDocGetRootElement(document->tree), NULL);
    if (in.failure != NULL)
        g_propagate_error(error, in.failure);
    return in.failure == NULL;
}

static void give_watts(xmlNode *element, void *watts) {
    if (!rh_has_attribute(element, "speed"))
        return;
    xmlNode *property = xmlNewChild(element, NULL, (const xmlChar *)"prop", NULL);
    rh_set_attribute(property, "id", RH_WATTS_PROPERTY);
    rh_set_attribute(property, "value", watts);
}

void rh_xml_give_watts(rh_document *document, const char *watts) {
    rh_document_visit(document, give_watts, (void *)watts);
}
