#include "platform/conditions/noise.h"

#include "base/quantity.h"
#include "base/random_bits.h"
#include "base/spelling.h"
#include "platform/conditions/noise_file.h"
#include "platform/key_names.h"
#include "platform/typing.h"

#include <float.h>
#include <string.h>

/* A detour of less than a nanosecond is below the clock's precision. */
static const double SHORTEST_PERIOD = 1e-8;

static void clear_source(void *source) {
    g_clear_pointer(&((rh_noise_source *)source)->measured, rh_step_function_free);
}

GArray *rh_noise_sources_new(void) {
    GArray *sources = g_array_new(FALSE, FALSE, sizeof(rh_noise_source));
    g_array_set_clear_func(sources, clear_source);
    return sources;
}

static bool set_key(rh_noise_source *source, const char *key, const char *value, rh_place place,
                    GError **error) {
    bool is_every = rh_same_name(key, "every");
    if (is_every || rh_same_name(key, "length"))
        return (source->file == NULL ||
                rh_refuse(error, place, "%s does not go with a file, which has its own detours", key)) &&
               (rh_parse_quantity(value, RH_SECONDS, key, place, is_every ? &source->every : &source->length,
                                  error) ||
                rh_explain_number(value, error));
    if (rh_same_name(key, "in-step"))
        return rh_parse_yes_or_no(value, "in-step", place, &source->is_in_step, error);
    if (rh_same_name(key, "hosts")) {
        source->hosts = g_intern_string(value);
        return true;
    }
    return rh_refuse(error, place, "noise has no key '%.60s'; it has every, length, hosts and in-step", key);
}

static bool check(const rh_noise_source *source, rh_place place, GError **error) {
    if (source->file != NULL)
        return true;
    if (source->every < 0 || source->length < 0)
        return rh_refuse(error, place, "give a period and a length, as in every=10ms,length=50us, or a file");
    if (source->every < SHORTEST_PERIOD)
        return rh_refuse(error, place, "every must be at least %s", rh_format_seconds(SHORTEST_PERIOD).text);
    return source->length < source->every ||
           rh_refuse(error, place, "a detour of %s every %s would leave no time for the program",
                     rh_format_seconds(source->length).text, rh_format_seconds(source->every).text);
}

static guint count_detours(const GArray *sources) {
    guint count = 0;
    for (guint i = 0; i < sources->len; i++) {
        const rh_step_function *measured = g_array_index(sources, rh_noise_source, i).measured;
        count += measured != NULL ? measured->jumps->len / 2 : 0;
    }
    return count;
}

static bool check_once(char **pieces, char **piece, const char *key, rh_place place, GError **error) {
    for (; pieces < piece; pieces++) {
        g_auto(GStrv) halves = g_strsplit(*pieces, "=", 2);
        if (g_strv_length(halves) == 2 && rh_same_name(g_strstrip(halves[0]), key))
            return rh_refuse(error, place, "%.60s is given twice; give --noise again for a further source",
                             key);
    }
    return true;
}

bool rh_noise_sources_add(GArray *sources, const char *text, rh_place place, GError **error) {
    if (rh_same_name(text, "none"))
        return true;
    if (sources->len == RH_MOST_NOISE_SOURCES)
        return rh_refuse(error, place, "the limit is %d sources of noise", RH_MOST_NOISE_SOURCES);
    g_array_append_vals(sources, &(rh_noise_source){.every = -1, .length = -1}, 1);
    rh_noise_source *source = &g_array_index(sources, rh_noise_source, sources->len - 1);
    g_auto(GStrv) pieces = rh_split_keys(text);
    for (char **piece = pieces; *piece != NULL; piece++) {
        g_auto(GStrv) halves = g_strsplit(*piece, "=", 2);
        if (g_strv_length(halves) < 2 || (piece == pieces && g_file_test(*piece, G_FILE_TEST_EXISTS)))
            source->file = **piece != '\0' ? g_intern_string(*piece) : NULL;
        else if (!check_once(pieces, piece, g_strstrip(halves[0]), place, error) ||
                 !set_key(source, halves[0], g_strstrip(halves[1]), place, error))
            return false;
    }
    if (source->file != NULL)
        source->measured =
            rh_noise_file_read(source->file, count_detours(sources), &source->has_bare_numbers, error);
    return (source->file == NULL || source->measured != NULL) && check(source, place, error);
}

/* Their sum is checked when the machine is made, since a sweep may set one key after another. */
bool rh_noise_sources_set(GArray *sources, const char *key, const char *value, rh_place place,
                          GError **error) {
    for (guint i = 0; i < sources->len; i++) {
        if (!set_key(&g_array_index(sources, rh_noise_source, i), key, value, place, error))
            return false;
    }
    return sources->len > 0 || rh_refuse(error, place, "there is no noise whose %.60s could vary", key);
}

