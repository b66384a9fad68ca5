// Entry points that style and draw a world.
#include "engine/render/debug_draw.h"
#include "engine/render/environment.h"
#include "engine/render/surface_copy.h"
#include "engine/render/view_check.h"
#include "gl/render/offscreen.h"
#include "group.h"

struct silt_debug {
    gpu_lines lines;
};

bool silt_group_set_style(silt_group *group, const silt_style *style, silt_error *error) {
    RETURN_IF_NULL(false, error, group, style);
    silt_style known = silt_style_defaults();
    gpu_quantity shown = {0};
    if (!silt_read_desc(&known, style, "silt_style", error) ||
        (known.color_by &&
         !schema_find_quantity(group->particles.schema, known.color_by, &shown, error))) {
        return false;
    }
    gpu_enter(group->world->gpu);
    silt_style before = group->look.sprites.style;
    appearance_set(&group->look, known, shown);
    animator_remove_changed(&group->animated_style, &before, &group->look.sprites.style);
    return gpu_leave(group->world->gpu, error);
}

const silt_style *silt_group_get_style(const silt_group *group) {
    RETURN_IF_NULL(NULL, NULL, group);
    return &group->look.sprites.style;
}

bool silt_group_get_legend(silt_group *group, silt_gradient *colors, float range[2],
                           silt_error *error) {
    RETURN_IF_NULL(false, error, group, colors, range);
    gpu_enter(group->world->gpu);
    if (group->look.sprites.mapped) {
        group_sync(group);
    }
    appearance_legend(&group->look, colors, range);
    return gpu_leave(group->world->gpu, error);
}

silt_surface *silt_surface_create(silt_group *group, silt_error *error) {
    RETURN_IF_NULL(NULL, error, group);
    gpu_enter(group->world->gpu);
    group_sync(group);
    silt_surface *copy = surface_copy(&group->look.faces, &group->particles, &group->solver.params);
    return gpu_leave(group->world->gpu, error) ? copy : (free(copy), NULL);
}

bool silt_view_fit(silt_view *view, const silt_world *world, silt_error *error) {
    RETURN_IF_NULL(false, error, view, world);
    return view_fit(view, &world->globals.domain, error);
}

static bool draw(silt_world *world, const silt_view *view, gpu_output output, silt_error *error) {
    silt_view known;
    if (!view_read(&known, view, world->globals.domain.dimensions, error)) {
        return false;
    }
    gpu_enter(world->gpu);
    world_sync(world);
    renderer_draw(&world->renderer, &world->scenery, &known, output);
    return gpu_leave(world->gpu, error);
}

bool silt_world_draw(silt_world *world, const silt_view *view, unsigned framebuffer,
                     silt_error *error) {
    RETURN_IF_NULL(false, error, world, view);
    return draw(world, view, (gpu_output){.framebuffer = framebuffer}, error);
}

bool silt_world_draw_layers(silt_world *world, const silt_view *view, const silt_layers *layers,
                            silt_error *error) {
    RETURN_IF_NULL(false, error, world, view, layers);
    silt_view known;
    silt_layers wanted = {.size = sizeof wanted};
    if (!view_read(&known, view, world->globals.domain.dimensions, error) ||
        !silt_read_desc(&wanted, layers, "silt_layers", error)) {
        return false;
    }
    gpu_enter(world->gpu);
    world_sync(world);
    renderer_draw_layers(&world->renderer, &world->scenery, &known, &wanted);
    return gpu_leave(world->gpu, error);
}

bool silt_world_set_environment(silt_world *world, const float *pixels, int width, int height,
                                silt_error *error) {
    RETURN_IF_NULL(false, error, world);
    gpu_enter(world->gpu);
    environment_set(&world->renderer.picture, pixels, width, height);
    return gpu_leave(world->gpu, error);
}

silt_debug *silt_debug_create(silt_device *device, silt_error *error) {
    RETURN_IF_NULL(NULL, error, device);
    silt_debug *debug = allocate_or_fail(1, sizeof *debug, error);
    if (!debug) {
        return NULL;
    }
    gpu_enter(&device->gpu);
    gpu_lines_create(&debug->lines, &device->gpu);
    if (!gpu_leave(&device->gpu, error)) {
        silt_debug_destroy(debug);
        return NULL;
    }
    return debug;
}

void silt_debug_destroy(silt_debug *debug) {
    if (debug) {
        gpu_enter(debug->lines.gpu);
        gpu_lines_free(&debug->lines);
        gpu_leave(debug->lines.gpu, NULL);
        free(debug);
    }
}

bool silt_debug_draw(silt_debug *debug, silt_world *world, const silt_view *view, uint32_t what,
                     uint32_t level, unsigned framebuffer, silt_error *error) {
    RETURN_IF_NULL(false, error, debug, world, view);
    silt_view known;
    if (!view_read(&known, view, world->globals.domain.dimensions, error)) {
        return false;
    }
    if (world->gpu != debug->lines.gpu) {
        return silt_fail(error, SILT_ERROR_INPUT, "a silt_debug draws worlds of its own device");
    }
    debug->lines.camera = gpu_camera_for(&known, &world->globals.domain);
    debug->lines.framebuffer = framebuffer;
    gpu_enter(world->gpu);
    if (what & SILT_DEBUG_GRID) {
        world_sync(world);
    }
    debug_draw(&debug->lines, &world->scenery, world->renderer.groups, what, level);
    return gpu_leave(world->gpu, error);
}

struct silt_canvas {
    gpu_context *gpu;
    gpu_canvas target;
};

silt_canvas *silt_canvas_create(silt_device *device, int width, int height, silt_error *error) {
    RETURN_IF_NULL(NULL, error, device);
    silt_canvas *canvas = allocate_or_fail(1, sizeof *canvas, error);
    if (!canvas) {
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
    RETURN_IF_NULL(false, error, canvas, world, view);
    if (!gpu_canvas_can_draw(&canvas->target, world->gpu == canvas->gpu, view, error) ||
        !draw(world, view, canvas->target.output, error)) {
        return false;
    }
    gpu_enter(canvas->gpu);
    gpu_canvas_queue(canvas->gpu, &canvas->target);
    return gpu_leave(canvas->gpu, error);
}

bool silt_canvas_take(silt_canvas *canvas, uint8_t *pixels, silt_error *error) {
    RETURN_IF_NULL(false, error, canvas, pixels);
    gpu_enter(canvas->gpu);
    gpu_canvas_take(canvas->gpu, &canvas->target, pixels);
    return gpu_leave(canvas->gpu, error);
}
