#include "appearance.h"

#include "base/vector.h"
#include "engine/mesh/triangle_mesh.h"
#include "gl/render/mesh_draw.h"
#include "gl/render/palette.h"
#include "instance_mesh.h"

#include <float.h>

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
    if (style->draw > SILT_DRAW_FOAM || style->colormap > SILT_COLORMAP_MAGMA ||
        style->blend > SILT_BLEND_ADDITIVE) {
        return "a style needs a known way to draw and to blend, and a known colour map";
    }
    if (!all_finite(style->color, 3) || !all_finite(style->link_color, 3) ||
        !all_finite(style->range, 2) || !is_gradient(&style->gradient) ||
        !is_gradient(&style->color_over_life)) {
        return "a style's colours and range must be finite, with at most 16 stops";
    }
    if (style->texture && (style->texture_width < 1 || style->texture_width > SILT_MAX_TEXTURE ||
                           style->texture_height < 1 || style->texture_height > SILT_MAX_TEXTURE)) {
        return "a style's texture must be 1 to 1024 pixels a side";
    }
    bool sound = style->opacity >= 0 && style->opacity <= 1 &&
                 is_curve(&style->opacity_over_life, 1) && style->stretch >= 0 &&
                 isfinite(style->stretch + style->clarity) &&
                 is_curve(&style->size_over_life, FLT_MAX);
    return sound ? NULL
                 : "a style's opacities must be from 0 to 1, and its sizes and stretch 0 or more";
}

static const char *fault_of_effects(const silt_style *style, int dimensions) {
    double pages = fmax(style->flipbook_columns, 1) * fmax(style->flipbook_rows, 1);
    if (!(style->trail >= 0 && style->tumble >= 0 && style->flipbook_fps >= 0 &&
          isfinite(style->trail + style->tumble + style->flipbook_fps))) {
        return "a style's trail, tumble and flipbook's rate must be finite, and 0 or more";
    }
    if (style->mesh && (style->mesh->info.dimensions != dimensions ||
                        style->mesh->info.triangles > SILT_MAX_INSTANCE_TRIANGLES)) {
        return "a style's mesh must be a polygon in 2D and a mesh in 3D, of at most 10,000 "
               "triangles";
    }
    if (style->mesh && (style->draw == SILT_DRAW_SURFACE || pages > 1)) {
        return "a style with a mesh cannot be a liquid's surface, or have a flipbook";
    }
    if (pages > 1 && (!style->texture || (int64_t)style->flipbook_columns > style->texture_width ||
                      (int64_t)style->flipbook_rows > style->texture_height)) {
        return "a flipbook needs a texture, with at least a pixel for each column and row";
    }
    return style->flipbook_frames > pages ? "a flipbook has more frames than its grid has cells"
                                          : NULL;
}

static const char *fault_of_material(const silt_style *style) {
    if (!(style->roughness >= 0 && style->roughness <= 1)) {
        return "a style's roughness must be from 0 to 1";
    }
    if (!(style->ior == 0 || (style->ior >= 1 && style->ior <= 100))) {
        return "a style's index of refraction must be from 1 to 100";
    }
    if (style->mesh && style->draw == SILT_DRAW_FOAM) {
        return "a style with a mesh cannot be foam";
    }
    return style->scattering >= 0 && style->glow >= 0 && style->soft >= 0 &&
                   isfinite(style->scattering + style->glow + style->soft)
               ? NULL
               : "a style's scattering, glow and softness must be finite, and 0 or more";
}

static const char *fault_in(const silt_style *style, int dimensions) {
    const char *fault = fault_of_style(style);
    fault = fault ? fault : fault_of_effects(style, dimensions);
    return fault ? fault : fault_of_material(style);
}

void appearance_set(appearance *look, silt_style style, gpu_quantity shown) {
    particle_set *set = look->particles;
    if (!no_fault(fault_in(&style, set->data.globals->domain.dimensions),
                  sticky_slot(set->errors))) {
        return;
    }
    silt_mesh *old_mesh = look->sprites.style.mesh;
    const uint8_t *old = look->sprites.style.texture;
    size_t pixels = (size_t)style.texture_width * (size_t)style.texture_height;
    if (style.texture && style.texture != old &&
        !(style.texture = duplicate(style.texture, pixels, 4))) {
        silt_out_of_memory(sticky_slot(set->errors));
        return;
    }
    bool taken = gpu_sprites_set_style(set->data.gpu, &look->sprites, &style,
                                       style.color_by ? &shown : NULL);
    if (taken) {
        mesh_retain(style.mesh);
        silt_mesh_destroy(old_mesh);
    }
    if (taken && style.color_by) {
        look->sprites.style.color_by =
            memmove(look->color_by, style.color_by, strlen(style.color_by) + 1);
    }
    if (style.texture != old) {
        free((void *)(taken ? old : style.texture));
    }
    particles_require(set, gpu_sprites_fields(&look->sprites));
}

