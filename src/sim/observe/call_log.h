/* Each action that a run took, with its times and with the message that it received. The journal names calls;
 * this has their arguments too, for a trace of the run. It is kept in a temporary file. */
#ifndef RH_SIM_OBSERVE_CALL_LOG_H
#define RH_SIM_OBSERVE_CALL_LOG_H

#include "action/codec.h"
#include "action/streams.h"

typedef enum {
    RH_LOGGED_ACTION,
    RH_LOGGED_POLL, /* a running program waits for news */
    RH_LOGGED_IDLE, /* the stream's feed has held it for another reason */
    RH_LOGGED_END,
    RH_LOGGED_MATCH, /* only within the log */
} rh_logged_kind;

typedef struct {
    double begin;
    double end; /* negative for a stream's last */
    uint64_t matched_bytes;
    int32_t matched_sender, matched_tag; /* the sender is a world rank, or -1 while no message has matched */
    rh_stream_name who;
    rh_logged_kind kind;
    uint32_t link;  /* the number of the rank's next call, or of the receive that this match is for */
    uint64_t bytes; /* of the record */
    uint8_t record[];
} rh_logged_call;

typedef struct rh_call_log rh_call_log;

rh_call_log *rh_call_log_new(GError **error);
void rh_call_log_free(rh_call_log *log);

/* It ends the stream's previous call. `action` is only read for RH_LOGGED_ACTION. */
void rh_call_log_add(rh_call_log *log, rh_stream_name who, double now, rh_logged_kind kind,
                     const rh_action *action);

/* The number of the stream's latest call, which is above 0; and the message that such a call has matched. */
uint32_t rh_call_log_latest(const rh_call_log *log, rh_stream_name who);
void rh_call_log_match(rh_call_log *log, uint32_t receive, int sender, int tag, uint64_t bytes);

/* Ends the writing. A rank's calls can then be had in the order of their beginnings, and then NULL. */
bool rh_call_log_close(rh_call_log *log, int ranks, GError **error);
const rh_logged_call *rh_call_log_first(const rh_call_log *log, int rank);
const rh_logged_call *rh_call_log_next(const rh_call_log *log, const rh_logged_call *call);

rh_action rh_logged_action(const rh_logged_call *call, rh_list_storage *storage);

#endif
