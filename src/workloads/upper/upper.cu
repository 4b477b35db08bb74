/* Upper-casing on the GPU. It reads and writes each byte once, 16 at a time, so it runs at the
 * speed of a copy. */
#include "driver/dialect.h"
#include "workloads/upper/upper_kernel.h"

typedef unsigned words __attribute__((vector_size(GV_UPPER_VECTOR_BYTES)));

/* Four bytes at once. Bit 7 of a sum says whether the low seven bits reached 'a' or passed 'z'. */
GV_DEVICE unsigned upper_word(unsigned word)
{
    const unsigned ones = 0x01010101u, low = word & 0x7F * ones;
    unsigned from_a = low + (0x80 - 'a') * ones, past_z = low + (0x7F - 'z') * ones;
    return word ^ (from_a & ~past_z & ~word & 0x80 * ones) >> 2;
}

GV_DEVICE void upper_bytes(const gv_upper_arguments args, size_t begin, size_t end)
{
    const unsigned char *in = GV_GLOBAL(const unsigned char, args.in);
    unsigned char *out = GV_GLOBAL(unsigned char, args.out);
    size_t stride = (size_t)gv_blocks() * GV_UPPER_THREADS;
    for (size_t i = begin + (size_t)gv_block() * GV_UPPER_THREADS + gv_thread(); i < end;
         i += stride)
        out[i] = (unsigned char)upper_word(in[i]);
}

GV_KERNEL(upper, gv_upper_arguments, GV_UPPER_THREADS, 4)
{
    /* Vectors need both sides aligned; the ends, or everything, go byte by byte. */
    size_t head = (0 - args.out) % sizeof(words);
    if ((args.in - args.out) % sizeof(words) != 0 || head > args.bytes)
        head = args.bytes;
    size_t vectors = (args.bytes - head) / sizeof(words);
    const words *in = GV_GLOBAL(const words, args.in + head);
    words *out = GV_GLOBAL(words, args.out + head);

    const size_t tile = GV_UPPER_THREADS * GV_UPPER_VECTORS_PER_THREAD;
    for (size_t first = gv_block() * tile + gv_thread(); first < vectors;
         first += gv_blocks() * tile) {
        words held[GV_UPPER_VECTORS_PER_THREAD] = {{0}};
        GV_UNROLL
        for (size_t j = 0; j < GV_UPPER_VECTORS_PER_THREAD; j++) {
            if (first + j * GV_UPPER_THREADS < vectors)
                held[j] = in[first + j * GV_UPPER_THREADS];
        }
        GV_UNROLL
        for (size_t j = 0; j < GV_UPPER_VECTORS_PER_THREAD; j++) {
            words done = {upper_word(held[j][0]), upper_word(held[j][1]), upper_word(held[j][2]),
                          upper_word(held[j][3])};
            if (first + j * GV_UPPER_THREADS < vectors)
                out[first + j * GV_UPPER_THREADS] = done;
        }
    }
    upper_bytes(args, 0, head);
    upper_bytes(args, head + vectors * sizeof(words), args.bytes);
}
