// The order in which a picture is drawn. See gl/picture.h.
#include "engine/scenery/collider.h"
#include "engine/scenery/group_filter.h"

// Several clear groups are drawn by turns, in this many slabs of depth, each in its exact order.
enum { SLABS = 24 };

static void draw_collider(silt_world *world, const silt_collider *collider) {
    gpu_solid solid = {.row = collider_row(collider),
                       .holdout = collider->desc.holdout,
                       .inward = collider->held && collider->held->mesh->inward};
    memcpy(solid.color, collider->desc.color, sizeof solid.color);
    dvec3 middle = {0};
    dvec3 half = dvec3_of(1e15, 1e15, 1e15);
    if (collider->solid.shape != GPU_SHAPE_PLANE) {
        collider_bounds(collider, &middle, &half);
    }
    to_floats(vsub(middle, half), solid.min);
    to_floats(vadd(middle, half), solid.max);
    gpu_solid_draw(world->gpu, &world->solids, &world->state, &solid, world->picture.camera);
}

static void draw_groups(silt_world *world, gpu_coat coat, silt_blend blend) {
    EACH (silt_group, group, world->groups) {
        gpu_sprites *sprites = &group->sprites;
        if (gpu_sprites_coat(sprites) == coat &&
            (coat == GPU_COAT_SOLID || sprites->style.blend == blend)) {
            gpu_sprites_draw(sprites, &world->picture, coat);
        }
    }
}

// In 2D, a collider lies just under the first group that it acts on, or else under all.
static void draw_colliders_under(silt_world *world, const silt_group *under) {
    EACH (silt_collider, collider, world->colliders) {
        const silt_group *first = NULL;
        EACH (silt_group, group, world->groups) {
            first = !first && names_include(&collider->desc.groups, group->name) ? group : first;
        }
        if (collider->desc.visible && !collider->desc.holdout && first == under) {
            draw_collider(world, collider);
        }
    }
}

static void draw_2d(silt_world *world) {
    gpu_picture_begin_flats(&world->picture);
    gpu_picture_clear(&world->picture);
    draw_colliders_under(world, NULL);
    EACH (silt_group, group, world->groups) {
        draw_colliders_under(world, group);
        if (gpu_sprites_coat(&group->sprites) == GPU_COAT_SURFACE) {
            gpu_liquid_draw(&group->sprites, &world->picture);
        } else {
            gpu_sprites_draw(&group->sprites, &world->picture, GPU_COAT_FLAT);
        }
    }
    EACH (silt_collider, collider, world->colliders) {
        if (collider->desc.holdout) {
            draw_collider(world, collider);
        }
    }
}

static void draw_solids(silt_world *world, bool for_shadows) {
    EACH (silt_collider, collider, world->colliders) {
        bool shades = collider->solid.shape != GPU_SHAPE_PLANE;
        if ((collider->desc.visible || collider->desc.holdout) && (shades || !for_shadows)) {
            draw_collider(world, collider);
        }
    }
    draw_groups(world, GPU_COAT_SOLID, SILT_BLEND_NORMAL);
}

// Returns how many groups must be drawn in order, and finds the depths that they span.
static size_t find_clear_depths(const silt_world *world, double depths[2]) {
    const gpu_camera *eye = &world->picture.eye;
    size_t count = 0;
    EACH (silt_group, group, world->groups) {
        const silt_stats *stats = &group->summary.stats;
        if (gpu_sprites_coat(&group->sprites) != GPU_COAT_FLAT ||
            group->sprites.style.blend != SILT_BLEND_NORMAL || !stats->count) {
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

static void draw_clear_groups(silt_world *world) {
    double depths[2] = {INFINITY, 0};
    int slabs = find_clear_depths(world, depths) > 1 ? SLABS : 1;
    for (int slab = slabs - 1; slab >= 0; slab--) {
        EACH (silt_group, group, world->groups) {
            for (int side = 0; side < 2; side++) {
                int edge = slab + side;
                double depth = depths[0] + (depths[1] - depths[0]) * edge / slabs;
                bool ordered = gpu_sprites_coat(&group->sprites) == GPU_COAT_FLAT &&
                               group->sprites.style.blend == SILT_BLEND_NORMAL;
                group->sprites.look.slab[side] = ordered && edge > 0 && edge < slabs ? (float)depth
                                                 : side                              ? 3e38F
                                                                                     : -3e38F;
            }
        }
        draw_groups(world, GPU_COAT_FLAT, SILT_BLEND_NORMAL);
    }
    draw_groups(world, GPU_COAT_FLAT, SILT_BLEND_ADDITIVE);
}

static void draw_3d(silt_world *world) {
    gpu_picture *picture = &world->picture;
    if (picture->view.shadows) {
        gpu_picture_begin_shadows(picture);
        draw_solids(world, true);
    }
    gpu_picture_begin_solids(picture);
    draw_solids(world, false);
    gpu_picture_light(picture);
    EACH (silt_group, group, world->groups) {
        if (gpu_sprites_coat(&group->sprites) == GPU_COAT_SURFACE) {
            gpu_liquid_draw(&group->sprites, picture);
        }
    }
    gpu_picture_begin_flats(picture);
    draw_clear_groups(world);
    if (picture->view.overlay) { // or they would lie behind all that the framebuffer holds
        gpu_picture_begin_depths(picture);
        draw_clear_groups(world);
    }
}

bool silt_world_draw(silt_world *world, const silt_view *view, unsigned framebuffer,
                     silt_error *error) {
    silt_view known;
    if (!view_read(&known, view, world->state.desc.dimensions, error)) {
        return false;
    }
    gpu_enter(world->gpu);
    world_settle(world);
    gpu_picture_begin(&world->picture, &known);
    EACH (silt_group, group, world->groups) {
        gpu_sprites_prepare(&group->sprites, &world->picture, &group->reducer,
                            &group->summary.stats);
    }
    if (gpu_ok(world->gpu)) {
        (world->state.desc.dimensions == 2 ? draw_2d : draw_3d)(world);
    }
    gpu_picture_end(&world->picture, framebuffer);
    return gpu_leave(world->gpu, error);
}
