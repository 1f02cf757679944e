/* What the HTML pages and SVG pictures share. */
#ifndef RH_REPORT_PAGE_H
#define RH_REPORT_PAGE_H

#include "base/notes.h"

#include <jansson.h>

/* Like printf, but the arguments stay text. Characters that XML forbids become U+FFFD. */
void rh_add_markup(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A page needs no other file. rh_page_end takes the page, and returns its text for g_free. */
GString *rh_page_begin(const char *title);
void rh_page_add_options(GString *page, const char *options); /* nothing if they are empty */
void rh_page_add_notes(GString *page, const rh_notes *notes);
void rh_page_add_cells(GString *page, char **cells, bool are_headings); /* of one row of a table */
void rh_page_add_data(GString *page, json_t *data); /* for its scripts, as #data; takes the reference */
void rh_page_add_script(GString *page, const char *const *script);
char *rh_page_end(GString *page);

/* A picture carries its own styles, so that it can be saved alone. */
void rh_svg_begin(GString *page, int width, int height, const char *title);
void rh_svg_end(GString *page);

/* The same, with the options that shaped the picture in a caption below `height`. They may be NULL or empty.
 */
void rh_svg_begin_with_options(GString *page, int width, int height, const char *title, const char *options);

const char *rh_color(int index);

#endif
