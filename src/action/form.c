#include "action/form.h"

#define FORM(kind, stored, name, required, optional, flags, properties) {required, optional, flags},
static const rh_action_form FORMS[] = {RH_ACTION_KINDS(FORM)};

/* In the order of rh_action_flag. The verb says whether a call is persistent. */
static const char *const FLAGS[] = {
    "persistent", "any_source",      "any_tag",           "chosen",    "polled",
    "cancelled",  "in_place",        "noncommutative",    "exclusive", "no_check",
    "no_op",      "may_be_complete", "outlives_wait_all", "derived",   "shared",
    "unsieved",   "aggregated",      "independent",       "pushed",    "by_position",
};

_Static_assert((1 << sizeof FLAGS / sizeof *FLAGS) - 1 == RH_ALL_FLAGS, "a flag has no name");

const char *rh_flag_name(unsigned flags) {
    return FLAGS[__builtin_ctz(flags)];
}

static void add_collective(rh_action_form *form, rh_collective collective) {
    if (rh_collective_has_root(collective))
        form->required |= RH_FIELD_ROOT;
    if (rh_collective_has_private_sizes(collective))
        form->optional |= RH_FIELD_SEND_SIZES | RH_FIELD_RECV_SIZES;
    else if (collective != RH_BARRIER)
        form->optional |= RH_FIELD_SIZES;
    /* Between two groups, what a rank sends in these may differ from what it receives. */
    if (rh_collective_is_in(collective, RH_ALLGATHERS | RH_ALLTOALLS))
        form->optional |= RH_FIELD_SEND_SIZES;
    if (rh_collective_reduces(collective)) {
        form->optional |= RH_FIELD_ELEMENT;
        form->flags |= RH_NONCOMMUTATIVE | RH_DERIVED_TYPE;
    }
    if (rh_collective_is_neighborly(collective))
        form->optional |= RH_FIELD_TO_LIST | RH_FIELD_FROM_LIST;
    else if (collective != RH_BARRIER && collective != RH_BCAST)
        form->flags |= RH_IN_PLACE;
}

rh_action_form rh_action_form_of(const rh_action *action) {
    rh_action_kind kind = action->kind;
    rh_action_form form = FORMS[kind];
    if (kind == RH_ACTION_COLLECTIVE)
        add_collective(&form, action->collective);
    if (rh_action_is(action, RH_PERSISTENT) && rh_kind_may_persist(kind)) {
        form.required |= RH_FIELD_REQ;
        form.flags |= RH_PERSISTENT;
    } else if (action->request != RH_BLOCKING && rh_kind_may_open_request(kind)) {
        form.required |= RH_FIELD_REQ;
        form.flags |= RH_OUTLIVES_WAIT_ALL | (rh_kind_may_be_cancelled(kind) ? RH_WAS_CANCELLED : 0U);
    }
    return form;
}
