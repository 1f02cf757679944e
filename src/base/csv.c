#include "base/csv.h"

#include <string.h>

bool rh_csv_is_blank(const char *line) {
    const char *text = line + strspn(line, RH_CSV_FILLING);
    return *text == '\0' || g_ascii_strncasecmp(text, "sep=", strlen("sep=")) == 0;
}

char rh_csv_separator(const char *headings) {
    if (strchr(headings, ';') != NULL)
        return ';';
    return strchr(headings, '\t') != NULL && strchr(headings, ',') == NULL ? '\t' : ',';
}

char **rh_csv_cells(const char *line, char separator, rh_place place, GError **error) {
    g_autoptr(GStrvBuilder) cells = g_strv_builder_new();
    g_autoptr(GString) cell = g_string_new(NULL);
    bool is_quoted = false;
    for (const char *at = line;; at++) {
        if (*at == '\0' && is_quoted) {
            (void)rh_refuse(error, place, "a quote is not closed");
            return NULL;
        }
        if (*at == '\0' || (*at == separator && !is_quoted)) {
            g_strv_builder_add(cells, g_strstrip(cell->str));
            g_string_truncate(cell, 0);
        } else if (*at != '"' || (is_quoted && at[1] == '"')) {
            g_string_append_c(cell, *at);
            at += *at == '"';
        } else {
            is_quoted = !is_quoted;
        }
        if (*at == '\0')
            return g_strv_builder_end(cells);
    }
}
