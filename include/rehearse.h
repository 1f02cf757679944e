/* What a program that runs under 'rehearse run' can say beyond MPI. */
#ifndef REHEARSE_H
#define REHEARSE_H

#ifdef __cplusplus
extern "C" {
#endif

/* The rank computes for as long as its host takes over so many flops. No real time passes. */
void rehearse_compute(double flops);

#ifdef __cplusplus
}
#endif

#endif
