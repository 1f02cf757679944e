#include "platform/loggops_spec.h"

#include "base/factor.h"
#include "base/limits.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "base/units.h"
#include "platform/key_names.h"
#include "platform/typing.h"

#include <string.h>

typedef enum {
    LATENCY,
    OVERHEAD,
    GAP,
    GAP_PER_BYTE,
    OVERHEAD_PER_BYTE,
    LARGEST_EAGER,
    /* The rest are the machine's, which checks them. */
    HOSTS,
    SPEED,
    STORAGE_BW,
    STORAGE_LAT,
    WATTS,
    KEYS
} loggops_key;

/* The defaults are LogGOPSim's. */
static const struct {
    const char *name, *fallback;
} KEY_RULES[KEYS] = {{"L", "2500ns"},      {"o", "1500ns"},       {"g", "1000ns"}, {"G", "6ns"},
                     {"O", "0ns"},         {"S", "65535"},        {"hosts", NULL}, {"speed", NULL},
                     {"storage-bw", NULL}, {"storage-lat", NULL}, {"watts", NULL}};

static const rh_place OPTION = {"--platform", 0};

/* A bare number is seconds, as everywhere, but LogGOPSim's users write nanoseconds. Up to these, nobody can
 * mean nanoseconds. */
static const double MOST_BARE_SECONDS[LARGEST_EAGER] = {
    [LATENCY] = 1e-2, [OVERHEAD] = 1e-3, [GAP] = 1e-3, [GAP_PER_BYTE] = 1e-6, [OVERHEAD_PER_BYTE] = 1e-6};

/* Stands for G=0, since a link needs a bandwidth. */
static const double LEAST_GAP_PER_BYTE = 1e-20;

/* The texts are interned. */
typedef struct {
    const char *texts[KEYS];
    double numbers[HOSTS];
} loggops_spec;

bool rh_is_loggops_spec(const char *text) {
    g_autofree char *name = g_strstrip(g_strndup(text, strcspn(text, ":")));
    return rh_same_name(name, "loggops");
}

static loggops_key find_key(const char *name) {
    loggops_key key = 0;
    while (key < KEYS && !rh_same_key(name, KEY_RULES[key].name))
        key++;
    return key;
}

const char *rh_loggops_key(const char *name) {
    return find_key(name) < HOSTS ? KEY_RULES[find_key(name)].name : NULL;
}

static bool set_value(loggops_spec *parsed, loggops_key key, const char *text, rh_place place,
                      GError **error) {
    const char *name = KEY_RULES[key].name;
    parsed->texts[key] = g_intern_string(text);
    uint64_t bytes = 0;
    if (key >= HOSTS)
        return true;
    if (key == LARGEST_EAGER) {
        bool is_size = rh_parse_size(text, name, place, &bytes, error);
        parsed->numbers[key] = (double)bytes;
        return is_size;
    }
    if (rh_parse_number(text, &parsed->numbers[key]) && parsed->numbers[key] > MOST_BARE_SECONDS[key])
        return rh_refuse(error, place, "%s needs a unit, as in %s=%.60sns, or %s=%.60ss for seconds", name,
                         name, text, name, text);
    return rh_parse_platform_quantity(text, RH_SECONDS, name, place, &parsed->numbers[key], error) ||
           rh_explain_characters(text, error);
}

static bool refuse_key(const char *name, rh_place place, GError **error) {
    return rh_refuse(error, place,
                     "loggops: has no key '%.60s'; it has L, o, g, G, O and S, and hosts, speed, storage-bw, "
                     "storage-lat and watts",
                     name);
}

