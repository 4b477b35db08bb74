/* What upper.cu and its launcher share. */
#ifndef GV_WORKLOADS_UPPER_KERNEL_H
#define GV_WORKLOADS_UPPER_KERNEL_H

enum { GV_UPPER_THREADS = 256, GV_UPPER_VECTOR_BYTES = 16, GV_UPPER_VECTORS_PER_THREAD = 2 };

typedef struct gv_upper_arguments {
    unsigned long long in, out, bytes;
} gv_upper_arguments;

#endif
