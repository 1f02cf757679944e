/* A round is drawn with a row for each rank: its messages on the left, and on the right what it then holds.
 */
#include "base/quantity.h"
#include "base/texts.h"
#include "report/page.h"
#include "report/rounds.h"

#include <math.h>
#include <string.h>

enum {
    TOP = 76,
    SENDERS = 176,
    RECEIVERS = 316,
    GRID = 342,
    GRID_ROOM = 740,
    NARROWEST = 720,
    LONGEST_LABEL = 22,
    SLOT = 13, /* wide enough for a rank's number */
    LONGEST_RANKS = 9,
    NAMED_CELL = 6 * LONGEST_RANKS + 10, /* wide enough for that many letters */
};

#define LOST_COLOR "#c00000"

typedef struct {
    GString *page;
    const rh_round_log *round_log;
    int ranks, row_height, cell_width, width, height;
    int slots;          /* in a cell: one for each rank that it may come from */
    bool numbers_slots; /* otherwise they are too narrow, and one label names them */
} canvas;

static canvas canvas_for(const rh_round_log *round_log, GString *page) {
    int ranks = round_log->test_case->shape.ranks;
    int slots = rh_round_log_mixes_ranks(round_log->test_case->shape.collective) ? ranks : 1;
    int cell_width = MIN(GRID_ROOM / round_log->columns, MAX(48, slots * SLOT + 8));
    bool numbers_slots = cell_width >= slots * (SLOT - 2) + 6;
    cell_width = slots > 1 && !numbers_slots ? MAX(cell_width, NAMED_CELL) : cell_width;
    int row_height = ranks <= 12 ? 32 : 24;
    return (canvas){page,
                    round_log,
                    ranks,
                    row_height,
                    cell_width,
                    MAX(NARROWEST, GRID + cell_width * round_log->columns + 16),
                    TOP + ranks * row_height + 10,
                    slots,
                    numbers_slots};
}

static int middle_of(const canvas *drawing, int rank) {
    return TOP + rank * drawing->row_height + drawing->row_height / 2;
}

static void draw_rank(const canvas *drawing, int x, int rank) {
    rh_add_markup(drawing->page,
                  "<circle cx='%d' cy='%d' r='10.5' fill='#f1f3f5' stroke='#667'/><text x='%d' y='%d' "
                  "text-anchor='middle' font-size='12'>%d</text>\n",
                  x, middle_of(drawing, rank), x, middle_of(drawing, rank) + 4, rank);
}

static int first_column(const rh_holding *holding) {
    int column = 0;
    while (column + 1 < RH_MOST_ROUND_LOG_COLUMNS && holding->of[column] == 0)
        column++;
    return column;
}

/* A lost message is red, and ends in a cross where the others have their arrowhead. */
static void draw_message(const canvas *drawing, const rh_round_log_message *message) {
    double rise = middle_of(drawing, message->to) - middle_of(drawing, message->from);
    g_autofree char *carried = rh_round_log_describe(drawing->round_log, &message->carried, true);
    rh_add_markup(
        drawing->page,
        "<g class='message' color='%s' transform='translate(%d %d)'><title>%d to %d: %s, %s%s</title>"
        "<path d='M11 0H20L%d %.0fH%d' fill='none' stroke='currentColor' stroke-width='2' "
        "stroke-dasharray='%s'/>",
        message->is_lost ? LOST_COLOR : rh_color(first_column(&message->carried)), SENDERS,
        middle_of(drawing, message->from), message->from, message->to, carried,
        rh_rounds_size(drawing->round_log, message->bytes).text, rh_fate_of(message),
        RECEIVERS - SENDERS - 30, rise, RECEIVERS - SENDERS - 18,
        message->is_lost         ? "2 3"
        : message->extra != NULL ? "6 3"
                                 : "none");
    if (message->is_lost)
        rh_add_markup(
            drawing->page,
            "<path d='M%d %.0fl-10 10m0 -10l10 10' stroke='currentColor' stroke-width='2.5'/></g>\n",
            RECEIVERS - SENDERS - 13, rise - 5);
    else
        rh_add_markup(drawing->page, "<path d='M%d %.0fl-9 -4.5v9z' fill='currentColor'/></g>\n",
                      RECEIVERS - SENDERS - 11, rise);
}

