#include "trace/trace.h"

#include "action/history.h"
#include "trace/format.h"
#include "trace/goal/goal.h"
#include "trace/graph/sequence.h"
#include "trace/graph/source.h"
#include "trace/native/native.h"
#include "trace/pattern/pattern.h"
#include "trace/unreadable.h"

static rh_source *named(rh_source *source, const char *name) {
    if (source != NULL)
        source->format = name;
    return source;
}

/* A folder stands for the one OTF2 anchor or DUMPI .meta file in it. */
static const char *anchor_in(const char *path) {
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    const char *anchor = path;
    int found = 0;
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        if (!g_str_has_suffix(name, ".otf2") && !g_str_has_suffix(name, ".meta"))
            continue;
        g_autofree char *inside = g_build_filename(path, name, NULL);
        anchor = found++ == 0 ? g_intern_string(inside) : path;
    }
    return anchor;
}

static bool check_lone_path(const char *const *paths, const char *format, rh_ti_syntax syntax,
                            rh_notes *notes, GError **error) {
    if (syntax != RH_TI_DETECT)
        rh_note(notes, RH_NOWHERE, "--ti-syntax changes nothing: the trace's format is %s", format);
    return paths[1] == NULL || rh_refuse(error, ((rh_place){paths[1], 0}),
                                         "name one trace; %s is a whole one (%s)", paths[0], format);
}

static rh_source *read_any_but_chakra(const char *const *paths, rh_ti_syntax syntax, rh_notes *notes,
                                      rh_progress *progress, GError **error) {
    if (paths[1] == NULL && rh_is_pattern(paths[0]))
        return named(rh_pattern_read(paths[0], error), "pattern");
    /* Looking into a pipe would use it up, or wait for ever. */
    const char *path = anchor_in(paths[0]);
    bool may_look = g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
    for (const rh_trace_format *known = rh_trace_formats; may_look && known->name != NULL; known++) {
        if (!known->recognises(path))
            continue;
        if (!check_lone_path(paths, known->name, syntax, notes, error))
            return NULL;
        rh_source *source = named(known->read(path, progress, error), known->name);
        if (source != NULL)
            rh_history_send_notes(source, notes);
        return source;
    }
    /* TI has no mark of its own, so any other file is tried as TI, and a failure is then explained. */
    g_autoptr(GError) failure = NULL;
    rh_source *source = rh_ti_read(paths, syntax, notes, progress, &failure);
    const char *cause = source == NULL && may_look ? rh_unreadable_cause(path) : NULL;
    if (cause != NULL)
        (void)rh_refuse(error, ((rh_place){path, 0}), "%s", cause);
    else if (source == NULL)
        g_propagate_error(error, g_steal_pointer(&failure));
    return named(source, "SimGrid TI");
}

rh_source *rh_trace_read_with(const char *const *paths, rh_ti_syntax syntax, const rh_graph_options *options,
                              rh_notes *notes, rh_progress *progress, GError **error) {
    g_autoptr(rh_source) source = NULL;
    if (g_file_test(paths[0], G_FILE_TEST_EXISTS) && rh_chakra_recognises(paths[0])) {
        if (check_lone_path(paths, "Chakra", syntax, notes, error))
            source = named(rh_chakra_read(paths[0], options, progress, error), "Chakra");
    } else if (options->groups != NULL) {
        (void)rh_refuse(error, ((rh_place){"--groups", 0}),
                        "only a Chakra trace takes process groups, and %s is none", paths[0]);
    } else {
        source = read_any_but_chakra(paths, syntax, notes, progress, error);
    }
    if (source == NULL || !rh_graph_from_sequence(&source, error) ||
        (options->ranks > 0 && !rh_graph_source_replicate(source, options->ranks, error)))
        return NULL;
    if (source->graphs != NULL && source->graphs->collectives > 0 && source->ranks == 1 &&
        options->ranks == 0)
        rh_note(
            notes, ((rh_place){paths[0], 0}),
            "the trace has one rank, so its collectives take no time. With --ranks N, it stands for N ranks "
            "of a data-parallel job");
    return g_steal_pointer(&source);
}

rh_source *rh_trace_read(const char *const *paths, rh_ti_syntax syntax, rh_notes *notes,
                         rh_progress *progress, GError **error) {
    return rh_trace_read_with(paths, syntax, &(rh_graph_options){0}, notes, progress, error);
}

bool rh_trace_may_be_graph(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR) &&
           (rh_chakra_recognises(path) || rh_goal_recognises(path) || rh_packed_recognises(path) ||
            rh_text_recognises(path));
}
