/* An action as bytes: a length, a mask of the words that are not 0, those words, and its lists, all as
 * varints. Packed traces hold these records, so their layout is fixed. Needs only the C library. */
#ifndef RH_ACTION_CODEC_H
#define RH_ACTION_CODEC_H

#include "action/action.h"

enum {
    RH_LONGEST_VARINT = 10
};

static inline uint8_t *rh_varint_put(uint8_t *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at = (uint8_t)value;
    return at + 1;
}

/* False if the number does not end before `end`. */
static inline bool rh_varint_take(const uint8_t **at, const uint8_t *end, uint64_t *value) {
    uint64_t sum = 0;
    if (*at < end && **at < 0x80) {
        *value = *(*at)++;
        return true;
    }
    for (int shift = 0; *at < end && shift < 64; shift += 7) {
        uint8_t byte = *(*at)++;
        sum |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            *value = sum;
            return true;
        }
    }
    return false;
}

/* The most bytes that rh_action_encode may write. */
size_t rh_action_encoding_bound(const rh_action *action);

/* Writes the record, with its length in front, and returns its end. Of the place it keeps the line. */
uint8_t *rh_action_encode(const rh_action *action, uint8_t *record);

/* Where a decoded action's lists live, until the next one is decoded. Starts as zeros. */
typedef struct rh_list_storage {
    rh_lists lists;
    uint64_t *values;
    size_t room;
} rh_list_storage;

void rh_list_storage_clear(rh_list_storage *storage);

/* Takes what follows a record's length. False if that is not an action. */
bool rh_action_decode(const uint8_t *body, size_t bytes, rh_action *action, rh_list_storage *storage);

/* The same for a whole record. */
static inline bool rh_action_decode_record(const uint8_t *record, size_t bytes, rh_action *action,
                                           rh_list_storage *storage) {
    const uint8_t *end = record + bytes;
    uint64_t length = 0;
    return rh_varint_take(&record, end, &length) && length == (uint64_t)(end - record) &&
           rh_action_decode(record, length, action, storage);
}

#endif
