#include "trace/otf2/calls.h"

#include <glib.h>

#define COLLECTIVES \
    "(barrier|bcast|(all)?(gather|reduce)v?|scatterv?|alltoall[vw]?|reduce_scatter(_block)?|(ex)?scan)"

/* A name takes the first row whose pattern matches all that follows "MPI_". */
static const struct {
    const char *pattern;
    rh_otf2_call call;
} CALLS[] = {
    {"Init|Init_thread", {.role = RH_OTF2_INIT}},
    {"Finalize", {.role = RH_OTF2_FINALIZE}},
    {"I?ssend", {RH_OTF2_MAY_BE_VOID, .mode = RH_SEND_SYNCHRONOUS}},
    {"I?bsend", {RH_OTF2_MAY_BE_VOID, .mode = RH_SEND_BUFFERED}},
    {"I?rsend", {RH_OTF2_MAY_BE_VOID, .mode = RH_SEND_READY}},
    {"[SB]send_init", {.role = RH_OTF2_MODE_LOST}},
    {"Sendrecv(_replace)?", {RH_OTF2_MAY_BE_VOID, .kind = RH_ACTION_SENDRECV}},
    {"M?probe", {RH_OTF2_COMMUNICATION, .kind = RH_ACTION_PROBE}},
    {"Im?probe", {RH_OTF2_COMMUNICATION, .kind = RH_ACTION_FAILED_PROBES}},
    {"Mrecv", {.role = RH_OTF2_MATCHED_RECEIVE}},
    {"Imrecv", {RH_OTF2_MATCHED_RECEIVE, .has_request = true}},
    {"Start(all)?", {RH_OTF2_MAY_BE_VOID, .kind = RH_ACTION_START}},
    {"Wait", {RH_OTF2_MAY_BE_VOID, .kind = RH_ACTION_WAIT}},
    {"Waitall", {RH_OTF2_MAY_BE_VOID, .kind = RH_ACTION_WAIT_ALL}},
    {"Waitany", {RH_OTF2_MAY_BE_VOID, RH_ACTION_WAIT, .flags = RH_WAS_CHOSEN}},
    {"Waitsome", {RH_OTF2_MAY_BE_VOID, .flags = RH_WAS_CHOSEN}},
    {"Test(any|some)",
     {RH_OTF2_COMMUNICATION, RH_ACTION_FAILED_TESTS, .flags = RH_WAS_CHOSEN | RH_WAS_POLLED}},
    {"Test(all)?|Request_get_status|Win_test",
     {RH_OTF2_COMMUNICATION, RH_ACTION_FAILED_TESTS, .flags = RH_WAS_POLLED}},
    {"Request_free", {RH_OTF2_COMMUNICATION, .kind = RH_ACTION_REQUEST_FREE}},
    {"R(put|get|accumulate)", {RH_OTF2_MAY_BE_VOID, .has_request = true}},
    {"Rget_accumulate", {RH_OTF2_MAY_BE_VOID, RH_ACTION_GET_ACCUMULATE, .has_request = true}},
    {"Get_accumulate", {RH_OTF2_MAY_BE_VOID, .kind = RH_ACTION_GET_ACCUMULATE}},
    {"Fetch_and_op", {RH_OTF2_MAY_BE_VOID, .kind = RH_ACTION_FETCH_AND_OP}},
    {"Compare_and_swap", {RH_OTF2_MAY_BE_VOID, .kind = RH_ACTION_COMPARE_AND_SWAP}},
    {"Win_allocate", {RH_OTF2_NEEDS_RECORD, .kind = RH_ACTION_WIN_ALLOCATE}},
    {"Win_allocate_shared", {RH_OTF2_NEEDS_RECORD, .kind = RH_ACTION_WIN_ALLOCATE_SHARED}},
    {"Win_create_dynamic", {RH_OTF2_NEEDS_RECORD, .kind = RH_ACTION_WIN_CREATE_DYNAMIC}},
    {"Win_post", {RH_OTF2_NEEDS_RECORD, .kind = RH_ACTION_WIN_POST}},
    {"Win_start", {RH_OTF2_NEEDS_RECORD, .kind = RH_ACTION_WIN_START}},
    {"Win_complete", {RH_OTF2_NEEDS_RECORD, .kind = RH_ACTION_WIN_COMPLETE}},
    {"Win_flush", {RH_OTF2_MAY_BE_VOID, .kind = RH_ACTION_WIN_FLUSH}},
    {"Win_flush_all", {RH_OTF2_MAY_BE_VOID, .kind = RH_ACTION_WIN_FLUSH_ALL}},
    {"Win_flush_local", {RH_OTF2_MAY_BE_VOID, .kind = RH_ACTION_WIN_FLUSH_LOCAL}},
    {"Win_flush_local_all", {RH_OTF2_MAY_BE_VOID, .kind = RH_ACTION_WIN_FLUSH_LOCAL_ALL}},
    {"I?(send|recv)|Put|Get|Accumulate", {.role = RH_OTF2_MAY_BE_VOID}},
    {"Cancel|Comm_free|Win_sync", {.role = RH_OTF2_COMMUNICATION}},
    {"File_sync", {RH_OTF2_NEEDS_RECORD, .kind = RH_ACTION_FILE_SYNC}},
    {"File_(delete|set_size)", {RH_OTF2_NEEDS_RECORD, .kind = RH_ACTION_FILE_METADATA}},
    {"File_set_view", {RH_OTF2_NEEDS_RECORD, .sets_view = true}},
    {"File_seek_shared", {RH_OTF2_LOCAL_CALL, .seeks_for_all = true}},
    {"I?neighbor_" COLLECTIVES, {RH_OTF2_NEEDS_RECORD, .is_neighborly = true}},
    {"Neighbor_" COLLECTIVES "_init", {RH_OTF2_PERSISTENT_COLLECTIVE, .is_neighborly = true}},
    {COLLECTIVES "_init", {.role = RH_OTF2_PERSISTENT_COLLECTIVE}},
    {"I?" COLLECTIVES "|Pready.*|Parrived"
     "|Comm_(i?dup(_with_info)?|split(_type)?|create(_(from_)?group)?|spawn.*|accept|connect|join)|Intercomm_"
     ".*"
     "|Cart_(create|sub)|(Dist_)?graph_create.*|Win_(create|free|fence|wait|(un)?lock(_all)?)"
     "|(Comm|Win|File)_set_info|Comm_disconnect|Buffer_detach"
     "|File_(open|close|preallocate|set_atomicity|i?read.*|i?write.*)|Isendrecv.*|P(send|recv)_init",
     {.role = RH_OTF2_NEEDS_RECORD}},
};

rh_otf2_call rh_otf2_call_named(const char *name) {
    if (g_ascii_strncasecmp(name, "MPI_", 4) != 0)
        return (rh_otf2_call){.role = RH_OTF2_USER_CODE};
    for (size_t i = 0; i < G_N_ELEMENTS(CALLS); i++) {
        g_autofree char *whole = g_strdup_printf("^MPI_(%s)(_c)?(\\(\\))?$", CALLS[i].pattern);
        if (g_regex_match_simple(whole, name, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return CALLS[i].call;
    }
    return (rh_otf2_call){.role = RH_OTF2_LOCAL_CALL};
}
