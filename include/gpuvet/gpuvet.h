/* The whole public API of libgpuvet. */
#ifndef GPUVET_GPUVET_H
#define GPUVET_GPUVET_H

#include <gpuvet/arch.h>
#include <gpuvet/backend.h>
#include <gpuvet/occupancy.h>
#include <gpuvet/status.h>
#include <gpuvet/stft.h>
#include <gpuvet/upper.h>

#endif
