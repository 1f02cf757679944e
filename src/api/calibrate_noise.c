#include "api/calibrate_noise.h"

#include "base/output_file.h"
#include "base/quantity.h"
#include "calibrate/benchmark/detours.h"
#include "platform/conditions/noise.h"
#include "platform/conditions/noise_file.h"

#include <string.h>

static const char TAG[] = "rehearse-noise ";

/* For g_free. */
static char *measure_here(double seconds) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    g_assert(stream != NULL);
    rh_measure_detours(seconds, stream, TAG);
    (void)fclose(stream);
    return text;
}

/* A launcher may put a label before the tag. For g_free. */
static char *file_of(const char *output) {
    GString *file =
        g_string_new("# The detours of one core, by 'rehearse calibrate': each start and length.\n");
    for (const char *line = strstr(output, TAG); line != NULL; line = strstr(line, TAG)) {
        line += strlen(TAG);
        g_string_append_printf(file, "%.*s\n", (int)strcspn(line, "\r\n"), line);
    }
    return g_string_free(file, FALSE);
}

static char *describe(const char *path, GError **error) {
    g_autoptr(rh_step_function) free_time = rh_noise_file_read(path, 0, &(bool){0}, error);
    if (free_time == NULL)
        return NULL;
    const rh_jump *jumps = (const rh_jump *)(void *)free_time->jumps->data;
    double longest = 0;
    for (guint start = 1; start < free_time->jumps->len; start += 2)
        longest = MAX(longest, jumps[start + 1].time - jumps[start].time);
    return g_strdup_printf(
        "Noise: %s detours in %s took %.3g%% of a core, and the longest %s. --noise %s replays "
        "them.\n",
        rh_format_count(free_time->jumps->len / 2).text, rh_format_seconds(free_time->period).text,
        100 * rh_noise_source_share(&(rh_noise_source){.measured = free_time}),
        rh_format_seconds(longest).text, path);
}

char *rh_calibrate_noise(const char *path, const char *benchmark_output, double seconds, GError **error) {
    g_autofree char *own_output = benchmark_output == NULL ? measure_here(seconds) : NULL;
    const char *output = benchmark_output != NULL ? benchmark_output : own_output;
    if (benchmark_output != NULL && (strstr(output, TAG) == NULL || strstr(output, "rehearse-end") == NULL)) {
        (void)rh_program_failed(error, ((rh_place){"rehearse calibrate", 0}), "the benchmark did not finish");
        return NULL;
    }
    return rh_write_text(path, file_of(output), error) ? describe(path, error) : NULL;
}