static void draw_sender(const canvas *drawing, int round, int rank) {
    rh_holding sent = {{0}};
    for (guint i = 0; i < drawing->round_log->messages->len; i++) {
        const rh_round_log_message *message = rh_round_log_message_at(drawing->round_log, i);
        if (message->round != round || message->from != rank)
            continue;
        draw_message(drawing, message);
        for (int column = 0; column < drawing->round_log->columns; column++)
            sent.of[column] |= message->carried.of[column];
    }
    g_autofree char *label = rh_round_log_describe(drawing->round_log, &sent, false);
    if (sent.of[first_column(&sent)] != 0)
        rh_add_markup(drawing->page, "<text x='%d' y='%d' text-anchor='end'>%s</text>\n", SENDERS - 18,
                      middle_of(drawing, rank) + 4, strlen(label) > LONGEST_LABEL ? "several" : label);
    draw_rank(drawing, SENDERS, rank);
}

/* What came in this round is drawn in full colour, and what was there before is paler. */
static void draw_slots(const canvas *drawing, double x, int y, int column, uint64_t ranks, bool is_new) {
    double width = (drawing->cell_width - (drawing->cell_width > 20 ? 6.0 : 2.0)) / drawing->slots;
    for (int first = 0, end = 0; first < drawing->slots; first = MAX(end, first + 1)) {
        for (end = first; end < drawing->slots && (ranks >> end & 1) != 0;)
            end++;
        if (end > first)
            rh_add_markup(
                drawing->page, "<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='%s' opacity='%s'/>",
                x + first * width, y, (end - first) * width, drawing->row_height - 8, rh_color(column),
                !is_new                                         ? ".25"
                : drawing->numbers_slots || drawing->slots == 1 ? "1"
                                                                : ".6");
    }
    for (int slot = 0; drawing->slots > 1 && drawing->numbers_slots && slot < drawing->slots; slot++) {
        if ((ranks >> slot & 1) != 0)
            rh_add_markup(drawing->page,
                          "<text x='%.1f' y='%d' text-anchor='middle' font-size='11' fill='%s'>%d</text>",
                          x + (slot + 0.5) * width, y + drawing->row_height / 2, is_new ? "#fff" : "#222",
                          slot);
    }
}

/* As in "0-3,8", or "1,3..31" for a stride. For g_free. */
static char *list_ranks(uint64_t ranks) {
    int first = __builtin_ctzll(ranks);
    int count = __builtin_popcountll(ranks);
    int stride = count > 1 ? __builtin_ctzll(ranks & (ranks - 1)) - first : 1;
    int last = first + (count - 1) * stride;
    if (count > 3 && stride > 1 &&
        ranks >> stride >> first == (ranks >> first & ~(UINT64_MAX << (last - first) % 64)))
        return g_strdup_printf("%d,%d..%d", first, first + stride, last);
    GString *text = g_string_new(NULL);
    for (int rank = first, end = 0; rank < RH_MOST_PICTURED_RANKS; rank = MAX(end, rank + 1)) {
        for (end = rank; (ranks >> end & 1) != 0;)
            end++;
        if (end > rank)
            g_string_append_printf(text, "%s%d", text->len > 0 ? "," : "", rank);
        if (end > rank + 1)
            g_string_append_printf(text, "-%d", end - 1);
    }
    return g_string_free(text, FALSE);
}

/* A long list is cut, and the tooltip has all of it. */
static void name_ranks(const canvas *drawing, int x, int y, uint64_t ranks) {
    g_autofree char *list = list_ranks(ranks);
    bool is_cut = (int)strlen(list) > (drawing->cell_width - 10) / 6;
    g_autofree char *shown = g_strndup(list, is_cut ? LONGEST_RANKS - 1 : strlen(list));
    if (is_cut)
        *strrchr(shown, ',') = '\0';
    rh_add_markup(
        drawing->page,
        "<text x='%d' y='%d' text-anchor='middle' font-size='11'>%s%s<title>From ranks %s</title></text>",
        x + drawing->cell_width / 2 - 3, y + drawing->row_height / 2, shown, is_cut ? ",…" : "", list);
}

