/* Buffered reading with look-ahead, so that a pipe can be recognised before it is consumed. */
#ifndef CLI_AUDIO_BYTE_STREAM_H
#define CLI_AUDIO_BYTE_STREAM_H

#include "base/error.h"

#define CLI_LOOK_AHEAD (256 * GV_KIB)

typedef struct cli_byte_stream {
    int fd;
    const char *name;
    bool is_file;  /* a regular file, read from its start */
    uint64_t size; /* of such a file */
    unsigned char *buffer;
    const unsigned char *next; /* `ready` bytes that have been read and not consumed */
    size_t ready;
    bool ended;
} cli_byte_stream;

/* Follow it with cli_byte_stream_close, whatever it returns. */
gv_status cli_byte_stream_open(const char *path, cli_byte_stream *stream);

/* Makes `count` bytes ready, or fewer if the stream or CLI_LOOK_AHEAD ends first. */
gv_status cli_byte_stream_look(cli_byte_stream *stream, size_t count);

/* `count` is at most stream->ready. */
void cli_byte_stream_consume(cli_byte_stream *stream, size_t count);

/* Leaves stream->fd at the start of a regular file with all the bytes, copying a pipe into a
 * temporary one. Nothing may have been consumed. */
gv_status cli_byte_stream_rewind(cli_byte_stream *stream);

void cli_byte_stream_close(cli_byte_stream *stream);

#endif
