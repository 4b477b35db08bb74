/* The short-time Fourier transform of real samples: a spectrogram, on the CPU or the GPU. */
#ifndef GPUVET_STFT_H
#define GPUVET_STFT_H

#include <gpuvet/backend.h>

#define GV_STFT_MIN_SIZE 2
#define GV_STFT_MAX_SIZE 65536
#define GV_STFT_MAX_HOP 1073741824
#define GV_STFT_MAX_MELS 4096

/* All periodic. */
typedef enum gv_window {
    GV_WINDOW_HANN = 0,
    GV_WINDOW_HAMMING,
    GV_WINDOW_BLACKMAN,
    GV_WINDOW_RECT
} gv_window;

/* Padding adds size / 2 samples at each end, so that frame f is centred on sample f * hop. */
typedef enum gv_pad { GV_PAD_NONE = 0, GV_PAD_ZERO, GV_PAD_REFLECT } gv_pad;

typedef enum gv_scale {
    GV_SCALE_POWER = 0,
    GV_SCALE_MAGNITUDE,
    GV_SCALE_DB,     /* 10 log10(max(power, 1e-10)) */
    GV_SCALE_COMPLEX /* real and imaginary parts, interleaved */
} gv_scale;

/* Zero means the default in every field. */
typedef struct gv_stft_options {
    size_t size;          /* samples a frame; default 512 */
    size_t hop;           /* samples from one frame to the next; default window_length / 4 */
    size_t window_length; /* default size; a shorter window is centred in the frame */
    size_t mels;          /* Slaney mel bands of power or magnitude in place of the bins */
    double sample_rate;   /* in Hz; needed with mels only */
    gv_window window;
    gv_pad pad;
    gv_scale scale;
    gv_backend backend;
    int device;  /* the CUDA ordinal */
    int threads; /* default: the physical cores that affinity and the CPU quota allow */
    gv_simd simd;
    int reserved; /* must be zero */
} gv_stft_options;

/* One thread at a time may use a plan; separate plans are independent. */
typedef struct gv_stft gv_stft;

GV_API gv_status gv_stft_create_sized(const gv_stft_options *options, size_t options_size,
                                      gv_stft **plan);

/* On failure *plan is NULL. */
static inline gv_status gv_stft_create(const gv_stft_options *options, gv_stft **plan)
{
    return gv_stft_create_sized(options, sizeof *options, plan);
}

/* The frames in `count` samples: 1 + (count + padding - size) / hop, or 0 if not one fits. */
GV_API size_t gv_stft_frames(const gv_stft *plan, size_t count);

/* The floats a frame: size / 2 + 1, twice that for GV_SCALE_COMPLEX, or mels. */
GV_API size_t gv_stft_columns(const gv_stft *plan);

/* Host memory, at any alignment. Writes frames x columns floats, unnormalised, and returns when
 * they are there. Pinned memory is recognised and copied directly. */
GV_API gv_status gv_stft_run(gv_stft *plan, const float *samples, size_t count, float *out);

/* Device memory of the primary context, aligned to a float. Queues the work on `stream`, a
 * CUstream or cudaStream_t that may be NULL, and returns at once. */
GV_API gv_status gv_stft_run_device(gv_stft *plan, const float *samples, size_t count, float *out,
                                    void *stream);

/* Accepts NULL. Work queued by gv_stft_run_device must have ended. */
GV_API void gv_stft_destroy(gv_stft *plan);

#endif