static void draw_cell(const canvas *drawing, int round, int rank, int column) {
    uint64_t held = rh_round_log_held(drawing->round_log, round, rank)->of[column];
    uint64_t before = round > 0 ? rh_round_log_held(drawing->round_log, round - 1, rank)->of[column] : 0;
    uint64_t wanted = drawing->round_log->wanted[rank].of[column];
    bool is_done = wanted != 0 && (held & wanted) == wanted;
    int x = GRID + column * drawing->cell_width;
    int y = TOP + rank * drawing->row_height + 4;
    draw_slots(drawing, x, y, column, drawing->slots > 1 ? held & before : held != 0 && before != 0, false);
    draw_slots(drawing, x, y, column, drawing->slots > 1 ? held & ~before : held != 0 && before == 0, true);
    if (drawing->slots > 1 && !drawing->numbers_slots && held != 0)
        name_ranks(drawing, x, y, held);
    rh_add_markup(drawing->page,
                  "<rect x='%d' y='%d' width='%d' height='%d' fill='none' stroke='%s' stroke-width='%d'/>\n",
                  x, y, drawing->cell_width - (drawing->cell_width > 20 ? 6 : 2), drawing->row_height - 8,
                  is_done ? "#111" : "#ccd", is_done ? 2 : 1);
}

static bool loses_message(const rh_round_log *round_log, int round) {
    bool loses = false;
    for (guint i = 0; i < round_log->messages->len; i++)
        loses |= rh_round_log_message_at(round_log, i)->round == round &&
                 rh_round_log_message_at(round_log, i)->is_lost;
    return loses;
}

static void draw_headings(const canvas *drawing, int round) {
    const rh_round_log *round_log = drawing->round_log;
    const char *extra = rh_round_log_extra(round_log, round);
    if (round == 0)
        rh_add_markup(drawing->page,
                      "<text x='12' y='22' font-size='16' font-weight='bold'>At the start</text>\n");
    else
        rh_add_markup(drawing->page,
                      "<text x='12' y='22' font-size='16' font-weight='bold'>Round %d of %d</text>\n"
                      "<text x='%d' y='%d' text-anchor='middle' fill='#555'>from</text><text x='%d' y='%d' "
                      "text-anchor='middle' fill='#555'>to</text>\n",
                      round, round_log->rounds, SENDERS, TOP - 6, RECEIVERS, TOP - 6);
    if (extra != NULL)
        rh_add_markup(drawing->page, "<text x='12' y='42' fill='#a14400'>Extra: %s</text>\n", extra);
    if (loses_message(round_log, round))
        rh_add_markup(drawing->page,
                      "<text x='%d' y='22' fill='" LOST_COLOR
                      "'>A cross marks a message that is never received</text>\n",
                      SENDERS - 10);
    bool has_room = drawing->cell_width >= 60;
    if (!has_room && round_log->columns > 1)
        rh_add_markup(drawing->page, "<text x='%d' y='%d' fill='#555'>%s</text>\n", GRID, TOP - 20,
                      rh_round_log_column_word(round_log));
    for (int column = 0; column < round_log->columns; column += drawing->cell_width >= 18 ? 1 : 2) {
        g_autofree char *name =
            round_log->columns == 1
                ? g_strdup(round_log->test_case->shape.collective == RH_BARRIER ? "news" : "vector")
                : g_strdup_printf("%s %d", has_room ? rh_round_log_column_word(round_log) : "", column);
        rh_add_markup(drawing->page,
                      "<text x='%d' y='%d' text-anchor='middle' font-size='12' fill='%s'>%s</text>\n",
                      GRID + column * drawing->cell_width + drawing->cell_width / 2 - 2, TOP - 4,
                      rh_color(column), name);
    }
}

static void draw_round(const canvas *drawing, int round) {
    draw_headings(drawing, round);
    for (int rank = 0; rank < drawing->ranks; rank++) {
        if (round > 0)
            draw_sender(drawing, round, rank);
        draw_rank(drawing, RECEIVERS, rank);
        for (int column = 0; column < drawing->round_log->columns; column++)
            draw_cell(drawing, round, rank, column);
    }
}

