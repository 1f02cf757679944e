#include "platform/document.h"

#include "base/lines.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <string.h>

static const char BLANKS[] = " \t\r\n";

typedef struct {
    const rh_document *document;
    xmlParserCtxt *parser;
    GError **error;
    bool failed;
} parsing;

static rh_place place_of_line(const rh_document *document, long line) {
    bool known = document->lines != NULL && line > 0;
    return (rh_place){document->name, known ? (uint64_t)line + document->skipped_lines : 0};
}

/* Faults that smpirun passes over, and from which libxml2 recovers with nothing lost. */
static bool is_harmless(const xmlError *problem) {
    switch (problem->code) {
    case XML_ERR_HYPHEN_IN_COMMENT:
    case XML_ERR_SPACE_REQUIRED:    /* between attributes */
    case XML_ERR_RESERVED_XML_NAME: /* a comment before the declaration */
        return true;
    case XML_ERR_INVALID_CHAR:
        return g_str_has_prefix(problem->message, "Input is not proper UTF-8");
    default:
        return problem->level < XML_ERR_ERROR && problem->code != XML_WAR_UNDECLARED_ENTITY;
    }
}

static void on_error(void *context, const xmlError *problem) {
    parsing *state = context;
    if (is_harmless(problem))
        return;
    state->parser->recovery = false;
    g_autofree char *reason = g_strdelimit(g_strchomp(g_strdup(problem->message)), "\n", ' ');
    rh_place place = place_of_line(state->document, problem->line);
    if (g_str_has_prefix(reason, "Excessive depth"))
        (void)rh_refuse(state->error, place, "elements nest beyond the limit of %u levels",
                        xmlParserMaxDepth);
    else
        (void)rh_refuse(state->error, place, "not well-formed XML: %s", reason);
    state->failed = true;
}

/* After an odd number of dashes, libxml2 misses a comment's end, and would swallow all up to the next one's.
 */
static void on_comment(void *context, const xmlChar *text) {
    xmlParserCtxt *parser = context;
    parsing *state = parser->_private;
    const char *missed_end = strstr((const char *)text, "-->");
    if (missed_end == NULL)
        return;
    long line = parser->input->line;
    for (const char *at = missed_end; *at != '\0'; at++)
        line -= *at == '\n';
    (void)rh_refuse(state->error, place_of_line(state->document, line),
                    "'--->' does not end a comment; put a blank before the last '-->'");
    state->failed = true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libxml2 fixes the signature */
static void on_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content) {
    xmlParserCtxt *parser = context;
    parsing *state = parser->_private;
    (void)rh_refuse(
        state->error, place_of_line(state->document, parser->input->line),
        "the entity '%.60s' is declared, but entities are never expanded; write its value in place",
        (const char *)name);
    state->failed = true;
    xmlStopParser(parser);
}

static bool parse(rh_document *document, size_t bytes, GError **error) {
    const char *start = document->text + rh_byte_order_mark_length(document->text);
    for (; *start != '\0' && strchr(BLANKS, *start) != NULL; start++)
        document->skipped_lines += *start == '\n';
    bytes -= (size_t)(start - document->text);
    if (bytes == 0)
        return rh_refuse(error, place_of_line(document, 0), "the platform file is empty");

    xmlParserCtxt *parser = xmlNewParserCtxt();
    parsing state = {document, parser, error, false};
    parser->_private = &state;
    parser->sax->entityDecl = on_entity;
    parser->sax->comment = on_comment;
    /* Only the SAX1 parser reads on after a missing blank between attributes. It reports to the thread's
     * handler, whose type differs between versions of libxml2 by a const. */
    xmlStructuredErrorFunc other_handler = xmlStructuredError;
    void *other_context = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(&state, (xmlStructuredErrorFunc)on_error);
    document->tree = xmlCtxtReadMemory(parser, start, (int)bytes, NULL, NULL,
                                       XML_PARSE_NONET | XML_PARSE_BIG_LINES | XML_PARSE_NOCDATA |
                                           XML_PARSE_RECOVER | XML_PARSE_SAX1);
    xmlSetStructuredErrorFunc(other_context, other_handler);
    xmlFreeParserCtxt(parser);
    if (document->tree == NULL || xmlDocGetRootElement(document->tree) == NULL)
        return rh_refuse(error, place_of_line(document, 0), "not well-formed XML");
    return !state.failed;
}

static GPtrArray *starts_of_lines(char *text) {
    GPtrArray *starts = g_ptr_array_new();
    g_ptr_array_add(starts, text);
    while (*text != '\0') {
        text += strcspn(text, "\n");
        text += *text == '\n';
        g_ptr_array_add(starts, text);
    }
    return starts;
}

bool rh_document_parse(rh_document *document, const char *path, GBytes *bytes, GError **error) {
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    char *text = g_string_free(g_string_new_len(data, (gssize)size), FALSE);
    *document = (rh_document){.name = g_intern_string(path), .text = text, .lines = starts_of_lines(text)};
    return parse(document, size, error);
}

