/* fft/ on the CPU: a real is a vector, and a team is one thread that tends its conveyor. An
 * instruction set's header from simd/ comes first. */
#ifndef GV_WORKLOADS_STFT_CPU_VECTORS_H
#define GV_WORKLOADS_STFT_CPU_VECTORS_H

#include "workloads/stft/recipe.h"

#include "workloads/stft/cpu/conveyor.h"

#define GV_ROUTINE static __attribute__((noinline))
#define GV_GLOBAL(type, address) ((type *)(uintptr_t)(address))

typedef gv_vector gv_real;
typedef size_t gv_index;
typedef conveyor gv_team;

#define team_member() 0
#define team_size() 1
#define team_wait() ((void)0)
#define team_progress conveyor_advance
#define slot(point) (point)

#include "workloads/stft/fft/spectrum.h"
#include "workloads/stft/fft/transform.h"

#endif
