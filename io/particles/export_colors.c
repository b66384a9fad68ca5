#include "export_colors.h"

#include <math.h>

static void find_shown(const export_group *source, const char *quantity, export_palette *palette) {
    const silt_solver *solver = silt_group_solver(source->group);
    const char *vector = strcmp(quantity, "speed") == 0 ? "velocity" : quantity;
    const silt_scalar *scalar = NULL;
    for (size_t s = 0; (scalar = silt_solver_scalar(solver, s)); s++) {
        export_column column = {scalar, SILT_FLOAT};
        if (strcmp(scalar->name, quantity) == 0) {
            palette->shown[0] = export_cells_of(source, &column);
            palette->is_length = false;
            return;
        }
        if (strcmp(scalar->field->name, vector) == 0) {
            palette->shown[scalar->component] = export_cells_of(source, &column);
            palette->is_length = true;
        }
    }
}

bool export_palette_of(const export_group *source, export_palette *palette, silt_error *error) {
    const silt_style *style = silt_group_get_style(source->group);
    const silt_field *own = color_field_of(silt_group_solver(source->group));
    *palette = (export_palette){.by_life = style->color_over_life.count > 0,
                                .ages = silt_snapshot_field(source->snapshot, "age"),
                                .lifetimes = silt_snapshot_field(source->snapshot, "lifetime")};
    if (!silt_group_get_legend(source->group, &palette->gradient, palette->range, error)) {
        return false;
    }
    if (own && palette->gradient.count == 1) {
        palette->own = silt_snapshot_field(source->snapshot, own->name);
    }
    if (style->color_by) {
        find_shown(source, style->color_by, palette);
    }
    return true;
}

static double life_of(const export_palette *palette, size_t particle) {
    bool mortal = palette->lifetimes && palette->lifetimes[particle] > 0;
    return mortal ? palette->ages[particle] / palette->lifetimes[particle] : 0;
}

float export_over_life(const export_palette *palette, const silt_curve *curve, size_t particle) {
    if (curve->count == 0) {
        return 1;
    }
    uint32_t last = curve->count - 1;
    double along = fmin(fmax(life_of(palette, particle), 0), 1) * last;
    const float *from = &curve->values[(uint32_t)along];
    return (float)(*from + (along - floor(along)) * (from[along < last] - *from));
}

// How far along the gradient it is. NaN if nothing says.
static double share_of(const export_palette *palette, size_t particle) {
    if (palette->by_life) {
        return life_of(palette, particle);
    }
    double parts[3];
    for (int k = 0; k < 3; k++) {
        parts[k] = export_value(palette->shown[k], particle, SILT_FLOAT).real;
    }
    double value = palette->is_length ? hypot(hypot(parts[0], parts[1]), parts[2]) : parts[0];
    return (value - palette->range[0]) / ((double)palette->range[1] - palette->range[0]);
}

uint32_t export_color(const export_palette *palette, size_t particle) {
    if (palette->own && palette->own[particle]) {
        return palette->own[particle] & 0xffffff;
    }
    uint32_t last = palette->gradient.count - 1;
    double along = last ? fmin(fmax(share_of(palette, particle), 0), 1) * last : 0;
    uint32_t stop = (uint32_t)along;
    const float *from = palette->gradient.colors[stop];
    const float *to = palette->gradient.colors[stop + (stop < last)];
    uint32_t color = 0;
    for (int k = 0; k < 3; k++) {
        color = color << 8 | (uint32_t)lround(255 * (from[k] + (along - stop) * (to[k] - from[k])));
    }
    return color;
}
