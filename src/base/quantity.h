/* Numbers as users write and read them, with SimGrid's units. */
#ifndef RH_BASE_QUANTITY_H
#define RH_BASE_QUANTITY_H

#include "base/error.h"

typedef enum {
    RH_SECONDS,
    RH_BANDWIDTH,
    RH_SPEED,
} rh_dimension;

#define RH_DECIMAL_COMMA_ADVICE "a decimal mark is '.', not a comma, and thousands are not separated"

/* A finite decimal number that fills the text. */
bool rh_parse_number(const char *text, double *value);

/* A whole number in [least, most]. The error calls the value `what`. */
bool rh_parse_count(const char *text, int64_t least, int64_t most, const char *what, rh_place place,
                    int64_t *value, GError **error);

/* A number, not negative, with an optional unit, in seconds, bytes per second or flops per second. */
bool rh_parse_quantity(const char *text, rh_dimension dimension, const char *what, rh_place place,
                       double *value, GError **error);

/* The same for a figure of a platform, where a speed or a bandwidth cannot be 0. */
bool rh_parse_platform_quantity(const char *text, rh_dimension dimension, const char *what, rh_place place,
                                double *value, GError **error);

/* A share from 0 to `most` percent, which needs its sign: a bare 0.01 could be meant either way. */
bool rh_parse_percentage(const char *text, int most, const char *what, rh_place place, double *share,
                         GError **error);

bool rh_parse_yes_or_no(const char *text, const char *what, rh_place place, bool *is_yes, GError **error);

/* The unit of parsed values, as SimGrid spells it. */
const char *rh_base_unit(rh_dimension dimension);

typedef struct {
    char text[48];
} rh_label;

/* In few digits, which read back as the same number. */
rh_label rh_format_exactly(double value);
rh_label rh_format_quantity(double value, rh_dimension dimension);
rh_label rh_format_seconds(double seconds);
rh_label rh_format_rounded(double seconds, int digits); /* to at most so many; four is what the last gives */
rh_label rh_format_prefixed(double value, const char *unit); /* as in 1.5 kJ */
rh_label rh_format_bytes(uint64_t bytes);
rh_label rh_format_count(uint64_t count);

#endif
