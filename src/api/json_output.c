#include "api/json_output.h"

#include "api/output_guard.h"
#include "api/paths.h"
#include "base/output_file.h"

#include <errno.h>

bool rh_read_json_output(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    *(rh_json_output *)field = (rh_json_output){value, .is_wanted = true};
    return true;
}

bool rh_json_output_check(rh_json_output *output, const rh_config *config, const char *const *inputs,
                          GError **error) {
    output->is_checked = rh_guard_output(config, inputs, output->path, error);
    return output->is_checked;
}

char *rh_json_output_choose(const rh_json_output *output, char *summary, char *json, GError **error) {
    g_autofree char *own_summary = summary;
    g_autofree char *own_json = json;
    if (output->path == NULL)
        return output->is_wanted ? g_steal_pointer(&own_json) : g_steal_pointer(&own_summary);
    g_assert(output->is_checked);
    return rh_write_json_text(output->path, g_steal_pointer(&own_json), error) ? g_steal_pointer(&own_summary)
                                                                               : NULL;
}

bool rh_write_json_text(const char *path, char *json, GError **error) {
    if (!rh_is_stream(path))
        return rh_write_text(path, json, error);
    g_autofree char *text = json;
    FILE *file = fopen(path, "w");
    bool is_written = file != NULL && fputs(text, file) != EOF;
    is_written = file != NULL && fclose(file) == 0 && is_written;
    return is_written || rh_refuse(error, ((rh_place){path, 0}), "cannot write it: %s", g_strerror(errno));
}
