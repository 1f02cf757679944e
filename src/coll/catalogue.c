#include "coll/catalogue.h"

#include "base/spelling.h"

#define ADDRESS_OF(algorithm) &(algorithm),
const rh_algorithm *const rh_catalogue[] = {RH_CATALOGUE(ADDRESS_OF) NULL};

static bool answers_to(const rh_algorithm *algorithm, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(algorithm->smpi_names); i++) {
        if (algorithm->smpi_names[i] != NULL && rh_same_name(name, algorithm->smpi_names[i]))
            return true;
    }
    return rh_same_name(name, algorithm->name);
}

const rh_algorithm *rh_catalogue_find(rh_collective collective, const char *name, rh_place place,
                                      GError **error) {
    g_autoptr(GString) choices = g_string_new(NULL);
    for (const rh_algorithm *const *entry = rh_catalogue; *entry != NULL; entry++) {
        if (((*entry)->collectives & RH_FOR(collective)) == 0)
            continue;
        if (answers_to(*entry, name))
            return *entry;
        g_string_append_printf(choices, "%s%s", choices->len > 0 ? ", " : "", (*entry)->name);
    }
    (void)rh_refuse(error, place, "%s has no algorithm '%.60s'; it has %s", rh_collective_name(collective),
                    name, choices->str);
    return NULL;
}
