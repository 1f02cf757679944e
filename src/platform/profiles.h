/* Profiles: tables of times and values, by which a host's or a link's figures change during a run. */
#ifndef RH_PLATFORM_PROFILES_H
#define RH_PLATFORM_PROFILES_H

#include "base/notes.h"
#include "base/step_function.h"
#include "platform/document.h"
#include "platform/inputs.h"

typedef enum {
    RH_PROFILE_SPEED,      /* a factor */
    RH_PROFILE_HOST_STATE, /* 0 is down, and 1 is up */
    RH_PROFILE_BANDWIDTH,
    RH_PROFILE_LATENCY,
    RH_PROFILE_LINK_STATE,
    RH_PROFILE_KIND_COUNT
} rh_profile_kind;

typedef struct {
    rh_profile_kind kind;
    const char *element; /* the name of the host or the link; interned */
    const rh_step_function *values;
    rh_place place;
} rh_profile;

/* It owns all that it points to. */
typedef struct {
    GPtrArray *paths;             /* of the files */
    GPtrArray *functions;         /* which the profiles share */
    GArray *list;                 /* of rh_profile: those that our models can follow */
    const char *need_simgrid_for; /* what the others do; NULL if there are none */
} rh_profiles;

void rh_profiles_init(rh_profiles *profiles);
void rh_profiles_clear(rh_profiles *profiles);

/* Reads the profiles of a grammatical platform, in files and inline. `inputs` may be NULL. */
bool rh_profiles_read(rh_profiles *profiles, rh_document *document, rh_inputs *inputs, rh_notes *notes,
                      GError **error);

/* Takes them out of the platform, so that SimGrid does not follow them too. */
void rh_document_drop_profiles(rh_document *document);

#endif
