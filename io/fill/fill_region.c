#include "fill_region.h"

#include "base/allocate.h"

#include <silt/world.h>

void region_place_mesh(fill *region, double transform[3][4]) {
    for (size_t i = 0; i < region->mesh.point_count; i++) {
        dvec3 own = region->mesh.points[i];
        for (int axis = 0; axis < dimensions_of(region); axis++) {
            const double *row = transform[axis];
            region->mesh.points[i].at[axis] = dot(dvec3_of(row[0], row[1], row[2]), own) + row[3];
        }
    }
    for (size_t c = 0; c < 3 * region->mesh.face_count; c++) {
        dvec3 point = region->mesh.points[region->mesh.faces[c / 3].points[c % 3]];
        for (int axis = 0; axis < dimensions_of(region); axis++) {
            float x = (float)point.at[axis];
            region->min[axis] = c ? fminf(region->min[axis], x) : x;
            region->max[axis] = c ? fmaxf(region->max[axis], x) : x;
        }
    }
}

void region_bound_prism(fill *region) {
    dvec3 extent = prism_extent(&region->prism);
    to_floats(vsub(region->prism.at.position, extent), region->min);
    to_floats(vadd(region->prism.at.position, extent), region->max);
}

void region_free(fill *region) {
    watertight_free(&region->mesh);
    free(region->prism.picture.pixels);
}

// In 2D the rows run through the middle of the polygon's prism.
static row_spans scan_mesh(const fill *region, lattice grid, sticky_error *errors) {
    if (region->dimensions == 2) {
        grid.origin[2] = -0.5;
        grid.pitch[2] = 1;
    }
    return scan_rows(&region->mesh, &grid, errors);
}

double region_volume(const fill *region, double rows, sticky_error *errors) {
    if (region->prism.dimensions) {
        return prism_volume(&region->prism, fitting_radius(region));
    }
    lattice grid = {.cells = {1, 1, 1}};
    double box = 1;
    for (int axis = 0; axis < dimensions_of(region); axis++) {
        grid.cells[axis] = axis == 0 ? 1 : round(region->dimensions == 2 ? rows : sqrt(rows));
        grid.origin[axis] = region->min[axis];
        grid.pitch[axis] = length_of(region, axis) / grid.cells[axis];
        box *= length_of(region, axis);
    }
    if (!region->mesh.points) {
        return box * round_share(region);
    }
    row_spans spans = scan_mesh(region, grid, errors);
    double filled = 0;
    for (size_t i = 0; i < spans.count; i++) {
        filled += spans.items[i].to - spans.items[i].from;
    }
    free(spans.items);
    return box * filled / cell_count(&grid);
}

// Of a box or a sphere.
static row_spans scan_shape(const fill *region, const lattice *grid, sticky_error *errors) {
    size_t rows = (size_t)(grid->cells[1] * grid->cells[2]);
    row_spans spans = {.items = allocate(errors, rows, sizeof *spans.items), .bodies = 1};
    for (size_t row = 0; spans.items && row < rows; row++) {
        double centre[3];
        cell_centre(grid, row * (uint64_t)grid->cells[0], centre);
        double squared = pow(length_of(region, 0) / 2, 2); // of half the chord
        for (int axis = 1; region->round && axis < dimensions_of(region); axis++) {
            squared -= pow(centre[axis] - region->min[axis] - length_of(region, axis) / 2, 2);
        }
        double middle = region->min[0] + length_of(region, 0) / 2 - grid->origin[0];
        double half = sqrt(fmax(squared, 0));
        spans.items[spans.count++] =
            (row_span){row, (middle - half) / grid->pitch[0], (middle + half) / grid->pitch[0]};
    }
    return spans;
}

// The first cell of a row whose centre is not before x.
static uint64_t cell_from(const lattice *grid, double x) {
    return (uint64_t)fmin(fmax(ceil(x - 0.5), 0), grid->cells[0]);
}

site_list region_sites(const fill *region, const lattice *grid, sticky_error *errors) {
    row_spans spans = region->mesh.points ? scan_mesh(region, *grid, errors)
                      : region->prism.dimensions
                          ? prism_scan(&region->prism, grid, fitting_radius(region), errors)
                          : scan_shape(region, grid, errors);
    uint64_t count = 0;
    for (const row_span *span = spans.items; span && span < spans.items + spans.count; span++) {
        count += cell_from(grid, span->to) - cell_from(grid, span->from);
    }
    if (count > 2 * (uint64_t)SILT_MAX_PARTICLES) {
        sticky_fail(errors, SILT_ERROR_LIMIT, "this would be %.3g particles; use a larger radius",
                    (double)count);
        count = spans.count = 0;
    }
    site_list sites = {allocate(errors, (size_t)count, sizeof *sites.cells), 0, spans.bodies};
    for (size_t i = 0; sites.cells && spans.items && i < spans.count; i++) {
        const row_span *span = &spans.items[i];
        for (uint64_t x = cell_from(grid, span->from), end = cell_from(grid, span->to); x < end;) {
            sites.cells[sites.count++] = span->row * (uint64_t)grid->cells[0] + x++;
        }
    }
    free(spans.items);
    return sites;
}

static int compare_sites(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

int64_t site_beside(const site_list *sites, const lattice *grid, size_t site, const int step[3]) {
    uint64_t wanted = 0;
    uint64_t stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t cells = (uint64_t)grid->cells[axis];
        uint64_t place = sites->cells[site] / stride % cells + (uint64_t)step[axis];
        if (place >= cells) {
            return -1;
        }
        wanted += place * stride;
        stride *= cells;
    }
    const uint64_t *found =
        bsearch(&wanted, sites->cells, sites->count, sizeof wanted, compare_sites);
    return found ? found - sites->cells : -1;
}
