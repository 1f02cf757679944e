#include "calibrate/plain_table.h"

#include "base/quantity.h"
#include "base/spelling.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

enum {
    NO_COLUMN = -1,
    NETPIPE_3_WIDTH = 3, /* bytes, Mb/s of 2^20 bits, seconds */
    NETPIPE_5_WIDTH = 5, /* bytes, Gb/s with their least and most, microseconds */
    MOST_NAMES = 20,
};

typedef struct {
    const rh_reading *reading;
    guint width; /* 0 until a heading or a row has shown it */
    int size_column, time_column, level_column;
    double bytes_unit, seconds_unit; /* 0 where no heading names one */
    bool has_headings, has_rows, is_round_trip;
    char *const *last_text;  /* the line of headings, or without one the last line that is no row */
    rh_place other_headings; /* of a line that names sizes but no time */
    GPtrArray *other_levels; /* the names in the rows that were passed over */
} table_reader;

/* Such a name stands between characters that are no letters. */
static bool names(const char *heading, const char *alternatives) {
    g_autofree char *pattern = g_strdup_printf("(?<!\\pL)(%s)(?!\\pL)", alternatives);
    return g_regex_match_simple(pattern, heading, G_REGEX_CASELESS, 0);
}

/* For g_strfreev. A spreadsheet that separates with semicolons writes decimal commas. Among blanks, a unit in
 * brackets or after "in" stays with its heading. */
static char **cells_of(const char *line) {
    g_autofree char *text = g_strstrip(g_strdup(line + strspn(line, "#")));
    const char *separator = "(?<!\\sin|\\s)\\s+(?![\\s(\\[]|in\\s)";
    if (strchr(text, ';') != NULL) {
        g_strdelimit(text, ",", '.');
        separator = ";";
    } else if (strchr(text, ',') != NULL && !g_regex_match_simple("\\d\\s+\\d", text, 0, 0)) {
        separator = ",";
    } else if (g_regex_match_simple("\\pL \\pL", text, 0, 0) && strchr(text, '\t') != NULL) {
        separator = "\\t+";
    }
    char **cells = g_regex_split_simple(separator, text, 0, 0);
    for (char **cell = cells; *cell != NULL; cell++)
        g_strstrip(g_strdelimit(*cell, "\"", ' '));
    for (guint count = g_strv_length(cells); count > 0 && *cells[count - 1] == '\0'; count--)
        g_clear_pointer(&cells[count - 1], g_free);
    return cells;
}

/* Each name is a pattern. */
static const rh_unit_scale TIME_UNITS[] = {{"psecs?|picosec(ond)?s?", 1e-12},
                                           {"n(ano-?)?s(ec(ond)?s?)?|nanos", 1e-9},
                                           {"([uµμ]|micro-?)s(ec(ond)?s?)?", 1e-6},
                                           {"m(illi-?)?s(ec(ond)?s?)?", 1e-3},
                                           {"s(ec(ond)?s?)?", 1},
                                           {NULL, 0}};
static const rh_unit_scale SIZE_UNITS[] = {{"KiB(ytes?)?|kibibytes?", 0x1p10},
                                           {"MiB(ytes?)?|mebibytes?", 0x1p20},
                                           {"GiB(ytes?)?|gibibytes?", 0x1p30},
                                           {"kB(ytes?)?|kilo-?bytes?", 1e3},
                                           {"MB(ytes?)?|mega-?bytes?", 1e6},
                                           {"GB(ytes?)?|giga-?bytes?", 1e9},
                                           {"n?bytes?|(?-i:B)", 1},
                                           {NULL, 0}};
static const char RATE[] = "\\w*/s(ec)?|\\w*bps|bandwidth|bw";
static const char ROUND_TRIP[] = "rtt|round[-_ ]?trip";

/* 0 if the heading names none of them. */
static double unit_of(const char *heading, const rh_unit_scale *units) {
    while (units->name != NULL && !names(heading, units->name))
        units++;
    return units->scale;
}

static bool is_of_times(const char *heading) {
    return !names(heading, RATE) && !names(heading, "rate|min|max|std\\w*") &&
           (unit_of(heading, TIME_UNITS) > 0 || names(heading, "latency|lat|time|t") ||
            names(heading, ROUND_TRIP));
}

static bool is_of_sizes(const char *heading) {
    return !names(heading, RATE) &&
           (unit_of(heading, SIZE_UNITS) > 1 || names(heading, "n?bytes?|(msg|message)?(size|len(gth)?)"));
}

static void take_units(table_reader *reader, char **headings) {
    reader->bytes_unit = unit_of(headings[reader->size_column], SIZE_UNITS);
    reader->seconds_unit = unit_of(headings[reader->time_column], TIME_UNITS);
    reader->is_round_trip = names(headings[reader->time_column], ROUND_TRIP) &&
                            !g_regex_match_simple("half|/ *2|½|0[.,]5|one[-_ ]?way",
                                                  headings[reader->time_column], G_REGEX_CASELESS, 0);
}

