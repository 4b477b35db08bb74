/* The whole public API of libgpuvet. */
#ifndef GPUVET_GPUVET_H
#define GPUVET_GPUVET_H

#include <gpuvet/backend.h>
#include <gpuvet/status.h>
#include <gpuvet/stft.h>
#include <gpuvet/upper.h>

#endif
