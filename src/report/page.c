#include "report/page.h"

#include "base/texts.h"

void rh_add_markup(GString *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(escaped, -1);
    g_string_append(page, valid);
}

static void add_lines(GString *page, const char *tag, const char *const *lines) {
    g_autofree char *text = g_strjoinv("\n", (char **)lines);
    g_string_append_printf(page, "<%s>\n%s\n</%s>\n", tag, text, tag);
}

GString *rh_page_begin(const char *title) {
    GString *page = g_string_new(NULL);
    rh_add_markup(page,
                  "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
                  "<meta name='viewport' content='width=device-width, initial-scale=1'>\n<title>%s</title>\n",
                  title);
    add_lines(page, "style", rh_page_css);
    rh_add_markup(page, "</head>\n<body>\n<h1>%s</h1>\n", title);
    return page;
}

void rh_page_add_notes(GString *page, const rh_notes *notes) {
    for (size_t i = 0; i < rh_notes_count(notes); i++) {
        g_autofree char *note = rh_notes_text(notes, i);
        rh_add_markup(page, "<p class='aside'>Note: %s</p>\n", note);
    }
}

char *rh_page_end(GString *page, const char *const *script) {
    if (script != NULL)
        add_lines(page, "script", script);
    return g_string_free(g_string_append(page, "</body>\n</html>\n"), FALSE);
}

void rh_svg_begin(GString *page, int width, int height, const char *title) {
    rh_add_markup(page,
                  "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
                  "role='img' aria-label='%s' "
                  "font-family='Helvetica, Arial, sans-serif' font-size='13' fill='#222'>\n<rect width='%d' "
                  "height='%d' fill='#fff'/>\n",
                  width, height, width, height, title, width, height);
}

const char *rh_color(int index) {
    static const char *const COLORS[] = {"#1f6fb2", "#d9600f", "#2a8f4f", "#c23055", "#7a52b3",
                                         "#0f8b93", "#96642d", "#b8439f", "#6d7f12", "#5a6672"};
    return COLORS[(size_t)index % G_N_ELEMENTS(COLORS)];
}
