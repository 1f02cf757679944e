/* Choices as users write them: an algorithm's name, then perhaps ":KEY=VALUE,...". */
#ifndef RH_COLL_CHOICE_H
#define RH_COLL_CHOICE_H

#include "coll/algorithm.h"

/* Equal choices have one address, which lasts as long as the process. */
const rh_choice *rh_choice_kept(const rh_choice *choice);
const rh_choice *rh_choice_preset(const rh_algorithm *algorithm);

/* NULL on error. */
const rh_choice *rh_choice_parse(rh_collective collective, const char *text, rh_place place, GError **error);

/* Of a kept choice. It parses back, and leaves out the preset values. */
const char *rh_choice_label(const rh_choice *choice);

bool rh_choice_has_plugin(const rh_choice *choice);

#endif
