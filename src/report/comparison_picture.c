/* Time against size, on logarithmic axes. */
#include "report/comparison.h"
#include "report/page.h"

#include <math.h>

enum {
    LEFT = 72,
    TOP = 60,
    PLOT_WIDTH = 660,
    PLOT_HEIGHT = 420,
    LEGEND = LEFT + PLOT_WIDTH + 24,
    WIDTH = LEGEND + 250,
    MOST_SIZE_LABELS = 12,
    LEGEND_ROW = 20,
};

typedef struct {
    GString *page;
    const rh_comparison *comparison;
    double first_size, last_size, least_time, most_time; /* their logarithms */
} plot;

static double x_of(const plot *figure, uint64_t bytes) {
    double span = figure->last_size - figure->first_size;
    return LEFT + 14 +
           (PLOT_WIDTH - 28) * (span > 0 ? (log10((double)MAX(bytes, 1)) - figure->first_size) / span : 0.5);
}

static double y_of(const plot *figure, double seconds) {
    return TOP + PLOT_HEIGHT * (figure->most_time - MAX(log10(seconds), figure->least_time)) /
                     (figure->most_time - figure->least_time);
}

static void take_in(plot *figure, double seconds) {
    if (isfinite(seconds) && seconds > 0) {
        figure->least_time = MIN(figure->least_time, floor(log10(seconds)));
        figure->most_time = MAX(figure->most_time, floor(log10(seconds)) + 1);
    }
}

static plot plot_for(const rh_comparison *comparison, GString *page) {
    plot figure = {page,
                   comparison,
                   log10((double)MAX(rh_compared_at(comparison, 0)->bytes, 1)),
                   log10((double)MAX(rh_compared_at(comparison, comparison->sizes->len - 1)->bytes, 1)),
                   INFINITY,
                   -INFINITY};
    for (guint i = 0; i < comparison->sizes->len; i++) {
        for (guint row = 0; row < comparison->choices->len; row++)
            take_in(&figure, rh_compared_at(comparison, i)->seconds[row]);
        for (int library = 0; library < RH_LIBRARY_COUNT; library++)
            take_in(&figure, rh_compared_at(comparison, i)->libraries[library].seconds);
    }
    if (isinf(figure.least_time))
        take_in(&figure, 1e-6);
    return figure;
}

static void draw_axes(const plot *figure) {
    for (int power = (int)figure->least_time; power <= (int)figure->most_time; power++) {
        double y = y_of(figure, pow(10, power));
        rh_add_markup(
            figure->page,
            "<path d='M%d %.1fh%d' stroke='#e3e3e8'/><text x='%d' y='%.1f' text-anchor='end'>%s</text>\n",
            LEFT, y, PLOT_WIDTH, LEFT - 8, y + 4, rh_format_seconds(pow(10, power)).text);
    }
    guint count = figure->comparison->sizes->len;
    for (guint i = 0; i < count; i += (count + MOST_SIZE_LABELS - 1) / MOST_SIZE_LABELS) {
        uint64_t bytes = rh_compared_at(figure->comparison, i)->bytes;
        rh_add_markup(figure->page,
                      "<path d='M%.1f %dv%d' stroke='#e3e3e8'/><text x='%.1f' y='%d' text-anchor='middle' "
                      "font-size='11.5'>%s</text>\n",
                      x_of(figure, bytes), TOP, PLOT_HEIGHT, x_of(figure, bytes), TOP + PLOT_HEIGHT + 18,
                      rh_format_size(bytes).text);
    }
    rh_add_markup(
        figure->page,
        "<rect x='%d' y='%d' width='%d' height='%d' fill='none' stroke='#889'/>\n<text x='%d' y='%d' "
        "text-anchor='middle'>Size of %s</text>\n"
        "<text transform='translate(16 %d) rotate(-90)' text-anchor='middle'>Simulated time</text>\n",
        LEFT, TOP, PLOT_WIDTH, PLOT_HEIGHT, LEFT + PLOT_WIDTH / 2, TOP + PLOT_HEIGHT + 40,
        rh_collective_has_vector(figure->comparison->shape.collective) ? "the vector" : "all the blocks",
        TOP + PLOT_HEIGHT / 2);
}

/* An algorithm that wins somewhere has a thick line. Dashes tell apart lines that coincide. */
static void draw_algorithm(const plot *figure, int row) {
    static const char *const DASHES[] = {"none", "7 4", "2 3"};
    const rh_comparison *comparison = figure->comparison;
    bool wins = false;
    bool ties = false;
    g_autoptr(GString) points = g_string_new(NULL);
    for (guint i = 0; i < comparison->sizes->len; i++) {
        const rh_compared_size *size = rh_compared_at(comparison, i);
        g_autoptr(GPtrArray) fastest = rh_names_of_fastest(comparison, size);
        wins = wins || rh_is_among_fastest(size, row);
        ties = ties || (rh_is_among_fastest(size, row) && fastest->len > 1);
        if (isfinite(size->seconds[row]))
            g_string_append_printf(points, "%c%.1f %.1f%s", points->len > 0 ? 'L' : 'M',
                                   x_of(figure, size->bytes) - (comparison->sizes->len == 1 ? 40 : 0),
                                   y_of(figure, size->seconds[row]),
                                   comparison->sizes->len == 1 ? "h80" : "");
    }
    int y = TOP + 8 + row * LEGEND_ROW;
    rh_add_markup(figure->page,
                  "<g><title>%s</title><path d='%sM%d %dh30' fill='none' stroke='%s' stroke-width='%s' "
                  "stroke-dasharray='%s'/><text x='%d' y='%d' font-weight='%s'>%s</text></g>\n",
                  rh_compared_name(comparison, row), points->str, LEGEND, y, rh_color(row),
                  wins ? "3" : "1.4", wins && !ties ? "none" : DASHES[row % 3], LEGEND + 38, y + 4,
                  wins ? "bold" : "normal", rh_compared_name(comparison, row));
}

