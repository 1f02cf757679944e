/* A platform's XML, parsed with libxml2. Nothing is fetched, and no entity is expanded. */
#ifndef RH_PLATFORM_DOCUMENT_H
#define RH_PLATFORM_DOCUMENT_H

#include "base/error.h"

#include <libxml/tree.h>

#define RH_XML_PROLOGUE \
    "<?xml version=\"1.0\"?><!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">"

/* It owns its text and its tree. */
typedef struct {
    const char *name; /* interned */
    char *text;
    /* Where each line starts, and then where the text ends. NULL for generated text, whose lines would mean
     * nothing to the user. */
    GPtrArray *lines;
    uint64_t skipped_lines; /* blank ones before the XML declaration, which libxml2 would refuse */
    xmlDoc *tree;
} rh_document;

/* After each of these two the document needs clearing, even on error. */
bool rh_document_parse(rh_document *document, const char *path, GBytes *bytes, GError **error);

/* Takes over `text`. */
bool rh_document_parse_generated(rh_document *document, const char *name, char *text, GError **error);
void rh_document_clear(rh_document *document);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_document, rh_document_clear)

/* Of an element's opening '<', or of one of its attributes if `attribute` is not NULL. */
rh_place rh_document_place(const rh_document *document, const xmlNode *element, const char *attribute);

/* For SimGrid's parser, which is stricter than XML. Each element keeps its line. The caller frees the text.
 */
char *rh_document_write(const rh_document *document);

/* Every element, parents first. */
void rh_document_visit(rh_document *document, void (*visit)(xmlNode *element, void *context), void *context);

static inline const char *rh_element_name(const xmlNode *element) {
    return (const char *)element->name;
}

bool rh_element_is(const xmlNode *element, const char *name);
bool rh_element_is_zone(const xmlNode *element);

/* Whether the attribute is there, and not empty. */
bool rh_has_attribute(const xmlNode *element, const char *name);

/* NULL if the attribute is absent. The value lasts until it is next set. */
const char *rh_attribute(const xmlNode *element, const char *name);
void rh_set_attribute(xmlNode *element, const char *name, const char *value);

#endif
