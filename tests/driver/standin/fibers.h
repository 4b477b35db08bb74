/* Runs a kernel's threads on the host. A thread that must wait for others gets its own stack. */
#ifndef STANDIN_FIBERS_H
#define STANDIN_FIBERS_H

#include <stdbool.h>
#include <stddef.h>

#define STANDIN_EXPORT __attribute__((visibility("default")))

typedef struct standin_kernel {
    const char *name;
    void (*enter)(const void *arguments);
    unsigned max_threads;
} standin_kernel;

typedef struct standin_coordinates {
    unsigned thread, threads, block, blocks, sm;
    void *shared;
    size_t shared_bytes;
} standin_coordinates;

/* False if the threads wait for each other for ever. */
bool standin_run_block(const standin_kernel *kernel, const void *arguments,
                       standin_coordinates block);

/* For the running thread. */
const standin_coordinates *standin_place(void);
void standin_sync_block(void);
void standin_sync_warp(void);
float standin_shuffle(float value, unsigned from_lane);
unsigned long long standin_cycles(void);

#endif
