/* An RGB image in memory, with rectangles and the few characters that label axes. */
#ifndef CLI_SPECTROGRAM_CANVAS_H
#define CLI_SPECTROGRAM_CANVAS_H

#include "base/common.h"

typedef struct cli_colour {
    uint8_t red, green, blue;
} cli_colour;

typedef struct cli_canvas {
    int width;
    int height;
    cli_colour *pixels; /* row by row from the top */
} cli_canvas;

typedef enum cli_align { CLI_ALIGN_LEFT, CLI_ALIGN_CENTRE, CLI_ALIGN_RIGHT } cli_align;

/* Both clip to the canvas. */
void cli_canvas_fill(cli_canvas *canvas, int x, int y, int width, int height, cli_colour colour);

/* Black, with the middle of the line at `y`. A character without a glyph is left blank. */
void cli_canvas_text(cli_canvas *canvas, int x, int y, cli_align align, const char *text);

#endif
