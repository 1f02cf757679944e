/* The cells of a line of CSV, as spreadsheets write it. */
#ifndef RH_BASE_CSV_H
#define RH_BASE_CSV_H

#include "base/error.h"

/* What stands around empty cells. */
#define RH_CSV_FILLING ",; \t\""

/* Whether it holds no cell: an empty row, or the line in which Excel names the separator. */
bool rh_csv_is_blank(const char *line);

/* That of a line of headings: a semicolon or a tab if it has one, and otherwise a comma. */
char rh_csv_separator(const char *headings);

/* Without their quotes, and without blanks around them. For g_strfreev; NULL on error. */
char **rh_csv_cells(const char *line, char separator, rh_place place, GError **error);

#endif
