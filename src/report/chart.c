#include "report/chart.h"

#include "base/quantity.h"
#include "report/page.h"

#include <math.h>
#include <string.h>

enum {
    LEFT = 84,
    TOP = 60,
    WIDTH = 640,
    HEIGHT = 360,
    BELOW = 110,
    KEY = LEFT + WIDTH + 20,
    KEY_ROW = 20,
    MARGIN = 16,
    LETTER_WIDTH = 7,
};

typedef struct {
    double least, most;
    bool is_logarithmic;
} axis;

typedef struct {
    GString *page;
    const rh_chart *chart;
    axis x, y;
} plot;

static void take_in(axis *scale, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        scale->least = fmin(scale->least, values[i]);
        scale->most = fmax(scale->most, values[i]);
    }
}

static double share_of(const axis *scale, double value) {
    if (scale->most <= scale->least)
        return 0.5;
    return scale->is_logarithmic ? log(value / scale->least) / log(scale->most / scale->least)
                                 : (value - scale->least) / (scale->most - scale->least);
}

static double x_of(const plot *figure, size_t place) {
    const rh_chart *chart = figure->chart;
    if (chart->places == NULL)
        return LEFT + WIDTH * ((double)place + 0.5) / (double)chart->place_count;
    return LEFT + MARGIN + (WIDTH - 2 * MARGIN) * share_of(&figure->x, chart->places[place]);
}

static double y_of(const plot *figure, double value) {
    return TOP + HEIGHT * (1 - share_of(&figure->y, value));
}

static rh_label label_of(const rh_chart *chart, double value) {
    if (chart->unit == RH_CHART_JOULES)
        return rh_format_prefixed(value, "J");
    rh_label label = rh_format_seconds(value);
    if (chart->unit != RH_CHART_SECONDS)
        g_snprintf(label.text, sizeof label.text, chart->unit == RH_CHART_SHARE ? "%.3g%%" : "%.6g",
                   chart->unit == RH_CHART_SHARE ? 100 * value : value);
    return label;
}

static void draw_level(const plot *figure, double value) {
    rh_add_markup(
        figure->page,
        "<path d='M%d %.1fh%d' stroke='#e3e3e8'/><text x='%d' y='%.1f' text-anchor='end'>%s</text>\n", LEFT,
        y_of(figure, value), WIDTH, LEFT - 8, y_of(figure, value) + 4, label_of(figure->chart, value).text);
}

static void draw_levels(plot *figure) {
    axis *y = &figure->y;
    y->is_logarithmic = y->least > 0 &&
                        y->most > (figure->chart->unit == RH_CHART_FACTOR ? 10 : 30) * y->least &&
                        figure->chart->places != NULL && figure->chart->unit != RH_CHART_SHARE;
    if (y->is_logarithmic) {
        int first = (int)floor(log10(y->least));
        int last = (int)ceil(log10(y->most));
        *y = (axis){pow(10, first), pow(10, last), true};
        for (int power = first; power <= last; power++)
            draw_level(figure, pow(10, power));
        return;
    }
    double most = y->most > 0 ? y->most : 1;
    double step = pow(10, floor(log10(most / 2)));
    step *= most > 10 * step ? 2 : most > 4 * step ? 1 : 0.5;
    int steps = (int)(most / step) + 1;
    *y = (axis){0, steps * step, false};
    for (int i = 0; i <= steps; i++)
        draw_level(figure, i * step);
}

/* A label that would cover another is left out; those of choices are slanted first. */
static void draw_labels(const plot *figure) {
    const rh_chart *chart = figure->chart;
    size_t longest = 0;
    for (size_t i = 0; i < chart->place_count; i++)
        longest = MAX(longest, strlen(chart->labels[i]));
    bool slants = chart->places == NULL && longest * LETTER_WIDTH * chart->place_count > WIDTH;
    double last = -WIDTH;
    for (size_t i = 0; i < chart->place_count; i++) {
        double x = x_of(figure, i);
        if (fabs(x - last) < (slants ? KEY_ROW : (double)longest * LETTER_WIDTH))
            continue;
        last = x;
        const char *label = chart->labels[i];
        rh_add_markup(figure->page,
                      "<path d='M%.1f %dv5' stroke='#889'/><text transform='translate(%.1f %d) rotate(%d)' "
                      "text-anchor='%s' font-size='12'>%s</text>\n",
                      x, TOP + HEIGHT, x, TOP + HEIGHT + 19, slants ? -22 : 0, slants ? "end" : "middle",
                      slants && strlen(label) > 30 ? label + strlen(label) - 30 : label);
    }
    rh_add_markup(figure->page,
                  "<rect x='%d' y='%d' width='%d' height='%d' fill='none' stroke='#889'/>\n<text x='%d' "
                  "y='%d' text-anchor='middle'>%s</text>"
                  "<text transform='translate(16 %d) rotate(-90)' text-anchor='middle'>%s</text>\n",
                  LEFT, TOP, WIDTH, HEIGHT, LEFT + WIDTH / 2, TOP + HEIGHT + (slants ? BELOW - 8 : 44),
                  chart->x_name, TOP + HEIGHT / 2, chart->y_name);
}

static void draw_interval(const plot *figure, const rh_series *series, size_t place) {
    if (series->low != NULL && !isnan(series->low[place]))
        rh_add_markup(figure->page, "<path d='M%.1f %.1fh8m-4 0V%.1fm-4 0h8' fill='none' stroke='%s'/>",
                      x_of(figure, place) - 4, y_of(figure, series->low[place]),
                      y_of(figure, series->high[place]), rh_color(series->color));
}

