/* Checks that the parts of a grammatical platform fit together, and takes from it what Rehearse applies. */
#ifndef RH_PLATFORM_CONTENTS_H
#define RH_PLATFORM_CONTENTS_H

#include "platform/document.h"
#include "platform/settings.h"

/* Moves the <config> into `settings`, which also learns if the platform needs SimGrid's own flows. */
bool rh_contents_check(rh_document *document, rh_settings *settings, rh_notes *notes, GError **error);

#endif
