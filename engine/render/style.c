// How a group is drawn.
#include "core/internal.h"
#include "engine/scenery/group_filter.h"

#include "gl/render/palette.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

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
    if (style->draw > SILT_DRAW_SURFACE || style->colormap > SILT_COLORMAP_MAGMA ||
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
    const uint8_t *old = group->sprites.style.texture;
    if (known.texture && known.texture != old &&
        !(known.texture = duplicate(
              known.texture, (size_t)known.texture_width * (size_t)known.texture_height, 4))) {
        return silt_out_of_memory(error);
    }
    gpu_context *gpu = group->world->gpu;
    gpu_enter(gpu);
    bool taken =
        gpu_sprites_set_style(gpu, &group->sprites, &known, known.color_by ? &shown : NULL);
    if (taken && known.color_by) {
        group->sprites.style.color_by =
            memmove(group->color_by, known.color_by, strlen(known.color_by) + 1);
    }
    if (known.texture != old) {
        free((void *)(taken ? old : known.texture));
    }
    group_need(group, gpu_sprites_fields(&group->sprites));
    return gpu_leave(gpu, error);
}

const silt_style *silt_group_get_style(const silt_group *group) {
    return &group->sprites.style;
}

bool silt_group_get_legend(silt_group *group, silt_gradient *colors, float range[2],
                           silt_error *error) {
    const gpu_sprites *sprites = &group->sprites;
    double ends[2] = {0};
    gpu_enter(group->world->gpu);
    if (sprites->mapped && group_settle(group)) {
        gpu_range_of(&sprites->style, &group->reducer, sprites->shown, ends);
    }
    *colors = gpu_gradient_of(&sprites->style, sprites->mapped);
    range[0] = (float)ends[0];
    range[1] = (float)ends[1];
    return gpu_leave(group->world->gpu, error);
}
