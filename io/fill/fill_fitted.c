#include "fill_fitted.h"

#include "base/disjoint_sets.h"

static const double rough_rows = 4096, exact_rows = 90000;

// Its cells fill the region's bounds, with at least two along each axis.
static lattice fitted_lattice(const fill *region, double volume, sticky_error *errors) {
    int dimensions = dimensions_of(region);
    double thinnest = INFINITY;
    for (int axis = 0; axis < dimensions; axis++) {
        thinnest = fmin(thinnest, length_of(region, axis));
    }
    double pitch = region->counted
                       ? fmin(pow(volume / fmax(region->count, 1), 1.0 / dimensions), thinnest / 2)
                       : 2.0 * region->radius[1];
    if (!(volume > 0)) {
        sticky_fail(errors, SILT_ERROR_INPUT, "the mesh encloses no volume");
    } else if (thinnest < 1.5 * pitch) {
        sticky_fail(errors, SILT_ERROR_INPUT,
                    "a solid must be two particles thick, and this one is %g m; give it a radius "
                    "of at most %g",
                    thinnest, thinnest / 4);
    }
    lattice grid = {.cells = {1, 1, 1}};
    for (int axis = 0; axis < dimensions && sticky_ok(errors); axis++) {
        grid.cells[axis] = fmax(round(length_of(region, axis) / pitch), 2);
        grid.pitch[axis] = length_of(region, axis) / grid.cells[axis];
        grid.origin[axis] = region->min[axis];
    }
    return grid;
}

static double cell_volume(const fill *region, const lattice *grid) {
    return grid->pitch[0] * grid->pitch[1] * (region->dimensions == 2 ? 1 : grid->pitch[2]);
}

double fitted_estimate(const fill *region, sticky_error *errors) {
    double volume = region_volume(region, rough_rows, errors);
    volume = volume > 0 ? volume : region_volume(region, exact_rows, errors);
    lattice grid = fitted_lattice(region, volume, errors);
    return sticky_ok(errors) ? round(volume / cell_volume(region, &grid)) : 0;
}

// Joins the sites at the corners of a cube if they enclose a volume. The given one is at `corner`.
static void join_cube(const site_list *sites, const lattice *grid, int dimensions, uint32_t site,
                      int corner, uint32_t *pieces) {
    uint32_t found[8];
    int count = 0;
    int sum = 0; // four corners that lie in a plane have bits that cancel
    for (int k = 0; k < 1 << dimensions; k++) {
        int step[3];
        for (int axis = 0; axis < 3; axis++) {
            step[axis] = (k >> axis & 1) - (corner >> axis & 1);
        }
        int64_t other = k == corner ? site : site_beside(sites, grid, site, step);
        if (other >= 0 && k < corner) {
            return; // each cube is left to its first site
        }
        if (other >= 0) {
            found[count++] = (uint32_t)other;
            sum ^= k;
        }
    }
    for (int k = 0; k < count && count > dimensions + (sum == 0); k++) {
        unite(pieces, site, found[k]);
    }
}

// Leaves out sites that nothing would hold, and crumbs that thin parts have left on their own.
static uint32_t keep_solid_parts(site_list *sites, const lattice *grid, int dimensions,
                                 sticky_error *errors) {
    uint32_t *pieces = disjoint_sets(errors, sites->count);
    uint32_t *sizes = allocate(errors, sites->count, sizeof *sizes);
    size_t count = pieces && sizes ? sites->count : 0;
    for (uint32_t site = 0; site < count; site++) {
        for (int corner = 0; corner < 1 << dimensions; corner++) {
            join_cube(sites, grid, dimensions, site, corner, pieces);
        }
    }
    uint32_t found = 0;
    for (uint32_t site = 0; site < count; site++) {
        found += ++sizes[root_of(pieces, site)] == 2;
    }
    double least =
        found > sites->bodies ? fmax(fmin(pow(3, dimensions), 0.02 * (double)count), 2) : 2;
    sites->count = found = 0;
    for (uint32_t site = 0; site < count; site++) {
        if (sizes[root_of(pieces, site)] >= least) {
            sites->cells[sites->count++] = sites->cells[site];
            found += pieces[site] == site;
        }
    }
    free(pieces);
    free(sizes);
    return found > sites->bodies ? found - sites->bodies : 0;
}

fill_losses fitted_points(const fill *region, point_cloud *particles, sticky_error *errors) {
    double volume = region_volume(region, exact_rows, errors);
    lattice grid = fitted_lattice(region, volume, errors);
    bool wanted = sticky_ok(errors) && (!region->counted || region->count > 0);
    site_list sites = wanted ? region_sites(region, &grid, errors) : (site_list){0};
    fill_losses lost = {0};
    if (wanted && is_scanned(region)) {
        double before = (double)sites.count;
        lost.breaks = keep_solid_parts(&sites, &grid, dimensions_of(region), errors);
        lost.share = 1 - (double)sites.count / fmax(before, 1);
    }
    if (wanted && sites.count == 0) {
        sticky_fail(errors, SILT_ERROR_INPUT,
                    "a solid must be two particles thick, and at a radius of %g no part of this "
                    "shape is",
                    grid.pitch[0] / 2);
    }
    double radius = INFINITY;
    for (int axis = 0; axis < dimensions_of(region); axis++) {
        radius = fmin(radius, grid.pitch[axis] / 2);
    }
    radius = fabs(radius / region->radius[1] - 1) < 1e-5 ? region->radius[1] : radius;

    particles->count = (uint32_t)sites.count;
    word *positions = point_cloud_field(particles, "position", 3, sticky_slot(errors));
    word *radii = point_cloud_field(particles, "radius", 1, sticky_slot(errors));
    word *volumes = point_cloud_field(particles, region->volume_field, 1, sticky_slot(errors));
    for (size_t i = 0; positions && radii && volumes && i < sites.count; i++) {
        double point[3];
        cell_centre(&grid, sites.cells[i], point);
        for (size_t axis = 0; axis < 3; axis++) {
            positions[3 * i + axis].real = (float)point[axis];
        }
        radii[i].real = (float)radius;
        volumes[i].real = (float)(volume / (double)sites.count);
    }
    free(sites.cells);
    return lost;
}