static void draw_marker(const plot *figure, int library, double x, double y, const char *title) {
    rh_add_markup(figure->page,
                  "<rect x='%.1f' y='%.1f' width='%d' height='%d' rx='%d' fill='none' stroke='#111' "
                  "stroke-width='1.4'><title>%s</title></rect>\n",
                  x - 4 - 2 * library, y - 4 - 2 * library, 8 + 4 * library, 8 + 4 * library,
                  library == 0 ? 4 : 0, title);
}

static void draw_marks(const plot *figure) {
    const rh_comparison *comparison = figure->comparison;
    int y = TOP + 18 + (int)comparison->choices->len * LEGEND_ROW;
    for (int library = 0; library < RH_LIBRARY_COUNT; library++, y += LEGEND_ROW) {
        for (guint i = 0; i < comparison->sizes->len; i++) {
            const rh_compared_size *size = rh_compared_at(comparison, i);
            draw_marker(figure, library, x_of(figure, size->bytes),
                        y_of(figure, size->libraries[library].seconds),
                        rh_choice_label(size->libraries[library].choice));
        }
        draw_marker(figure, library, LEGEND + 15, y, rh_library_name(library));
        rh_add_markup(figure->page, "<text x='%d' y='%d'>%s's choice</text>\n", LEGEND + 38, y + 4,
                      rh_library_name(library));
    }
    for (guint i = 0; i < comparison->sizes->len; i++) {
        const rh_compared_size *size = rh_compared_at(comparison, i);
        if (size->crossover == 0)
            continue;
        double x = x_of(figure, size->crossover);
        g_autoptr(GPtrArray) fastest = rh_names_of_fastest(comparison, size);
        g_autofree char *winner = fastest->len > 1 ? g_strdup_printf("a tie of %u", fastest->len)
                                                   : g_strdup(rh_compared_name(comparison, size->fastest));
        rh_add_markup(
            figure->page,
            "<path d='M%.1f %dv%d' stroke='#333' stroke-dasharray='3 4'/><text transform='translate(%.1f %d) "
            "rotate(-90)' text-anchor='end' font-size='12'>%s from %s</text>\n",
            x, TOP, PLOT_HEIGHT, x - 5, TOP + 6, winner, rh_format_size(size->crossover).text);
    }
}

static void draw_plot(const rh_ranking *ranking, GString *page) {
    const rh_comparison *comparison = ranking->comparison;
    plot figure = plot_for(comparison, page);
    g_autofree char *title = rh_ranking_title(ranking);
    rh_svg_begin_with_options(page, WIDTH,
                              TOP + MAX(PLOT_HEIGHT + 52, ((int)comparison->choices->len + 4) * LEGEND_ROW),
                              title, ranking->options);
    rh_add_markup(page,
                  "<text x='%d' y='24' font-size='16' font-weight='bold'>%s</text><text x='%d' y='44' "
                  "fill='#555'>%s</text>\n",
                  LEFT, title, LEFT, ranking->platform);
    draw_axes(&figure);
    for (int row = 0; row < (int)comparison->choices->len; row++)
        draw_algorithm(&figure, row);
    draw_marks(&figure);
    rh_svg_end(page);
}

char *rh_ranking_svg(const rh_ranking *ranking) {
    GString *page = g_string_new(NULL);
    draw_plot(ranking, page);
    return g_string_free(page, FALSE);
}

char *rh_ranking_html(const rh_ranking *ranking) {
    const rh_comparison *comparison = ranking->comparison;
    g_autofree char *title = rh_ranking_title(ranking);
    g_autoptr(GPtrArray) findings = rh_ranking_findings(ranking);
    GString *page = rh_page_begin(title);
    for (guint i = 0; i < findings->len; i++)
        rh_add_markup(page, "<p>%s</p>\n", (const char *)findings->pdata[i]);
    rh_page_add_notes(page, comparison->scenario->notes);
    draw_plot(ranking, page);
    g_string_append(page, "<div class='wide'><table class='times'>\n<thead><tr><th>Algorithm</th>");
    for (guint i = 0; i < comparison->sizes->len; i++)
        rh_add_markup(page, "<th>%s</th>", rh_format_size(rh_compared_at(comparison, i)->bytes).text);
    g_string_append(page, "</tr></thead>\n");
    for (int row = 0; row < (int)comparison->choices->len; row++) {
        rh_add_markup(page, "<tr><th>%s</th>", rh_compared_name(comparison, row));
        for (guint i = 0; i < comparison->sizes->len; i++) {
            const rh_compared_size *size = rh_compared_at(comparison, i);
            rh_add_markup(page, "<td class='%s'>%s</td>", rh_is_among_fastest(size, row) ? "fastest" : "",
                          rh_format_time_taken(size->seconds[row]).text);
        }
        g_string_append(page, "</tr>\n");
    }
    return rh_page_end(g_string_append(page, "</table></div>\n"));
}
