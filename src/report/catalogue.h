/* The catalogue of algorithms, for people and for programs. The caller frees the texts. */
#ifndef RH_REPORT_CATALOGUE_H
#define RH_REPORT_CATALOGUE_H

#include "rehearse/coll.h"

char *rh_catalogue_overview(void);
char *rh_catalogue_details(rh_collective collective);

/* Of the algorithms for a set of collectives. */
char *rh_catalogue_json(unsigned collectives);

/* The cost with where it is exact, as in "La (roughly)". */
char *rh_cost_text(const rh_about *about);

#endif
