#include "action/kept.h"

#include <glib.h>
#include <string.h>

typedef struct {
    rh_action action;
    rh_lists lists;
    uint64_t values[];
} with_lists;

rh_action *rh_action_keep(const rh_action *action) {
    if (action->lists == NULL)
        return g_memdup2(action, sizeof *action);
    size_t count = 0;
    for (int name = 0; name < RH_LIST_COUNT; name++)
        count += action->lists->of[name].count;
    with_lists *kept = g_malloc(sizeof *kept + count * sizeof(uint64_t));
    kept->action = *action;
    kept->action.lists = &kept->lists;
    uint64_t *next = kept->values;
    for (int name = 0; name < RH_LIST_COUNT; name++) {
        rh_list list = action->lists->of[name];
        kept->lists.of[name] = (rh_list){next, list.count};
        if (list.count > 0)
            memcpy(next, list.values, list.count * sizeof(uint64_t));
        next += list.count;
    }
    return &kept->action;
}
