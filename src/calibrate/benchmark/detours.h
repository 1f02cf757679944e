/* Measures the noise of the core that it runs on: it reads the clock without pause, and takes each long gap
 * for a detour. It needs only the C library, as both the benchmark and the program itself run it. */
#ifndef RH_CALIBRATE_BENCHMARK_DETOURS_H
#define RH_CALIBRATE_BENCHMARK_DETOURS_H

#include <stdio.h>

/* Writes the lines of a noise file, each after `prefix`. */
void rh_measure_detours(double seconds, FILE *file, const char *prefix);

#endif
