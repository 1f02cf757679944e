/* What the reports share. */
#ifndef RH_REPORT_PLAIN_H
#define RH_REPORT_PLAIN_H

#include "base/notes.h"

#include <jansson.h>

static inline const char *rh_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* An indented line that starts with its label. */
void rh_add_row(GString *text, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The row that states the options, unless there are none. */
void rh_add_options_row(GString *text, const char *options);

/* Rows that are each a GStrv, in columns. The first `left` are flush left, as is the last. */
void rh_add_table(GString *text, const GPtrArray *rows, guint left);

/* A text as a cell of CSV, and a comma. */
void rh_add_csv_cell(GString *csv, const char *text);

/* Lines of at most 100 columns, each after `indent`. */
void rh_add_wrapped(GString *text, const char *indent, const char *words);

/* These return a new reference. A text may have any bytes, and NULL gives null. */
json_t *rh_json_text(const char *text);
json_t *rh_json_notes(const rh_notes *notes);

typedef struct {
    const char *name;
    json_t *value;
} rh_json_field;

/* As text, for g_free. Takes the reference. */
char *rh_json_dump(json_t *json);

/* An object, and the same as text for g_free. They take the values' references. A field whose value is NULL
 * is left out. */
json_t *rh_json_object(const rh_json_field *fields, size_t count);
char *rh_json_document(const rh_json_field *fields, size_t count);

#endif
