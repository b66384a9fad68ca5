// Reading how a group is drawn.
#include "scene_shapes.h"

#include <float.h>

static void read_coloring(reader *in, const node *value, scene_group *group) {
    if (!value || value->null || value->kind != NODE_SCALAR || value->text[0] == '#') {
        read_color(in, value, group->style.color);
        return;
    }
    silt_error cause;
    group->style.color_by = lower_name(value->text, group->color_by);
    if (!silt_solver_check_quantity(group->solver, group->color_by, &cause)) {
        reader_fail(in, value, "expected \"#rrggbb\", [r, g, b] or a field, but %s", cause.message);
    }
}

// The first of a list of evenly spaced stops, or NULL.
static const node *read_stops(reader *in, const node *items, uint32_t *count) {
    if (!is_given(in, items)) {
        return NULL;
    }
    if (node_find(items, "keyframes")) {
        read_items(in, items, "stop", 0); // which refuses it
    }
    if (items->kind != NODE_LIST || items->count < 1 || items->count > SILT_MAX_STOPS) {
        reader_fail(in, items, "expected a list of 1 to %d values", SILT_MAX_STOPS);
        return NULL;
    }
    *count = (uint32_t)items->count;
    return items->first;
}

static void read_gradient(reader *in, const node *items, silt_gradient *gradient) {
    float(*next)[3] = gradient->colors;
    for (const node *item = read_stops(in, items, &gradient->count); item; item = item->next) {
        read_color(in, item, *next++);
    }
}

static void read_curve(reader *in, const node *items, double max, silt_curve *curve) {
    float *next = curve->values;
    for (const node *item = read_stops(in, items, &curve->count); item; item = item->next) {
        read_float(in, item, 0, max, next++);
    }
}

static void read_colormap(reader *in, const node *value, silt_style *style) {
    int index = (int)style->colormap;
    if (value && value->kind == NODE_LIST) {
        read_gradient(in, value, &style->gradient);
    } else if (read_word(in, value, colormap_words, &index)) {
        style->colormap = (silt_colormap)index;
    }
}

// [columns, rows], or a map.
static void read_flipbook(reader *in, const node *value, silt_style *style) {
    if (!is_given(in, value)) {
        return;
    }
    bool short_form = value->kind == NODE_LIST && value->count == 2;
    if (!short_form && value->kind != NODE_MAP) {
        reader_fail(in, value,
                    "expected [columns, rows], or a map of columns, rows, frames and fps");
    } else if (!style->texture || style->mesh) {
        reader_fail(in, value, "a flipbook needs a `texture`, and cannot go with a `mesh`");
    }
    style->flipbook_columns = style->flipbook_rows = 1;
    read_count(in, short_form ? value->first : node_find(value, "columns"), 1,
               (uint32_t)style->texture_width, &style->flipbook_columns);
    read_count(in, short_form ? value->first->next : node_find(value, "rows"), 1,
               (uint32_t)style->texture_height, &style->flipbook_rows);
    if (!short_form && read_map(in, value, flipbook_keys)) {
        read_count(in, node_find(value, "frames"), 1,
                   style->flipbook_columns * style->flipbook_rows, &style->flipbook_frames);
        read_float(in, node_find(value, "fps"), 0, FLT_MAX, &style->flipbook_fps);
    }
}

static void read_instances(reader *in, silt_scene *scene, const node *map, silt_style *style) {
    const node *value = node_find(map, "mesh");
    if (is_given(in, value) && value->kind != NODE_MAP) {
        reader_fail(in, value, "expected {file: NAME}, or in 2D {points: [[x, y], ...]}");
    }
    style->mesh = read_map(in, value, mesh_keys) ? read_mesh(in, scene, value) : NULL;
    uint32_t triangles = style->mesh ? silt_mesh_get_info(style->mesh)->triangles : 0;
    if (triangles > SILT_MAX_INSTANCE_TRIANGLES) {
        reader_fail(in, value,
                    "a mesh that every particle is drawn as may have %d triangles, and this has %u",
                    SILT_MAX_INSTANCE_TRIANGLES, triangles);
    }
    if (read_float(in, node_find(map, "tumble"), 0, FLT_MAX, &style->tumble) && !style->mesh) {
        reader_fail(in, node_find(map, "tumble"), "only a `mesh` can tumble");
    }
}

static void read_optics(reader *in, const node *map, silt_style *style) {
    read_float(in, node_find(map, "clarity"), FLT_MIN, FLT_MAX, &style->clarity);
    read_float(in, node_find(map, "roughness"), 0, 1, &style->roughness);
    read_float(in, node_find(map, "ior"), 1, 100, &style->ior);
    read_float(in, node_find(map, "scattering"), 0, FLT_MAX, &style->scattering);
    read_float(in, node_find(map, "glow"), 0, FLT_MAX, &style->glow);
    read_amount(in, node_find(map, "soft"), 1, &style->soft);
    read_flag(in, node_find(map, "lit"), &style->lit);
}

void read_style(reader *in, silt_scene *scene, scene_group *group) {
    const node *map = node_find(group->at, "style");
    silt_style *style = &group->style;
    *style = silt_style_defaults();
    int draw = (int)style->draw;
    int blend = (int)style->blend;
    read_map(in, map, style_keys);
    read_animations(in, map, "style.", style_animated, &group->animated_style);
    read_word(in, node_find(map, "draw"), draw_words, &draw);
    read_word(in, node_find(map, "blend"), blend_words, &blend);
    style->draw = (silt_draw)draw;
    style->blend = (silt_blend)blend;
    read_texture(in, node_find(map, "texture"), group);
    bool white = style->texture || style->draw == SILT_DRAW_FOAM;
    if (white || style->draw == SILT_DRAW_SURFACE) { // sand's colour would not suit
        memcpy(style->color, white ? (float[]){1, 1, 1} : (float[]){0.3F, 0.68F, 0.85F},
               sizeof style->color);
    }
    read_optics(in, map, style);
    read_coloring(in, node_find(map, "color"), group);
    read_color(in, node_find(map, "link_color"), style->link_color);
    read_colormap(in, node_find(map, "colormap"), style);
    const node *range = node_find(map, "range");
    if (read_floats(in, range, 2, style->range) && style->range[0] == style->range[1]) {
        reader_fail(in, range, "expected two different numbers");
    }
    read_float(in, node_find(map, "opacity"), 0, 1, &style->opacity);
    read_float(in, node_find(map, "stretch"), 0, FLT_MAX, &style->stretch);
    read_float(in, node_find(map, "trail"), 0, FLT_MAX, &style->trail);
    read_instances(in, scene, map, style);
    read_flipbook(in, node_find(map, "flipbook"), style);

    const node *life = node_find(map, "over_life");
    read_map(in, life, life_keys);
    read_gradient(in, node_find(life, "color"), &style->color_over_life);
    read_curve(in, node_find(life, "size"), FLT_MAX, &style->size_over_life);
    read_curve(in, node_find(life, "opacity"), 1, &style->opacity_over_life);
}
