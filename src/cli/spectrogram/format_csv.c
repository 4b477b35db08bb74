/* A line a frame and no heading: the same matrix as the .npy. */
#include "cli/spectrogram/format.h"

#include "cli/spectrogram/decimal.h"

typedef struct csv {
    size_t length;
    char text[256 * GV_KIB];
} csv;

static gv_status flush(cli_writer *writer)
{
    csv *buffer = writer->state;
    GV_TRY(cli_output_write(&writer->output, buffer->text, buffer->length));
    buffer->length = 0;
    return GV_OK;
}

static gv_status add(cli_writer *writer, const float *values, size_t frames)
{
    csv *buffer = writer->state;
    for (size_t frame = 0; frame < frames; frame++) {
        for (size_t column = 1; column <= writer->columns; column++) {
            if (sizeof buffer->text - buffer->length <= CLI_DECIMAL_MAX_LENGTH)
                GV_TRY(flush(writer));
            char *end = cli_decimal_write(buffer->text + buffer->length, *values++);
            *end++ = column < writer->columns ? ',' : '\n';
            buffer->length = (size_t)(end - buffer->text);
        }
    }
    return GV_OK;
}

const cli_format cli_format_csv = {
    .extension = ".csv", .state_bytes = sizeof(csv), .add = add, .finish = flush};
