#include "renderer.h"

#include "engine/scenery/collider.h"
#include "engine/scenery/group_filter.h"
#include "gl/render/effects.h"
#include "gl/render/liquid.h"
#include "gl/render/mesh_draw.h"
#include "gl/render/screens.h"

// Several translucent groups are drawn by turns, in this many slabs of depth, each in its exact
// order.
enum { SLABS = 24 };

static void draw_collider(renderer *to, const scenery *props, const silt_collider *collider) {
    gpu_collider_instance instance = {.row = collider_row(collider),
                                      .holdout = collider->desc.holdout,
                                      .inward = collider->pooled && collider->pooled->mesh->inward};
    memcpy(instance.color, collider->desc.color, sizeof instance.color);
    dvec3 middle = {0};
    dvec3 half = dvec3_of(1e15, 1e15, 1e15);
    if (collider->solid.shape != GPU_SHAPE_PLANE) {
        body_bounds(&collider->solid, collider->step.end, &middle, &half);
    }
    to_floats(vsub(middle, half), instance.min);
    to_floats(vadd(middle, half), instance.max);
    gpu_collider_draw(&to->colliders, &to->picture, props->globals, &instance);
}

static void draw_faces(renderer *to, appearance *group, gpu_layer layer) {
    if (group->shows_faces) {
        gpu_mesh_draw(&group->faces.mesh, &group->sprites, &to->picture, layer);
    }
}

static bool is_in(const appearance *group, gpu_layer layer, silt_blend blend) {
    return gpu_sprites_layer(&group->sprites) == layer &&
           (layer == GPU_LAYER_OPAQUE || group->sprites.style.blend == blend);
}

static void draw_groups(renderer *to, gpu_layer layer, silt_blend blend) {
    EACH (appearance, group, to->groups) {
        if (is_in(group, layer, blend)) {
            draw_faces(to, group, layer);
        }
    }
    EACH (appearance, group, to->groups) {
        if (layer == GPU_LAYER_FLAT && group->sprites.style.blend == blend) {
            gpu_trails_draw(&group->sprites, &to->picture);
        }
        if (is_in(group, layer, blend)) {
            gpu_sprites_draw(&group->sprites, &to->picture, layer);
        }
    }
}

// In 2D, a collider lies just under the first group that it acts on, or else under all.
static void draw_colliders_under(renderer *to, const scenery *props, const appearance *under) {
    EACH (silt_collider, collider, props->colliders) {
        const appearance *first = NULL;
        EACH (appearance, group, to->groups) {
            first = !first && group_filter_passes(&collider->desc.groups, group->particles->name)
                        ? group
                        : first;
        }
        if (collider->desc.visible && !collider->desc.holdout && first == under) {
            draw_collider(to, props, collider);
        }
    }
}

static void draw_2d(renderer *to, const scenery *props) {
    gpu_picture_begin_flats(&to->picture);
    gpu_clear_targets(&to->picture);
    draw_colliders_under(to, props, NULL);
    EACH (appearance, group, to->groups) {
        draw_colliders_under(to, props, group);
        gpu_trails_draw(&group->sprites, &to->picture);
        if (gpu_sprites_layer(&group->sprites) == GPU_LAYER_SURFACE) {
            gpu_liquid_draw(&group->sprites, &to->picture);
        } else {
            draw_faces(to, group, GPU_LAYER_FLAT);
            gpu_sprites_draw(&group->sprites, &to->picture, GPU_LAYER_FLAT);
        }
    }
    gpu_picture_begin_holdouts(&to->picture);
    EACH (silt_collider, collider, props->colliders) {
        if (collider->desc.holdout) {
            draw_collider(to, props, collider);
        }
    }
}

static void draw_colliders(renderer *to, const scenery *props, bool meshes, bool for_shadows) {
    EACH (silt_collider, collider, props->colliders) {
        bool shades = collider->solid.shape != GPU_SHAPE_PLANE;
        if ((collider->desc.visible || collider->desc.holdout) && (shades || !for_shadows) &&
            (collider->solid.shape == GPU_SHAPE_MESH) == meshes) {
            draw_collider(to, props, collider);
        }
    }
}

