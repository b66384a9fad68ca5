#include "fill.h"

#include "base/random.h"

typedef struct lattice {
    double origin[3], pitch[3]; // the corner of the first cell, and each cell's size
    double cells[3];
} lattice;

static int dimensions_of(const fill *region) {
    return region->dimensions == 2 ? 2 : 3;
}

static double length_of(const fill *region, int axis) {
    return (double)region->max[axis] - region->min[axis];
}

// Whether a particle of radius r at `point` is within the sphere. One too large for that may sit
// anywhere in its inner half.
static bool contains(const fill *region, const double *point, double r) {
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
// from the box's low corner or round the sphere's centre.
static lattice lattice_of(const fill *region, double pitch) {
    lattice grid = {.cells = {1, 1, 1}};
    for (int axis = 0; axis < dimensions_of(region); axis++) {
        double length = length_of(region, axis);
        double rounding = 0x1p-22 * (fabsf(region->min[axis]) + fabsf(region->max[axis]));
        double cells = fmax(floor((length + rounding) / pitch), region->counted ? 1 : 0);
        grid.cells[axis] = cells;
        grid.pitch[axis] = region->counted ? length / cells : pitch;
        grid.origin[axis] =
            region->min[axis] + (region->round ? (length - cells * grid.pitch[axis]) / 2 : 0);
    }
    return grid;
}

static double cell_count(const lattice *grid) {
    return grid->cells[0] * grid->cells[1] * grid->cells[2];
}

// Finds a cell's centre, and says whether it is a site: a place where a particle fits.
static bool site_at(const fill *region, const lattice *grid, uint64_t cell, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        uint64_t cells = (uint64_t)grid->cells[axis];
        point[axis] = grid->origin[axis] + ((double)(cell % cells) + 0.5) * grid->pitch[axis];
        cell /= cells;
    }
    return contains(region, point, region->radius[1]);
}

static double round_share(const fill *region) {
    return !region->round ? 1 : region->dimensions == 2 ? M_PI / 4 : M_PI / 6;
}

static double site_count(const fill *region, const lattice *grid) {
    double cells = cell_count(grid);
    if (!region->round) {
        return cells;
    }
    double sites = 0;
    for (uint64_t cell = 0; cell < (uint64_t)cells; cell++) {
        double point[3];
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

double fill_estimate(const fill *region) {
    lattice grid = lattice_of(region, 2.0 * region->radius[1]);
    return region->counted ? region->count : floor(cell_count(&grid) * round_share(region));
}

bool fill_points(const fill *region, uint64_t *random, point_cloud *particles, silt_error *error) {
    lattice grid =
        region->counted ? widest_lattice(region) : lattice_of(region, 2.0 * region->radius[1]);
    if (region->round && !region->counted && grid.cells[0] == 2 && site_count(region, &grid) == 0) {
        grid = lattice_of(region, 4.0 * region->radius[1]); // one, in the middle
    }
    double sites = site_count(region, &grid);
    double wanted = region->counted ? region->count : sites;
    if (!region->counted && sites == 0) {
        return silt_fail(error, SILT_ERROR_INPUT, "no particle of radius %g fits in this region",
                         region->radius[1]);
    }
    particles->count = (uint32_t)wanted;
    word *positions = point_cloud_field(particles, "position", 3, error);
    word *radii = point_cloud_field(particles, "radius", 1, error);
    if (!positions || !radii) {
        return false;
    }

    // Selection sampling: each site is taken with the chance that leaves exactly enough.
    for (uint64_t cell = 0, made = 0; made < particles->count; cell++) {
        double point[3];
        if (!site_at(region, &grid, cell, point) ||
            random_between(random, 0, sites--) >= wanted - (double)made) {
            continue;
        }
        radii[made].real = (float)random_between(random, region->radius[0], region->radius[1]);
        if (region->counted) {
            jitter(region, &grid, random, radii[made].real, point);
        }
        for (size_t axis = 0; axis < 3; axis++) {
            positions[3 * made + axis].real = (float)point[axis];
        }
        made++;
    }
    return true;
}
