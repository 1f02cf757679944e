/* The keys and flags of the text form, and where an action keeps each. */
#ifndef RH_TRACE_NATIVE_FIELDS_H
#define RH_TRACE_NATIVE_FIELDS_H

#include "action/action.h"

/* In the order in which they are written. */
typedef enum {
    RH_FIELD_AMOUNT = 1 << 0,
    RH_FIELD_REGION = 1 << 1,
    RH_FIELD_NEW = 1 << 2,
    RH_FIELD_WIN = 1 << 3,
    RH_FIELD_ROOT = 1 << 4,
    RH_FIELD_ORIGIN = 1 << 5,
    RH_FIELD_TO = 1 << 6,
    RH_FIELD_BYTES = 1 << 7,
    RH_FIELD_TAG = 1 << 8,
    RH_FIELD_FROM = 1 << 9,
    RH_FIELD_FROM_TAG = 1 << 10,
    RH_FIELD_CAPACITY = 1 << 11,
    RH_FIELD_RECV_TAG = 1 << 12,
    RH_FIELD_RECV_BYTES = 1 << 13,
    RH_FIELD_MEMORY = 1 << 14,
    RH_FIELD_TO_LIST = 1 << 15,
    RH_FIELD_FROM_LIST = 1 << 16,
    RH_FIELD_SEND_SIZES = 1 << 17,
    RH_FIELD_RECV_SIZES = 1 << 18,
    RH_FIELD_SIZES = 1 << 19,
    RH_FIELD_ELEMENT = 1 << 20,
    RH_FIELD_COUNT = 1 << 21,
    RH_FIELD_WRITES = 1 << 22,
    RH_FIELD_COMM = 1 << 23,
    RH_FIELD_REQ = 1 << 24,
    RH_FIELD_REQ_LIST = 1 << 25,
} rh_field_bit;

typedef enum {
    RH_VALUE_AMOUNT,
    RH_VALUE_REGION,
    RH_VALUE_COMM,
    RH_VALUE_WINDOW,
    RH_VALUE_WHOLE,
    RH_VALUE_REQUEST,
    RH_VALUE_SIZE,
    RH_VALUE_INTEGER, /* a rank or a tag */
} rh_value_type;

typedef struct {
    const char *name;
    int64_t value;
} rh_keyword;

typedef struct {
    const char *key; /* NULL for a value that stands alone */
    rh_value_type type;
    /* Of the member that holds one value. A field that is always a list has a width of 0. */
    size_t offset, width;
    bool may_be_list;
    rh_list_name list;
    rh_keyword keywords[2];
    const char *synonym;
    uint64_t otherwise;
} rh_field;

/* The first of a set of rh_field_bit. */
const rh_field *rh_field_first(unsigned fields);

/* Negative numbers come and go with their sign extended. */
uint64_t rh_field_get(const rh_field *field, const rh_action *action);
void rh_field_set(const rh_field *field, rh_action *action, uint64_t value);

static inline rh_list rh_field_list(const rh_field *field, const rh_action *action) {
    return field->may_be_list ? rh_action_list(action, field->list) : (rh_list){NULL, 0};
}

/* The first of a set of rh_action_flag. */
const char *rh_flag_name(unsigned flags);

static inline unsigned rh_first_bit(unsigned bits) {
    return bits & ~(bits - 1);
}

#endif