double rh_noise_source_share(const rh_noise_source *source) {
    const rh_step_function *measured = source->measured;
    return measured != NULL ? 1 - rh_step_function_area(measured, measured->period) / measured->period
                            : source->length / source->every;
}

typedef struct {
    const rh_step_function *free_time;
    rh_step_function *made; /* that function, unless it is a file's */
    GHashTable *hosts;      /* a set of numbers, each raised by 1; NULL for all */
    bool is_in_step;
} placed_source;

struct rh_noise {
    uint32_t seed;
    guint count;
    placed_source sources[];
};

static void *key_of(int host) {
    return GINT_TO_POINTER(host + 1); /* NOLINT(performance-no-int-to-ptr) */
}

static bool place_source(placed_source *placed, const rh_noise_source *source, const rh_host_index *index,
                         GError **error) {
    static const rh_place OPTION = {"--noise", 0};
    if (!check(source, OPTION, error))
        return false;
    *placed = (placed_source){source->measured, .is_in_step = source->is_in_step};
    if (source->measured == NULL) {
        placed->free_time = placed->made = rh_step_function_new(1);
        placed->made->period = source->every;
        rh_step_function_add(placed->made, 0, 1);
        rh_step_function_add(placed->made, source->every - source->length, 0);
    }
    if (source->hosts == NULL)
        return true;
    g_autoptr(GArray) hosts = rh_host_set_parse(index, source->hosts, OPTION, error);
    placed->hosts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; hosts != NULL && i < hosts->len; i++)
        g_hash_table_add(placed->hosts, key_of(g_array_index(hosts, int, i)));
    return hosts != NULL;
}

rh_noise *rh_noise_new(const GArray *sources, const rh_host_index *hosts, uint32_t seed, GError **error) {
    rh_noise *noise = g_malloc0(sizeof *noise + sources->len * sizeof(placed_source));
    noise->seed = seed;
    noise->count = sources->len;
    for (guint i = 0; i < sources->len; i++) {
        if (!place_source(&noise->sources[i], &g_array_index(sources, rh_noise_source, i), hosts, error)) {
            rh_noise_free(noise);
            return NULL;
        }
    }
    return noise;
}

void rh_noise_free(rh_noise *noise) {
    for (placed_source *source = noise->sources; source < noise->sources + noise->count; source++) {
        g_clear_pointer(&source->made, rh_step_function_free);
        g_clear_pointer(&source->hosts, g_hash_table_unref);
    }
    g_free(noise);
}

bool rh_noise_is_on_host(const rh_noise *noise, guint source, int host) {
    GHashTable *hosts = noise->sources[source].hosts;
    return hosts == NULL || g_hash_table_contains(hosts, key_of(host));
}

/* How far into its period the source is on that core at time 0; negative if it is not on that host. */
static double phase_of(const rh_noise *noise, guint number, int host, int core) {
    const placed_source *source = &noise->sources[number];
    if (!rh_noise_is_on_host(noise, number, host))
        return -1;
    rh_random generator = rh_random_with(rh_random_with((rh_random){noise->seed}, number),
                                         (uint64_t)host << 32 | (uint64_t)core);
    return source->is_in_step ? 0 : rh_random_fraction(&generator) * source->free_time->period;
}

/* A clock that stands still during the detours. */
static double free_time_at(const rh_noise *noise, int host, int core, double time) {
    for (guint i = 0; i < noise->count; i++) {
        double phase = phase_of(noise, i, host, core);
        if (phase >= 0)
            time = rh_step_function_area(noise->sources[i].free_time, time + phase);
    }
    return time;
}

double rh_noise_end_of_work(const rh_noise *noise, int host, int core, double since, double seconds) {
    double time = free_time_at(noise, host, core, since) + seconds;
    for (guint i = noise->count; i-- > 0;) {
        double phase = phase_of(noise, i, host, core);
        /* In a detour the clock shows one value, and rounding must not take that for the detour's start. */
        double margin = 8 * DBL_EPSILON * (time + noise->sources[i].free_time->period);
        if (phase >= 0)
            time = rh_step_function_time_of_area(noise->sources[i].free_time, time + margin) - margin - phase;
    }
    return time;
}

double rh_noise_between(const rh_noise *noise, int host, int core, double from, double to) {
    return MAX(0, to - from - (free_time_at(noise, host, core, to) - free_time_at(noise, host, core, from)));
}