bool rh_document_parse_generated(rh_document *document, const char *name, char *text, GError **error) {
    *document = (rh_document){.name = g_intern_string(name)};
    document->text = text;
    return parse(document, strlen(text), error);
}

void rh_document_clear(rh_document *document) {
    g_free(document->text);
    g_clear_pointer(&document->lines, g_ptr_array_unref);
    xmlFreeDoc(document->tree);
    *document = (rh_document){0};
}

static bool has_word(const rh_document *document, uint64_t number, const char *before, const char *word,
                     const char *after) {
    const char *line = document->lines->pdata[number - 1];
    const char *end = document->lines->pdata[number];
    for (const char *at = line; (at = g_strstr_len(at, end - at, word)) != NULL; at++) {
        if (strchr(before, at == line ? ' ' : at[-1]) != NULL && strchr(after, at[strlen(word)]) != NULL)
            return true;
    }
    return false;
}

/* libxml2 knows only the line on which a start tag ends, and a cluster's tag often takes several. */
rh_place rh_document_place(const rh_document *document, const xmlNode *element, const char *attribute) {
    rh_place place = place_of_line(document, xmlGetLineNo(element));
    /* In an encoding such as UTF-16, libxml2 finds other lines than these. */
    if (place.line == 0 || place.line >= document->lines->len)
        return place;
    for (uint64_t number = place.line; number > 0; number--) {
        if (has_word(document, number, "<", rh_element_name(element), " \t\r\n/>") ||
            (attribute != NULL && has_word(document, number, BLANKS, attribute, "= ")))
            return (rh_place){place.file, number};
    }
    return place;
}

typedef struct {
    GString *text;
    uint64_t line, skipped_lines;
} writing;

static void write_escaped(GString *text, const char *value) {
    g_autofree char *escaped = g_markup_escape_text(value, -1);
    g_string_append(text, escaped);
}

static void write_element(writing *out, xmlNode *element) {
    for (; out->line < (uint64_t)xmlGetLineNo(element) + out->skipped_lines; out->line++)
        g_string_append_c(out->text, '\n');
    g_string_append_printf(out->text, "<%s", rh_element_name(element));
    for (const xmlAttr *attribute = element->properties; attribute != NULL; attribute = attribute->next) {
        g_string_append_printf(out->text, " %s=\"", (const char *)attribute->name);
        write_escaped(out->text, rh_attribute(element, (const char *)attribute->name));
        g_string_append_c(out->text, '"');
    }
    g_string_append_c(out->text, '>');
    for (xmlNode *child = element->children; child != NULL; child = child->next) {
        if (child->type == XML_ELEMENT_NODE)
            write_element(out, child);
        if (child->type != XML_TEXT_NODE || !rh_element_is(element, "trace"))
            continue;
        write_escaped(out->text, (const char *)child->content);
        for (const xmlChar *letter = child->content; *letter != '\0'; letter++)
            out->line += *letter == '\n';
    }
    g_string_append_printf(out->text, "</%s>", rh_element_name(element));
}

char *rh_document_write(const rh_document *document) {
    writing out = {g_string_new(RH_XML_PROLOGUE), 1, document->skipped_lines};
    write_element(&out, xmlDocGetRootElement(document->tree));
    return g_string_free(g_string_append_c(out.text, '\n'), FALSE);
}

static void visit_tree(xmlNode *element, void (*visit)(xmlNode *, void *), void *context) {
    visit(element, context);
    for (xmlNode *child = xmlFirstElementChild(element); child != NULL; child = xmlNextElementSibling(child))
        visit_tree(child, visit, context);
}

void rh_document_visit(rh_document *document, void (*visit)(xmlNode *element, void *context), void *context) {
    visit_tree(xmlDocGetRootElement(document->tree), visit, context);
}

bool rh_element_is(const xmlNode *element, const char *name) {
    return strcmp(rh_element_name(element), name) == 0;
}

bool rh_element_is_zone(const xmlNode *element) {
    return rh_element_is(element, "zone") || rh_element_is(element, "AS");
}

bool rh_has_attribute(const xmlNode *element, const char *name) {
    const char *value = rh_attribute(element, name);
    return value != NULL && *value != '\0';
}

const char *rh_attribute(const xmlNode *element, const char *name) {
    for (const xmlAttr *attribute = element->properties; attribute != NULL; attribute = attribute->next) {
        if (strcmp((const char *)attribute->name, name) != 0)
            continue;
        const xmlNode *value = attribute->children;
        return value != NULL && value->content != NULL ? (const char *)value->content : "";
    }
    return NULL;
}

void rh_set_attribute(xmlNode *element, const char *name, const char *value) {
    xmlSetProp(element, (const xmlChar *)name, (const xmlChar *)value);
}
