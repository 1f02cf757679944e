#include "trace/native/fields.h"

#include "action/parallelism.h"

#include <string.h>

#define AT(member) .offset = offsetof(rh_action, member), .width = sizeof(((rh_action *)NULL)->member)
#define LIST(name) .may_be_list = true, .list = (name)
#define ANY_SIZE .keywords = {{"any", -1}}, .otherwise = RH_ANY_SIZE

/* In the order of their bits. */
const rh_field rh_fields[] = {
    {NULL, RH_VALUE_AMOUNT, AT(amount)},
    {NULL, RH_VALUE_REGION, AT(number)},
    {"new", RH_VALUE_COMM, AT(number)},
    {"win", RH_VALUE_WINDOW, AT(window), .synonym = "window"},
    {"root", RH_VALUE_INTEGER, AT(root), .keywords = {{"root", RH_ROOT}, {"null", RH_PROC_NULL}}},
    {"from", RH_VALUE_INTEGER, AT(recv.peer)},
    {"to", RH_VALUE_INTEGER, AT(send.peer), .keywords = {{"null", RH_PROC_NULL}}},
    {"bytes", RH_VALUE_SIZE, AT(send.bytes)},
    {"tag", RH_VALUE_INTEGER, AT(send.tag)},
    {"from", RH_VALUE_INTEGER, AT(recv.peer), .keywords = {{"any", RH_ANY_SOURCE}, {"null", RH_PROC_NULL}}},
    {"tag", RH_VALUE_INTEGER, AT(recv.tag), .keywords = {{"any", RH_ANY_TAG}}},
    {"bytes", RH_VALUE_SIZE, AT(recv.bytes), ANY_SIZE},
    {"recv_tag", RH_VALUE_INTEGER, AT(recv.tag), .keywords = {{"any", RH_ANY_TAG}}},
    {"recv_bytes", RH_VALUE_SIZE, AT(recv.bytes), ANY_SIZE},
    {"bytes", RH_VALUE_SIZE, AT(recv.bytes)},
    {"to", RH_VALUE_INTEGER, LIST(RH_DESTINATIONS)},
    {"from", RH_VALUE_INTEGER, LIST(RH_SOURCES)},
    {"send", RH_VALUE_SIZE, AT(send.bytes), LIST(RH_SEND_SIZES)},
    {"recv", RH_VALUE_SIZE, AT(recv.bytes), LIST(RH_RECV_SIZES), .synonym = "bytes"},
    {"bytes", RH_VALUE_SIZE, AT(recv.bytes), LIST(RH_RECV_SIZES), .synonym = "recv"},
    {"element", RH_VALUE_SIZE, AT(element_bytes)},
    {"count", RH_VALUE_WHOLE, AT(number)},
    {"writes", RH_VALUE_WHOLE, AT(number)},
    {"offset", RH_VALUE_SIZE, AT(number), .keywords = {{"next", -1}}, .otherwise = RH_NEXT_OFFSET},
    {"span", RH_VALUE_SIZE, AT(recv.bytes)},
    {"pieces", RH_VALUE_WHOLE, AT(element_bytes)},
    {"aggregators", RH_VALUE_INTEGER, AT(send.tag)},
    {"per_host", RH_VALUE_INTEGER, AT(root), .keywords = {{"all", RH_ALL_ON_HOST}}},
    {"buffer", RH_VALUE_SIZE, AT(recv.tag)},
    {"comm", RH_VALUE_COMM, AT(comm)},
    {"req", RH_VALUE_REQUEST, AT(request), .synonym = "request"},
    {"req", RH_VALUE_REQUEST, AT(request), LIST(RH_REQUESTS), .synonym = "request"},
    {NULL, RH_VALUE_WHOLE, AT(number)},
    {"stream", RH_VALUE_INTEGER, AT(recv.peer)},
    {"mark", RH_VALUE_WHOLE, AT(number)},
    {"took", RH_VALUE_AMOUNT, AT(amount)},
    {"parallel", RH_VALUE_DECIMAL, AT(element_bytes), .parts = RH_PARTS_OF_SHARE, .most = 1},
    {"threads", RH_VALUE_DECIMAL, AT(root), .parts = RH_PARTS_OF_THREAD, .most = RH_MOST_THREADS},
    {"cpu", RH_VALUE_INTEGER, AT(root)},
    {"nic", RH_VALUE_INTEGER, AT(send.tag)},
    {"starts", RH_VALUE_INTEGER, LIST(RH_SOURCES)},
    {"before", RH_VALUE_INTEGER, LIST(RH_DESTINATIONS)},
};

_Static_assert(sizeof rh_fields / sizeof *rh_fields == RH_FIELD_POSITIONS, "a field has no entry");

uint64_t rh_field_get(const rh_field *field, const rh_action *action) {
    const char *member = (const char *)action + field->offset;
    uint64_t wide = 0;
    uint32_t narrow = 0;
    if (field->width == sizeof wide) {
        memcpy(&wide, member, sizeof wide);
        return wide;
    }
    if (field->width == sizeof narrow)
        memcpy(&narrow, member, sizeof narrow);
    return field->type == RH_VALUE_INTEGER ? (uint64_t)(int32_t)narrow : narrow;
}

void rh_field_set(const rh_field *field, rh_action *action, uint64_t value) {
    char *member = (char *)action + field->offset;
    uint32_t narrow = (uint32_t)value;
    if (field->width == sizeof value)
        memcpy(member, &value, sizeof value);
    else if (field->width == sizeof narrow)
        memcpy(member, &narrow, sizeof narrow);
}
