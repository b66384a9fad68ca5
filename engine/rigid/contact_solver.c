#include "contact_solver.h"

static const double RESTITUTION = 0.2;
static const double FRICTION = 0.5;
static const double LEAST_BOUNCE = 0.1; // m/s

// Sweeps end when none changes a speed by more than SETTLED. What is left undone carries over in
// the velocities, so a short step may stop sooner, once the changes are SMALL.
static const double SETTLED = 1e-7; // m/s
static const double SMALL = 1e-3;   // m/s
enum { MOST_SWEEPS = 100 };

static contact_row row_along(const body *a, const body *b, dvec3 point, dvec3 direction) {
    contact_row row = {.direction = direction,
                       .lever_a = cross(vsub(point, a->at.position), direction),
                       .lever_b = cross(vsub(point, b->at.position), direction)};
    row.spin_a = body_spin_from(a, row.lever_a);
    row.spin_b = body_spin_from(b, row.lever_b);
    row.mass = 1 / (a->inverse_mass + b->inverse_mass + dot(row.lever_a, row.spin_a) +
                    dot(row.lever_b, row.spin_b));
    return row;
}

// The restitution or friction of a pair. What is not dynamic has the last word.
static double mix(double a, double b, bool both_dynamic, double fallback) {
    if (b >= 0) {
        return both_dynamic && a >= 0 ? (a + b) / 2 : b;
    }
    return a >= 0 ? a : fallback;
}

static double speed_along(const constraint *c, const contact_row *row) {
    return dot(row->direction, vsub(vsub(c->a->velocity, c->b->velocity), c->flow)) +
           dot(row->lever_a, c->a->spin) - dot(row->lever_b, c->b->spin);
}

double parting_speed(const constraint *c) {
    return speed_along(c, &c->rows[0]);
}

constraint constraint_at(body *a, body *b, contact touch, dvec3 flow, dvec3 gravity) {
    bool both_dynamic = b->inverse_mass > 0;
    dvec3 n = touch.normal;
    dvec3 along = normalize(cross(n, fabs(n.z) < 0.7 ? dvec3_of(0, 0, 1) : dvec3_of(1, 0, 0)));
    constraint c = {.a = a,
                    .b = b,
                    .rows = {row_along(a, b, touch.point, n), row_along(a, b, touch.point, along),
                             row_along(a, b, touch.point, cross(n, along))},
                    .flow = flow,
                    .gap = touch.gap,
                    .friction = mix(a->friction, b->friction, both_dynamic, FRICTION)};
    // With one mass for both tangents, friction is straight against the slip.
    c.rows[1].mass = c.rows[2].mass = fmin(c.rows[1].mass, c.rows[2].mass);

    // They meet at u^2 = v^2 + 2 g gap. A pair that was parting may close at e times that speed, or
    // several impacts at once could make energy (Moreau 1988).
    double closing = -parting_speed(&c);
    double fall = both_dynamic ? 0 : -2 * dot(gravity, n) * fmax(touch.gap, 0);
    double impact = copysign(sqrt(fmax(closing * closing + fall, 0)), closing);
    if (fabs(impact) > LEAST_BOUNCE) {
        c.rebound = impact * mix(a->restitution, b->restitution, both_dynamic, RESTITUTION);
    }
    return c;
}

static void give(constraint *c, contact_row *row, double impulse) {
    if (impulse == 0) {
        return;
    }
    row->impulse += impulse;
    c->a->velocity = vadd(c->a->velocity, vscale(row->direction, impulse * c->a->inverse_mass));
    c->b->velocity = vsub(c->b->velocity, vscale(row->direction, impulse * c->b->inverse_mass));
    c->a->spin = vadd(c->a->spin, vscale(row->spin_a, impulse));
    c->b->spin = vsub(c->b->spin, vscale(row->spin_b, impulse));
}

void constraint_double(constraint *c) {
    for (contact_row *row = c->rows; row < c->rows + 3; row++) {
        give(c, row, row->impulse);
    }
}

// A contact can only push, and its friction stays within Coulomb's cone.
static void satisfy(constraint *c) {
    contact_row *normal = &c->rows[0];
    double push = normal->mass * (c->target - parting_speed(c));
    normal->change = push > -normal->impulse ? push : -normal->impulse;
    give(c, normal, normal->change);

    contact_row *tangents = &c->rows[1];
    double limit = c->friction * normal->impulse;
    double grip[2] = {0, 0};
    for (int k = 0; k < 2 && limit > 0; k++) {
        grip[k] = tangents[k].impulse - tangents[k].mass * speed_along(c, &tangents[k]);
    }
    double needed = sqrt(grip[0] * grip[0] + grip[1] * grip[1]);
    double share = needed > limit ? limit / needed : 1;
    for (int k = 0; k < 2; k++) {
        tangents[k].change = share * grip[k] - tangents[k].impulse;
        give(c, &tangents[k], tangents[k].change);
    }
}

// Sweeps alone are too slow to hold a stack still. So between them, carry on the way that they are
// going, as conjugate gradients do (Silcowitz-Hansen, Niebe and Erleben 2010).
static void extrapolate(constraint *c, double beta) {
    for (contact_row *row = c->rows; row < c->rows + 3; row++) {
        give(c, row, beta * row->trend);
        row->trend = beta * row->trend + row->change;
    }
}

void constraints_solve(constraint *constraints, size_t count, double effort) {
    double last = 0;
    for (int sweep = 1; count > 0; sweep++) {
        double energy = 0; // the sum of change^2 / mass
        bool done = true;
        double enough = sweep < effort * MOST_SWEEPS ? SETTLED : SMALL;
        for (constraint *c = constraints; c < constraints + count; c++) {
            satisfy(c);
            for (const contact_row *row = c->rows; row < c->rows + 3; row++) {
                energy += row->change * row->change / row->mass;
                done = done && fabs(row->change) < enough * row->mass;
            }
        }
        if (done || sweep == MOST_SWEEPS) {
            return;
        }
        for (size_t i = 0; i < count; i++) {
            extrapolate(&constraints[i], energy < last ? energy / last : 0);
        }
        last = energy;
    }
}
