// A particle spreads the volume of its cube through a kernel that has the weighted mean and
// covariance of its neighbourhood. So the kernel is a disc in a sheet and a rod in a stream.
//
// Yu and Turk clamp the covariance's axes and then scale it to a fixed size, which shrinks thick
// bodies and swells thin ones. Here the cube's own covariance is added instead. A kernel is then as
// thick as the liquid whose middle it has moved to, which keeps the volume.
#include "volume_fraction.h"

#include "base/allocate.h"
#include "base/vector.h"

static const double cube_variance = 1.0 / 3; // of a side of 2
// The kernel is (1 - q^2)^2 within three standard deviations. This is its integral, over the square
// root of the covariance's determinant.
static const double kernel_integral = 27 * 32 * M_PI / 105;
// A neighbourhood's fill is its volume over that of its kernel: about 1 in a liquid at rest.
static const double spray_fill = 0.35;
static const double liquid_fill = 0.6;
static const double most_fill = 2;
static const float least_peak = 0.7F; // of the field at a particle

typedef struct ellipsoid {
    dvec3 centre;
    dvec3 covariance[3];
    double volume;
} ellipsoid;

static double determinant(const dvec3 rows[3]) {
    return dot(rows[0], cross(rows[1], rows[2]));
}

// The weights are Yu and Turk's, times the volumes. The centre is from the particle's own.
static ellipsoid neighborhood_of(particle_cells *cells, const cell_particle *own) {
    particle_cells_visit(cells, own->x);
    float total = 0;
    float sums[3] = {0};
    float squares[3] = {0};
    float products[3] = {0}; // of the other two axes
    for (int row = 0; row < CELLS_ROWS; row++) {
        for (const cell_particle *p = cells->begin[row]; p < cells->end[row]; p++) {
            const float d[3] = {p->x[0] - own->x[0], p->x[1] - own->x[1], p->x[2] - own->x[2]};
            float share = (d[0] * d[0] + d[1] * d[1] + d[2] * d[2]) / (CELLS_REACH * CELLS_REACH);
            if (share < 1) {
                float weight = p->volume * (1 - share * sqrtf(share));
                total += weight;
                sums[0] += weight * d[0];
                sums[1] += weight * d[1];
                sums[2] += weight * d[2];
                squares[0] += weight * d[0] * d[0];
                squares[1] += weight * d[1] * d[1];
                squares[2] += weight * d[2] * d[2];
                products[0] += weight * d[1] * d[2];
                products[1] += weight * d[0] * d[2];
                products[2] += weight * d[0] * d[1];
            }
        }
    }
    ellipsoid found = {.centre = vscale(from_floats(sums), 1.0 / total), .volume = total};
    for (int a = 0; a < 3; a++) {
        for (int b = 0; b < 3; b++) {
            found.covariance[a].at[b] = (a == b ? squares[a] : products[3 - a - b]) / total -
                                        found.centre.at[a] * found.centre.at[b];
        }
    }
    return found;
}

// From the particle's own cube at 0, to its whole neighbourhood at 1.
static ellipsoid spread_over(const ellipsoid *near, const cell_particle *own, double share) {
    ellipsoid kernel = {vadd(from_floats(own->x), vscale(near->centre, share)),
                        .volume = own->volume};
    for (int axis = 0; axis < 3; axis++) {
        kernel.covariance[axis] =
            vadd(vscale(near->covariance[axis], share), vscale(AXES[axis], cube_variance));
    }
    return kernel;
}

static double peak_of(const ellipsoid *kernel) {
    return kernel->volume / (kernel_integral * sqrt(determinant(kernel->covariance)));
}

// Spray would spread into a mist too thin to show, so it stays as drops. Particles that overlap
// count for less, as they do by their density in the paper.
static ellipsoid kernel_of(particle_cells *cells, const cell_particle *own) {
    ellipsoid near = neighborhood_of(cells, own);
    ellipsoid kernel = spread_over(&near, own, 1);
    double fill = peak_of(&kernel) * near.volume / own->volume;
    if (fill < liquid_fill) {
        double share = fmax(fill - spray_fill, 0) / (liquid_fill - spray_fill);
        kernel = spread_over(&near, own, share * share);
    }
    kernel.volume *= fill > most_fill ? most_fill / fill : 1;
    return kernel;
}

// At an offset d from the centre, q^2 is d . form d.
typedef struct footprint {
    float form[3][3];
    float peak;
    dvec3 centre;
    int32_t low[3], high[3];
} footprint;

