/* Writes a file of measured noise, for --noise. */
#ifndef RH_API_CALIBRATE_NOISE_H
#define RH_API_CALIBRATE_NOISE_H

#include "base/error.h"

/* Takes the detours from what the benchmark has printed; or, if that is NULL, measures this core for so many
 * seconds. Returns a summary, for g_free; NULL on error. */
char *rh_calibrate_noise(const char *path, const char *benchmark_output, double seconds, GError **error);

#endif
