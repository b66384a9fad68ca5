#include "placement.h"

#include "engine/mesh/triangle_mesh.h"

// The nth point in the unit cube of an additive sequence of low discrepancy.
static dvec3 scattered(uint32_t n) {
    return dvec3_of(fraction(0.5 + n * (sqrt(5) - 1) / 2), fraction(0.5 + n * M_SQRT2),
                    fraction(0.5 + n * sqrt(3)));
}

// The nth point in a disc of radius 1, or in 2D on a line.
static void scattered_in_disc(uint32_t n, int dimensions, double point[2]) {
    dvec3 u = scattered(n);
    point[0] = dimensions == 2 ? 2 * u.x - 1 : sqrt(u.y) * cos(2 * M_PI * u.x);
    point[1] = dimensions == 2 ? 0 : sqrt(u.y) * sin(2 * M_PI * u.x);
}

// A fan adds its widest angle to its widest offset, which random births seldom do. At this share of
// the angle it is never more than about 1.2 times as wide as they are.
static const double FAN = 0.85;

// Particles stray outwards, by more the further from the middle they are born, so that their paths
// do not cross. Directions are evenly spread within `angle`, as silt_within in birth.glsl has them.
static dvec3 heading_of(const opening *from, const silt_emitter_desc *desc, const site *at,
                        uint32_t n) {
    double angle = desc->shape == SILT_EMIT_POINT ? M_PI : desc->angle * M_PI / 180;
    if (angle == 0) {
        return at->heading;
    }
    double stray[2];
    dvec3 across[2];
    scattered_in_disc(n, from->dimensions, stray);
    axes_across(at->heading, from->dimensions, across);
    dvec3 side = vadd(vscale(across[0], stray[0]), vscale(across[1], stray[1]));
    double share = length(side);
    if (length(from->flow) > 0 && from->sites.count > 1) {
        for (int k = 0; k < 2; k++) {
            stray[k] = (dot(at->offset, from->across[k]) + stray[k] * from->pitch / 2) /
                       from->half_width[k];
        }
        dvec3 outward = vadd(vscale(from->across[0], stray[0]), vscale(from->across[1], stray[1]));
        outward = reject(outward, at->heading);
        side = length(outward) > 1e-6 ? outward : side;
        share = desc->shape == SILT_EMIT_BOX ? fmax(fabs(stray[0]), fabs(stray[1]))
                                             : fmin(hypot(stray[0], stray[1]), 1);
        share *= FAN;
    }
    double turn = from->dimensions == 2 ? angle * share : 2 * asin(sin(angle / 2) * share);
    return vadd(vscale(at->heading, cos(turn)), vscale(normalize(side), sin(turn)));
}

static gpu_birth_place place_of(dvec3 position, dvec3 heading, double speed_share) {
    gpu_birth_place place = {.speed_share = (float)speed_share};
    to_floats(position, place.position);
    to_floats(heading, place.heading);
    return place;
}

// With one site, speeds can differ only from one birth to the next.
static double speed_share_of(const opening *from, const site *at, uint32_t n) {
    return from->sites.count > 1 ? at->speed_share : scattered(n).z;
}

// A full jet that gravity speeds up keeps its density by narrowing: continuity gives it an inward
// velocity of g / ((D - 1) v) for each metre from its axis. A liquid without tension cannot draw
// itself in, so it is born with a part of that. The whole would leave it under pressure at the
// opening. Nor may it close so fast that it has time to rebound. Returns that velocity over v.
static double narrowing(const opening *from, const silt_emitter_desc *desc, jet_fall fall) {
    static const double part = 0.6, steepest = 0.2, closings = 1.5;
    double pull = dot(fall.gravity, from->flow);
    if (from->guide_time == 0 || desc->angle > 0 || pull <= 0) {
        return 0;
    }
    double v = from->speed;
    double g = length(fall.gravity);
    double sinking = v * pull / g;
    double time = 2 * fall.height / (sinking + sqrt(sinking * sinking + 2 * g * fall.height));
    double rate = fmin(part * pull / ((from->dimensions - 1) * v), closings / time);
    double fullness = desc->shape == SILT_EMIT_NOZZLE ? 1 : desc->rate / from->max_rate;
    return fmax(1 - 10 * fabs(fullness - 1), 0) *
           fmin(rate / v, steepest / fmax(from->half_width[0], from->half_width[1]));
}

void place_stream(const opening *from, const silt_emitter_desc *desc, jet_fall fall,
                  uint32_t serial, uint32_t count, gpu_birth_place *places) {
    // Rows that are too full would be pressed only end to end, so their particles leave the line.
    double excess = desc->rate > from->max_rate ? fmin(2 - 2 * from->max_rate / desc->rate, 1) : 0;
    double inward = narrowing(from, desc, fall);
    for (uint32_t k = 0; k < count; k++) {
        uint32_t n = serial + k;
        const site *at = &from->sites.items[n % from->sites.count];
        uint32_t own = n / (uint32_t)from->sites.count + 1000 * (n % (uint32_t)from->sites.count);
        dvec3 position = at->position;
        if (excess > 0) {
            dvec3 u = scattered(own);
            dvec3 along = length(from->flow) > 0 ? from->flow : at->heading;
            dvec3 across[2];
            axes_across(along, from->dimensions, across);
            dvec3 shift = vscale(along, (2 * u.z - 1) * at->depth);
            for (int axis = 0; axis < from->dimensions - 1; axis++) {
                shift = vadd(shift, vscale(across[axis], (u.at[axis] - 0.5) * from->pitch));
            }
            position = vadd(position, vscale(shift, excess));
        }
        dvec3 heading = vsub(heading_of(from, desc, at, own), vscale(at->offset, inward));
        places[k] = place_of(position, heading, speed_share_of(from, at, own));
        places[k].triangle = at->triangle;
    }
}