static void add_to_row(float *restrict values, float first, float a, float b, float c, float peak) {
    for (int i = 0; i < VOXEL_SIDE; i++) {
        float x = first + (float)i;
        float u = c - x * (b + a * x);
        u += fabsf(u); // twice its positive part, in a form that compilers vectorise
        values[i] += peak / 4 * u * u;
    }
}

static bool add_to_block(voxels *field, const footprint *print, const int32_t origin[3]) {
    const float(*form)[3] = print->form;
    float from[3];
    int first[3];
    int last[3];
    for (int axis = 0; axis < 3; axis++) {
        from[axis] = (float)(origin[axis] - print->centre.at[axis]);
        first[axis] = print->low[axis] > origin[axis] ? print->low[axis] - origin[axis] : 0;
        last[axis] = print->high[axis] - origin[axis];
        last[axis] = last[axis] < VOXEL_SIDE ? last[axis] : VOXEL_SIDE - 1;
    }
    voxel_block *block = voxels_block(field, origin, true);
    for (int k = first[2]; block && k <= last[2]; k++) {
        float z = from[2] + (float)k;
        for (int j = first[1]; j <= last[1]; j++) {
            float y = from[1] + (float)j;
            float b = 2 * (form[0][1] * y + form[0][2] * z);
            float c = 1 - y * (form[1][1] * y + 2 * form[1][2] * z) - form[2][2] * z * z;
            add_to_row(&block->values[voxel_index((const int32_t[3]){0, j, k})], from[0],
                       form[0][0], b, c, print->peak);
        }
    }
    return block != NULL;
}

static bool splat(voxels *field, const ellipsoid *kernel) {
    const dvec3 *rows = kernel->covariance;
    footprint print = {.peak = (float)peak_of(kernel), .centre = kernel->centre};
    double scale = 1 / (9 * determinant(rows));
    for (int axis = 0; axis < 3; axis++) {
        to_floats(vscale(cross(rows[(axis + 1) % 3], rows[(axis + 2) % 3]), scale),
                  print.form[axis]);
        double reach = 3 * sqrt(rows[axis].at[axis]);
        print.low[axis] = (int32_t)ceil(kernel->centre.at[axis] - reach);
        print.high[axis] = (int32_t)floor(kernel->centre.at[axis] + reach);
    }
    bool added = true;
    int32_t at[3];
    for (at[2] = print.low[2] & -VOXEL_SIDE; at[2] <= print.high[2]; at[2] += VOXEL_SIDE) {
        for (at[1] = print.low[1] & -VOXEL_SIDE; at[1] <= print.high[1]; at[1] += VOXEL_SIDE) {
            for (at[0] = print.low[0] & -VOXEL_SIDE; at[0] <= print.high[0]; at[0] += VOXEL_SIDE) {
                added = added && add_to_block(field, &print, at);
            }
        }
    }
    return added;
}

static float value_between_nodes(voxels *field, const float x[3]) {
    float value = 0;
    for (int corner = 0; corner < 8; corner++) {
        int32_t node[3];
        float weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            node[axis] = (int32_t)floorf(x[axis]) + (corner >> axis & 1);
            weight *= 1 - fabsf(x[axis] - (float)node[axis]);
        }
        value += weight * voxels_value(field, node);
    }
    return value;
}

typedef struct smoothed {
    float x[3];
    float shortfall; // of the field there
} smoothed;

// No particle may vanish. Where the field at one is too low to show, a round kernel makes it up.
static bool top_up(voxels *field, smoothed *centres, size_t count) {
    for (size_t i = 0; i < count; i++) {
        centres[i].shortfall = least_peak - value_between_nodes(field, centres[i].x);
    }
    bool added = true;
    for (size_t i = 0; added && i < count; i++) {
        if (centres[i].shortfall > 0) {
            ellipsoid drop = {.centre = from_floats(centres[i].x), .volume = 1};
            for (int axis = 0; axis < 3; axis++) {
                drop.covariance[axis].at[axis] = cube_variance;
            }
            drop.volume = centres[i].shortfall / peak_of(&drop);
            added = splat(field, &drop);
        }
    }
    return added;
}

bool volume_fraction_splat(particle_cells *cells, voxels *field) {
    smoothed *centres = allocate_or_fail(cells->count, sizeof *centres, NULL);
    bool added = centres != NULL;
    for (size_t i = 0; added && i < cells->count; i++) {
        ellipsoid kernel = kernel_of(cells, &cells->particles[i]);
        to_floats(kernel.centre, centres[i].x);
        added = splat(field, &kernel);
    }
    added = added && top_up(field, centres, cells->count);
    free(centres);
    return added;
}
