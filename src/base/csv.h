/* The cells of a line of CSV, as spreadsheets write it. */
#ifndef RH_BASE_CSV_H
#define RH_BASE_CSV_H

#include "base/error.h"

/* That of a line of headings: a semicolon or a tab if it has one, and otherwise a comma. */
char rh_csv_separator(const char *headings);

/* Without their quotes, and without blanks around them. For g_strfreev; NULL on error. */
char **rh_csv_cells(const char *line, char separator, rh_place place, GError **error);

#endif
