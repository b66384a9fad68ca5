// An offscreen framebuffer, read back through a queue of pixel buffers.
#pragma once

#include "picture.h"

typedef struct gpu_canvas {
    int width, height;
    gpu_output output;
    gpu_pass *pack; // with `rows`, only if compute shaders read the picture
    gpu_array rows;
    GLuint queue[SILT_CANVAS_DEPTH];
    uint64_t queued, taken;
} gpu_canvas;

void gpu_canvas_create(gpu_context *gpu, gpu_canvas *canvas, int width, int height);
void gpu_canvas_free(gpu_context *gpu, gpu_canvas *canvas);
bool gpu_canvas_can_draw(const gpu_canvas *canvas, bool same_device, const silt_view *view,
                         silt_error *error);
// Starts to read the present picture back. The queue must have room.
void gpu_canvas_queue(gpu_context *gpu, gpu_canvas *canvas);
// Copies out the oldest picture, top row first.
void gpu_canvas_take(gpu_context *gpu, gpu_canvas *canvas, uint8_t *pixels);
