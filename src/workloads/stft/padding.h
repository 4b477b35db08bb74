/* Where a sample outside the signal comes from. Kernels include this file. */
#ifndef GV_WORKLOADS_STFT_PADDING_H
#define GV_WORKLOADS_STFT_PADDING_H

/* The sample that reflection puts at `at`. The ends are not repeated, and a short signal is
 * reflected again and again, as in NumPy. */
GV_INLINE long long reflected(long long at, long long count)
{
    long long last = count - 1;
    while (last > 0 && (at < 0 || at > last))
        at = at < 0 ? -at : 2 * last - at;
    return last > 0 ? at : 0;
}

#endif
