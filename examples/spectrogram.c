/* Follows a rising tone through its spectrogram. Run it as "spectrogram" or "spectrogram cuda". */
#include <gpuvet/gpuvet.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RATE = 16000, COUNT = RATE, SIZE = 512, HOP = 2000 };

/* One second, from 0 to 4000 Hz. */
static void make_sweep(float *samples)
{
    const double pi = acos(-1);
    for (size_t i = 0; i < COUNT; i++) {
        double seconds = (double)i / RATE;
        samples[i] = (float)sin(pi * 4000 * seconds * seconds);
    }
}

static void print_peaks(const float *power, size_t frames, size_t bins)
{
    for (size_t frame = 0; frame < frames; frame++, power += bins) {
        size_t loudest = 0;
        for (size_t bin = 1; bin < bins; bin++) {
            if (power[bin] > power[loudest])
                loudest = bin;
        }
        printf("%.3f s  %4.0f Hz\n", ((double)frame * HOP + SIZE / 2.0) / RATE,
               (double)loudest * RATE / SIZE);
    }
}

int main(int argc, char **argv)
{
    static float samples[COUNT];
    make_sweep(samples);

    gv_stft_options options = {.size = SIZE, .hop = HOP};
    if (argc > 1 && strcmp(argv[1], "cuda") == 0)
        options.backend = GV_BACKEND_CUDA;
    gv_stft *plan;
    if (gv_stft_create(&options, &plan) != GV_OK) {
        fprintf(stderr, "spectrogram: %s\n", gv_last_error());
        return EXIT_FAILURE;
    }

    size_t frames = gv_stft_frames(plan, COUNT), bins = gv_stft_columns(plan);
    float *power = malloc(frames * bins * sizeof *power);
    int worked = power && gv_stft_run(plan, samples, COUNT, power) == GV_OK;
    if (worked)
        print_peaks(power, frames, bins);
    else
        fprintf(stderr, "spectrogram: %s\n", power ? gv_last_error() : "out of memory");

    free(power);
    gv_stft_destroy(plan);
    return worked ? EXIT_SUCCESS : EXIT_FAILURE;
}
