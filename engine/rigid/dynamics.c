// A step is half a kick, a drift and half a kick, with the contacts solved after each kick, as in
// RATTLE (Andersen 1983). So flight, sliding and rolling under steady gravity are exact.
#include "dynamics.h"

#include "base/list.h"
#include "contact_solver.h"
#include "mesh_contacts.h"
#include "narrow_phase.h"

#include <stdlib.h>

static const double LONGEST_STEP = 1.0 / 240;
static const double PARTING_TIME = 0.01; // in which an overlap shrinks by a factor of e
static const double TOUCHING = 1e-3;     // m/s: a gap that this speed would close is closed
enum { MOST_STEPS_FOR_SPEED = 64, MOST_WALLS = 6 };

// The working copy of a body, or a wall.
typedef struct proxy {
    body body;
    double reach;    // the farthest that its surface could go in this step
    dvec3 low, high; // its bounds, widened by that
    double frontier; // the greatest high.x so far, in the order of the sweep
    dvec3 kept_velocity, kept_spin;
} proxy;

typedef struct stepper {
    const silt_world_desc *world;
    dvec3 gravity;
    double dt;
    proxy *proxies;
    proxy **dynamic;
    constraint *constraints;
    size_t count, dynamic_count, constraint_count, capacity;
} stepper;

static void add_proxy(stepper *s, body copy) {
    proxy *added = &s->proxies[s->count++];
    added->body = copy;
    if (s->world->dimensions == 2) {
        added->body.size.z = 0;
    }
    if (copy.inverse_mass > 0) {
        s->dynamic[s->dynamic_count++] = added;
    }
}

static void add_walls(stepper *s) {
    // These turn a plane's own y to face along +x, -x, +y, -y, +z and -z.
    static const dvec3 ROTATIONS[MOST_WALLS] = {{{0, 0, -M_PI_2}}, {{0, 0, M_PI_2}},
                                                {{0, 0, 0}},       {{0, 0, M_PI}},
                                                {{M_PI_2, 0, 0}},  {{-M_PI_2, 0, 0}}};
    const silt_world_desc *world = s->world;
    for (int side = 0; side < 2 * world->dimensions; side++) {
        int axis = side / 2;
        body wall = {.shape = GPU_SHAPE_PLANE,
                     .side = 1,
                     .restitution = world->restitution,
                     .friction = world->friction,
                     .at.rotation = from_rotation_vector(ROTATIONS[side])};
        wall.at.position.at[axis] = side % 2 ? world->max[axis] : world->min[axis];
        if (world->walls[axis] == SILT_WALL_CLOSED) {
            add_proxy(s, wall);
        }
    }
}

// Half of a box about its position that holds it, before rounding. Of a plane, only the part in the
// domain counts.
static dvec3 half_size(const stepper *s, const body *b) {
    dvec3 half = b->size;
    if (b->shape == GPU_SHAPE_PLANE || b->shape == GPU_SHAPE_MESH) {
        bool mesh = b->shape == GPU_SHAPE_MESH;
        dvec3 low = mesh ? vmul(from_floats(b->mesh->info.min), b->size)
                         : vsub(from_floats(s->world->min), b->at.position);
        dvec3 high = mesh ? vmul(from_floats(b->mesh->info.max), b->size)
                          : vsub(from_floats(s->world->max), b->at.position);
        for (int axis = 0; axis < s->world->dimensions; axis++) {
            half.at[axis] = fmax(fabs(low.at[axis]), fabs(high.at[axis]));
        }
    }
    return half;
}

static double surface_speed(const stepper *s, const body *b) {
    return length(b->velocity) + length(b->spin) * length(half_size(s, b)) + b->flow_speed;
}

// Contacts are planes, which stand in well for a shape only while a body moves less than its size.
static double next_step(const stepper *s, double left, double whole) {
    double longest = LONGEST_STEP;
    for (size_t i = 0; i < s->dynamic_count; i++) {
        const body *b = &s->dynamic[i]->body;
        double crossing = inner_radius(b, s->world->dimensions) / surface_speed(s, b);
        longest = fmin(longest, fmax(crossing / 2, whole / MOST_STEPS_FOR_SPEED));
    }
    return left / fmax(ceil(left / longest - 1e-6), 1);
}

