#include "trace/edited_trace.h"

#include "trace/balancing.h"
#include "trace/graph/sequence.h"
#include "trace/graph/source.h"
#include "trace/store.h"

typedef struct {
    rh_compute_editor *editor;
    GArray *regions; /* of the stream, as rh_compute_editor_cross keeps them */
    GArray *held;    /* of rh_action: what the stream has done since its last call */
} scaling;

/* Computation that has no site belongs to `site`, which has just been reached. */
static bool release_held(scaling *pass, rh_rewriting *copy, uint32_t site) {
    for (guint i = 0; i < pass->held->len; i++) {
        rh_action *action = &g_array_index(pass->held, rh_action, i);
        if (rh_kind_is_region(action->kind))
            rh_compute_editor_cross(pass->editor, pass->regions, action);
        if (rh_action_is_computation(action)) {
            action->site = site;
            rh_compute_editor_apply(pass->editor,
                                    rh_edits_in_regions(pass->regions) | rh_edits_at_site(pass->editor, site),
                                    action);
        }
        if (!rh_rewriting_add(copy, action))
            return false;
    }
    g_array_set_size(pass->held, 0);
    return true;
}

static bool scale(void *context, rh_rewriting *copy, const rh_action *action) {
    scaling *pass = context;
    if (action == NULL) {
        bool is_released = release_held(pass, copy, RH_NO_SITE);
        g_array_set_size(pass->regions, 0);
        return is_released;
    }
    if (rh_action_is_call(action))
        return release_held(pass, copy, action->site) && rh_rewriting_add(copy, action);
    g_array_append_vals(pass->held, action, 1);
    return action->site == RH_NO_SITE || release_held(pass, copy, action->site);
}

static bool edit_sequence(rh_source **source, const GArray *edits, rh_notes *notes, GError **error) {
    /* The source's own definitions move to each copy, but the tables within them stay where they are. */
    const rh_definitions definitions = (*source)->definitions;
    g_autoptr(rh_compute_editor) editor = rh_compute_editor_new(edits, &definitions);
    g_autoptr(GArray) regions = g_array_new(FALSE, FALSE, sizeof(rh_edit_set));
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(rh_action));
    if (!rh_store_rewrite(source, scale, &(scaling){editor, regions, held}, error) ||
        !rh_compute_editor_check(editor, notes, error))
        return false;
    for (guint i = 0; i < edits->len; i++) {
        const rh_compute_edit *edit = &g_array_index(edits, rh_compute_edit, i);
        if (edit->balances && !rh_balance_trace(source, editor, edit, (rh_edit_set)1 << i, notes, error))
            return false;
    }
    return true;
}

bool rh_edit_trace(rh_source **source, const GArray *edits, rh_notes *notes, GError **error) {
    if ((*source)->graphs == NULL)
        return edit_sequence(source, edits, notes, error);
    if (rh_compute_edits_balance(edits))
        return rh_refuse(
            error, ((rh_place){"--set", 0}),
            "a graph cannot be balanced, since it has no steps that all ranks share; give a factor");
    /* Copies of one graph are edited once. */
    int copies = (*source)->graphs->copies;
    return (copies == 0 || rh_graph_source_replicate(*source, 1, error)) &&
           edit_sequence(source, edits, notes, error) && rh_graph_from_sequence(source, error) &&
           (copies == 0 || rh_graph_source_replicate(*source, copies, error));
}
