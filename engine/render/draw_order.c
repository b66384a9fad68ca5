#include "draw_order.h"

#include "gl/optics/film.h"
#include "gl/optics/liquid.h"
#include "gl/optics/sun_maps.h"
#include "gl/render/effects.h"
#include "translucency.h"

static bool is_smoke(const silt_style *style) {
    return style->lit && !style->mesh && style->draw != SILT_DRAW_SURFACE &&
           style->draw != SILT_DRAW_FOAM && style->blend == SILT_BLEND_NORMAL;
}

// They go by styles and not by counts, so that nothing is compiled in the middle of a run.
uint32_t features_for(const renderer *to, const silt_view *view) {
    if (to->picture.domain->dimensions == 2) {
        return 0;
    }
    uint32_t features = GPU_SHADOWED | (view->floor_catches_shadows ? GPU_CATCHES : 0U);
    if (to->picture.environment.texture) {
        bool hidden = view->hide_environment || view->transparent || view->overlay;
        features |= GPU_ENVIRONMENT | (hidden ? 0U : GPU_BACKDROP);
    }
    EACH (appearance, group, to->groups) {
        const silt_style *style = &group->sprites.style;
        features |= (style->draw == SILT_DRAW_SURFACE ? GPU_VEILED | GPU_FILMED : 0U) |
                    (style->draw == SILT_DRAW_FOAM || style->soft > 0 ? GPU_FILMED : 0U) |
                    (is_smoke(style) ? GPU_SMOKY : 0U);
    }
    EACH (silt_collider, collider, to->props->colliders) {
        features |= (collider_is_glass(collider) ? GPU_FILMED : 0U) |
                    (collider->desc.shadow_catcher ? GPU_CATCHES : 0U);
    }
    return view->shadows ? features : features & ~(uint32_t)(GPU_SHADOWED | GPU_VEILED | GPU_SMOKY);
}

// 2D

static void draw_colliders_under(renderer *to, const appearance *group) {
    EACH (silt_collider, collider, to->props->colliders) {
        if (collider->desc.visible && !collider_hides(&collider->desc) &&
            stage_group_over(to, collider) == group) {
            stage_draw_collider(to, collider, COLLIDER_SOLID);
        }
    }
}

static void draw_2d(renderer *to) {
    gpu_picture_begin_flats(&to->picture);
    gpu_clear_targets(&to->picture);
    draw_colliders_under(to, NULL);
    EACH (appearance, group, to->groups) {
        draw_colliders_under(to, group);
        gpu_trails_draw(&group->sprites, &to->picture);
        if (appearance_layer(group) == GPU_LAYER_SURFACE) {
            gpu_liquid_draw(&group->sprites, &to->picture);
        } else {
            appearance_draw_faces(group, &to->picture, GPU_LAYER_FLAT);
            gpu_sprites_draw(&group->sprites, &to->picture, GPU_LAYER_FLAT);
        }
    }
    gpu_picture_begin_holdouts(&to->picture);
    EACH (silt_collider, collider, to->props->colliders) {
        if (collider_hides(&collider->desc)) {
            stage_draw_collider(to, collider, COLLIDER_SOLID);
        }
    }
}

// 3D

// A catcher's own shadow is in the photograph already.
static void draw_colliders(renderer *to, bool meshes, bool for_shadows) {
    EACH (silt_collider, collider, to->props->colliders) {
        bool shades = collider->solid.shape != GPU_SHAPE_PLANE && !collider->desc.shadow_catcher;
        if (collider_is_drawn(&collider->desc) && !collider_is_glass(collider) &&
            (shades || !for_shadows) && (collider->solid.shape == GPU_SHAPE_MESH) == meshes) {
            stage_draw_collider(to, collider, COLLIDER_SOLID);
        }
    }
}

// What needs the rasteriser goes first, since it is slow to take the depths back from compute.
static void draw_opaque(renderer *to, bool for_shadows) {
    draw_colliders(to, true, for_shadows);
    EACH (appearance, group, to->groups) {
        if (appearance_layer(group) == GPU_LAYER_OPAQUE) {
            appearance_draw_faces(group, &to->picture, GPU_LAYER_OPAQUE);
        }
    }
    EACH (appearance, group, to->groups) {
        if (appearance_layer(group) == GPU_LAYER_OPAQUE) {
            gpu_sprites_draw(&group->sprites, &to->picture, GPU_LAYER_OPAQUE);
        }
    }
    draw_colliders(to, false, for_shadows);
}