char *rh_rounds_svg(const rh_explanation *explanation) {
    enum {
        TITLE_HEIGHT = 30
    };
    const rh_round_log *round_log = explanation->round_log;
    canvas drawing = canvas_for(round_log, g_string_new(NULL));
    int first = MAX(0, explanation->pictured_round);
    int frames = explanation->pictured_round == RH_ALL_ROUNDS ? round_log->rounds + 1 : 1;
    int across = MIN(frames, (int)ceil(sqrt((double)frames * drawing.height / drawing.width)));
    g_autofree char *title = rh_rounds_title(round_log);
    rh_svg_begin_with_options(drawing.page, across * drawing.width,
                              (frames + across - 1) / across * drawing.height + TITLE_HEIGHT, title,
                              explanation->options);
    rh_add_markup(drawing.page, "<text x='12' y='20' font-size='15' fill='#555'>%s</text>\n", title);
    for (int frame = 0; frame < frames; frame++) {
        rh_add_markup(drawing.page, "<g transform='translate(%d %d)'>\n", frame % across * drawing.width,
                      frame / across * drawing.height + TITLE_HEIGHT);
        draw_round(&drawing, first + frame);
        g_string_append(drawing.page, "</g>\n");
    }
    rh_svg_end(drawing.page);
    return g_string_free(drawing.page, FALSE);
}

static void add_frame(const canvas *drawing, int round) {
    const rh_round_log *round_log = drawing->round_log;
    g_autofree char *title = g_strdup_printf("Round %d", round);
    rh_svg_begin(g_string_append(drawing->page, "<section class='frame'>\n"), drawing->width, drawing->height,
                 title);
    draw_round(drawing, round);
    rh_svg_end(drawing->page);
    g_string_append(drawing->page, "<details><summary>In words</summary><ul>\n");
    for (guint i = 0; i < round_log->messages->len; i++) {
        const rh_round_log_message *message = rh_round_log_message_at(round_log, i);
        g_autofree char *carried =
            message->round == round ? rh_round_log_describe(round_log, &message->carried, true) : NULL;
        if (carried != NULL)
            rh_add_markup(drawing->page, "<li>Rank %d sends %s to rank %d: %s%s</li>\n", message->from,
                          rh_rounds_size(drawing->round_log, message->bytes).text, message->to, carried,
                          rh_fate_of(message));
    }
    for (int rank = 0; rank < drawing->ranks; rank++) {
        g_autofree char *held =
            rh_round_log_describe(round_log, rh_round_log_held(round_log, round, rank), true);
        rh_add_markup(drawing->page, "<li>Rank %d holds %s</li>\n", rank, held);
    }
    g_string_append(drawing->page, "</ul></details>\n</section>\n");
}

char *rh_rounds_html(const rh_explanation *explanation) {
    const rh_round_log *round_log = explanation->round_log;
    const rh_about *about = round_log->test_case->calls->choice->algorithm->about;
    g_autofree char *title = rh_rounds_title(round_log);
    canvas drawing = canvas_for(round_log, rh_page_begin(title));
    if (about != NULL && about->idea != NULL)
        rh_add_markup(drawing.page, "<p>%s</p>\n", about->idea);
    if (round_log->fault != NULL)
        rh_add_markup(drawing.page, "<p class='fault'>The algorithm is wrong: %s</p>\n", round_log->fault);
    rh_add_markup(drawing.page,
                  "<nav style='display: none'><button id='back'>Back</button><button "
                  "id='play'>Play</button><button id='next'>Next</button>"
                  "<input id='slider' type='range' min='0' max='%d' aria-label='Round'><span id='where' "
                  "aria-live='polite'></span><a id='save'>Save as SVG</a></nav>\n",
                  round_log->rounds);
    for (int round = 0; round <= round_log->rounds; round++)
        add_frame(&drawing, round);
    rh_add_markup(drawing.page,
                  "<p class='aside'>Each row shows what a rank holds after the round.%s Full colour is what "
                  "has just arrived, and a "
                  "thick frame is a finished part of the result. What a rank has passed on and will not use "
                  "again is left out.</p>\n<table class='facts'>\n",
                  drawing.slots > 1 ? " A box has a slot for each rank that its data can come from." : "");
    g_autoptr(GPtrArray) facts = rh_rounds_facts(explanation);
    for (guint i = 0; i < facts->len; i += 2)
        rh_add_markup(drawing.page, "<tr><th>%s</th><td>%s</td></tr>\n", (const char *)facts->pdata[i],
                      (const char *)facts->pdata[i + 1]);
    rh_page_add_script(g_string_append(drawing.page, "</table>\n"), rh_rounds_js);
    return rh_page_end(drawing.page);
}
