/* The spectrogram as one would write it over an FFT library: each frame is windowed, transformed
 * and squared while it is in cache, with OpenMP over the frames. */
#ifndef BENCH_CPU_PEERS_H
#define BENCH_CPU_PEERS_H

#include "bench.h"

typedef struct cpu_peer {
    const char *name;
    /* NULL if the library is not here. All threads share the plan. */
    void *(*plan)(size_t size);
    void (*transform)(void *plan, float *frame, float *bins);
    void (*destroy)(void *plan);
} cpu_peer;

extern const cpu_peer fftw_peer, mkl_peer;

void cpu_peer_run(const cpu_peer *peer, void *plan, bench_setting setting, int threads,
                  const float *samples, size_t frames, float *out);

#endif
