#include "fill.h"

#include "base/random.h"

#include <stdlib.h>

// Whether a particle of radius r at `point` is within a sphere or prism. One too large for a sphere
// may sit anywhere in its inner half.
static bool contains(const fill *region, const double *point, double r) {
    if (region->prism.dimensions) {
        return prism_contains(&region->prism, point, r);
    }
    if (!region->round) {
        return true;
    }
    double squared = 0;
    for (int axis = 0; axis < dimensions_of(region); axis++) {
        double offset = point[axis] - ((double)region->min[axis] + region->max[axis]) / 2;
        squared += offset * offset;
    }
    double size = length_of(region, 0) / 2;
    double room = fmax(size - r, size / 2) * (1 + 1e-6);
    return squared <= room * room;
}

// A counted fill stretches its cells over the region. An uncounted one keeps the pitch exactly,
// from the box's low corner or round the middle of any other shape.
static lattice lattice_of(const fill *region, double pitch) {
    lattice grid = {.cells = {1, 1, 1}};
    for (int axis = 0; axis < dimensions_of(region); axis++) {
        double length = length_of(region, axis);
        double rounding = 0x1p-22 * (fabsf(region->min[axis]) + fabsf(region->max[axis]));
        double cells = fmax(floor((length + rounding) / pitch), region->counted ? 1 : 0);
        grid.cells[axis] = cells;
        grid.pitch[axis] = region->counted ? length / cells : pitch;
        bool centred = region->round || is_scanned(region);
        grid.origin[axis] =
            region->min[axis] + (centred ? (length - cells * grid.pitch[axis]) / 2 : 0);
    }
    return grid;
}

// Finds a cell's centre, and says whether it is a site: a place where a particle fits.
static bool site_at(const fill *region, const lattice *grid, uint64_t cell, double point[3]) {
    cell_centre(grid, cell, point);
    return contains(region, point, region->radius[1]);
}

static double site_count(const fill *region, const lattice *grid) {
    double cells = cell_count(grid);
    if (!region->round) {
        return cells;
    }
    double sites = 0;
    for (uint64_t cell = 0; cell < (uint64_t)cells; cell++) {
        double point[3] = {0};
        sites += site_at(region, grid, cell, point);
    }
    return sites;
}

// The widest lattice that has a site for every particle.
static lattice widest_lattice(const fill *region) {
    double volume = round_share(region);
    double longest = 0;
    for (int axis = 0; axis < dimensions_of(region); axis++) {
        volume *= length_of(region, axis);
        longest = fmax(longest, length_of(region, axis));
    }
    // A box may be flatter than the pitch, so its search starts from the top; that costs little.
    double pitch =
        region->round ? pow(volume / fmax(region->count, 1), 1.0 / region->dimensions) : longest;
    lattice grid = lattice_of(region, pitch);
    while (site_count(region, &grid) < region->count) {
        pitch *= region->round ? 0.99 : 0.999;
        grid = lattice_of(region, pitch);
    }
    return grid;
}

// Moves a particle at random within its cell, as far as it can without reaching out of it.
static void jitter(const fill *region, const lattice *grid, uint64_t *random, double r,
                   double point[3]) {
    double moved[3] = {0};
    for (int axis = 0; axis < dimensions_of(region); axis++) {
        double slack = fmax(grid->pitch[axis] / 2 - r, 0);
        double room = fmin(r, length_of(region, axis) / 2);
        moved[axis] = fmin(
            fmax(point[axis] + random_between(random, -slack, slack), region->min[axis] + room),
            region->max[axis] - room);
    }
    bool inside = contains(region, moved, r);
    for (int axis = 0; inside && axis < dimensions_of(region); axis++) {
        point[axis] = moved[axis];
    }
}

