#include "trace/compute_edits.h"

#include "base/factor.h"
#include "base/limits.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "base/wildcards.h"

#include <math.h>
#include <string.h>

static const double LARGEST_FACTOR = 1e9;

struct rh_compute_editor {
    const GArray *edits;
    const rh_definitions *definitions;
    GArray *of_region, *of_site; /* of rh_edit_set, as far as they have been worked out */
    rh_edit_set named, used;
};

bool rh_is_compute_key(const char *key) {
    g_autofree char *name = g_strstrip(g_strndup(key, strcspn(key, ":")));
    return rh_same_name(name, "compute");
}

bool rh_compute_edits_add(GArray *edits, const char *key, const char *value, rh_place place, GError **error) {
    const char *colon = strchr(key, ':');
    g_autofree char *pattern = colon != NULL ? g_strstrip(g_strdup(colon + 1)) : NULL;
    g_autofree char *text = g_strconcat(key, "=", value, NULL);
    rh_compute_edit edit = {g_intern_string(text), g_intern_string(pattern), rh_same_name(value, "balanced"),
                            1};
    if (!edit.balances && !(rh_parse_factor(value, &edit.factor) && edit.factor <= LARGEST_FACTOR))
        return rh_refuse(error, place,
                         "%.100s takes a factor on its time, as in x0.5, or 'balanced'; not '%.60s'", key,
                         value);
    if (edits->len == RH_MOST_COMPUTE_EDITS)
        return rh_refuse(error, place, "the changes to computation pass the limit of %d",
                         RH_MOST_COMPUTE_EDITS);
    g_array_append_val(edits, edit);
    return true;
}

bool rh_compute_edits_balance(const GArray *edits) {
    for (guint i = 0; i < edits->len; i++) {
        if (g_array_index(edits, rh_compute_edit, i).balances)
            return true;
    }
    return false;
}

static const rh_compute_edit *edit_at(const rh_compute_editor *editor, guint index) {
    return &g_array_index(editor->edits, rh_compute_edit, index);
}

rh_compute_editor *rh_compute_editor_new(const GArray *edits, const rh_definitions *definitions) {
    rh_compute_editor editor = {edits,
                                definitions,
                                g_array_new(FALSE, FALSE, sizeof(rh_edit_set)),
                                g_array_new(FALSE, FALSE, sizeof(rh_edit_set)),
                                0,
                                0};
    return g_memdup2(&editor, sizeof editor);
}

void rh_compute_editor_free(rh_compute_editor *editor) {
    g_array_unref(editor->of_region);
    g_array_unref(editor->of_site);
    g_free(editor);
}

/* A file may be named without its folders, and a function without the call path that leads to it. */
static bool matches_end(const char *pattern, const char *path) {
    for (; path != NULL; path = strchr(path, '/') != NULL ? strchr(path, '/') + 1 : NULL) {
        if (rh_wildcards_match(pattern, path))
            return true;
    }
    return false;
}

static bool names_site(const char *pattern, const rh_site_definition *site) {
    return rh_wildcards_match(pattern, site->name) || matches_end(pattern, site->place) ||
           matches_end(pattern, site->function) || matches_end(pattern, site->call);
}

static rh_edit_set edits_of_region(rh_compute_editor *editor, uint64_t region) {
    while (editor->of_region->len <= region) {
        const char *name = editor->definitions->regions->pdata[editor->of_region->len];
        rh_edit_set found = 0;
        for (guint i = 0; i < editor->edits->len; i++) {
            const char *pattern = edit_at(editor, i)->pattern;
            found |= (rh_edit_set)(pattern != NULL && rh_wildcards_match(pattern, name)) << i;
        }
        editor->named |= found;
        g_array_append_val(editor->of_region, found);
    }
    return g_array_index(editor->of_region, rh_edit_set, region);
}

rh_edit_set rh_edits_at_site(rh_compute_editor *editor, uint32_t site) {
    for (uint32_t next = editor->of_site->len; next <= site; next++) {
        rh_edit_set found = 0;
        for (guint i = 0; i < editor->edits->len; i++) {
            const char *pattern = edit_at(editor, i)->pattern;
            if (pattern == NULL || (next != RH_NO_SITE &&
                                    names_site(pattern, rh_site_defined(&editor->definitions->sites, next))))
                found |= (rh_edit_set)1 << i;
        }
        editor->named |= found;
        g_array_append_val(editor->of_site, found);
    }
    return g_array_index(editor->of_site, rh_edit_set, site);
}

void rh_compute_editor_cross(rh_compute_editor *editor, GArray *regions, const rh_action *crossing) {
    if (crossing->kind == RH_ACTION_ENTER) {
        rh_edit_set within = rh_edits_in_regions(regions) | edits_of_region(editor, crossing->number);
        g_array_append_val(regions, within);
    } else if (regions->len > 0) {
        g_array_set_size(regions, regions->len - 1);
    }
}

double rh_compute_editor_factor(const rh_compute_editor *editor, rh_edit_set applied) {
    double factor = 1;
    for (; applied != 0; applied &= applied - 1)
        factor *= edit_at(editor, (guint)__builtin_ctzll(applied))->factor;
    return factor;
}

void rh_compute_editor_apply(rh_compute_editor *editor, rh_edit_set applied, rh_action *computation) {
    double factor = rh_compute_editor_factor(editor, applied);
    editor->used |= applied;
    computation->amount = fmin(computation->amount * factor, RH_MAX_QUANTITY);
    computation->recv.bytes =
        (uint64_t)fmin((double)computation->recv.bytes * factor, (double)RH_MAX_BUFFER_BYTES);
}

static bool refuse_name(const rh_compute_editor *editor, const rh_compute_edit *edit, GError **error) {
    const rh_definitions *definitions = editor->definitions;
    rh_suggestion suggestion = {.typed = edit->pattern};
    for (guint i = 0; i < definitions->regions->len; i++)
        rh_suggestion_offer(&suggestion, definitions->regions->pdata[i]);
    for (uint32_t site = 1; site <= rh_site_count(&definitions->sites); site++)
        rh_suggestion_offer(&suggestion, rh_site_defined(&definitions->sites, site)->name);
    g_autofree char *advice = rh_suggestion_text(&suggestion);
    bool has_names = definitions->regions->len + rh_site_count(&definitions->sites) > 0;
    return rh_refuse(error, ((rh_place){"--set", 0}), "'%.100s' names no region and no site%s", edit->pattern,
                     !has_names        ? ": there are none"
                     : *advice != '\0' ? advice
                                       : "; --json lists those that there are");
}

bool rh_compute_editor_check(rh_compute_editor *editor, rh_notes *notes, GError **error) {
    rh_edits_at_site(editor, rh_site_count(&editor->definitions->sites));
    if (editor->definitions->regions->len > 0)
        edits_of_region(editor, editor->definitions->regions->len - 1);
    for (guint i = 0; i < editor->edits->len; i++) {
        if ((editor->named >> i & 1) == 0)
            return refuse_name(editor, edit_at(editor, i), error);
        if ((editor->used >> i & 1) == 0)
            rh_note(notes, RH_NOWHERE, "--set %.100s changes nothing: there is no computation there",
                    edit_at(editor, i)->text);
    }
    return true;
}
