#include "wave_gauge.h"

#include "base/list.h"

#include <math.h>
#include <stdlib.h>

// Each particle is a tent that falls to nothing a diameter above and below it.
void gauge_add(wave_gauge *gauge, double y, double radius, double depth, sticky_error *errors) {
    if (!array_grow(&gauge->knots, &gauge->capacity, gauge->count + 3, sizeof *gauge->knots)) {
        silt_out_of_memory(sticky_slot(errors));
        return;
    }
    double diameter = 2 * radius;
    double slope = depth / (diameter * diameter);
    gauge->diameter = gauge->count ? fmin(gauge->diameter, diameter) : diameter;
    gauge->depth += depth;
    gauge->knots[gauge->count++] = (gauge_knot){y - diameter, slope};
    gauge->knots[gauge->count++] = (gauge_knot){y, -2 * slope};
    gauge->knots[gauge->count++] = (gauge_knot){y + diameter, slope};
}

// Ties are broken, so that the sums have one order under any qsort.
static int compare_knots(const void *a, const void *b) {
    const gauge_knot *p = a;
    const gauge_knot *q = b;
    return p->y != q->y ? (p->y > q->y) - (p->y < q->y) : (p->bend > q->bend) - (p->bend < q->bend);
}

// The surface is the top of the one solid slab that fits the fullness best, in least squares. That
// slab has the largest integral of the fullness less a half, so it bridges bubbles and leaves out
// spray, and it ends where space is half full. One sweep finds it (Kadane's algorithm).
double gauge_height(wave_gauge *gauge, double dry) {
    if (gauge->count == 0) {
        return dry;
    }
    qsort(gauge->knots, gauge->count, sizeof *gauge->knots, compare_knots);
    double height = dry;
    double best = gauge->diameter / 8; // a film of one layer has twice this, and a lone drop less
    double excess = -0.5;
    double slope = 0;
    double integral = 0;
    double lowest = INFINITY; // of the integral, where a slab could start
    for (const gauge_knot *knot = gauge->knots; knot + 1 < gauge->knots + gauge->count; knot++) {
        slope += knot->bend;
        double rise = knot[1].y - knot->y;
        double next = excess + slope * rise;
        if ((excess > 0) != (next > 0)) {
            double to_crossing = -excess / slope;
            double at_crossing = integral + excess * to_crossing / 2;
            if (next > 0) {
                lowest = fmin(lowest, at_crossing);
            } else if (at_crossing - lowest > best) {
                best = at_crossing - lowest;
                height = knot->y + to_crossing;
            }
        }
        integral += (excess + next) / 2 * rise;
        excess = next;
    }
    return height;
}

void gauge_free(wave_gauge *gauge) {
    free(gauge->knots);
}
