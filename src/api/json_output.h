/* --json[=FILE], for the commands that simulate nothing. */
#ifndef RH_API_JSON_OUTPUT_H
#define RH_API_JSON_OUTPUT_H

#include "api/keys.h"

typedef struct {
    const char *path; /* NULL for standard output, in place of the summary */
    bool is_wanted;
    bool is_checked; /* the path is known to be no input, so an error may be written there */
} rh_json_output;

rh_key_reader rh_read_json_output;

#define RH_JSON_HELP "The result as JSON: in place of the summary, or in FILE"
#define RH_JSON_KEY(offset) \
    { "json", "FILE", RH_JSON_HELP, rh_read_json_output, offset, .traits = RH_KEY_OPTIONAL | RH_KEY_OUTPUT }

/* As rh_guard_output. */
bool rh_json_output_check(rh_json_output *output, const rh_config *config, const char *const *inputs,
                          GError **error);

/* Takes both texts, and writes the JSON to its file, if any. Returns the one to print, for g_free; NULL on
 * error. */
char *rh_json_output_choose(const rh_json_output *output, char *summary, char *json, GError **error);

/* As rh_write_text, but the path may be a pipe or a terminal. */
bool rh_write_json_text(const char *path, char *json, GError **error);

#endif
