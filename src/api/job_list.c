#include "api/job_list.h"

#include "api/paths.h"
#include "base/csv.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/spelling.h"
#include "platform/key_names.h"
#include "platform/typing.h"
#include "trace/pattern/pattern.h"

#include <string.h>

typedef enum {
    TRACE,
    NAME,
    START,
    HOSTS,
    REPEAT,
    SHARED,
    RANKS_PER_HOST,
    PLACEMENT,
    KEYS
} job_key;

static const char *const NAMES[KEYS] = {"trace",  "name",   "start",          "hosts",
                                        "repeat", "shared", "ranks-per-host", "placement"};

static job_key find_key(const char *name) {
    g_autofree char *dashed = g_strdelimit(g_strdup(name), " ", '-');
    job_key key = 0;
    while (key < KEYS && !rh_same_name(dashed, NAMES[key]))
        key++;
    return key;
}

static bool refuse_key(const char *name, rh_place place, GError **error) {
    rh_suggestion suggestion = {.typed = name};
    for (job_key key = 0; key < KEYS; key++)
        rh_suggestion_offer(&suggestion, NAMES[key]);
    g_autofree char *advice = rh_suggestion_text(&suggestion);
    return rh_refuse(
        error, place,
        "a job has no key '%.60s'; it has trace, name, start, hosts, repeat, shared, ranks-per-host "
        "and placement%s",
        name, advice);
}

/* A name goes into the names of files and of columns. */
static bool set_name(rh_job_request *job, const char *value, rh_place place, GError **error) {
    job->name = g_intern_string(value);
    return g_regex_match_simple("^\\pL[\\pL\\pN_.-]{0,63}\\z", value, 0, 0) ||
           rh_refuse(
               error, place,
               "'%.60s' is no name for a job: that is a letter, and then up to 63 letters, digits, '_', '-' "
               "or '.'",
               value);
}

bool rh_job_set_key(rh_job_request *job, const char *key, const char *value, rh_place place, GError **error) {
    int64_t count = 0;
    g_autofree char *text = NULL;
    switch (find_key(key)) {
    case TRACE:
        job->trace = g_intern_string(value);
        return true;
    case NAME:
        return set_name(job, value, place, error);
    case START:
        text = g_ascii_strdown(value, -1);
        return rh_parse_quantity(text, RH_SECONDS, "start", place, &job->arrival, error) ||
               rh_explain_number(value, error);
    case HOSTS:
        job->hosts = g_intern_string(value);
        return true;
    case REPEAT:
        return rh_parse_yes_or_no(value, "repeat", place, &job->repeats, error);
    case SHARED:
        return rh_parse_yes_or_no(value, "shared", place, &job->shares_hosts, error);
    case RANKS_PER_HOST:
        if (!rh_parse_count(value, 1, RH_MAX_RANKS, "ranks-per-host", place, &count, error))
            return false;
        job->ranks_per_host = (int)count;
        return true;
    case PLACEMENT:
        job->order = g_intern_string(value);
        return rh_placement_order_parse(&(rh_placement_rule){0}, value, place, error);
    default:
        if (!rh_is_pattern(job->trace) || !rh_pattern_has_key(job->trace, key))
            return refuse_key(key, place, error);
        text = rh_pattern_with(job->trace, key, value);
        job->trace = g_intern_string(text);
        return true;
    }
}

static bool append(GArray *jobs, const rh_job_request *job, GError **error) {
    g_array_append_vals(jobs, job, 1);
    return jobs->len <= RH_MOST_JOBS || rh_refuse(error, job->place, "the limit is %d jobs", RH_MOST_JOBS);
}

static bool is_key(const char *piece) {
    g_auto(GStrv) halves = g_strsplit(piece, "=", 2);
    return g_strv_length(halves) == 2 && find_key(g_strstrip(halves[0])) < KEYS &&
           !g_file_test(piece, G_FILE_TEST_EXISTS);
}

/* `keys` gets it too. */
static bool check_new_key(GPtrArray *keys, const char *key, rh_place place, GError **error) {
    for (guint i = 0; i < keys->len; i++) {
        if (rh_same_name(keys->pdata[i], key))
            return rh_refuse(error, place, "this job has %.60s twice; each job needs its own --job", key);
    }
    g_ptr_array_add(keys, g_strdup(key));
    return true;
}

