#include "platform/node_kinds.h"

#include "base/limits.h"
#include "base/lines.h"
#include "base/quantity.h"
#include "platform/inputs.h"
#include "platform/typing.h"

#include <string.h>

enum {
    MOST_FILE_BYTES = 1 << 20
};

const char *rh_kind_default_name(rh_kind_default which) {
    static const char *const NAMES[RH_KIND_DEFAULT_COUNT] = {"cores", "speed", "nics"};
    return NAMES[which];
}

static bool read_default(rh_node_kind *kind, rh_kind_default which, const char *value, rh_place place,
                         GError **error) {
    const char *name = rh_kind_default_name(which);
    if (kind->defaults[which] != NULL)
        return rh_refuse(error, place, "%s is given twice", name);
    kind->defaults[which] = g_intern_string(value);
    if (which == RH_KIND_SPEED)
        return rh_parse_platform_quantity(value, RH_SPEED, name, place, &(double){0}, error);
    return rh_parse_count(value, 1, RH_MAX_CORES, name, place, &(int64_t){0}, error);
}

static bool read_pair(rh_node_kind *kind, const char *name, const char *value, rh_place place,
                      GError **error) {
    rh_node_key key = 0;
    if (rh_node_key_find(name, &key))
        return kind->keys.texts[key] == NULL
                   ? rh_node_keys_set(&kind->keys, key, value, place, error)
                   : rh_refuse(error, place, "%s is given twice", rh_node_key_name(key));
    rh_suggestion suggestion = {.typed = name};
    for (rh_kind_default which = 0; which < RH_KIND_DEFAULT_COUNT; which++) {
        if (rh_same_name(name, rh_kind_default_name(which)))
            return read_default(kind, which, value, place, error);
        rh_suggestion_offer(&suggestion, rh_kind_default_name(which));
    }
    rh_node_keys_suggest(&suggestion);
    g_autofree char *advice = rh_suggestion_text(&suggestion);
    return rh_refuse(error, place, "a node has no key '%.60s'%s", name, advice) ||
           rh_explain_characters(name, error);
}

static bool read_lines(rh_node_kind *kind, const char *file, const char *const *lines, GError **error) {
    uint64_t line_of_key[RH_NODE_KEY_COUNT] = {0};
    for (rh_place place = {file, 1}; *lines != NULL; lines++, place.line++) {
        g_autofree char *line = g_strstrip(g_strndup(*lines, strcspn(*lines, "#")));
        g_auto(GStrv) halves = g_strsplit(line, "=", 2);
        if (*line == '\0')
            continue;
        if (halves[1] == NULL)
            return rh_refuse(error, place, "'%.60s' is not KEY=VALUE", line) ||
                   rh_explain_characters(line, error);
        if (!read_pair(kind, g_strstrip(halves[0]), g_strstrip(halves[1]), place, error))
            return false;
        rh_node_key key = 0;
        if (rh_node_key_find(halves[0], &key))
            line_of_key[key] = place.line;
    }
    const char *cores = kind->defaults[RH_KIND_CORES];
    g_autoptr(GError) problem = NULL;
    rh_node_key culprit = 0;
    if (!rh_node_keys_check(&kind->keys, cores != NULL ? (int)g_ascii_strtod(cores, NULL) : RH_MAX_CORES,
                            &culprit, &problem))
        return rh_refuse(error, ((rh_place){file, line_of_key[culprit]}), "%s", problem->message);
    return rh_node_keys_count(&kind->keys) > 0 ||
           rh_refuse(error, ((rh_place){file, 0}), "the file has no key of a node, such as mem-bw=200GBps");
}

static bool read_file(rh_node_kind *kind, const char *path, GError **error) {
    kind->path = g_intern_string(path);
    rh_place place = {kind->path, 0};
    g_autoptr(GBytes) bytes = rh_input_read_afresh(path, error);
    if (bytes == NULL)
        return false;
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size > MOST_FILE_BYTES)
        return rh_refuse(error, place, "a node's file is limited to %d MiB", MOST_FILE_BYTES >> 20);
    if (memchr(data, '\0', size) != NULL)
        return rh_refuse(error, place, "the file is binary or UTF-16; save it as UTF-8 text");
    g_autofree char *text = g_strndup(data, size);
    g_auto(GStrv) lines =
        g_regex_split_simple("\r\n|\r|\n", text + rh_byte_order_mark_length(text), G_REGEX_RAW, 0);
    return read_lines(kind, kind->path, (const char *const *)lines, error);
}

bool rh_node_kind_read(rh_node_kind *kind, const char *name, rh_place place, GError **error) {
    *kind = (rh_node_kind){0};
    g_autoptr(GString) known = g_string_new(NULL);
    for (const rh_shipped_node *shipped = rh_shipped_nodes; shipped->name != NULL; shipped++) {
        if (rh_same_name(name, shipped->name))
            return read_lines(kind, shipped->name, shipped->lines, error);
        g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", shipped->name);
    }
    /* It is read more than once, so a pipe would not do. */
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR))
        return read_file(kind, name, error);
    return rh_refuse(error, place, "node is '%.100s', which is no regular file and none of %s", name,
                     known->str);
}
