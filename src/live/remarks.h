/* What ranks have to tell the user. The same remark from many ranks makes one note. */
#ifndef RH_LIVE_REMARKS_H
#define RH_LIVE_REMARKS_H

#include "base/notes.h"

typedef struct rh_remarks rh_remarks;

rh_remarks *rh_remarks_new(void);

/* The text follows the words "rank N". */
void rh_remarks_add(rh_remarks *remarks, int rank, rh_place place, const char *text);

/* Notes them in the order in which they first came, and frees them. */
void rh_remarks_finish(rh_remarks *remarks, rh_notes *notes);

#endif