// The same for a mesh or a prism, whose share of its bounds is learnt on the way.
static site_list widest_sites(const fill *region, lattice *grid, sticky_error *errors) {
    double pitch = 0;
    for (int axis = 0; axis < dimensions_of(region); axis++) {
        pitch = fmax(pitch, length_of(region, axis));
    }
    for (;;) {
        *grid = lattice_of(region, pitch);
        site_list sites = region_sites(region, grid, errors);
        if (region->mesh.points && sites.count == 0 && grid->cells[1] * grid->cells[2] > 1e6) {
            sticky_fail(errors, SILT_ERROR_INPUT, "the mesh encloses no volume");
        }
        if (sites.count >= region->count || !sticky_ok(errors)) {
            return sites;
        }
        double wanted = pow((double)sites.count / region->count, 1.0 / region->dimensions);
        pitch *= fmin(wanted < 0.9 ? fmax(1.05 * wanted, 0.5) : wanted, 0.995);
        free(sites.cells);
    }
}

// In a mesh, a particle moves only towards sites, and so stays inside.
static bool leads_to_sites(const site_list *sites, const lattice *grid, size_t site,
                           const double from[3], const double to[3]) {
    bool inside = true;
    for (int corner = 1; inside && corner < 8; corner++) {
        int step[3];
        for (int axis = 0; axis < 3; axis++) {
            step[axis] = corner >> axis & 1 ? (to[axis] > from[axis]) - (to[axis] < from[axis]) : 0;
        }
        inside = site_beside(sites, grid, site, step) >= 0;
    }
    return inside;
}

double fill_estimate(const fill *region, sticky_error *errors) {
    double pitch = 2.0 * region->radius[1];
    lattice grid = lattice_of(region, pitch);
    return region->counted ? region->count
           : is_scanned(region)
               ? floor(region_volume(region, 4096, errors) / pow(pitch, region->dimensions))
               : floor(cell_count(&grid) * round_share(region));
}

// Chooses the lattice, and counts its sites. Those of a box or a sphere are not listed.
static double choose_sites(const fill *region, lattice *grid, site_list *listed,
                           sticky_error *errors) {
    *grid = lattice_of(region, 2.0 * region->radius[1]);
    if (is_scanned(region)) {
        *listed = region->counted ? widest_sites(region, grid, errors)
                                  : region_sites(region, grid, errors);
        return (double)listed->count;
    }
    if (region->counted) {
        *grid = widest_lattice(region);
    } else if (region->round && grid->cells[0] == 2 && site_count(region, grid) == 0) {
        *grid = lattice_of(region, 4.0 * region->radius[1]); // one, in the middle
    }
    return site_count(region, grid);
}

void fill_points(const fill *region, uint64_t *random, point_cloud *particles,
                 sticky_error *errors) {
    lattice grid;
    site_list listed = {0};
    double sites = choose_sites(region, &grid, &listed, errors);
    double wanted = region->counted ? region->count : sites;
    if (!region->counted && sites == 0) {
        sticky_fail(errors, SILT_ERROR_INPUT, "no particle of radius %g fits in this region",
                    region->radius[1]);
    }
    particles->count = sticky_ok(errors) ? (uint32_t)wanted : 0;
    word *positions = point_cloud_field(particles, "position", 3, sticky_slot(errors));
    word *radii = point_cloud_field(particles, "radius", 1, sticky_slot(errors));

    // Selection sampling: each site is taken with the chance that leaves exactly enough.
    for (uint64_t next = 0, made = 0; positions && radii && made < particles->count; next++) {
        double centre[3];
        if (!site_at(region, &grid, listed.cells ? listed.cells[next] : next, centre) ||
            random_between(random, 0, sites--) >= wanted - (double)made) {
            continue;
        }
        radii[made].real = (float)random_between(random, region->radius[0], region->radius[1]);
        double point[3] = {centre[0], centre[1], centre[2]};
        if (region->counted) {
            jitter(region, &grid, random, radii[made].real, point);
        }
        bool stays = region->counted && region->mesh.points && listed.cells &&
                     !leads_to_sites(&listed, &grid, (size_t)next, centre, point);
        for (size_t axis = 0; axis < 3; axis++) {
            positions[3 * made + axis].real = (float)(stays ? centre : point)[axis];
        }
        made++;
    }
    free(listed.cells);
}
