// The kernel is a cubic B-spline along each axis, as in the material point method. With its knots a
// diameter apart, its weights over a lattice of touching particles sum to one everywhere, and give
// back any linear field exactly.
#include "smoothing.h"

#include <math.h>

static double cubic_spline(double u) {
    double outer = fmax(2 - fabs(u), 0);
    double inner = fmax(1 - fabs(u), 0);
    return (outer * outer * outer - 4 * inner * inner * inner) / 6;
}

double smoothing_reach(double probe_radius, double particle_radius) {
    return fmax(probe_radius, 4 * particle_radius);
}

// Periodic walls repeat the particle. Closed ones are two mirrors, which repeat it and its
// reflection. Knots a width apart already make the sum even, so two images each way are enough.
double smoothing_weight(const silt_world_desc *domain, int axis, double at, double from,
                        double reach) {
    double knot = reach / 2;
    if (domain->walls[axis] == SILT_WALL_OPEN) {
        return cubic_spline((at - from) / knot) / knot;
    }
    bool mirrors = domain->walls[axis] == SILT_WALL_CLOSED;
    double width = (double)domain->max[axis] - domain->min[axis];
    double period = mirrors ? 2 * width : width;
    double reflection = 2.0 * domain->min[axis] - from;
    double sum = 0;
    knot = fmin(knot, width);
    for (int image = -2; image <= 2; image++) {
        double x = at + image * period;
        sum += cubic_spline((x - from) / knot);
        sum += mirrors ? cubic_spline((x - reflection) / knot) : 0;
    }
    return sum / knot;
}
