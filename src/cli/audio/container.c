#include "cli/audio/container.h"

#include <string.h>

gv_status cli_container_prepare(cli_byte_stream *stream)
{
    return cli_byte_stream_rewind(stream);
}

SNDFILE *cli_container_decode(cli_byte_stream *stream, const char *path, SF_INFO *format)
{
    /* A few formats without a header are known by their extension alone. */
    if (stream->is_file && strcmp(path, "-") != 0)
        return sf_open(path, SFM_READ, format);
    return sf_open_fd(stream->fd, SFM_READ, format, SF_FALSE);
}

gv_status cli_container_refuse(const cli_byte_stream *stream)
{
    return gv_fail(GV_ERROR_INPUT, "%s is not audio that gpuvet can read: %s", stream->name,
                   sf_strerror(NULL));
}

uint64_t cli_container_samples(const SF_INFO *format)
{
    return format->frames > 0 && format->frames < SF_COUNT_MAX ? (uint64_t)format->frames : 0;
}

bool cli_container_was_cut(SNDFILE *decoder, const SF_INFO *format, uint64_t samples_read)
{
    return sf_error(decoder) != SF_ERR_NO_ERROR || samples_read < cli_container_samples(format);
}
