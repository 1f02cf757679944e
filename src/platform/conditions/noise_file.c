#include "platform/conditions/noise_file.h"

#include "base/csv.h"
#include "base/lines.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "platform/typing.h"

#include <string.h>

typedef struct {
    rh_step_function *free_time;
    double last_start, last_end;
    guint detours; /* with those of earlier files */
    guint columns, start_column, length_column;
    char separator; /* of the headings, if those are not just a start and a length; otherwise 0 */
    bool has_bare_numbers;
    rh_place place, place_of_period;
    GError **error;
} reader;

static bool read_time(reader *in, const char *text, const char *what, double *seconds) {
    bool is_bare = rh_parse_number(text, seconds);
    g_autofree char *lower = g_ascii_strdown(text, -1);
    if (!rh_parse_quantity(lower, RH_SECONDS, what, in->place, seconds, in->error))
        return rh_explain_number(text, in->error);
    in->has_bare_numbers = in->has_bare_numbers || (is_bare && *seconds > 0);
    *seconds *= is_bare ? 1e-9 : 1;
    return true;
}

static bool read_detour(reader *in, const char *start_text, const char *length_text) {
    double start = 0;
    double length = 0;
    if (!read_time(in, start_text, "the start", &start) || !read_time(in, length_text, "the length", &length))
        return false;
    if (start < in->last_start)
        return rh_refuse(in->error, in->place,
                         "this detour starts before the one above; a line is START LENGTH, in order of time");
    if (++in->detours > RH_MOST_DETOURS)
        return rh_refuse(in->error, in->place, "the limit is %d detours, in all files of noise",
                         RH_MOST_DETOURS);
    in->last_start = start;
    rh_step_function_add(in->free_time, MAX(start, in->last_end), 0);
    in->last_end = MAX(start + length, in->last_end);
    rh_step_function_add(in->free_time, in->last_end, 1);
    return true;
}

/* A table may have its two columns in any place. False if these are no such headings. */
static bool read_headings(reader *in, const char *line) {
    char separator = rh_csv_separator(line);
    g_auto(GStrv) headings = rh_csv_cells(line, separator, RH_NOWHERE, NULL);
    guint count = headings != NULL ? g_strv_length(headings) : 0;
    guint start = 0;
    guint length = 0;
    while (start < count && !rh_same_name(headings[start], "start"))
        start++;
    while (length < count && !rh_same_name(headings[length], "length"))
        length++;
    if (start == count || length == count)
        return false;
    in->separator = separator;
    in->columns = count;
    in->start_column = start;
    in->length_column = length;
    if (count == 2 && start == 0)
        in->separator = '\0';
    return true;
}

static bool read_row(reader *in, const char *line) {
    g_auto(GStrv) cells = rh_csv_cells(line, in->separator, in->place, in->error);
    if (cells == NULL)
        return false;
    guint count = g_strv_length(cells);
    if (count > in->columns || count <= MAX(in->start_column, in->length_column))
        return rh_refuse(in->error, in->place, "expected a cell under each of the %u headings",
                         in->columns) ||
               rh_explain_number(line, in->error);
    return read_detour(in, cells[in->start_column], cells[in->length_column]);
}

/* Ends the first word, and returns the rest. A blank may stand before a unit. */
static char *cut_word(char *text) {
    static const char BLANKS[] = " \t";
    char *end = text + strcspn(text, " \t,;");
    char *rest = end + strspn(end, BLANKS);
    size_t unit = strcspn(rest, " \t,;");
    if ((unit == 1 || (unit == 2 && strchr("numNUM", *rest) != NULL)) &&
        g_ascii_tolower(rest[unit - 1]) == 's') {
        end = rest + unit;
        rest = end + strspn(end, BLANKS);
    }
    if (*rest == ',' || *rest == ';')
        rest += 1 + strspn(rest + 1, BLANKS);
    *end = '\0';
    return rest;
}

static bool read_pair(reader *in, char *line) {
    line[strcspn(line, "#")] = '\0';
    g_strdelimit(line, "\"", ' ');
    size_t length = strlen(line);
    while (length > 0 && strchr(" \t,;", line[length - 1]) != NULL)
        line[--length] = '\0';
    if (length == 0)
        return true;
    g_autofree char *first = g_strdup(g_strchug(line));
    char *second = cut_word(first);
    if (*second == '\0' || *cut_word(second) != '\0')
        return rh_refuse(in->error, in->place, "expected START LENGTH, as in '1.5ms 20us'") ||
               rh_explain_number(line, in->error);
    if (rh_same_name(first, "period")) {
        if (in->place_of_period.line > 0)
            return rh_refuse(in->error, in->place, "the period is given twice");
        in->place_of_period = in->place;
        return read_time(in, second, "the period", &in->free_time->period);
    }
    return (rh_same_name(first, "start") && rh_same_name(second, "length")) || read_detour(in, first, second);
}

static bool read_line(reader *in, char *line) {
    if (rh_csv_is_blank(line) || (!g_ascii_isdigit(*line) && read_headings(in, line)))
        return true;
    bool is_period =
        g_ascii_strncasecmp(line + strspn(line, RH_CSV_FILLING), "period", strlen("period")) == 0;
    return in->separator != '\0' && !is_period ? read_row(in, line) : read_pair(in, line);
}

rh_step_function *rh_noise_file_read(const char *path, guint earlier, bool *has_bare_numbers,
                                     GError **error) {
    g_autoptr(rh_step_function) free_time = rh_step_function_new(1);
    g_auto(rh_lines) lines = {0};
    reader in = {free_time, .detours = earlier, .error = error};
    rh_step_function_add(free_time, 0, 1);
    if (!rh_lines_open(&lines, path, error))
        return NULL;
    for (char *line; *error == NULL && (line = rh_lines_next(&lines, error)) != NULL;) {
        in.place = lines.place;
        read_line(&in, line);
    }
    if (in.place_of_period.line == 0)
        free_time->period = in.last_end;
    if (free_time->period < in.last_end * (1 - 1e-12))
        (void)rh_refuse(error, in.place_of_period, "the period ends before the last detour does");
    free_time->period = MAX(free_time->period, in.last_end);
    if (rh_step_function_area(free_time, free_time->period * (1 - 1e-12)) <= 0)
        (void)rh_refuse(error, ((rh_place){path, 0}),
                        free_time->period > 0 ? "its detours leave no time for the program; add a line such "
                                                "as 'period 1s'"
                                              : "it lists no detour; a line is START LENGTH");
    *has_bare_numbers = in.has_bare_numbers;
    return *error == NULL ? g_steal_pointer(&free_time) : NULL;
}
