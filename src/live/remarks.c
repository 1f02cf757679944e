#include "live/remarks.h"

#include "base/quantity.h"

#include <string.h>

enum {
    MOST_NOTED = 100
};

typedef struct {
    rh_place place;
    char *text;
    int first_rank, latest_rank;
    uint64_t times, ranks;
} remark;

struct rh_remarks {
    remark list[MOST_NOTED];
    int count;
    uint64_t left_out;
};

rh_remarks *rh_remarks_new(void) {
    return g_new0(rh_remarks, 1);
}

void rh_remarks_add(rh_remarks *remarks, int rank, rh_place place, const char *text) {
    for (remark *known = remarks->list; known < remarks->list + remarks->count; known++) {
        if (known->place.line == place.line && strcmp(known->text, text) == 0) {
            known->times++;
            known->ranks += rank != known->latest_rank;
            known->latest_rank = rank;
            return;
        }
    }
    if (remarks->count < MOST_NOTED)
        remarks->list[remarks->count++] = (remark){place, g_strdup(text), rank, rank, 1, 1};
    else
        remarks->left_out++;
}

void rh_remarks_finish(rh_remarks *remarks, rh_notes *notes) {
    for (remark *each = remarks->list; each < remarks->list + remarks->count; each++) {
        if (each->times == 1)
            rh_note(notes, each->place, "rank %d %s", each->first_rank, each->text);
        else
            rh_note(notes, each->place, "rank %d %s (%s times, on %s rank%s)", each->first_rank, each->text,
                    rh_format_count(each->times).text, rh_format_count(each->ranks).text,
                    each->ranks > 1 ? "s" : "");
        g_free(each->text);
    }
    if (remarks->left_out > 0)
        rh_note(notes, RH_NOWHERE, "...and %s more like those", rh_format_count(remarks->left_out).text);
    g_free(remarks);
}
