/* Numbers with Rehearse's own units, in any letter case. quantity.h has SimGrid's. */
#ifndef RH_BASE_UNITS_H
#define RH_BASE_UNITS_H

#include "base/error.h"

/* A list of these ends with a NULL name. */
typedef struct {
    const char *name;
    double scale;
} rh_unit_scale;

/* The second and its parts, each with how many make a second. */
extern const rh_unit_scale rh_units_per_second[];

/* 0 if it is none of them. */
double rh_scale_of(const char *unit, const rh_unit_scale *units);

/* The length of the unit of bytes that the text starts with, or 0. */
size_t rh_byte_unit_length(const char *text);

/* For the end of an error about a number: names a comma or a typographic minus in it. Otherwise "". */
const char *rh_number_advice(const char *text);

/* Returns what follows the number, or NULL. */
const char *rh_take_decimal(const char *text, double *value);

/* `units` may be NULL. Spaces may come before a unit. */
bool rh_parse_whole(const char *text, const rh_unit_scale *units, uint64_t *value);

/* Whole bytes, up to the limit of a buffer. The error calls the value `what`. */
bool rh_parse_size(const char *text, const char *what, rh_place place, uint64_t *bytes, GError **error);

#endif
