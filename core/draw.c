// Styles, views and canvases.
#include "world.h"

#include "gl/canvas.h"

#include <math.h>
#include <stdlib.h>

struct silt_canvas {
    gpu_context *gpu;
    gpu_canvas target;
};

static bool all_finite(const float *values, int count) {
    bool finite = true;
    for (int i = 0; i < count; i++) {
        finite &= isfinite(values[i]) != 0;
    }
    return finite;
}

bool silt_group_set_style(silt_group *group, const silt_style *style, silt_error *error) {
    silt_style known = silt_style_defaults();
    gpu_quantity shown;
    if (!silt_read_desc(&known, style, "silt_style", error) ||
        (known.color_by && !solver_find_quantity(group->solver, known.color_by, &shown, error))) {
        return false;
    }
    if (known.draw > SILT_DRAW_POINTS || known.colormap > SILT_COLORMAP_MAGMA ||
        !all_finite(known.color, 3) || !all_finite(known.range, 2)) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "a style needs a known way to draw and colour map, and finite numbers");
    }
    gpu_context *gpu = group->world->gpu;
    gpu_enter(gpu);
    gpu_sprites_set_style(gpu, &group->sprites, &known, known.color_by ? &shown : NULL);
    return gpu_leave(gpu, error);
}

static const char *fault_of(const silt_view *view, int dimensions) {
    if (view->width < 1 || view->height < 1) {
        return "the picture must be at least one pixel wide and high";
    }
    if (dimensions == 3 && !(view->fov > 0 && view->fov < 180)) {
        return "the camera's fov must be between 0 and 180 degrees";
    }
    if (view->fit) {
        return NULL;
    }
    if (!all_finite(view->target, dimensions) || !all_finite(view->position, dimensions)) {
        return "the camera's position and target must be finite";
    }
    if (dimensions == 2) {
        return view->span > 0 && isfinite(view->span) ? NULL : "the camera's span must be positive";
    }
    bool apart = false;
    for (int axis = 0; axis < 3; axis++) {
        apart |= view->position[axis] != view->target[axis];
    }
    return apart ? NULL : "the camera's position and target must differ";
}

static bool read_view(silt_view *known, const silt_view *view, int dimensions, silt_error *error) {
    *known = silt_view_defaults();
    if (!silt_read_desc(known, view, "silt_view", error)) {
        return false;
    }
    const char *fault = fault_of(known, dimensions == 2 ? 2 : 3);
    return !fault || silt_fail(error, SILT_ERROR_INPUT, "%s", fault);
}

bool silt_view_check(const silt_view *view, int dimensions, silt_error *error) {
    silt_view known;
    return read_view(&known, view, dimensions, error);
}

bool silt_world_draw(silt_world *world, const silt_view *view, unsigned framebuffer,
                     silt_error *error) {
    silt_view known;
    if (!read_view(&known, view, world->state.desc.dimensions, error)) {
        return false;
    }
    gpu_camera camera = gpu_camera_for(&known, &world->state.desc);
    gpu_enter(world->gpu);
    gpu_clear_picture(world->gpu, framebuffer, &known);
    for (size_t i = 0; i < world->group_count && group_settle(world->groups[i]); i++) {
        silt_group *group = world->groups[i];
        gpu_sprites_draw(&group->sprites, &group->reducer, &group->summary.stats, &camera,
                         framebuffer);
    }
    return gpu_leave(world->gpu, error);
}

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
