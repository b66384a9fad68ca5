#include "cross_section.h"

#include "base/list.h"

// Sizes are floats, so that what is meant to be a whole number of cells is not quite.
static const double ROUNDING = 1e-5;

static double half_side(const cross_section *section, int axis) {
    return fmax(axis < section->dimensions ? section->desc->extent[axis] : 0, section->pitch) / 2;
}

// Whether there is room for only one row.
static bool is_thin(const cross_section *section, int k) {
    return section->half_width[k] <= section->pitch / 2 * (1 + ROUNDING);
}

static void measure_box(cross_section *section) {
    for (int axis = 0; axis < 3; axis++) {
        section->area += 4 * fabs(section->flow.at[axis]) * half_side(section, (axis + 1) % 3) *
                         half_side(section, (axis + 2) % 3) / pow(section->pitch, 2);
        for (int k = 0; k < 2; k++) {
            section->half_width[k] += fabs(section->across[k].at[axis]) * half_side(section, axis);
        }
    }
}

// A sphere shows a circle, and a disc an ellipse that is shortest along its tilt.
static void measure_ellipse(cross_section *section) {
    const silt_emitter_desc *desc = section->desc;
    double radius = desc->shape == SILT_EMIT_POINT ? 0 : desc->radius;
    dvec3 normal =
        desc->shape == SILT_EMIT_SPHERE ? section->flow : normalize(from_floats(desc->direction));
    dvec3 tilt = reject(normal, section->flow);
    if (length(tilt) > 1e-3) {
        section->across[0] = normalize(tilt);
        section->across[1] = cross(section->flow, section->across[0]);
    }
    double *half = section->half_width;
    half[0] = fmax(radius * fabs(dot(normal, section->flow)), section->pitch / 2);
    half[1] = fmax(section->dimensions == 2 ? 0 : radius, section->pitch / 2);
    section->area = (is_thin(section, 0) || is_thin(section, 1) ? 4 : M_PI) * half[0] * half[1] /
                    pow(section->pitch, 2);
}

cross_section cross_section_of(const silt_emitter_desc *desc, int dimensions, dvec3 flow,
                               double pitch) {
    cross_section section = {.desc = desc, .dimensions = dimensions, .pitch = pitch, .flow = flow};
    axes_across(flow, dimensions, section.across);
    if (desc->shape == SILT_EMIT_BOX) {
        measure_box(&section);
    } else {
        measure_ellipse(&section);
    }
    section.area = fmax(section.area, 1);
    return section;
}

// These two take a line of the flow, at `offset`, and find the middle of its way through the shape,
// which is `scale` times as large. They return false if it misses.
static bool meet_box(const cross_section *section, double scale, site *at) {
    double enters = -INFINITY;
    double leaves = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double half = scale * half_side(section, axis);
        double step = copysign(fmax(fabs(section->flow.at[axis]), 1e-12), section->flow.at[axis]);
        enters = fmax(enters, -half / fabs(step) - at->offset.at[axis] / step);
        leaves = fmin(leaves, half / fabs(step) - at->offset.at[axis] / step);
    }
    at->position = vadd(at->offset, vscale(section->flow, (enters + leaves) / 2));
    at->depth = (leaves - enters) / 2;
    return at->depth > 0;
}

static bool meet_ellipse(const cross_section *section, double scale, site *at) {
    const silt_emitter_desc *desc = section->desc;
    double outward = hypot(dot(at->offset, section->across[0]) / section->half_width[0],
                           dot(at->offset, section->across[1]) / section->half_width[1]);
    at->position = at->offset;
    if (desc->shape == SILT_EMIT_SPHERE) {
        at->depth = section->half_width[0] * sqrt(fmax(1 - outward * outward, 0));
        at->heading = normalize(vadd(at->offset, vscale(section->flow, at->depth)));
    } else if (!is_thin(section, 0)) {
        double along = -dot(at->offset, at->heading) / dot(section->flow, at->heading);
        at->position = vadd(at->offset, vscale(section->flow, along));
    }
    return outward < scale;
}

// Counts the sites of the lattice that is shifted by half a cell along each axis whose bit is set,
// and writes them unless `sites` is NULL.
static size_t list_sites(const cross_section *section, int shifts, double scale, site *sites) {
    double shift[2];
    int last[2];
    for (int k = 0; k < 2; k++) {
        bool thin = is_thin(section, k);
        shift[k] = !thin && (shifts >> k & 1) ? 0.5 : 0;
        last[k] = thin ? 0 : (int)ceil(scale * section->half_width[k] / section->pitch);
    }
    size_t count = 0;
    for (int j = -last[1]; j <= last[1]; j++) {
        for (int i = -last[0]; i <= last[0]; i++) {
            site at = {.heading = normalize(from_floats(section->desc->direction)),
                       .offset = vadd(vscale(section->across[0], (i + shift[0]) * section->pitch),
                                      vscale(section->across[1], (j + shift[1]) * section->pitch)),
                       .index = {i, j}};
            bool meets = section->desc->shape == SILT_EMIT_BOX ? meet_box(section, scale, &at)
                                                               : meet_ellipse(section, scale, &at);
            if (meets && sites) {
                sites[count] = at;
            }
            count += meets;
        }
    }
    return count;
}

// Of the four lattices that are symmetric about the middle, one nearly always has enough.
bool cross_section_sites(const cross_section *section, site_list *sites) {
    size_t fewest = SIZE_MAX;
    int best = 0;
    double scale = 0;
    for (int growth = 0; fewest == SIZE_MAX; growth++) {
        scale = pow(1.01, growth) - ROUNDING;
        for (int shifts = 0; shifts < 4; shifts++) {
            size_t count = list_sites(section, shifts, scale, NULL);
            if ((double)count >= section->area * (1 - ROUNDING) && count < fewest) {
                fewest = count;
                best = shifts;
            }
        }
    }
    if (!array_grow(&sites->items, &sites->capacity, fewest, sizeof(site))) {
        return false;
    }
    sites->count = list_sites(section, best, scale, sites->items);
    return true;
}
