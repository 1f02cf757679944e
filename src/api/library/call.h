/* What the library's own files know of a call, beyond the public header. */
#ifndef RH_API_LIBRARY_CALL_H
#define RH_API_LIBRARY_CALL_H

#include "api/library/protocol.h"
#include "api/library/worker.h"

#define RH_NO_MEMORY "there is not enough memory"

/* In seconds, of a call that has ended. Reading it from the JSON would depend on the caller's locale. */
double rh_call_predicted_time(const rehearse_call *call);

#endif