// What needs the rasteriser goes first, since it is slow to take the depths back from compute.
static void draw_opaque(renderer *to, const scenery *props, bool for_shadows) {
    draw_colliders(to, props, true, for_shadows);
    draw_groups(to, GPU_LAYER_OPAQUE, SILT_BLEND_NORMAL);
    draw_colliders(to, props, false, for_shadows);
}

static bool is_ordered(const appearance *group) {
    const gpu_sprites *sprites = &group->sprites;
    return (gpu_sprites_layer(sprites) == GPU_LAYER_FLAT || sprites->style.trail > 0) &&
           sprites->style.blend == SILT_BLEND_NORMAL;
}

// Returns how many groups must be drawn in order, and finds the depths that they span.
static size_t find_translucent_depths(renderer *to, double depths[2]) {
    const gpu_camera *eye = &to->picture.eye;
    size_t count = 0;
    EACH (appearance, group, to->groups) {
        const silt_stats *stats = &group->particles->summary.stats;
        if (!is_ordered(group) || !stats->count) {
            continue;
        }
        double middle = -eye->to_eye[3][2];
        double half = 0;
        for (int axis = 0; axis < 3; axis++) {
            middle -=
                eye->to_eye[axis][2] * (stats->min_position[axis] + stats->max_position[axis]) / 2;
            half += fabsf(eye->to_eye[axis][2]) *
                    (stats->max_position[axis] - stats->min_position[axis]) / 2;
        }
        depths[0] = fmin(depths[0], fmax(middle - half, 0));
        depths[1] = fmax(depths[1], middle + half);
        count++;
    }
    return count;
}

static void draw_translucent_groups(renderer *to) {
    double depths[2] = {INFINITY, 0};
    int slabs = find_translucent_depths(to, depths) > 1 ? SLABS : 1;
    for (int slab = slabs - 1; slab >= 0; slab--) {
        EACH (appearance, group, to->groups) {
            for (int side = 0; side < 2; side++) {
                int edge = slab + side;
                double depth = depths[0] + (depths[1] - depths[0]) * edge / slabs;
                group->sprites.uniforms.slab[side] = is_ordered(group) && edge > 0 && edge < slabs
                                                         ? (float)depth
                                                     : side ? 3e38F
                                                            : -3e38F;
            }
        }
        draw_groups(to, GPU_LAYER_FLAT, SILT_BLEND_NORMAL);
    }
    draw_groups(to, GPU_LAYER_FLAT, SILT_BLEND_ADDITIVE);
}

static void draw_3d(renderer *to, const scenery *props) {
    gpu_picture *picture = &to->picture;
    if (picture->view.shadows) {
        gpu_picture_begin_shadows(picture);
        draw_opaque(to, props, true);
    }
    gpu_picture_begin_opaque(picture);
    draw_opaque(to, props, false);
    gpu_picture_light(picture);
    EACH (appearance, group, to->groups) {
        if (gpu_sprites_layer(&group->sprites) == GPU_LAYER_SURFACE) {
            gpu_liquid_draw(&group->sprites, picture);
        }
    }
    gpu_picture_begin_flats(picture);
    draw_translucent_groups(to);
    if (picture->view.overlay) { // or they would lie behind all that the framebuffer holds
        gpu_picture_begin_depths(picture);
        draw_translucent_groups(to);
    }
}

void renderer_draw(renderer *to, const scenery *props, const silt_view *view, gpu_output output) {
    gpu_picture_begin(&to->picture, view, output);
    EACH (appearance, group, to->groups) {
        appearance_prepare(group, &to->picture);
    }
    if (gpu_ok(props->gpu)) {
        (props->globals->domain.dimensions == 2 ? draw_2d : draw_3d)(to, props);
    }
    gpu_picture_end(&to->picture);
}

void renderer_free(renderer *to) {
    list_free(&to->groups);
    gpu_picture_free(&to->picture);
    gpu_collider_renderer_free(to->picture.gpu, &to->colliders);
}