/* Whether the line is one of headings, whose columns the reader then takes. */
static bool read_headings(table_reader *reader, char **cells, rh_place place) {
    table_reader found = *reader;
    found.size_column = found.time_column = found.level_column = NO_COLUMN;
    for (int i = 0; cells[i] != NULL; i++) {
        if (rh_same_name(cells[i], "level")) {
            found.level_column = i;
        } else if (found.size_column == NO_COLUMN && is_of_sizes(cells[i])) {
            found.size_column = i;
        } else if (found.time_column == NO_COLUMN && is_of_times(cells[i])) {
            found.time_column = i;
        } else if (names(cells[i], RATE) && found.size_column != NO_COLUMN) {
            reader->other_headings = place;
        }
    }
    if (found.size_column == NO_COLUMN || found.time_column == NO_COLUMN)
        return false;
    *reader = found;
    take_units(reader, cells);
    reader->width = g_strv_length(cells);
    reader->has_headings = true;
    reader->other_headings = RH_NOWHERE;
    return true;
}

static bool starts_as_number(const char *cell) {
    return g_ascii_isdigit(cell[strspn(cell, "+-.")]);
}

/* Two cells of words above two columns are their headings, though one may have a name of the user's own. */
static void take_unknown_headings(table_reader *reader) {
    g_auto(GStrv) cells = cells_of(*reader->last_text);
    if (g_strv_length(cells) != 2 || strpbrk(*reader->last_text, "0123456789") != NULL)
        return;
    bool size_is_first =
        is_of_times(cells[1]) || !(is_of_sizes(cells[1]) || unit_of(cells[0], TIME_UNITS) > 0);
    reader->size_column = !size_is_first;
    reader->time_column = size_is_first;
    if (!names(cells[reader->time_column], RATE))
        take_units(reader, cells);
}

static void note_assumed_units(const table_reader *reader) {
    rh_notes *notes = reader->reading->notes;
    rh_place place = rh_place_of_line(reader->reading, reader->last_text);
    if (reader->bytes_unit == 0)
        rh_note(notes, place, "no heading names a known unit of size, so the sizes are taken as bytes");
    if (reader->seconds_unit == 0)
        rh_note(
            notes, place,
            "no heading names a known unit of time, so the times are taken as microseconds; a heading such "
            "as 'time (ns)' gives another");
    if (reader->is_round_trip)
        rh_note(notes, place, "the times are those of a round trip, so half of each is taken for one way");
}

/* The first row shows how wide the rows are. Headings may be wider, as "Message size" has a blank. */
static bool begin_rows(table_reader *reader, guint width, rh_place place, GError **error) {
    if (reader->other_headings.line > 0)
        return rh_refuse(error, reader->other_headings,
                         "the table has rates, and no times; give the benchmark's output with its title");
    if (width == 2 && !reader->has_headings && reader->last_text != NULL)
        take_unknown_headings(reader);
    if (width == 2 && reader->level_column == NO_COLUMN) {
        bool size_is_first = reader->size_column < reader->time_column;
        reader->size_column = !size_is_first;
        reader->time_column = size_is_first;
    } else if (reader->has_headings && width != reader->width) {
        return rh_refuse(error, place, "the row has %u columns, and the headings %u", width, reader->width);
    }
    if (reader->has_headings || (width == 2 && reader->last_text != NULL))
        note_assumed_units(reader);
    reader->width = width;
    reader->has_rows = true;
    return true;
}

/* NetPIPE's file has no headings, but its rates agree with its times, as far as both are rounded. */
static bool read_netpipe_time(char **cells, double bytes, double *seconds) {
    guint width = g_strv_length(cells);
    double rate = 0;
    double time = 0;
    if (!rh_parse_number(cells[1], &rate) || !rh_parse_number(cells[width - 1], &time) || time <= 0)
        return false;
    if (width == NETPIPE_3_WIDTH) {
        *seconds = time;
        return fabs(8 * bytes / time / 0x1p20 - rate) <= 0.15 * rate;
    }
    *seconds = time * 1e-6;
    return width == NETPIPE_5_WIDTH && fabs(8 * bytes / *seconds / 1e9 - rate) <= 0.15 * rate + 0.001;
}

static bool is_of_level(table_reader *reader, const char *name) {
    const rh_reading *reading = reader->reading;
    if (rh_same_name(name, reading->rows_name != NULL ? reading->rows_name : rh_level_name(reading->level)))
        return true;
    if (reader->other_levels->len < MOST_NAMES &&
        !g_ptr_array_find_with_equal_func(reader->other_levels, name, g_str_equal, NULL))
        g_ptr_array_add(reader->other_levels, g_strdup(name));
    return false;
}

