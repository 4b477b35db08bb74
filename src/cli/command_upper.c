/* gpuvet upper: streams a file through gv_upper. */
#include "base/file.h"
#include "base/interrupt.h"
#include "base/units.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/stream/dispatcher.h"
#include "cli/stream/pipeline.h"

#include <gpuvet/upper.h>

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK_BYTES (4 * GV_MIB)

typedef struct chunk {
    char *bytes;
    size_t length;
} chunk;

typedef struct upper_stream {
    int fd;
    const char *name;
    double size; /* NaN if unknown */
    double bytes_done;
    cli_output output;
    cli_dispatcher dispatcher;
    cli_progress progress;
    gv_upper *plan;
    cli_placement placement; /* of the plan */
    chunk chunks[CLI_PIPELINE_SLOTS];
    const chunk *current;
} upper_stream;

static bool has_more_now(int fd)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) > 0;
}

/* Does not wait for a full chunk, so that a terminal or `tail -f` is answered at once. */
static gv_status read_chunk(void *context, size_t slot, bool *last)
{
    upper_stream *stream = context;
    chunk *next = &stream->chunks[slot];
    next->length = 0;
    do {
        GV_TRY(gv_interrupt_check());
        ssize_t got = read(stream->fd, next->bytes + next->length, CHUNK_BYTES - next->length);
        if (got < 0 && errno != EINTR)
            return gv_fail_errno("cannot read %s", stream->name);
        next->length += (size_t)GV_MAX(got, 0);
        *last = got == 0;
    } while (!*last && next->length < CHUNK_BYTES && has_more_now(stream->fd));
    return GV_OK;
}

static gv_status convert_on(void *context, cli_placement placement)
{
    upper_stream *stream = context;
    const chunk *current = stream->current;
    if (!stream->plan || !cli_placement_equals(placement, stream->placement)) {
        gv_upper_options options = {
            .backend = placement.backend, .device = placement.device, .threads = placement.threads};
        gv_upper_destroy(stream->plan);
        stream->placement = placement;
        GV_TRY(gv_upper_create(&options, &stream->plan));
    }
    return gv_upper_run(stream->plan, current->bytes, current->length, current->bytes);
}

static gv_status convert_chunk(void *context, size_t slot, double io_seconds)
{
    upper_stream *stream = context;
    stream->current = &stream->chunks[slot];
    stream->bytes_done += (double)stream->current->length;
    cli_work work = {.run = convert_on,
                     .context = stream,
                     .bytes = 2 * stream->current->length,
                     .io_seconds = io_seconds,
                     .share = stream->bytes_done / stream->size};
    cli_progress_show(&stream->progress, work.share, "%s",
                      gv_format_bytes(stream->bytes_done).text);
    return cli_dispatcher_run(&stream->dispatcher, &work);
}

static gv_status write_chunk(void *context, size_t slot)
{
    upper_stream *stream = context;
    const chunk *done = &stream->chunks[slot];
    return cli_output_write(&stream->output, done->bytes, done->length);
}

static gv_status measure_input(upper_stream *stream)
{
    struct stat in, out;
    stream->size = NAN;
    if (fstat(stream->fd, &in) != 0 || !S_ISREG(in.st_mode) || in.st_size == 0)
        return GV_OK;
    stream->size = (double)in.st_size;
    if (fstat(stream->output.fd, &out) == 0 && in.st_dev == out.st_dev && in.st_ino == out.st_ino)
        return gv_fail(GV_ERROR_ARGUMENT, "%s is also the output; -o can replace a file safely",
                       stream->name);
    return GV_OK;
}

static gv_status convert(upper_stream *stream)
{
    GV_TRY(measure_input(stream));
    char *buffer = aligned_alloc(4 * GV_KIB, CLI_PIPELINE_SLOTS * CHUNK_BYTES);
    if (!buffer)
        return gv_fail_memory();
    for (size_t slot = 0; slot < CLI_PIPELINE_SLOTS; slot++)
        stream->chunks[slot].bytes = buffer + slot * CHUNK_BYTES;

    stream->progress = cli_progress_start(isatty(stream->fd) ? stream->fd : stream->output.fd);
    stream->dispatcher.progress = &stream->progress;
    gv_status status =
        cli_pipeline_run(&(cli_pipeline){read_chunk, convert_chunk, write_chunk, stream});
    cli_progress_clear(&stream->progress);
    gv_upper_destroy(stream->plan);
    free(buffer);
    return status;
}

static gv_status run(const cli_arguments *arguments, cli_exit *exit_status)
{
    (void)exit_status;
    const char *path = arguments->operand_count ? arguments->operands[0] : "-";
    const char *output_path = cli_text(arguments, OPTION_OUTPUT);
    upper_stream stream = {.name = gv_file_name(path)};
    GV_TRY(cli_dispatcher_start(arguments, &stream.dispatcher));
    GV_TRY(gv_file_open(path, &stream.fd));
    gv_status status = cli_output_open(output_path ? output_path : "-", &stream.output);
    if (status == GV_OK)
        status = convert(&stream);
    close(stream.fd);
    cli_dispatcher_finish(&stream.dispatcher);
    return cli_output_close(&stream.output, status);
}

const cli_command cli_command_upper = {
    .name = "upper",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "upper-case a file on the CPU or the GPU",
    .description = "Turns a-z into A-Z and leaves every other byte as it is, so UTF-8 survives. "
                   "Reads FILE or standard input, of any length.",
    .options = {{OPTION_OUTPUT, "write this file, whole or not at all (standard output)"},
                CLI_DISPATCHER_OPTION_USES},
    .examples = {{"echo 'hello, gpu' | gpuvet upper --backend cuda", "send a line through the GPU"},
                 {"gpuvet upper notes.txt -o notes.txt", "convert a file in place"}},
    .run = run,
};
