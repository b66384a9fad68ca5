// Drawing into host memory.
#include "handles.h"

#include "gl/render/offscreen.h"

#include <stdlib.h>

struct silt_canvas {
    gpu_context *gpu;
    gpu_canvas target;
};

silt_canvas *silt_canvas_create(silt_device *device, int width, int height, silt_error *error) {
    silt_canvas *canvas = malloc(sizeof *canvas);
    if (!canvas) {
        silt_out_of_memory(error);
        return NULL;
    }
    canvas->gpu = &device->gpu;
    gpu_enter(canvas->gpu);
    gpu_canvas_create(canvas->gpu, &canvas->target, width, height);
    if (!gpu_leave(canvas->gpu, error)) {
        silt_canvas_destroy(canvas);
        return NULL;
    }
    return canvas;
}

void silt_canvas_destroy(silt_canvas *canvas) {
    if (canvas) {
        gpu_enter(canvas->gpu);
        gpu_canvas_free(canvas->gpu, &canvas->target);
        gpu_leave(canvas->gpu, NULL);
        free(canvas);
    }
}

bool silt_canvas_draw(silt_canvas *canvas, silt_world *world, const silt_view *view,
                      silt_error *error) {
    gpu_canvas *target = &canvas->target;
    if (world->gpu != canvas->gpu || view->width != target->width ||
        view->height != target->height) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "a canvas draws worlds of its own device, in views of its own size");
    }
    if (target->queued - target->taken == SILT_CANVAS_DEPTH) {
        return silt_fail(error, SILT_ERROR_INPUT, "the canvas is full; take a picture first");
    }
    if (!silt_world_draw(world, view, target->framebuffer, error)) {
        return false;
    }
    gpu_enter(canvas->gpu);
    gpu_canvas_queue(canvas->gpu, target);
    return gpu_leave(canvas->gpu, error);
}

bool silt_canvas_take(silt_canvas *canvas, uint8_t *pixels, silt_error *error) {
    if (canvas->target.queued == canvas->target.taken) {
        return silt_fail(error, SILT_ERROR_INPUT, "the canvas has no picture to take");
    }
    gpu_enter(canvas->gpu);
    gpu_canvas_take(canvas->gpu, &canvas->target, pixels);
    return gpu_leave(canvas->gpu, error);
}