// A cubic lattice in a box or a ball.
typedef struct block {
    bool round;
    double size[3], pitch;
    int64_t cells[3];
} block;

static bool block_point(const block *in, int64_t cell, dvec3 *point) {
    for (int axis = 0; axis < 3; axis++) {
        double cells = (double)in->cells[axis];
        point->at[axis] =
            ((double)(cell % in->cells[axis]) + 0.5 - cells / 2) * in->size[axis] / cells;
        cell /= in->cells[axis];
    }
    return !in->round || length(*point) <= in->size[0] / 2;
}

// Divides it into cells, and counts those that are within it.
static int64_t divide_block(block *in) {
    int64_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        in->cells[axis] = (int64_t)fmax(in->size[axis] / in->pitch * (1 + 1e-6), 1);
        cells *= in->cells[axis];
    }
    int64_t within = in->round ? 0 : cells;
    for (int64_t cell = 0; in->round && cell < cells; cell++) {
        dvec3 point;
        within += block_point(in, cell, &point);
    }
    return within;
}

// The widest lattice that has room for them all. A shape that is too small for that grows.
static void fill_block(const opening *from, const silt_emitter_desc *desc, uint32_t serial,
                       uint32_t count, gpu_birth_place *places) {
    block in = {.round = desc->shape != SILT_EMIT_BOX, .pitch = from->pitch};
    for (int axis = 0; axis < from->dimensions; axis++) {
        in.size[axis] = !in.round                         ? desc->extent[axis]
                        : desc->shape == SILT_EMIT_SPHERE ? 2.0 * desc->radius
                                                          : 0;
        in.pitch = fmax(in.pitch, in.size[axis]);
    }
    int64_t room = 0;
    while ((room = divide_block(&in)) < count) {
        for (int axis = 0; in.pitch == from->pitch && axis < from->dimensions; axis++) {
            in.size[axis] = (double)(in.cells[axis] + 1) * in.pitch;
        }
        in.pitch = fmax(0.97 * in.pitch, from->pitch);
    }
    int64_t made = 0;
    for (int64_t cell = 0, passed = 0; made < count; cell++) {
        site at = {.heading = normalize(from_floats(desc->direction))};
        if (!block_point(&in, cell, &at.position) || 2 * ++passed * count < (2 * made + 1) * room) {
            continue;
        }
        // The foremost are fastest, so that none runs into another.
        double reach = 0;
        for (int axis = 0; axis < 3; axis++) {
            reach += fabs(at.heading.at[axis]) * in.size[axis];
        }
        double share =
            in.round ? pow(2 * length(at.position) / fmax(in.size[0], in.pitch), from->dimensions)
                     : 0.5 + dot(at.position, at.heading) / fmax(reach, in.pitch);
        at.offset = reject(at.position, from->flow);
        dvec3 heading = in.round && length(at.position) > 0
                            ? normalize(at.position)
                            : heading_of(from, desc, &at, serial + (uint32_t)made);
        places[made++] = place_of(at.position, heading, share);
    }
}

void place_burst(const opening *from, const silt_emitter_desc *desc, uint32_t serial,
                 uint32_t count, gpu_birth_place *places) {
    if (desc->shape != SILT_EMIT_CONE && desc->shape != SILT_EMIT_MESH) {
        fill_block(from, desc, serial, count, places);
        return;
    }
    // A surface has no volume, so layers are stacked in front of it.
    for (uint32_t k = 0; k < count; k++) {
        const site *at = &from->sites.items[(serial + k) % from->sites.count];
        size_t layer = k / from->sites.count;
        dvec3 ahead = length(from->flow) > 0 ? from->flow : at->heading;
        places[k] = place_of(vadd(at->position, vscale(ahead, (double)layer * from->pitch)),
                             heading_of(from, desc, at, serial + k),
                             count > from->sites.count ? (k + 0.5) / count
                                                       : speed_share_of(from, at, serial + k));
        places[k].triangle = at->triangle;
    }
}

// Its position becomes two weights and a height, and its heading is along the axes of silt_axes_of.
void attach_place(const silt_emitter_desc *desc, gpu_birth_place *place) {
    const gpu_corner *corners = &desc->mesh->corners[3 * (size_t)place->triangle];
    bool flat = desc->mesh->info.dimensions == 2;
    dvec3 scale = from_floats(desc->extent);
    dvec3 a = vmul(scale, from_floats(corners[0].position));
    dvec3 ab = vsub(vmul(scale, from_floats(corners[1].position)), a);
    dvec3 ac = flat ? AXES[2] : vsub(vmul(scale, from_floats(corners[2].position)), a);
    dvec3 ap = vsub(from_floats(place->position), a);
    dvec3 normal = normalize(cross(ab, ac));
    double area = length(cross(ab, ac));
    to_floats(dvec3_of(dot(cross(ap, ac), normal) / area, dot(cross(ab, ap), normal) / area,
                       dot(ap, normal)),
              place->position);
    dvec3 heading = from_floats(place->heading);
    dvec3 along = normalize(ab);
    to_floats(
        dvec3_of(dot(heading, along), dot(heading, cross(normal, along)), dot(heading, normal)),
        place->heading);
}
