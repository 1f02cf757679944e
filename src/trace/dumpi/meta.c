#include "trace/dumpi/meta.h"

#include "base/file_head.h"
#include "base/limits.h"
#include "base/quantity.h"
#include "trace/dumpi/dumpi.h"
#include "trace/dumpi/stream.h"

#include <string.h>

enum {
    LONGEST_META = 8192
};

static char *value_of(const char *text, const char *key) {
    g_autofree char *pattern = g_strdup_printf("^(?:\xEF\xBB\xBF)?\\h*%s\\h*=\\h*(.*?)\\h*$", key);
    g_autoptr(GRegex) line = g_regex_new(
        pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_NEWLINE_ANYCRLF, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(line, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool is_rank_file(const char *head) {
    return memcmp(head, RH_DUMPI_MAGIC, strlen(RH_DUMPI_MAGIC)) == 0;
}

bool rh_dumpi_recognises(const char *path) {
    g_autofree char *head = rh_file_head(path, LONGEST_META);
    g_autofree char *key = strchr(head, '=') != NULL ? value_of(head, "(?:numprocs|fileprefix)") : NULL;
    return key != NULL || is_rank_file(head);
}

static void describe(rh_dumpi_meta *meta, const char *text) {
    g_autofree char *major = value_of(text, "version");
    g_autofree char *minor = value_of(text, "subversion");
    g_autofree char *tool =
        g_strconcat("SST DUMPI", major != NULL ? " " : NULL, major, minor != NULL ? "." : NULL, minor, NULL);
    meta->tool = g_utf8_make_valid(tool, -1);
    g_autofree char *start = value_of(text, "startime");
    gint64 seconds = 0;
    if (start != NULL && g_ascii_string_to_signed(start, 10, 1, UINT32_MAX, &seconds, NULL)) {
        g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(seconds);
        meta->date = g_date_time_format(date, "%FT%TZ");
    }
}

bool rh_dumpi_meta_read(rh_dumpi_meta *meta, const char *path, GError **error) {
    rh_place place = {path, 0};
    g_autofree char *text = rh_file_head(path, LONGEST_META);
    if (is_rank_file(text))
        return rh_refuse(error, place, "this is one rank of a DUMPI trace; name the .meta file beside it");
    g_autofree char *count = value_of(text, "numprocs");
    g_autofree char *prefix = value_of(text, "fileprefix");
    if (count == NULL || prefix == NULL)
        return rh_refuse(error, place,
                         "a DUMPI .meta file needs the line %s=", count == NULL ? "numprocs" : "fileprefix");
    int64_t ranks = 0;
    if (!rh_parse_count(count, 1, RH_MAX_RANKS, "numprocs", place, &ranks, error))
        return false;
    /* The prefix is as the tracer was given it, but the files travel with the .meta file. */
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(prefix);
    meta->ranks = (int)ranks;
    meta->prefix = g_build_filename(folder, name, NULL);
    describe(meta, text);
    const char *last = rh_dumpi_rank_path(meta, meta->ranks - 1);
    return g_file_test(last, G_FILE_TEST_IS_REGULAR) ||
           rh_refuse(error, place, "it says that there are %d ranks, but %s is missing", meta->ranks, last);
}

void rh_dumpi_meta_clear(rh_dumpi_meta *meta) {
    g_free(meta->prefix);
    g_free(meta->tool);
    g_free(meta->date);
}

const char *rh_dumpi_rank_path(const rh_dumpi_meta *meta, int rank) {
    g_autofree char *path = g_strdup_printf("%s-%04d.bin", meta->prefix, rank);
    return g_intern_string(path);
}