static void draw_series(const plot *figure, size_t number) {
    const rh_chart *chart = figure->chart;
    const rh_series *series = &chart->series[number];
    double bar = 0.7 * WIDTH / (double)(chart->place_count * chart->series_count);
    g_autoptr(GString) line = g_string_new(NULL);
    rh_add_markup(figure->page, "<g fill='%s'>", rh_color(series->color));
    for (size_t i = 0; i < chart->place_count; i++) {
        if (isnan(series->values[i]))
            continue;
        double x = x_of(figure, i);
        double y = y_of(figure, series->values[i]);
        if (chart->places == NULL)
            rh_add_markup(figure->page, "<path d='M%.1f %.1fh%.1fV%dh-%.1fz'/>",
                          x + bar * ((double)number - (double)chart->series_count / 2), y, bar, TOP + HEIGHT,
                          bar);
        else
            rh_add_markup(figure->page,
                          "<path d='M%.1f %.1fh0' stroke='%s' stroke-width='%d' stroke-linecap='round'/>", x,
                          y, rh_color(series->color), series->is_dotted ? 7 : 4);
        draw_interval(figure, series, i);
        g_string_append_printf(line, "%c%.1f %.1f", line->len > 0 ? 'L' : 'M', x, y);
    }
    if (chart->places != NULL && !series->is_dotted)
        rh_add_markup(figure->page, "<path d='%s' fill='none' stroke='%s' stroke-width='1.8'/>", line->str,
                      rh_color(series->color));
    if (*series->name != '\0')
        rh_add_markup(
            figure->page,
            "<rect x='%d' y='%zu' width='%d' height='%d' rx='%d'/><text x='%d' y='%zu' fill='#222'>%s</text>",
            KEY, TOP + number * KEY_ROW + (series->is_dotted ? 3 : 5), series->is_dotted ? 8 : 16,
            series->is_dotted ? 8 : 4, series->is_dotted ? 4 : 0, KEY + 22, TOP + number * KEY_ROW + 11,
            series->name);
    g_string_append(figure->page, "</g>\n");
}

typedef struct {
    double x;
    size_t place;
} column;

static int by_x(const void *a, const void *b) {
    double one = ((const column *)a)->x;
    double other = ((const column *)b)->x;
    return (one > other) - (one < other);
}

static void list_values(GString *text, const rh_chart *chart, size_t place) {
    for (const rh_series *series = chart->series; series < chart->series + chart->series_count; series++) {
        if (!isnan(series->values[place]))
            g_string_append_printf(text, "\n%s: %s", *series->name != '\0' ? series->name : chart->y_name,
                                   label_of(chart, series->values[place]).text);
    }
}

/* Every spot of the plot has a tooltip, with all the values at the nearest place. */
static void add_tooltips(const plot *figure) {
    const rh_chart *chart = figure->chart;
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(column));
    for (size_t place = 0; place < chart->place_count; place++)
        g_array_append_vals(sorted, &(column){x_of(figure, place), place}, 1);
    g_array_sort(sorted, by_x);
    const column *columns = (const column *)sorted->data;
    double left = LEFT;
    for (guint first = 0, end = 0; first < sorted->len; first = end) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "%s: %s", chart->x_name, chart->labels[columns[first].place]);
        do
            list_values(text, chart, columns[end++].place);
        while (end < sorted->len && columns[end].x == columns[first].x);
        double right = end < sorted->len ? (columns[first].x + columns[end].x) / 2 : LEFT + WIDTH;
        rh_add_markup(
            figure->page,
            "<rect x='%.1f' y='%d' width='%.1f' height='%d' fill-opacity='0'><title>%s</title></rect>\n",
            left, TOP, right - left, HEIGHT, text->str);
        left = right;
    }
}

void rh_chart_draw(GString *page, const rh_chart *chart) {
    plot figure = {page, chart, {INFINITY, 0, false}, {INFINITY, 0, false}};
    size_t longest = 0;
    take_in(&figure.x, chart->places, chart->places != NULL ? chart->place_count : 0);
    figure.x.is_logarithmic = figure.x.least > 0 && figure.x.most >= 16 * figure.x.least;
    for (size_t i = 0; i < chart->series_count; i++) {
        const rh_series *series = &chart->series[i];
        take_in(&figure.y, series->values, chart->place_count);
        take_in(&figure.y, series->low, series->low != NULL ? chart->place_count : 0);
        take_in(&figure.y, series->high, series->high != NULL ? chart->place_count : 0);
        longest = MAX(longest, strlen(chart->series[i].name));
    }
    rh_svg_begin_with_options(
        page, KEY + 30 + (int)longest * LETTER_WIDTH,
        TOP + MAX(HEIGHT + (chart->places != NULL ? 56 : BELOW), (int)chart->series_count * KEY_ROW),
        chart->title, chart->options);
    rh_add_markup(page,
                  "<text x='%d' y='24' font-size='16' font-weight='bold'>%s</text><text x='%d' y='44' "
                  "fill='#555'>%s</text>\n",
                  LEFT, chart->title, LEFT, chart->subtitle);
    draw_levels(&figure);
    draw_labels(&figure);
    for (size_t i = 0; i < chart->series_count; i++)
        draw_series(&figure, i);
    add_tooltips(&figure);
    rh_svg_end(page);
}
