#include "cli/spectrogram/conversion.h"

#include "base/file.h"
#include "workloads/stft/shape.h"

#include <stdlib.h>
#include <string.h>

gv_status cli_conversion_open(cli_conversion *conversion, const cli_stft_settings *settings,
                              const char *input, const char *output)
{
    const cli_format *format = settings->format;
    cli_writer *writer = &conversion->writer;
    *conversion = (cli_conversion){.format = format,
                                   .writer = {.output.fd = -1,
                                              .options = &settings->stft,
                                              .columns = gv_stft_shape_columns(&settings->stft)}};
    if (gv_file_is_same(input, output))
        return gv_fail(GV_ERROR_ARGUMENT, "the output would replace the input, %s", output);
    GV_TRY(cli_audio_open(input, &settings->audio, &conversion->audio));
    GV_TRY(cli_framer_start(&conversion->framer, conversion->audio, &settings->stft));
    GV_TRY(cli_output_open(output, &writer->output));
    writer->rate = cli_audio_describe(conversion->audio)->rate;
    writer->state = calloc(1, format->state_bytes);
    if (!writer->state)
        return gv_fail_memory();
    return format->start ? format->start(writer) : GV_OK;
}

gv_status cli_conversion_write(cli_conversion *conversion, const cli_chunk *chunk)
{
    cli_writer *writer = &conversion->writer;
    GV_TRY(conversion->format->add(writer, chunk->values, chunk->frames));
    writer->frames += chunk->frames;
    return chunk->last ? conversion->format->finish(writer) : GV_OK;
}

gv_status cli_conversion_close(cli_conversion *conversion, gv_status status, gv_text *warning)
{
    cli_writer *writer = &conversion->writer;
    if (status == GV_OK && cli_audio_warning(conversion->audio)) {
        gv_text_printf(warning, "warning: %s", cli_audio_warning(conversion->audio));
        status = gv_text_status(warning);
    }
    if (writer->state && conversion->format->release)
        conversion->format->release(writer);
    free(writer->state);
    cli_framer_free(&conversion->framer);
    cli_audio_close(conversion->audio);
    return cli_output_close(&writer->output, status);
}