// Of the coarsest liquid, or 0.
static float liquid_pitch(const renderer *to) {
    float pitch = 0;
    EACH (appearance, group, to->groups) {
        if (appearance_layer(group) == GPU_LAYER_SURFACE && group->sprites.stats->count) {
            pitch = fmaxf(pitch, gpu_pitch_of(&group->sprites));
        }
    }
    return pitch;
}

static void draw_smoke_shadows(renderer *to) {
    double range[2] = {INFINITY, -INFINITY};
    EACH (appearance, group, to->groups) {
        const silt_stats *stats = group->sprites.stats;
        if (is_smoke(&group->sprites.style) && stats->count) {
            double depths[2];
            gpu_depths_of(&to->picture.sun, stats, depths);
            range[0] = fmin(range[0], depths[0] - stats->max_radius);
            range[1] = fmax(range[1], depths[1] + stats->max_radius);
        }
    }
    gpu_smoke_begin(&to->picture, range);
    EACH (appearance, group, to->groups) {
        if (is_smoke(&group->sprites.style) && appearance_layer(group) == GPU_LAYER_FLAT) {
            gpu_sprites_draw(&group->sprites, &to->picture, GPU_LAYER_SMOKE);
        }
    }
}

static void draw_shadows(renderer *to) {
    gpu_picture *picture = &to->picture;
    gpu_picture_begin_shadows(picture);
    draw_opaque(to, true);
    if (picture->features & GPU_VEILED) {
        gpu_veil_begin(picture);
        EACH (appearance, group, to->groups) {
            if (appearance_layer(group) == GPU_LAYER_SURFACE) {
                gpu_veil_add(&group->sprites, picture);
            }
        }
        gpu_veil_end(picture, liquid_pitch(to));
    }
    if (picture->features & GPU_SMOKY) {
        draw_smoke_shadows(to);
    }
}

static void draw_glass(renderer *to, collider_role side) {
    bool any = false;
    EACH (silt_collider, collider, to->props->colliders) {
        if (collider_is_glass(collider)) {
            if (!any) {
                gpu_film_begin_glass(&to->picture);
            }
            stage_draw_collider(to, collider, side);
            any = true;
        }
    }
    if (any) {
        to->picture.uniforms.pitch = liquid_pitch(to);
        gpu_film_add_glass(&to->picture, side == COLLIDER_FAR_GLASS);
    }
}

static void draw_film(renderer *to) {
    gpu_picture *picture = &to->picture;
    gpu_film_begin(picture);
    draw_glass(to, COLLIDER_FAR_GLASS);
    EACH (appearance, group, to->groups) {
        if (appearance_layer(group) == GPU_LAYER_SURFACE) {
            gpu_liquid_draw(&group->sprites, picture);
        }
    }
    draw_glass(to, COLLIDER_NEAR_GLASS);
    gpu_film_end(picture);
    if (gpu_film_has_layers(picture)) {
        gpu_picture_begin_flats(picture);
        translucency_draw(to, true);
        gpu_film_lay(picture);
    }
    EACH (appearance, group, to->groups) {
        if (appearance_layer(group) == GPU_LAYER_FOAM) {
            gpu_foam_draw(&group->sprites, picture, liquid_pitch(to));
        }
    }
}

static void draw_3d(renderer *to) {
    gpu_picture *picture = &to->picture;
    if (picture->features & GPU_SHADOWED) {
        draw_shadows(to);
    }
    gpu_picture_begin_opaque(picture);
    draw_opaque(to, false);
    gpu_picture_light(picture);
    if (picture->features & GPU_FILMED) {
        draw_film(to);
    }
    gpu_picture_begin_flats(picture);
    translucency_draw(to, false);
    if (picture->view.overlay) { // or they would lie behind all that the framebuffer holds
        gpu_picture_begin_depths(picture);
        translucency_draw(to, false);
        EACH (appearance, group, to->groups) {
            if (appearance_layer(group) == GPU_LAYER_FOAM) {
                gpu_sprites_draw(&group->sprites, picture, GPU_LAYER_OPAQUE);
            }
        }
        if (picture->features & GPU_FILMED) {
            gpu_film_write_depths(picture);
        }
    }
}

void draw_moment(renderer *to) {
    EACH (appearance, group, to->groups) {
        appearance_place(group, &to->picture, GPU_LAYER_OPAQUE);
    }
    if (gpu_ok(to->picture.gpu)) {
        (to->picture.domain->dimensions == 2 ? draw_2d : draw_3d)(to);
    }
}