static bool add_one(GArray *jobs, const char *text, rh_place place, GError **error) {
    g_auto(GStrv) pieces = rh_split_keys(text);
    bool starts_with_trace = pieces[0] != NULL && !is_key(pieces[0]);
    rh_job_request job = {.trace = g_intern_string(starts_with_trace ? pieces[0] : ""), .place = place};
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    if (starts_with_trace)
        g_ptr_array_add(keys, g_strdup(NAMES[TRACE]));
    const char *colon = rh_is_pattern(job.trace) ? strchr(job.trace, ':') : NULL;
    g_autofree char *of_pattern = colon != NULL ? g_strndup(colon + 1, strcspn(colon + 1, "=")) : NULL;
    if (of_pattern != NULL && find_key(g_strstrip(of_pattern)) == KEYS)
        g_ptr_array_add(keys, g_steal_pointer(&of_pattern));
    for (char **piece = pieces + starts_with_trace; *piece != NULL; piece++) {
        g_auto(GStrv) halves = g_strsplit(*piece, "=", 2);
        if (!check_new_key(keys, g_strstrip(halves[0]), place, error) ||
            !rh_job_set_key(&job, halves[0], g_strstrip(halves[1]), place, error))
            return false;
    }
    return *job.trace != '\0'
               ? append(jobs, &job, error)
               : rh_refuse(error, place, "name a trace or a pattern, as in run.rtz,start=2s,hosts=0-63");
}

/* A trace is looked for beside the list first. */
static const char *find_trace(const char *list, const char *trace) {
    g_autofree char *folder = g_path_get_dirname(list);
    g_autofree char *beside = g_build_filename(folder, trace, NULL);
    return !g_path_is_absolute(trace) && !g_str_equal(folder, ".") && g_file_test(beside, G_FILE_TEST_EXISTS)
               ? g_intern_string(beside)
               : trace;
}

/* Any other unknown heading may be a misspelt key. */
static bool is_for_remarks(const char *heading) {
    return g_regex_match_simple("^((comment|remark|note)s?|description)$", heading,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool add_row(GArray *jobs, char **headings, char **cells, rh_place place, GError **error) {
    rh_job_request job = {.place = place};
    guint columns = g_strv_length(headings);
    for (guint i = 0; cells[i] != NULL; i++) {
        if (*cells[i] == '\0' || (i < columns && is_for_remarks(headings[i])))
            continue;
        if (i >= columns || *headings[i] == '\0' ||
            (job.trace != NULL && g_regex_match_simple("^[\\w-]+=", cells[i], G_REGEX_RAW, 0)))
            return rh_refuse(error, place,
                             "'%.60s' is under no heading of its own; put a cell that has commas in quotes",
                             cells[i]);
        if (!rh_job_set_key(&job, headings[i], cells[i], place, error))
            return false;
    }
    if (job.trace == NULL)
        return rh_refuse(error, place, "this job has no trace");
    job.trace = find_trace(place.file, job.trace);
    return append(jobs, &job, error);
}

static bool check_headings(char **headings, rh_place place, GError **error) {
    unsigned seen = 0;
    for (char **heading = headings; *heading != NULL; heading++) {
        job_key key = find_key(*heading);
        if (key == KEYS && **heading != '\0' && !is_for_remarks(*heading))
            return heading > headings || strpbrk(*heading, ".:/") == NULL
                       ? refuse_key(*heading, place, error)
                       : rh_refuse(error, place,
                                   "the list needs a first line of headings, such as trace,start");
        if (key < KEYS && (seen & 1U << key))
            return rh_refuse(error, place, "there are two columns %s", NAMES[key]);
        seen |= 1U << key;
    }
    return (seen & 1U << TRACE) != 0 || rh_refuse(error, place, "the list needs a column trace");
}

static bool add_file(GArray *jobs, const char *path, GError **error) {
    g_auto(rh_lines) lines = {0};
    g_auto(GStrv) headings = NULL;
    char separator = ',';
    guint before = jobs->len;
    if (!rh_lines_open(&lines, path, error))
        return false;
    for (char *line; *error == NULL && (line = rh_lines_next(&lines, error)) != NULL;) {
        if (rh_csv_is_blank(line))
            continue;
        if (headings == NULL)
            separator = rh_csv_separator(line);
        g_auto(GStrv) cells = rh_csv_cells(line, separator, lines.place, error);
        if (cells != NULL && headings != NULL)
            add_row(jobs, headings, cells, lines.place, error);
        else if (cells != NULL && check_headings(cells, lines.place, error))
            headings = g_steal_pointer(&cells);
    }
    return *error == NULL &&
           (jobs->len > before || rh_refuse(error, ((rh_place){path, 0}), "it lists no job"));
}

bool rh_job_list_add(GArray *jobs, const char *text, rh_place place, GError **error) {
    if (rh_same_name(text, "none"))
        return true;
    return rh_has_ending(text, "csv") ? add_file(jobs, g_intern_string(text), error)
                                      : add_one(jobs, text, place, error);
}
