// Styles, views and canvases.
#include "check.h"
#include "collider.h"

#include "gl/canvas.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

struct silt_canvas {
    gpu_context *gpu;
    gpu_canvas target;
};

static bool is_gradient(const silt_gradient *gradient) {
    bool sound = gradient->count <= SILT_MAX_STOPS;
    for (uint32_t stop = 0; sound && stop < gradient->count; stop++) {
        sound = all_finite(gradient->colors[stop], 3);
    }
    return sound;
}

static bool is_curve(const silt_curve *curve, float most) {
    bool sound = curve->count <= SILT_MAX_STOPS;
    for (uint32_t stop = 0; sound && stop < curve->count; stop++) {
        sound = curve->values[stop] >= 0 && curve->values[stop] <= most;
    }
    return sound;
}

static const char *fault_of_style(const silt_style *style) {
    if (style->draw > SILT_DRAW_POINTS || style->colormap > SILT_COLORMAP_MAGMA ||
        style->blend > SILT_BLEND_ADDITIVE) {
        return "a style needs a known way to draw and to blend, and a known colour map";
    }
    if (!all_finite(style->color, 3) || !all_finite(style->link_color, 3) ||
        !all_finite(style->range, 2) || !is_gradient(&style->gradient) ||
        !is_gradient(&style->color_over_life)) {
        return "a style's colours and range must be finite, with at most 16 stops";
    }
    bool sound = style->opacity >= 0 && style->opacity <= 1 &&
                 is_curve(&style->opacity_over_life, 1) && style->stretch >= 0 &&
                 isfinite(style->stretch) && is_curve(&style->size_over_life, FLT_MAX);
    return sound ? NULL
                 : "a style's opacities must be from 0 to 1, and its sizes and stretch 0 or more";
}

bool silt_group_set_style(silt_group *group, const silt_style *style, silt_error *error) {
    silt_style known = silt_style_defaults();
    gpu_quantity shown;
    if (!silt_read_desc(&known, style, "silt_style", error) ||
        (known.color_by && !solver_find_quantity(group->solver, known.color_by, &shown, error))) {
        return false;
    }
    const char *fault = fault_of_style(&known);
    if (fault) {
        return silt_fail(error, SILT_ERROR_INPUT, "%s", fault);
    }
    gpu_context *gpu = group->world->gpu;
    gpu_enter(gpu);
    gpu_sprites_set_style(gpu, &group->sprites, &known, known.color_by ? &shown : NULL);
    group_need(group, gpu_sprites_fields(&group->sprites));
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

bool silt_view_fit(silt_view *view, const silt_world *world, silt_error *error) {
    silt_view known;
    if (!read_view(&known, view, world->state.desc.dimensions, error)) {
        return false;
    }
    gpu_fit_view(&known, &world->state.desc);
    known.size = view->size;
    memcpy(view, &known, known.size);
    return true;
}

static void draw_collider(silt_world *world, const silt_collider *collider,
                          const gpu_camera *camera) {
    gpu_solid solid = {.row = collider_row(collider),
                       .inward = collider->held && collider->held->mesh->inward};
    memcpy(solid.color, collider->desc.color, sizeof solid.color);
    triple middle = {0};
    triple half = triple_of(1e15, 1e15, 1e15);
    if (collider->solid.shape != GPU_SHAPE_PLANE) {
        collider_bounds(collider, &middle, &half);
    }
    to_floats(minus(middle, half), solid.min);
    to_floats(plus(middle, half), solid.max);
    gpu_solid_draw(world->gpu, &world->solids, &world->state, &solid, camera);
}

// In 2D, a collider lies just under the first group that it acts on, or else under all.
static void draw_colliders(silt_world *world, const silt_group *under, const gpu_camera *camera) {
    EACH (silt_collider, collider, world->colliders) {
        const silt_group *first = NULL;
        EACH (silt_group, group, world->groups) {
            first = !first && names_include(&collider->desc.groups, group->name) ? group : first;
        }
        if (collider->desc.visible && first == under) {
            draw_collider(world, collider, camera);
        }
    }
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
    draw_colliders(world, NULL, &camera);
    for (int clear = 0; clear < 2; clear++) {
        EACH (silt_group, group, world->groups) {
            if (!clear) {
                draw_colliders(world, group, &camera);
            }
            if (gpu_sprites_are_clear(&group->sprites) == clear && group_settle(group)) {
                gpu_sprites_draw(&group->sprites, &group->reducer, &group->summary.stats, &camera,
                                 framebuffer);
            }
        }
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
