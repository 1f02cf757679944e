#include "report/page.h"

#include "base/texts.h"

#include <string.h>

enum {
    CAPTION_MARGIN = 12,
    CAPTION_LETTER_WIDTH = 7, /* of a monospaced font of 11 pixels, rounded up */
    CAPTION_LINE_HEIGHT = 15,
};

#define PAGE_START "<!DOCTYPE html>"

/* In a narrow window a picture shrinks only to this share, where its text can still be read. Then it scrolls.
 */
static const double LEAST_SCALE = 0.85;

/* GLib writes a control character as a reference, as in &#x1;, but XML forbids even that. */
static void append_allowed(GString *page, const char *markup) {
    for (const char *at = markup; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool is_control = g_str_has_prefix(at, "&#x");
        g_string_append_unichar(page, is_control || letter == 0xFFFE || letter == 0xFFFF ? 0xFFFD : letter);
        at = is_control ? strchr(at, ';') : at;
    }
}

void rh_add_markup(GString *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(escaped, -1);
    append_allowed(page, valid);
}

static void add_lines(GString *page, const char *tag, const char *const *lines) {
    g_autofree char *text = g_strjoinv("\n", (char **)lines);
    g_string_append_printf(page, "<%s>\n%s\n</%s>\n", tag, text, tag);
}

GString *rh_page_begin(const char *title) {
    GString *page = g_string_new(NULL);
    rh_add_markup(page,
                  PAGE_START
                  "\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
                  "<meta name='viewport' content='width=device-width, initial-scale=1'>\n<title>%s</title>\n",
                  title);
    add_lines(page, "style", rh_page_css);
    rh_add_markup(page, "</head>\n<body>\n<h1>%s</h1>\n", title);
    return page;
}

void rh_page_add_options(GString *page, const char *options) {
    if (*options != '\0')
        rh_add_markup(page, "<p class='aside'>Options: <code>%s</code></p>\n", options);
}

void rh_page_add_notes(GString *page, const rh_notes *notes) {
    for (size_t i = 0; i < rh_notes_count(notes); i++) {
        g_autofree char *note = rh_notes_text(notes, i);
        rh_add_markup(page, "<p class='aside'>Note: %s</p>\n", note);
    }
}

void rh_page_add_script(GString *page, const char *const *script) {
    add_lines(page, "script", script);
}

void rh_page_add_cells(GString *page, char **cells, bool are_headings) {
    for (char **cell = cells; *cell != NULL; cell++)
        rh_add_markup(page, are_headings ? "<th>%s</th>" : "<td>%s</td>", *cell);
}

void rh_page_add_data(GString *page, json_t *data) {
    g_autofree char *json = json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(10));
    json_decref(data);
    /* A name must not end the element. */
    g_auto(GStrv) pieces = g_strsplit(json, "<", -1);
    g_autofree char *text = g_strjoinv("\\u003c", pieces);
    g_string_append_printf(page, "<script id='data' type='application/json'>%s</script>\n", text);
}

char *rh_page_end(GString *page) {
    return g_string_free(g_string_append(page, "</body>\n</html>\n"), FALSE);
}

static bool is_page(const GString *text) {
    return strncmp(text->str, PAGE_START, strlen(PAGE_START)) == 0;
}

void rh_svg_end(GString *page) {
    g_string_append(page, is_page(page) ? "</svg></figure>\n" : "</svg>\n");
}

void rh_svg_begin(GString *page, int width, int height, const char *title) {
    if (is_page(page))
        rh_add_markup(page, "<figure><svg style='min-width:%.0fpx' ", LEAST_SCALE * width);
    else
        g_string_append(page, "<svg ");
    rh_add_markup(page,
                  "xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
                  "role='img' aria-label='%s' "
                  "font-family='Helvetica, Arial, sans-serif' font-size='13' fill='#222'>\n<rect width='%d' "
                  "height='%d' fill='#fff'/>\n",
                  width, height, width, height, title, width, height);
}

/* Breaks before an option where it can. For g_ptr_array_unref. */
static GPtrArray *wrap_caption(const char *options, glong columns) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *valid = g_utf8_make_valid(options, -1);
    g_autofree char *caption = g_strconcat("Options: ", valid, NULL);
    for (const char *start = caption; *start != '\0';) {
        const char *end = g_utf8_offset_to_pointer(start, MIN(columns, g_utf8_strlen(start, -1)));
        const char *option = *end != '\0' ? g_strrstr_len(start + 1, end - start - 1, " --") : NULL;
        end = option != NULL ? option : end;
        g_ptr_array_add(lines, g_strndup(start, (gsize)(end - start)));
        start = end + (option != NULL);
    }
    return lines;
}

void rh_svg_begin_with_options(GString *page, int width, int height, const char *title, const char *options) {
    if (options == NULL || *options == '\0') {
        rh_svg_begin(page, width, height, title);
        return;
    }
    g_autoptr(GPtrArray) lines =
        wrap_caption(options, MAX(2, (width - 2 * CAPTION_MARGIN) / CAPTION_LETTER_WIDTH));
    rh_svg_begin(page, width, height + (int)lines->len * CAPTION_LINE_HEIGHT + CAPTION_MARGIN, title);
    for (guint i = 0; i < lines->len; i++)
        rh_add_markup(
            page, "<text x='%d' y='%d' font-family='monospace' font-size='11' fill='#555'>%s</text>\n",
            CAPTION_MARGIN, height + (int)(i + 1) * CAPTION_LINE_HEIGHT, (const char *)lines->pdata[i]);
}

const char *rh_color(int index) {
    static const char *const COLORS[] = {"#1f6fb2", "#d9600f", "#2a8f4f", "#c23055", "#7a52b3",
                                         "#0f8b93", "#96642d", "#b8439f", "#6d7f12", "#5a6672"};
    return COLORS[(size_t)index % G_N_ELEMENTS(COLORS)];
}
