#include "platform/upgrade.h"

#include "base/quantity.h"

static void drop_if(xmlNode *element, const char *attribute, bool is_default) {
    if (is_default)
        xmlUnsetProp(element, (const xmlChar *)attribute);
}

static void upgrade(xmlNode *element, void *unused) {
    const char *power = rh_attribute(element, "power");
    const char *availability = rh_attribute(element, "availability");
    double share = 0;
    if (power != NULL && rh_attribute(element, "speed") == NULL) {
        rh_set_attribute(element, "speed", power);
        drop_if(element, "power", true);
    }
    if (g_strcmp0(rh_attribute(element, "kind"), "POWER") == 0)
        rh_set_attribute(element, "kind", "SPEED");
    drop_if(element, "state", g_strcmp0(rh_attribute(element, "state"), "ON") == 0);
    drop_if(element, "availability",
            availability != NULL && rh_parse_number(availability, &share) && share == 1);
}

void rh_document_upgrade(rh_document *document, rh_notes *notes) {
    xmlNode *root = xmlDocGetRootElement(document->tree);
    const char *written = rh_attribute(root, "version");
    double version = 0;
    if (written == NULL || !rh_parse_number(written, &version) || version != 3)
        return;
    rh_note(notes, rh_document_place(document, root, "version"),
            "version 3 is read as 4.1, with 'power' as 'speed'; 'rehearse platform FILE -o NEW.xml' writes "
            "it so");
    rh_set_attribute(root, "version", "4.1");
    rh_document_visit(document, upgrade, NULL);
}
