#include "report/plain.h"

#include <string.h>

void rh_add_row(GString *text, const char *label, const char *format, ...) {
    g_string_append_printf(text, "  %-14s ", label);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
    g_string_append_c(text, '\n');
}

/* A spreadsheet would take some texts for formulas. */
void rh_add_csv_cell(GString *csv, const char *text) {
    g_autoptr(GString) cell = g_string_new(text);
    if (cell->len > 0 && strchr("=+-@\t\r", cell->str[0]) != NULL)
        g_string_prepend_c(cell, '\'');
    g_string_replace(cell, "\"", "\"\"", 0);
    const char *quote = strpbrk(cell->str, ",;\"\r\n") != NULL ? "\"" : "";
    g_string_append_printf(csv, "%s%s%s,", quote, cell->str, quote);
}

void rh_add_options_row(GString *text, const char *options) {
    if (*options != '\0')
        rh_add_row(text, "Options", "%s", options);
}

void rh_add_wrapped(GString *text, const char *indent, const char *words) {
    const size_t room = 100 - strlen(indent);
    while (*words != '\0') {
        size_t length = strlen(words);
        const char *blank = length > room ? memrchr(words, ' ', room + 1) : NULL;
        length = blank != NULL ? (size_t)(blank - words) : length;
        g_string_append_printf(text, "%s%.*s\n", indent, (int)length, words);
        words += length + (blank != NULL);
    }
}

json_t *rh_json_text(const char *text) {
    g_autofree char *valid = text != NULL ? g_utf8_make_valid(text, -1) : NULL;
    return valid != NULL ? json_string(valid) : json_null();
}

json_t *rh_json_notes(const rh_notes *notes) {
    json_t *list = json_array();
    for (size_t i = 0; i < rh_notes_count(notes); i++) {
        g_autofree char *text = rh_notes_text(notes, i);
        json_array_append_new(list, rh_json_text(text));
    }
    return list;
}

char *rh_json_dump(json_t *json) {
    g_autofree char *text = json_dumps(json, JSON_INDENT(2));
    json_decref(json);
    return g_strconcat(text, "\n", NULL);
}

json_t *rh_json_object(const rh_json_field *fields, size_t count) {
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(object, fields[i].name, fields[i].value);
    return object;
}

char *rh_json_document(const rh_json_field *fields, size_t count) {
    return rh_json_dump(rh_json_object(fields, count));
}

void rh_add_table(GString *text, const GPtrArray *rows, guint left) {
    guint last = g_strv_length(rows->pdata[0]) - 1;
    int *widths = g_new0(int, last);
    for (guint row = 0; row < rows->len; row++) {
        for (guint column = 0; column < last; column++)
            widths[column] = MAX(widths[column], (int)strlen(((char **)rows->pdata[row])[column]));
    }
    for (guint row = 0; row < rows->len; row++) {
        char **cells = rows->pdata[row];
        for (guint column = 0; column < last; column++)
            g_string_append_printf(text, "%*s  ", column < left ? -widths[column] : widths[column],
                                   cells[column]);
        g_string_append(text, cells[last]);
        while (text->len > 0 && text->str[text->len - 1] == ' ')
            g_string_truncate(text, text->len - 1);
        g_string_append_c(text, '\n');
    }
    g_free(widths);
}
