#include "base/quantity.h"

#include "base/limits.h"
#include "base/spelling.h"
#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const struct {
    const char *base_unit, *examples;
} DIMENSIONS[] = {
    [RH_SECONDS] = {"s", "50ns, 1us, 2ms or 0.5s"},
    [RH_BANDWIDTH] = {"Bps", "125MBps or 12.5GBps for bytes, 100Gbps for bits"},
    [RH_SPEED] = {"f", "500Mf, 1Gf or 2Tf"},
};

enum {
    PREFIXES = 8
};
static const char *const DECIMAL[PREFIXES] = {"k", "M", "G", "T", "P", "E", "Z", "Y"};
static const char *const BINARY[PREFIXES] = {"Ki", "Mi", "Gi", "Ti", "Pi", "Ei", "Zi", "Yi"};
static const char *const SPELLED[PREFIXES] = {"kilo", "mega", "giga", "tera", "peta", "exa", "zeta", "yotta"};

/* What `unit` is worth if it is `name` after an optional prefix; otherwise 0. */
static double prefixed(const char *unit, const char *name, const char *const *prefixes, double step) {
    if (strcmp(unit, name) == 0)
        return 1;
    double scale = 1;
    for (int i = 0; i < PREFIXES; i++) {
        scale *= step;
        if (g_str_has_prefix(unit, prefixes[i]) && strcmp(unit + strlen(prefixes[i]), name) == 0)
            return scale;
    }
    return 0;
}

static double time_scale(const char *unit) {
    static const rh_unit_scale LONGER[] = {{"w", 604800}, {"d", 86400}, {"h", 3600}, {"m", 60}, {NULL, 0}};
    for (const rh_unit_scale *part = rh_units_per_second; part->name != NULL; part++) {
        if (strcmp(unit, part->name) == 0)
            return 1 / part->scale;
    }
    return g_ascii_islower(*unit) ? rh_scale_of(unit, LONGER) : 0;
}

static double rate_scale(const char *unit, const char *name) {
    return fmax(prefixed(unit, name, DECIMAL, 1000), prefixed(unit, name, BINARY, 1024));
}

static double unit_scale(const char *unit, rh_dimension dimension) {
    if (*unit == '\0')
        return 1;
    if (dimension == RH_SECONDS)
        return time_scale(unit);
    if (dimension == RH_BANDWIDTH)
        return fmax(rate_scale(unit, "Bps"), rate_scale(unit, "bps") / 8);
    return fmax(prefixed(unit, "f", DECIMAL, 1000), prefixed(unit, "flops", SPELLED, 1000));
}

/* Returns what follows the number, or NULL. Hexadecimal, "nan" and "inf" are not numbers here. */
static const char *read_decimal(const char *text, double *value) {
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    bool decimal = end != text && strspn(text, "0123456789+-.eE") >= (size_t)(end - text);
    return decimal && isfinite(*value) ? end : NULL;
}

bool rh_parse_number(const char *text, double *value) {
    const char *rest = read_decimal(text, value);
    return rest != NULL && *rest == '\0';
}

bool rh_parse_count(const char *text, int64_t least, int64_t most, const char *what, rh_place place,
                    int64_t *value, GError **error) {
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    double number = 0;
    if (!rh_parse_number(trimmed, &number) || number != floor(number) || number < (double)least ||
        number > (double)most)
        return rh_refuse(error, place,
                         "%s is '%.60s'; expected a whole number from %" PRId64 " to %" PRId64 "%s", what,
                         text, least, most, rh_number_advice(text));
    *value = (int64_t)number;
    return true;
}

bool rh_parse_quantity(const char *text, rh_dimension dimension, const char *what, rh_place place,
                       double *value, GError **error) {
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    const char *examples = DIMENSIONS[dimension].examples;
    const char *unit = read_decimal(trimmed, value);
    if (unit == NULL)
        return rh_refuse(error, place, "%s is '%.60s', which is not a number; write it like %s%s", what, text,
                         examples, rh_number_advice(text));
    if (*rh_number_advice(unit) != '\0')
        return rh_refuse(error, place, "%s is '%.60s'%s", what, text, rh_number_advice(unit));
    unit += strspn(unit, " \t");
    double scale = unit_scale(unit, dimension);
    if (scale == 0)
        return rh_refuse(error, place, "%s is '%.60s', with the unknown unit '%.20s'; write it like %s", what,
                         text, unit, examples);
    *value *= scale;
    if (*value < 0 || *value > RH_MAX_QUANTITY)
        return rh_refuse(error, place, "%s is '%.60s'; it must lie between 0 and %g%s", what, text,
                         RH_MAX_QUANTITY, rh_base_unit(dimension));
    return true;
}

