#include "base/lines.h"

#include "base/limits.h"

#include <errno.h>
#include <string.h>

enum {
    FIRST_ROOM = 64 * 1024
};

bool rh_lines_open(rh_lines *lines, const char *path, GError **error) {
    *lines = (rh_lines){.place = {path, 0}, .file = fopen(path, "rb")};
    if (lines->file == NULL)
        return rh_refuse(error, lines->place, "cannot open it: %s", g_strerror(errno));
    lines->room = FIRST_ROOM;
    lines->buffer = g_malloc(lines->room + 1);
    lines->buffer[0] = '\0';
    return true;
}

void rh_lines_close(rh_lines *lines) {
    if (lines->file != NULL)
        (void)fclose(g_steal_pointer(&lines->file));
    g_free(g_steal_pointer(&lines->buffer));
}

static rh_place next_place(const rh_lines *lines) {
    return (rh_place){lines->place.file, lines->place.line + 1};
}

static bool refill(rh_lines *lines, GError **error) {
    size_t kept = lines->end - lines->start;
    memmove(lines->buffer, lines->buffer + lines->start, kept);
    if (kept == lines->room) {
        if (kept >= RH_MAX_LINE_BYTES)
            return rh_refuse(error, next_place(lines), "the line is longer than the limit of %zu MiB",
                             RH_MAX_LINE_BYTES >> 20);
        lines->room *= 2;
        lines->buffer = g_realloc(lines->buffer, lines->room + 1);
    }
    size_t added = fread(lines->buffer + kept, 1, lines->room - kept, lines->file);
    if (ferror(lines->file))
        return rh_refuse(error, ((rh_place){lines->place.file, 0}), "cannot read it: %s", g_strerror(errno));
    lines->bytes_read += added;
    lines->start = 0;
    lines->end = kept + added;
    lines->buffer[lines->end] = '\0';
    return true;
}

static char *next_raw_line(rh_lines *lines, GError **error) {
    for (;;) {
        char *line = lines->buffer + lines->start;
        size_t length = strcspn(line, "\r\n");
        size_t stop = lines->start + length;
        if (stop < lines->end && line[length] == '\0') {
            (void)rh_refuse(error, next_place(lines),
                            "a NUL byte: the file is binary, compressed or UTF-16; it must be UTF-8 text");
            return NULL;
        }
        /* One byte past the stop must be in view, to tell CR from CR LF. */
        if (stop + 1 >= lines->end && !feof(lines->file)) {
            if (!refill(lines, error))
                return NULL;
            continue;
        }
        if (lines->start == lines->end)
            return NULL;
        lines->unterminated = stop == lines->end;
        lines->start =
            lines->unterminated ? stop : stop + (line[length] == '\r' && line[length + 1] == '\n' ? 2 : 1);
        lines->place.line++;
        lines->length = length;
        line[length] = '\0';
        return line;
    }
}

/* A row that starts with one must not pass for a comment. */
static bool is_error_of_spreadsheet(const char *line) {
    static const char *const ERRORS[] = {"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    for (size_t i = 0; i < G_N_ELEMENTS(ERRORS); i++) {
        if (g_str_has_prefix(line, ERRORS[i]) && strchr(",;\t", line[strlen(ERRORS[i])]) != NULL)
            return true;
    }
    return false;
}

char *rh_lines_next(rh_lines *lines, GError **error) {
    for (char *line; (line = next_raw_line(lines, error)) != NULL;) {
        const char *end = line + lines->length;
        /* Not only on the first line: files get concatenated. */
        line += rh_byte_order_mark_length(line);
        while (g_ascii_isspace(*line))
            line++;
        lines->length = (size_t)(end - line);
        if (*line != '\0' && (*line != '#' || lines->keeps_comments))
            return line;
        if (is_error_of_spreadsheet(line)) {
            (void)rh_refuse(error, lines->place, "the first cell is a spreadsheet's error, %.*s",
                            (int)strcspn(line, ",;\t"), line);
            return NULL;
        }
    }
    return NULL;
}
