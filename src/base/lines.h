/* Streams a text file line by line, whatever its line ends, without its byte-order mark. */
#ifndef RH_BASE_LINES_H
#define RH_BASE_LINES_H

#include "base/error.h"

#include <stdio.h>

typedef struct {
    rh_place place; /* of the last line returned */
    size_t length;  /* of that line */
    uint64_t bytes_read;
    bool unterminated;   /* that line ended the file with no line end */
    bool keeps_comments; /* the caller sets it while a '#' starts none */
    FILE *file;
    char *buffer;
    size_t room, start, end;
} rh_lines;

/* `path` must outlive the reader and any place taken from it. */
bool rh_lines_open(rh_lines *lines, const char *path, GError **error);
void rh_lines_close(rh_lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_lines, rh_lines_close)

/* The next line that is neither blank nor a '#' comment, from its first visible character. The caller may
 * edit it until the next call. NULL at the end of the file, or with `error` set. */
char *rh_lines_next(rh_lines *lines, GError **error);

/* The length of the byte-order mark with which the text starts, or 0. */
static inline size_t rh_byte_order_mark_length(const char *text) {
    return text[0] == '\xEF' && text[1] == '\xBB' && text[2] == '\xBF' ? 3 : 0;
}

#endif