bool rh_parse_platform_quantity(const char *text, rh_dimension dimension, const char *what, rh_place place,
                                double *value, GError **error) {
    if (!rh_parse_quantity(text, dimension, what, place, value, error))
        return false;
    if (dimension != RH_SECONDS && *value < RH_MIN_RATE)
        return rh_refuse(error, place, "%s is '%.60s'; it must be above zero (at least %g%s)", what, text,
                         RH_MIN_RATE, rh_base_unit(dimension));
    return true;
}

bool rh_parse_percentage(const char *text, int most, const char *what, rh_place place, double *share,
                         GError **error) {
    g_autofree char *number = g_strstrip(g_strdup(text));
    bool has_sign = g_str_has_suffix(number, "%");
    number[strlen(number) - has_sign] = '\0';
    double percent = 0;
    if (!rh_parse_number(g_strchomp(number), &percent) || (!has_sign && percent != 0))
        return rh_refuse(error, place, "'%.60s' is not a percentage with its sign, such as 1%%", text);
    *share = percent / 100;
    return (percent >= 0 && percent <= most) ||
           rh_refuse(error, place, "%s must lie between 0%% and %d%%", what, most);
}

bool rh_parse_yes_or_no(const char *text, const char *what, rh_place place, bool *is_yes, GError **error) {
    /* A spreadsheet writes TRUE and FALSE. */
    *is_yes = rh_same_name(text, "yes") || rh_same_name(text, "true");
    return *is_yes || rh_same_name(text, "no") || rh_same_name(text, "false") ||
           rh_refuse(error, place, "%s is '%.60s'; it takes yes or no", what, text);
}

const char *rh_base_unit(rh_dimension dimension) {
    return DIMENSIONS[dimension].base_unit;
}

rh_label rh_format_exactly(double value) {
    rh_label label;
    for (int digits = 15; digits <= 17; digits++) {
        g_snprintf(label.text, sizeof label.text, "%.*g", digits, value);
        if (g_ascii_strtod(label.text, NULL) == value)
            break;
    }
    return label;
}

rh_label rh_format_quantity(double value, rh_dimension dimension) {
    return dimension == RH_SECONDS ? rh_format_seconds(value)
                                   : rh_format_prefixed(value, rh_base_unit(dimension));
}

rh_label rh_format_prefixed(double value, const char *unit) {
    int prefix = 0;
    for (; value >= 999.95 && prefix < PREFIXES; prefix++)
        value /= 1000;
    rh_label label;
    g_snprintf(label.text, sizeof label.text, "%.4g %s%s", value, prefix > 0 ? DECIMAL[prefix - 1] : "",
               unit);
    return label;
}

rh_label rh_format_seconds(double seconds) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    size_t unit = 0;
    for (; seconds > 0 && seconds < 0.99995 && unit + 1 < G_N_ELEMENTS(units); unit++)
        seconds *= 1000;
    rh_label label;
    g_snprintf(label.text, sizeof label.text, "%.*g %s", seconds < 9999 ? 4 : 7, seconds, units[unit]);
    return label;
}

rh_label rh_format_rounded(double seconds, int digits) {
    char rounded[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(rounded, sizeof rounded, "%.*g", digits, seconds);
    return rh_format_seconds(digits < 4 ? g_ascii_strtod(rounded, NULL) : seconds);
}

rh_label rh_format_bytes(uint64_t bytes) {
    g_autofree char *size = g_format_size(bytes);
    g_autofree char *text = g_str_to_ascii(size, "C"); /* GLib's space is a non-breaking one */
    rh_label label;
    g_strlcpy(label.text, text, sizeof label.text);
    return label;
}

rh_label rh_format_count(uint64_t count) {
    char digits[24];
    int length = g_snprintf(digits, sizeof digits, "%" PRIu64, count);
    rh_label label = {""};
    for (int i = 0, end = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            label.text[end++] = ',';
        label.text[end++] = digits[i];
    }
    return label;
}
