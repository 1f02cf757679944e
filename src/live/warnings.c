#include "live/warnings.h"

#include "base/quantity.h"

#include <string.h>

enum {
    MOST_NOTED = 100
};

typedef struct {
    rh_place place;
    char *text;
    int first_rank;
    uint64_t times;
    GHashTable *ranks; /* a set */
} warning;

struct rh_warnings {
    warning list[MOST_NOTED];
    int count;
    uint64_t left_out;
};

rh_warnings *rh_warnings_new(void) {
    return g_new0(rh_warnings, 1);
}

/* NULL if the list is full. */
static warning *find_or_add(rh_warnings *warnings, int rank, rh_place place, const char *text) {
    for (warning *known = warnings->list; known < warnings->list + warnings->count; known++) {
        if (known->place.line == place.line && strcmp(known->text, text) == 0)
            return known;
    }
    if (warnings->count == MOST_NOTED)
        return NULL;
    warnings->list[warnings->count] = (warning){place, g_strdup(text), rank, 0, g_hash_table_new(NULL, NULL)};
    return &warnings->list[warnings->count++];
}

void rh_warnings_add(rh_warnings *warnings, int rank, rh_place place, const char *text) {
    warning *known = find_or_add(warnings, rank, place, text);
    if (known == NULL) {
        warnings->left_out++;
        return;
    }
    known->times++;
    g_hash_table_add(known->ranks, GINT_TO_POINTER(rank));
}

void rh_warnings_finish(rh_warnings *warnings, rh_notes *notes) {
    for (warning *each = warnings->list; each < warnings->list + warnings->count; each++) {
        guint ranks = g_hash_table_size(each->ranks);
        if (each->times == 1)
            rh_note(notes, each->place, "rank %d %s", each->first_rank, each->text);
        else
            rh_note(notes, each->place, "rank %d %s (%s times, on %s rank%s)", each->first_rank, each->text,
                    rh_format_count(each->times).text, rh_format_count(ranks).text, ranks > 1 ? "s" : "");
        g_free(each->text);
        g_hash_table_unref(each->ranks);
    }
    if (warnings->left_out > 0)
        rh_note(notes, RH_NOWHERE, "...and %s more like those", rh_format_count(warnings->left_out).text);
    g_free(warnings);
}