static bool parse(loggops_spec *parsed, const char *text, GError **error) {
    const char *colon = strchr(text, ':');
    g_auto(GStrv) pairs = g_strsplit(colon != NULL ? colon + 1 : "", ",", -1);
    for (char **pair = pairs; *pair != NULL; pair++) {
        g_auto(GStrv) halves = g_strsplit(g_strstrip(*pair), "=", 2);
        if (halves[0] == NULL)
            continue;
        if (pair[1] != NULL && g_ascii_isdigit(*pair[1]))
            return rh_refuse(error, OPTION,
                             "'%.60s,%.60s' has a comma in its value; " RH_DECIMAL_COMMA_ADVICE, *pair,
                             pair[1]);
        if (halves[1] == NULL)
            return rh_refuse(error, OPTION, "'%.60s' is not KEY=VALUE", *pair);
        loggops_key key = find_key(g_strstrip(halves[0]));
        if (key == KEYS)
            return refuse_key(halves[0], OPTION, error);
        if (parsed->texts[key] != NULL)
            return rh_refuse(error, OPTION, "%s is given twice", KEY_RULES[key].name);
        if (!set_value(parsed, key, g_strstrip(halves[1]), OPTION, error))
            return false;
    }
    for (loggops_key key = 0; key < HOSTS; key++) {
        if (parsed->texts[key] == NULL)
            set_value(parsed, key, KEY_RULES[key].fallback, OPTION, error);
    }
    return true;
}

static bool change(loggops_spec *parsed, const char *name, const char *value, rh_place place,
                   GError **error) {
    loggops_key key = find_key(name);
    if (key == KEYS)
        return refuse_key(name, place, error);
    if (key >= HOSTS || !rh_is_factor(value))
        return set_value(parsed, key, value, place, error);
    double factor = 0;
    if (!rh_parse_factor(value, &factor))
        return rh_refuse(error, place, "'%.60s' is not a factor, as in x4 or x0.5", value);
    g_autofree char *scaled = key == LARGEST_EAGER
                                  ? g_strdup_printf("%.0f", factor * parsed->numbers[key])
                                  : g_strdup_printf("%.12gns", factor * parsed->numbers[key] * 1e9);
    return set_value(parsed, key, scaled, place, error);
}

static char *with_keys_from(const loggops_spec *parsed, loggops_key first, GString *text) {
    for (loggops_key key = first; key < KEYS; key++) {
        if (parsed->texts[key] != NULL)
            g_string_append_printf(text, "%s%s=%s", key > 0 ? "," : "", KEY_RULES[key].name,
                                   parsed->texts[key]);
    }
    return g_string_free(text, FALSE);
}

char *rh_loggops_spec_with(const char *text, const char *key, const char *value, rh_place place,
                           GError **error) {
    loggops_spec parsed = {0};
    if (!parse(&parsed, text, error) || (key != NULL && !change(&parsed, key, value, place, error)))
        return NULL;
    return with_keys_from(&parsed, 0, g_string_new("loggops:"));
}

char *rh_loggops_spec_read(const char *text, rh_loggops_parameters *parameters, GError **error) {
    loggops_spec parsed = {0};
    if (!parse(&parsed, text, error))
        return NULL;
    const double *numbers = parsed.numbers;
    *parameters = (rh_loggops_parameters){
        numbers[LATENCY],      numbers[OVERHEAD],          numbers[GAP],
        numbers[GAP_PER_BYTE], numbers[OVERHEAD_PER_BYTE], (uint64_t)numbers[LARGEST_EAGER]};
    GString *machine = g_string_new(NULL);
    g_string_printf(machine, "ideal:lat=%ss,bw=%sBps", rh_format_exactly(numbers[LATENCY]).text,
                    rh_format_exactly(1 / MAX(numbers[GAP_PER_BYTE], LEAST_GAP_PER_BYTE)).text);
    return with_keys_from(&parsed, HOSTS, machine);
}

void rh_loggops_follow_link(rh_loggops_parameters *parameters, double latency, double bandwidth) {
    parameters->latency = latency;
    parameters->gap_per_byte = 1 / bandwidth > 1.5 * LEAST_GAP_PER_BYTE ? 1 / bandwidth : 0;
}