static bool read_row(table_reader *reader, char **cells, rh_place place, GError **error) {
    guint width = g_strv_length(cells);
    if (!reader->has_rows && !begin_rows(reader, width, place, error))
        return false;
    if (width != reader->width)
        return rh_refuse(error, place, "the row has %u columns, and the first row %u", width, reader->width);
    /* A data frame writes whole numbers with a point. Three zeros would be a thousand. */
    char *size = cells[reader->size_column];
    if (g_regex_match_simple("^\\d+\\.00?$", size, 0, 0))
        size[strcspn(size, ".")] = '\0';
    if (reader->level_column != NO_COLUMN && *cells[reader->level_column] == '\0')
        return rh_refuse(error, place, "the row has no level");
    uint64_t bytes = 0;
    if (!rh_parse_size(size, "the size", place, &bytes, error))
        return false;
    rh_timing timing = {RH_ONE_WAY, 1, (double)bytes * MAX(reader->bytes_unit, 1), 0};
    bool is_netpipe = !reader->has_headings && width > 2;
    const char *time = cells[reader->time_column];
    if (is_netpipe && !read_netpipe_time(cells, timing.bytes, &timing.seconds))
        return rh_refuse(
            error, place,
            "a row of %u columns that is not NetPIPE's; keep two, or name the columns in a first "
            "line, as in 'bytes,microseconds'",
            width);
    if (!is_netpipe && !rh_parse_number(time, &timing.seconds))
        return rh_refuse(error, place, "the time is '%.60s', which is no number%s", time,
                         rh_number_advice(time));
    if (!is_netpipe)
        timing.seconds *=
            (reader->seconds_unit > 0 ? reader->seconds_unit : 1e-6) / (reader->is_round_trip ? 2 : 1);
    if (reader->level_column != NO_COLUMN && !is_of_level(reader, cells[reader->level_column]))
        return true;
    return rh_measurements_add(reader->reading->measurements, reader->reading->level,
                               is_netpipe ? "NetPIPE" : "a table", timing, place, error);
}

/* Any other line belongs to a log. One with a number in either column is a row, though it may be mistyped. */
static bool is_row(const table_reader *reader, char **cells) {
    guint width = g_strv_length(cells);
    if (width == 1)
        return reader->has_rows && rh_parse_number(cells[0], &(double){0});
    guint numbers = 0;
    for (guint i = 0; i < width; i++)
        numbers += rh_parse_number(cells[i], &(double){0});
    if (width == reader->width && (reader->has_rows || reader->has_headings))
        return starts_as_number(cells[reader->size_column]) ||
               (reader->has_rows && strchr(cells[reader->time_column], '.') != NULL && numbers > 0);
    if (width == 2 && !reader->has_rows)
        return (numbers == 2 || rh_parse_size(cells[0], "", RH_NOWHERE, &(uint64_t){0}, NULL)) &&
               starts_as_number(cells[1]);
    return width > 1 && numbers + (reader->level_column != NO_COLUMN) >= width;
}

static bool refuse_level(const table_reader *reader, GError **error) {
    const rh_reading *reading = reader->reading;
    const char *level = rh_level_name(reading->level);
    g_ptr_array_add(reader->other_levels, NULL);
    g_autofree char *others = g_strjoinv(", ", (char **)reader->other_levels->pdata);
    return rh_refuse(
        error, ((rh_place){reading->path, 0}),
        "no row has the level '%.60s'; the table has %.400s. To take one of those, give %s:NAME=FILE",
        reading->rows_name != NULL ? reading->rows_name : level, others, level);
}

bool rh_read_plain_table(const rh_reading *reading, GError **error) {
    g_autoptr(GPtrArray) other_levels = g_ptr_array_new_with_free_func(g_free);
    table_reader reader = {reading, .time_column = 1, .level_column = NO_COLUMN,
                           .other_levels = other_levels};
    const GArray *timings = reading->measurements->timings[reading->level];
    guint before = timings->len;
    for (char *const *line = reading->lines; *line != NULL; line++) {
        g_auto(GStrv) cells = cells_of(*line);
        rh_place place = rh_place_of_line(reading, line);
        if (**line != '#' && is_row(&reader, cells)) {
            if (!read_row(&reader, cells, place, error))
                return false;
        } else if (!(**line == '#' && reader.has_headings) &&
                   (read_headings(&reader, cells, place) || reader.other_headings.line > 0)) {
            reader.has_rows = false;
            reader.last_text = line;
        } else if (!reader.has_headings && !reader.has_rows && g_regex_match_simple("\\pL", *line, 0, 0)) {
            reader.last_text = line;
        }
    }
    if (reading->rows_name != NULL && reader.level_column == NO_COLUMN)
        return rh_refuse(error, ((rh_place){reading->path, 0}),
                         "no column is called 'level', to find '%.60s' in", reading->rows_name);
    return timings->len > before || other_levels->len == 0 || refuse_level(&reader, error);
}