// A body may be struck within the step, so it and the planes allow for the fastest one too.
static void set_bounds(stepper *s) {
    double farthest = 0;
    for (proxy *m = s->proxies; m < s->proxies + s->count; m++) {
        m->reach = surface_speed(s, &m->body) * s->dt;
        farthest = fmax(farthest, m->reach);
    }
    for (proxy *m = s->proxies; m < s->proxies + s->count; m++) {
        const body *b = &m->body;
        bool plane = b->shape == GPU_SHAPE_PLANE;
        if (b->inverse_mass > 0) {
            double radius = inner_radius(b, s->world->dimensions);
            m->reach = fmin(farthest, m->reach + radius) + length(s->gravity) * s->dt * s->dt +
                       0.02 * radius;
        } else if (plane) {
            m->reach = farthest;
        }
        dvec3 half = half_size(s, b);
        dvec3 x = rotate(b->at.rotation, dvec3_of(half.x, 0, 0));
        dvec3 y = rotate(b->at.rotation, dvec3_of(0, half.y, 0));
        dvec3 z = rotate(b->at.rotation, dvec3_of(0, 0, half.z));
        double margin = plane || b->side < 0 ? INFINITY : b->rounding + m->reach;
        for (int axis = 0; axis < 3; axis++) {
            double extent = fabs(x.at[axis]) + fabs(y.at[axis]) + fabs(z.at[axis]) + margin;
            m->low.at[axis] = b->at.position.at[axis] - extent;
            m->high.at[axis] = b->at.position.at[axis] + extent;
        }
    }
}

static bool constrain_pair(stepper *s, proxy *first, proxy *second) {
    for (int axis = 0; axis < 3; axis++) {
        if (first->low.at[axis] > second->high.at[axis] ||
            second->low.at[axis] > first->high.at[axis]) {
            return true;
        }
    }
    if (!array_grow(&s->constraints, &s->capacity, s->constraint_count + MOST_CONTACTS,
                    sizeof *s->constraints)) {
        return false;
    }
    body *a = &first->body;
    body *b = &second->body;
    dvec3 carried = vadd(b->velocity, cross(b->spin, vsub(a->at.position, b->at.position)));
    body_pair pair = {a, b, s->world->dimensions, first->reach + second->reach,
                      vscale(vsub(a->velocity, carried), s->dt)};
    contact contacts[MOST_CONTACTS];
    int count = find_contacts(&pair, contacts);
    for (int i = 0; i < count; i++) {
        double range = 2 * (pair.reach + fabs(contacts[i].gap));
        dvec3 flow = b->flow_speed > 0 ? flow_on_mesh(b, contacts[i].point, range) : (dvec3){0};
        s->constraints[s->constraint_count++] = constraint_at(a, b, contacts[i], flow, s->gravity);
    }
    return true;
}

static int compare_lows(const void *a, const void *b) {
    const proxy *left = *(proxy *const *)a;
    const proxy *right = *(proxy *const *)b;
    int order = (left->low.x > right->low.x) - (left->low.x < right->low.x);
    return order ? order : (left > right) - (left < right);
}

