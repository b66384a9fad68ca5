#include "translucency.h"

#include "gl/render/effects.h"

// Where groups share a range of depths they are drawn by turns, in this many slabs of it, each in
// its exact order. Light adds up in any order, so it takes turns only with what hides it.
enum { SLABS = 24 };

static bool is_translucent(const appearance *group) {
    return group->sprites.stats->count &&
           (appearance_layer(group) == GPU_LAYER_FLAT || group->sprites.style.trail > 0);
}

static bool hides(const appearance *group) {
    return group->sprites.style.blend == SILT_BLEND_NORMAL;
}

// Returns how many slabs are needed, and finds the depths that they are to span.
static int plan_slabs(const renderer *to, double shared[2]) {
    int slabs = 1;
    EACH (appearance, one, to->groups) {
        EACH (appearance, other, to->groups) {
            if (one == other || !is_translucent(one) || !is_translucent(other) || !hides(one)) {
                continue;
            }
            double own[2];
            double theirs[2];
            gpu_depths_of(&to->picture.eye, one->sprites.stats, own);
            gpu_depths_of(&to->picture.eye, other->sprites.stats, theirs);
            double start = fmax(own[0], theirs[0]);
            double end = fmin(own[1], theirs[1]); // which is the lesser if there is a gap
            shared[0] = fmin(shared[0], 0.9999 * fmax(fmin(start, end), 0));
            shared[1] = fmax(shared[1], 1.0001 * fmax(start, end));
            slabs = SLABS;
        }
    }
    return slabs;
}

// The slab at either end goes on for ever.
static void draw_slab(renderer *to, appearance *group, const double shared[2], int slab,
                      int slabs) {
    gpu_sprites *sprites = &group->sprites;
    for (int side = 0; side < 2; side++) {
        int edge = slab + side;
        double depth = shared[0] + (shared[1] - shared[0]) * (edge - 1) / (SLABS - 2);
        sprites->uniforms.slab[side] = edge == 0 ? -3e38F : edge == slabs ? 3e38F : (float)depth;
    }
    double depths[2];
    gpu_depths_of(&to->picture.eye, sprites->stats, depths);
    double margin = sprites->stats->max_radius + sprites->stats->max_speed * fabs(to->moment);
    if (!group->shows_faces && !sprites->style.mesh &&
        (depths[0] - margin > sprites->uniforms.slab[1] ||
         depths[1] + margin < sprites->uniforms.slab[0])) {
        return;
    }
    bool flat = appearance_layer(group) == GPU_LAYER_FLAT;
    if (flat) {
        appearance_draw_faces(group, &to->picture, GPU_LAYER_FLAT);
    }
    gpu_trails_draw(sprites, &to->picture);
    if (flat) {
        gpu_sprites_draw(sprites, &to->picture, GPU_LAYER_FLAT);
    }
}

void translucency_draw(renderer *to, bool behind) {
    double shared[2] = {INFINITY, 0};
    int slabs = plan_slabs(to, shared);
    for (int slab = slabs - 1; slab >= 0; slab--) {
        for (int lights = 0; lights < 2; lights++) {
            EACH (appearance, group, to->groups) {
                group->sprites.uniforms.behind = behind;
                if (is_translucent(group) && hides(group) != lights) {
                    draw_slab(to, group, shared, slab, slabs);
                }
            }
        }
    }
    EACH (appearance, group, to->groups) {
        group->sprites.uniforms.slab[0] = -3e38F;
        group->sprites.uniforms.slab[1] = 3e38F;
    }
}
