/* Choosing links by a pattern with * and ?. It goes by their names, or, if it matches none of those, by their
 * labels. */
#ifndef RH_PLATFORM_LINK_PATTERNS_H
#define RH_PLATFORM_LINK_PATTERNS_H

#include "machine/machine.h"

/* The name of a split link stands for both its directions. */
bool rh_link_name_matches(const char *pattern, const char *name);
bool rh_any_link_name_matches(const rh_machine *machine, const char *pattern);

/* Replaces the text of `label`. It is empty for a link that has only its name. */
void rh_write_link_label(const rh_machine *machine, uint32_t link, GString *label);

/* These three return an array of the links' numbers, as uint32_t. No pattern stands for all links but the
 * loopbacks. */
GArray *rh_links_named(const rh_machine *machine, const char *pattern);

/* Those that a latency for all links reaches: all but the loopbacks and the limiters. */
GArray *rh_links_with_latency(const rh_machine *machine);

/* Both links of each cable that has such a link, or an end of that name. The machine must have a graph. */
GArray *rh_links_of_cables_named(const rh_machine *machine, const char *pattern);

/* Removes those cables. Refuses a pattern that matches nothing. */
bool rh_remove_cables(rh_machine *machine, const char *pattern, GError **error);

#endif
