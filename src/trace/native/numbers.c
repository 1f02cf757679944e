#include "trace/native/numbers.h"

#include "base/limits.h"
#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const rh_unit_scale FLOPS[] = {{"flop", 1},     {"flops", 1},     {"kflop", 1e3},  {"kflops", 1e3},
                                      {"Mflop", 1e6},  {"Mflops", 1e6},  {"Gflop", 1e9},  {"Gflops", 1e9},
                                      {"Tflop", 1e12}, {"Tflops", 1e12}, {"Pflop", 1e15}, {"Pflops", 1e15},
                                      {"f", 1},        {"kf", 1e3},      {"Mf", 1e6},     {"Gf", 1e9},
                                      {"Tf", 1e12},    {"Pf", 1e15},     {NULL, 0}};

bool rh_text_whole(const rh_statement *statement, const char *key, const char *text, uint64_t least,
                   uint64_t most, uint64_t *value) {
    if (rh_parse_whole(text, NULL, value) && *value >= least && *value <= most)
        return true;
    if (most == UINT64_MAX)
        return rh_statement_refuse(statement, "%s is '%.60s'; expected a whole number from %" PRIu64 "%s",
                                   key, text, least, rh_number_advice(text));
    return rh_statement_refuse(statement,
                               "%s is '%.60s'; expected a whole number from %" PRIu64 " to %" PRIu64 "%s",
                               key, text, least, most, rh_number_advice(text));
}

bool rh_text_size(const rh_statement *statement, const char *key, const char *text, uint64_t *bytes) {
    return rh_parse_size(text, key, statement->place, bytes, statement->error);
}

bool rh_text_amount(const rh_statement *statement, const char *text, const char *unit, double *amount,
                    bool *is_time) {
    const char *rest = rh_take_decimal(text, amount);
    if (rest == NULL || (*rest != '\0' && (unit != NULL || *rh_number_advice(rest) != '\0' || *rest == ',')))
        return rh_statement_refuse(statement, "'%.60s' is not an amount; write it like 2.5ms or 1e6flop%s",
                                   text, rh_number_advice(text));
    unit = unit != NULL ? unit : rest;
    double per_second = rh_scale_of(unit, rh_units_per_second);
    *is_time = per_second != 0;
    double flops = *is_time ? 0 : rh_scale_of(unit, FLOPS);
    *amount = *is_time ? *amount / per_second : *amount * flops;
    return *is_time || flops != 0 ||
           rh_statement_refuse(statement, "'%.60s' needs a unit: s, ms, us, ns, or flop, kflop, Mflop...",
                               text);
}

static char *cut_at(char *text, char separator) {
    char *rest = strchr(text, separator);
    if (rest != NULL)
        *rest++ = '\0';
    return rest;
}

static bool has_room(const rh_statement *statement, const GArray *values, uint64_t beyond_one) {
    return beyond_one < RH_MAX_RANKS - values->len ||
           rh_statement_refuse(statement, "a list is longer than the limit of %d values", RH_MAX_RANKS);
}

static bool add_range(const rh_statement *statement, const char *key, char *text, uint64_t least,
                      uint64_t most, GArray *values) {
    char *last_text = *text != '-' ? cut_at(text, '-') : NULL;
    const char *step_text = last_text != NULL ? cut_at(last_text, ':') : NULL;
    uint64_t first = 0, step = 1;
    if (!rh_text_whole(statement, key, text, least, most, &first))
        return false;
    uint64_t last = first;
    if ((last_text != NULL &&
         !rh_text_whole(statement, "the end of a range", last_text, first, most, &last)) ||
        (step_text != NULL && !rh_text_whole(statement, "a range's step", step_text, 1, UINT64_MAX, &step)))
        return false;
    uint64_t steps = (last - first) / step;
    if (!has_room(statement, values, steps))
        return false;
    guint start = values->len;
    g_array_set_size(values, start + (guint)steps + 1);
    for (uint64_t i = 0; i <= steps; i++)
        g_array_index(values, uint64_t, start + i) = first + i * step;
    return true;
}

bool rh_text_wholes(const rh_statement *statement, const char *key, char *text, uint64_t least, uint64_t most,
                    GArray *values) {
    for (char *rest; text != NULL; text = rest) {
        rest = cut_at(text, ',');
        if (!add_range(statement, key, text, least, most, values))
            return false;
    }
    return true;
}

bool rh_text_sizes(const rh_statement *statement, const char *key, char *text, GArray *values) {
    for (char *rest; text != NULL; text = rest) {
        rest = cut_at(text, ',');
        if (values->len > 0 && text[0] == '0' && g_ascii_isdigit(text[1]))
            return rh_statement_refuse(statement, "%s lists '%.60s'; commas separate sizes, not thousands",
                                       key, text);
        uint64_t bytes = 0;
        if (!rh_text_size(statement, key, text, &bytes) || !has_room(statement, values, 0))
            return false;
        g_array_append_val(values, bytes);
    }
    return true;
}

void rh_append_whole(GString *text, uint64_t value) {
    if (value >= 10)
        rh_append_whole(text, value / 10);
    g_string_append_c(text, (char)('0' + value % 10));
}

void rh_append_decimal(GString *text, double value) {
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, formats[i], value), NULL) == value)
            break;
    }
    g_string_append(text, digits);
}

void rh_append_amount(GString *text, double amount, bool is_time) {
    double scale = is_time ? 1e9 : 1;
    double whole = round(amount * scale);
    if (whole < 1e15 && whole / scale == amount) {
        rh_append_whole(text, (uint64_t)whole);
        g_string_append(text, is_time ? "ns" : "flop");
    } else {
        rh_append_decimal(text, amount);
        g_string_append(text, is_time ? "s" : "flop");
    }
}

void rh_append_ranges(GString *text, const int32_t *ranks, int count) {
    for (int first = 0, last; first < count; first = last + 1) {
        int step = first + 1 < count ? ranks[first + 1] - ranks[first] : 0;
        for (last = first; step > 0 && last + 1 < count && ranks[last + 1] - ranks[last] == step;)
            last++;
        if (last - first < 2)
            last = first;
        g_string_append_printf(text, "%s%d", first > 0 ? "," : "", ranks[first]);
        if (last > first)
            g_string_append_printf(text, "-%d", ranks[last]);
        if (last > first && step > 1)
            g_string_append_printf(text, ":%d", step);
    }
}