// The first dynamic body, in order, that extends as far as x.
static size_t first_reaching(const stepper *s, double x) {
    size_t first = 0;
    for (size_t end = s->dynamic_count; first < end;) {
        size_t middle = (first + end) / 2;
        if (s->dynamic[middle]->frontier < x) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

// Sorts the dynamic bodies along x, and sweeps every body over the run of them that it overlaps.
static bool find_constraints(stepper *s) {
    set_bounds(s);
    qsort(s->dynamic, s->dynamic_count, sizeof(proxy *), compare_lows);
    double frontier = -INFINITY;
    for (size_t i = 0; i < s->dynamic_count; i++) {
        s->dynamic[i]->frontier = frontier = fmax(frontier, s->dynamic[i]->high.x);
    }
    s->constraint_count = 0;
    for (proxy *b = s->proxies; b < s->proxies + s->count; b++) {
        for (size_t i = first_reaching(s, b->low.x);
             i < s->dynamic_count && s->dynamic[i]->low.x <= b->high.x; i++) {
            proxy *a = s->dynamic[i];
            if ((b->body.inverse_mass == 0 || a > b) && !constrain_pair(s, a, b)) {
                return false;
            }
        }
    }
    return true;
}

static void half_kick(stepper *s) {
    for (size_t i = 0; i < s->dynamic_count; i++) {
        body *b = &s->dynamic[i]->body;
        b->velocity = vadd(b->velocity, vscale(s->gravity, s->dt / 2));
    }
}

static void drift(stepper *s) {
    for (proxy *m = s->proxies; m < s->proxies + s->count; m++) {
        body *b = &m->body;
        b->at.position = vadd(b->at.position, vscale(b->velocity, s->dt));
        if (dot(b->spin, b->spin) > 0) {
            b->at.rotation = qmul(from_rotation_vector(vscale(b->spin, s->dt)), b->at.rotation);
        }
    }
}

static void solve(stepper *s) {
    constraints_solve(s->constraints, s->constraint_count, sqrt(s->dt / LONGEST_STEP));
}

// No gap may do more than close, which is what stops fast bodies from tunnelling.
static void approach(stepper *s) {
    for (size_t i = 0; i < s->constraint_count; i++) {
        s->constraints[i].target = -fmax(s->constraints[i].gap, 0) / s->dt;
    }
    solve(s);
    for (size_t i = 0; i < s->constraint_count; i++) {
        constraint *c = &s->constraints[i];
        c->gap += parting_speed(c) * s->dt;
    }
}

// What has met now bounces or rests. At rest the second kick needs the same impulses as the first,
// so they are the first guess.
static void rebound(stepper *s) {
    for (size_t i = 0; i < s->constraint_count; i++) {
        constraint *c = &s->constraints[i];
        bool met = c->rows[0].impulse > 0 || c->gap < TOUCHING * s->dt;
        c->target = met ? c->rebound : -INFINITY;
        constraint_double(c);
    }
    solve(s);
}

// Overlaps are undone by velocities that are then forgotten, so that nothing is thrown.
static void separate(stepper *s) {
    for (proxy *m = s->proxies; m < s->proxies + s->count; m++) {
        m->kept_velocity = m->body.velocity;
        m->kept_spin = m->body.spin;
        m->body.velocity = m->body.spin = dvec3_of(0, 0, 0);
    }
    for (size_t i = 0; i < s->constraint_count; i++) {
        constraint *c = &s->constraints[i];
        c->target = -c->gap / (c->gap < 0 ? PARTING_TIME : s->dt);
        c->flow = dvec3_of(0, 0, 0);
        c->rows[0].impulse = c->rows[1].impulse = c->rows[2].impulse = 0;
    }
    solve(s);
    drift(s);
    for (proxy *m = s->proxies; m < s->proxies + s->count; m++) {
        m->body.velocity = m->kept_velocity;
        m->body.spin = m->kept_spin;
    }
}

static void wrap(stepper *s) {
    for (int axis = 0; axis < s->world->dimensions; axis++) {
        if (s->world->walls[axis] != SILT_WALL_PERIODIC) {
            continue;
        }
        double low = s->world->min[axis];
        double width = s->world->max[axis] - low;
        for (size_t i = 0; i < s->dynamic_count; i++) {
            double *x = &s->dynamic[i]->body.at.position.at[axis];
            *x -= width * floor((*x - low) / width);
        }
    }
}

static bool step(stepper *s) {
    if (!find_constraints(s)) {
        return false;
    }
    half_kick(s);
    approach(s);
    drift(s);
    half_kick(s);
    rebound(s);
    separate(s);
    wrap(s);
    for (proxy *m = s->proxies; m < s->proxies + s->count; m++) {
        m->body.ago -= s->dt;
    }
    return true;
}

bool bodies_advance(body *const *bodies, size_t count, const silt_world_desc *world, double dt) {
    stepper s = {.world = world,
                 .gravity = from_floats(world->gravity),
                 .proxies = malloc((count + MOST_WALLS) * sizeof(proxy)),
                 .dynamic = malloc((count + MOST_WALLS) * sizeof(proxy *))};
    s.gravity.z = world->dimensions == 3 ? s.gravity.z : 0;
    bool ok = s.proxies && s.dynamic;
    if (ok) {
        for (size_t i = 0; i < count; i++) {
            add_proxy(&s, *bodies[i]);
        }
        add_walls(&s);
    }
    for (double left = dt; ok && s.dynamic_count > 0 && left > 0;) {
        s.dt = next_step(&s, left, dt);
        left -= s.dt;
        ok = step(&s);
    }
    for (size_t i = 0; ok && i < s.dynamic_count; i++) {
        const body *moved = &s.dynamic[i]->body;
        body *own = bodies[s.dynamic[i] - s.proxies];
        own->at = moved->at;
        own->velocity = moved->velocity;
        own->spin = moved->spin;
    }
    free(s.proxies);
    free(s.dynamic);
    free(s.constraints);
    return ok;
}
