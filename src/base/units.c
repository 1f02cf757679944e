#include "base/units.h"

#include "base/limits.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const rh_unit_scale BYTES[] = {{"B", 1},        {"kB", 1e3},     {"MB", 1e6},     {"GB", 1e9},
                                      {"TB", 1e12},    {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
                                      {"TiB", 0x1p40}, {NULL, 0}};

/* The micro sign and the Greek letter look alike. */
const rh_unit_scale rh_units_per_second[] = {{"ns", 1e9}, {"us", 1e6}, {"µs", 1e6},  {"μs", 1e6},
                                             {"ms", 1e3}, {"s", 1},    {"ps", 1e12}, {NULL, 0}};

double rh_scale_of(const char *unit, const rh_unit_scale *units) {
    while (units->name != NULL && g_ascii_strcasecmp(unit, units->name) != 0)
        units++;
    return units->scale;
}

size_t rh_byte_unit_length(const char *text) {
    for (const rh_unit_scale *unit = BYTES; unit->name != NULL; unit++) {
        if (g_ascii_strncasecmp(text, unit->name, strlen(unit->name)) == 0)
            return strlen(unit->name);
    }
    return 0;
}

const char *rh_number_advice(const char *text) {
    static const char *const DASHES[] = {"\u2010", "\u2011", "\u2012", "\u2013",
                                         "\u2014", "\uFE63", "\uFF0D"};
    if (strstr(text, "\u2212") != NULL)
        return ". It has the Unicode minus sign (U+2212); type the plain '-'";
    for (size_t i = 0; i < G_N_ELEMENTS(DASHES); i++) {
        if (strstr(text, DASHES[i]) != NULL)
            return ". It has a Unicode dash for a minus; type the plain '-'";
    }
    const char *comma = strchr(text, ',');
    return comma != NULL && g_ascii_isdigit(comma[1])
               ? ". It has a comma; write decimals with a point, and thousands with no separator"
               : "";
}

static const char *take_digits(const char *text, uint64_t *value) {
    if (!g_ascii_isdigit(*text))
        return NULL;
    for (*value = 0; g_ascii_isdigit(*text); text++) {
        if (!g_uint64_checked_mul(value, *value, 10) ||
            !g_uint64_checked_add(value, *value, (uint64_t)(*text - '0')))
            return NULL;
    }
    return text;
}

const char *rh_take_decimal(const char *text, double *value) {
    uint64_t whole = 0;
    const char *rest = take_digits(text, &whole);
    if (rest != NULL && *rest != '.' && g_ascii_tolower(*rest) != 'e') {
        *value = (double)whole;
        return rest;
    }
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return (g_ascii_isdigit(*text) || *text == '.') && end != text && isfinite(*value) ? end : NULL;
}

/* "1.000" is one to some people and a thousand to others, so a point needs an exponent or a unit. */
bool rh_parse_whole(const char *text, const rh_unit_scale *units, uint64_t *value) {
    const char *rest = take_digits(text, value);
    if (rest != NULL && *rest == '\0')
        return true;
    double number = 0;
    rest = rh_take_decimal(text, &number);
    if (rest == NULL)
        return false;
    double scale = 1;
    if (*rest != '\0')
        scale = units != NULL ? rh_scale_of(rest + strspn(rest, " \t"), units) : 0;
    number *= scale;
    if (scale == 0 || (scale == 1 && strchr(text, '.') != NULL && strpbrk(text, "eE") == NULL) ||
        number > 0x1p53 || fabs(number - round(number)) > number * 0x1p-51)
        return false;
    *value = (uint64_t)round(number);
    return true;
}

bool rh_parse_size(const char *text, const char *what, rh_place place, uint64_t *bytes, GError **error) {
    if (!rh_parse_whole(text, BYTES, bytes))
        return rh_refuse(error, place,
                         "%s is '%.60s'; expected one whole number of bytes, like 4096, 1e6, 2kB or 1.5MiB%s",
                         what, text, rh_number_advice(text));
    return *bytes <= RH_MAX_BUFFER_BYTES ||
           rh_refuse(error, place, "%s is '%.60s', beyond the limit of %" PRIu64 " TiB", what, text,
                     RH_MAX_BUFFER_BYTES >> 40);
}
