#include "cli/spectrogram/single.h"

#include "base/units.h"
#include "cli/console.h"
#include "cli/stream/pipeline.h"

#include <math.h>

/* Small enough to stay in cache from stage to stage. */
#define CHUNK_BYTES (4 * GV_MIB)

typedef struct stream {
    cli_conversion conversion;
    cli_engine *engine;
    cli_progress progress;
    double samples_expected; /* NaN if unknown */
    cli_chunk chunks[CLI_PIPELINE_SLOTS];
} stream;

static gv_status read_chunk(void *context, size_t slot, bool *last)
{
    stream *run = context;
    GV_TRY(cli_framer_next(&run->conversion.framer, &run->chunks[slot]));
    *last = run->chunks[slot].last;
    return GV_OK;
}

static gv_status compute_chunk(void *context, size_t slot, double io_seconds)
{
    stream *run = context;
    cli_chunk *chunk = &run->chunks[slot];
    double samples = (double)chunk->samples_read, share = samples / run->samples_expected;
    share = chunk->last ? 1 : share <= 1 ? share : NAN;
    GV_TRY(cli_engine_run(run->engine, chunk, io_seconds, share));
    cli_progress_show(&run->progress, share, "%s of audio",
                      gv_format_seconds(samples / chunk->rate).text);
    return GV_OK;
}

static gv_status write_chunk(void *context, size_t slot)
{
    stream *run = context;
    return cli_conversion_write(&run->conversion, &run->chunks[slot]);
}

static gv_status convert(stream *run, const gv_stft_options *options)
{
    cli_dispatcher *dispatcher = run->engine->dispatcher;
    uint64_t samples = cli_audio_describe(run->conversion.audio)->samples;
    size_t frames = cli_chunk_capacity(options, CHUNK_BYTES, dispatcher->threads);
    for (size_t slot = 0; slot < CLI_PIPELINE_SLOTS; slot++)
        GV_TRY(cli_chunk_allocate(options, frames, &run->chunks[slot]));

    run->samples_expected = samples ? (double)samples : NAN;
    run->progress = cli_progress_start(run->conversion.writer.output.fd);
    dispatcher->progress = &run->progress;
    gv_status status =
        cli_pipeline_run(&(cli_pipeline){read_chunk, compute_chunk, write_chunk, run});
    cli_progress_clear(&run->progress);
    dispatcher->progress = NULL;
    return status;
}

gv_status cli_stft_single(const cli_stft_settings *settings, cli_engine *engine, const char *input,
                          const char *output)
{
    stream run = {.engine = engine};
    gv_text warning = {0};
    gv_status status = cli_conversion_open(&run.conversion, settings, input, output);
    if (status == GV_OK)
        status = convert(&run, &settings->stft);
    for (size_t slot = 0; slot < CLI_PIPELINE_SLOTS; slot++)
        cli_chunk_free(&run.chunks[slot]);
    status = cli_conversion_close(&run.conversion, status, &warning);
    if (status == GV_OK && warning.length)
        cli_message("%s", warning.data);
    gv_text_free(&warning);
    return status;
}