static const char *fault_of_any(const void *style, int dimensions) {
    const silt_mesh *mesh = ((const silt_style *)style)->mesh; // which was checked when it was set
    return fault_in(style, mesh ? mesh->info.dimensions : dimensions);
}

bool appearance_animate(const appearance *look, animator *all, const char *key,
                        const silt_animation *animation, silt_error *error) {
    static const animatable members[] = {
        {"style.color", offsetof(silt_style, color), VALUE_TRIPLE},
        {"style.link_color", offsetof(silt_style, link_color), VALUE_TRIPLE},
        {"style.range", offsetof(silt_style, range), VALUE_PAIR},
        {"style.opacity", offsetof(silt_style, opacity), VALUE_FLOAT},
        {"style.stretch", offsetof(silt_style, stretch), VALUE_FLOAT},
        {"style.trail", offsetof(silt_style, trail), VALUE_FLOAT},
        {"style.tumble", offsetof(silt_style, tumble), VALUE_FLOAT},
        {"style.clarity", offsetof(silt_style, clarity), VALUE_FLOAT},
        {"style.roughness", offsetof(silt_style, roughness), VALUE_FLOAT},
        {"style.ior", offsetof(silt_style, ior), VALUE_FLOAT},
        {"style.scattering", offsetof(silt_style, scattering), VALUE_FLOAT},
        {"style.glow", offsetof(silt_style, glow), VALUE_FLOAT},
        {"style.soft", offsetof(silt_style, soft), VALUE_FLOAT},
        {0}};
    static const animatable_type type = {"a group", sizeof(silt_style), members, fault_of_any,
                                         "params.NAME"};
    return animator_set(all, &type, &look->sprites.style, 3, key, animation, error);
}

void appearance_sample(appearance *look, const animator *all, double time) {
    if (all->channels.count) {
        silt_style style = look->sprites.style;
        animator_sample(all, &style, SAMPLE_MIDDLE, instant(time));
        appearance_set(look, style, look->sprites.shown);
    }
}

void appearance_inherit(appearance *look, const appearance *old, particle_set *set,
                        const gpu_quantity *shown) {
    static const gpu_quantity speed = {GPU_FIELD_VELOCITY, -1};
    silt_style style = old->sprites.style;
    look->particles = old->particles;
    snprintf(look->color_by, sizeof look->color_by, "%s", shown ? old->color_by : "speed");
    if (style.color_by && !shown) {
        style.range[0] = style.range[1] = 0;
    }
    gpu_sprites_set_style(set->data.gpu, &look->sprites, &style,
                          !style.color_by ? NULL
                          : shown         ? shown
                                          : &speed);
    particles_require(set, gpu_sprites_fields(&look->sprites));
}

void appearance_free(appearance *look, gpu_context *gpu) {
    gpu_sprites_free(gpu, &look->sprites);
    gpu_render_mesh_free(gpu, &look->faces.mesh);
}

void appearance_prepare(appearance *look, gpu_picture *picture) {
    particle_set *set = look->particles;
    if (recollection_prepare(&look->sprites, set) && look->sprites.style.mesh &&
        !look->sprites.instance.corner_count) {
        instance_mesh_load(&look->sprites, picture->gpu);
    }
    gpu_sprites_prepare(&look->sprites, picture, &set->reducer, &set->data, &set->summary.stats);
}

void appearance_place(appearance *look, gpu_picture *picture, gpu_layer layer) {
    particle_set *set = look->particles;
    gpu_sprites_place(&look->sprites, picture);
    look->shows_faces = look->sprites.style.draw <= SILT_DRAW_POINTS && !look->sprites.style.mesh &&
                        set->summary.stats.count && tessellation_update(&look->faces, set);
    if (look->shows_faces) {
        gpu_mesh_prepare(&look->faces.mesh, &look->sprites, picture, layer);
    }
}

void appearance_draw_faces(appearance *look, gpu_picture *picture, gpu_layer layer) {
    if (look->shows_faces) {
        gpu_mesh_draw(&look->faces.mesh, &look->sprites, picture, layer);
    }
}

void appearance_legend(const appearance *look, silt_gradient *colors, float range[2]) {
    particle_set *set = look->particles;
    const gpu_sprites *sprites = &look->sprites;
    double ends[2] = {0};
    if (sprites->mapped && sticky_ok(set->errors)) {
        gpu_range_of(&sprites->style, &set->reducer, &set->data, sprites->shown, ends);
    }
    *colors = gpu_gradient_of(&sprites->style, sprites->mapped);
    range[0] = (float)ends[0];
    range[1] = (float)ends[1];
}
