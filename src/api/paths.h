/* Questions about the files that a user names. */
#ifndef RH_API_PATHS_H
#define RH_API_PATHS_H

#include "api/keys.h"

/* What follows the path's last dot. Points into `path`, or is empty. */
const char *rh_path_ending(const char *path);

/* Ignores letter case. `ending` has no dot. */
bool rh_has_ending(const char *path, const char *ending);

/* The path with ".WORD" before its ending, or at its end if it has none. For g_free. */
char *rh_path_with_word(const char *path, const char *word);

/* Whether two paths, which may be NULL, lead to one regular file. */
bool rh_is_same_file(const char *a, const char *b);

/* Whether the path leads to a pipe, a terminal or the like, which can be read only once. */
bool rh_is_stream(const char *path);

/* The name of a page or of a picture, onto a GPtrArray *. */
rh_key_reader rh_read_report_path;

#endif
