#include "platform/conditions/noise_file.h"

#include "base/lines.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "platform/typing.h"

#include <string.h>

typedef struct {
    rh_step_function *free_time;
    double last_start, last_end;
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

static bool read_detour(reader *in, char **words) {
    double start = 0;
    double length = 0;
    if (!read_time(in, words[0], "the start", &start) || !read_time(in, words[1], "the length", &length))
        return false;
    if (start < in->last_start)
        return rh_refuse(in->error, in->place,
                         "this detour starts before the one above; a line is START LENGTH, in order of time");
    if (in->free_time->jumps->len > 2 * RH_MOST_DETOURS)
        return rh_refuse(in->error, in->place, "the limit is %d detours", RH_MOST_DETOURS);
    in->last_start = start;
    rh_step_function_add(in->free_time, MAX(start, in->last_end), 0);
    in->last_end = MAX(start + length, in->last_end);
    rh_step_function_add(in->free_time, in->last_end, 1);
    return true;
}

/* A blank may stand before a unit. */
static bool read_line(reader *in, char *line, const GRegex *separator) {
    line[strcspn(line, "#")] = '\0';
    g_strdelimit(line, "\"", ' ');
    size_t length = strlen(line);
    while (length > 0 && strchr(" \t,;", line[length - 1]) != NULL)
        line[--length] = '\0';
    g_auto(GStrv) words = g_regex_split(separator, g_strchug(line), 0);
    if (length == 0)
        return true;
    if (g_strv_length(words) != 2)
        return rh_refuse(in->error, in->place, "expected START LENGTH, as in '1.5ms 20us'") ||
               rh_explain_number(line, in->error);
    if (rh_same_name(words[0], "period")) {
        in->place_of_period = in->place;
        return read_time(in, words[1], "the period", &in->free_time->period);
    }
    return (rh_same_name(words[0], "start") && rh_same_name(words[1], "length")) || read_detour(in, words);
}

rh_step_function *rh_noise_file_read(const char *path, bool *has_bare_numbers, GError **error) {
    g_autoptr(rh_step_function) free_time = rh_step_function_new(1);
    g_autoptr(GRegex) separator =
        g_regex_new("\\s*[,;]\\s*|\\s++(?![num]?s\\b)", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_auto(rh_lines) lines = {0};
    reader in = {free_time, .error = error};
    rh_step_function_add(free_time, 0, 1);
    if (!rh_lines_open(&lines, path, error))
        return NULL;
    for (char *line; *error == NULL && (line = rh_lines_next(&lines, error)) != NULL;) {
        in.place = lines.place;
        read_line(&in, line, separator);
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
