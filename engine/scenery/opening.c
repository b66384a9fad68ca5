#include "opening.h"

#include "cross_section.h"
#include "surface_sites.h"

// An opening of more cells than the first has its sites further apart, if its rate allows that.
static const double USUAL_SITES = 0x1p14, MOST_SITES = 0x1p20;

// A kernel's sum over a staggered lattice is up to 0.6% more than over a cubic one, and that would
// be a large pressure. So a liquid's sites are this much further apart.
static const double SLACK = 1.005;

// In pitches: about as far as a liquid's particles feel one another.
static const double GUIDED_LENGTH = 2.5;

double nozzle_area(const silt_emitter_desc *desc, int dimensions) {
    return desc->radius * (dimensions == 2 ? 2 : M_PI * desc->radius);
}

// Grains may not overlap, so each has room for the largest. A liquid fills just its volume.
static double nozzle_pitch(const silt_emitter_desc *desc, int dimensions, bool liquid) {
    double a = desc->particle_radius[0];
    double b = desc->particle_radius[1];
    return !liquid           ? 2 * b
           : dimensions == 2 ? 2 * sqrt((a * a + a * b + b * b) / 3)
                             : 2 * cbrt((a + b) * (a * a + b * b) / 4);
}

// A nozzle's N sites are drawn together until they fill just its area A, to s = (A / N)^(1/(D-1))
// pitches apart, so that their rows are at rest density with s^(1-D) pitches between particles.
// Sites take turns as the squares of a chessboard do. Neighbours are then sqrt(s^2 + s^(2-2D) / 4)
// pitches apart, which is never less than one.
static bool lay_nozzle(opening *made, const silt_emitter_desc *desc, silt_error *error) {
    int dimensions = made->dimensions;
    made->pitch = nozzle_pitch(desc, dimensions, made->liquid);
    made->flow = normalize(from_floats(desc->direction));
    made->speed = made->full.launch = desc->speed[0];
    made->max_rate = desc->flow / pow(made->pitch, dimensions);
    cross_section section = cross_section_of(desc, dimensions, made->flow, made->pitch);
    if (section.area > MOST_SITES) {
        return silt_fail(error, SILT_ERROR_LIMIT,
                         "a nozzle of radius %g m has room for %.3g particles side by side, and "
                         "the limit is %.0f; use larger particles",
                         desc->radius, section.area, MOST_SITES);
    }
    if (!cross_section_sites(&section, &made->sites)) {
        return silt_out_of_memory(error);
    }
    double spacing = pow(section.area / (double)made->sites.count, 1.0 / (dimensions - 1)) *
                     (made->liquid ? SLACK : 1);
    for (size_t k = 0; k < made->sites.count; k++) {
        site *at = &made->sites.items[k];
        at->position = at->offset = vscale(at->offset, spacing);
        at->phase = abs(at->index[0] + at->index[1]) % 2;
        made->first_layer += at->phase == 0;
    }
    memcpy(made->across, section.across, sizeof made->across);
    return true;
}

// What takes particles away from the emitter besides their `speed`, in its space as it starts.
typedef struct carriage {
    dvec3 drift;
    dvec3 fall; // the mean velocity of a fall from rest through one pitch
} carriage;

static carriage carriage_of(const opening *made, const silt_emitter_desc *desc,
                            const trajectory *path) {
    trajectory described = {.motion = path->motion,
                            .position = path->position,
                            .rotation = path->rotation,
                            .dimensions = path->dimensions};
    quaternion back = conjugate(trajectory_at(&described, 0).rotation);
    dvec3 own;
    dvec3 spin;
    trajectory_start_velocity(path, &own, &spin);
    dvec3 drift =
        vadd(from_floats(desc->velocity), vscale(own, desc->local ? 0 : desc->inherit - 1));
    dvec3 fall = vscale(normalize(made->gravity), sqrt(length(made->gravity) * made->pitch / 2));
    return (carriage){rotate(back, drift), rotate(back, fall)};
}

// How many sites it may have, if particles leave each at this speed.
static double sites_allowed(const opening *made, const silt_emitter_desc *desc, double speed) {
    double needed = speed > 0 ? desc->rate * made->pitch / speed : 0;
    for (size_t i = 0; i < desc->burst_count; i++) {
        needed = fmax(needed, desc->bursts[i].count);
    }
    return fmin(fmax(4 * needed, USUAL_SITES), MOST_SITES);
}

static cross_section section_along(const opening *made, const silt_emitter_desc *desc,
                                   dvec3 velocity, double pitch) {
    dvec3 flow = normalize(length(velocity) > 0 ? velocity : from_floats(desc->direction));
    return cross_section_of(desc, made->dimensions, flow, pitch);
}

// All of its particles leave with this velocity, through a shape that is not a mesh.
static bool lay_through(opening *made, const silt_emitter_desc *desc, dvec3 velocity) {
    cross_section section = section_along(made, desc, velocity, made->pitch);
    made->speed = length(velocity);
    made->max_rate = fmin(section.area, MOST_SITES) * made->speed / made->pitch;
    while (section.area > sites_allowed(made, desc, length(velocity))) {
        section = section_along(made, desc, velocity, 1.05 * section.pitch);
    }
    made->flow = section.flow;
    memcpy(made->across, section.across, sizeof made->across);
    bool ok = cross_section_sites(&section, &made->sites);
    for (size_t k = 0; k < made->sites.count; k++) {
        made->sites.items[k].position = vscale(made->sites.items[k].position, SLACK);
    }
    return ok;
}

// Its particles leave a surface with this velocity, or if that is zero, along their headings.
static bool lay_on_surface(opening *made, const silt_emitter_desc *desc, carriage carried,
                           dvec3 velocity) {
    int dimensions = made->dimensions;
    double speed = length(velocity) > 0 ? length(velocity) : desc->speed[0];
    double cells = surface_area(desc, dimensions) / pow(made->pitch, dimensions - 1);
    double thinning = fmax(cells / sites_allowed(made, desc, speed), 1);
    made->flow = normalize(velocity);
    if (!surface_sites(desc, dimensions, made->flow,
                       SLACK * made->pitch * pow(thinning, 1.0 / (dimensions - 1)), &made->sites)) {
        return false;
    }
    if (length(velocity) == 0) {
        speed = made->sites.count ? INFINITY : 0;
        for (size_t k = 0; k < made->sites.count; k++) {
            speed = fmin(speed, desc->speed[0] + dot(carried.drift, made->sites.items[k].heading));
        }
    }
    double room = fmin((double)made->sites.count * thinning, fmin(fmax(cells, 1), MOST_SITES));
    made->speed = fmax(speed, 0);
    made->max_rate = room * made->speed / made->pitch;
    return true;
}

// Of its particles' own velocity, gravity and a way out through its surface, it takes the one that
// carries most.
static bool lay_best(opening *made, const silt_emitter_desc *desc, const trajectory *path) {
    enum { MOVING, FALLING, OUTWARD };
    carriage carried = carriage_of(made, desc, path);
    bool mesh = desc->shape == SILT_EMIT_MESH;
    bool ball = desc->shape == SILT_EMIT_SPHERE;
    bool aimed = desc->shape == SILT_EMIT_CONE || desc->shape == SILT_EMIT_BOX;
    dvec3 aim = normalize(from_floats(desc->direction));
    dvec3 velocities[3] = {vadd(carried.drift, vscale(aim, aimed ? desc->speed[0] : 0)),
                           carried.fall};
    if (desc->shape == SILT_EMIT_POINT) {
        velocities[MOVING] = vscale(aim, fmax(desc->speed[0], length(carried.drift)));
    }
    const opening blank = *made;
    for (int way = MOVING; way <= (mesh || ball ? OUTWARD : FALLING); way++) {
        if (length(velocities[way]) == 0 && way != OUTWARD && (mesh || way == FALLING)) {
            continue;
        }
        opening tried = blank;
        tried.full.launch = way == FALLING ? 0 : desc->speed[0];
        bool ok = mesh || way == OUTWARD ? lay_on_surface(&tried, desc, carried, velocities[way])
                                         : lay_through(&tried, desc, velocities[way]);
        if (ok && (made->sites.count == 0 || tried.max_rate > made->max_rate)) {
            opening_free(made);
            *made = tried;
        } else {
            opening_free(&tried);
        }
        if (!ok) {
            return false;
        }
    }
    return true;
}

// A flat mesh is an opening like any other: its sites all head one way.
static void measure_across(opening *made, bool mesh) {
    site *sites = made->sites.items;
    size_t count = made->sites.count;
    bool flat = mesh && length(made->flow) == 0;
    dvec3 middle = {0};
    for (size_t k = 0; mesh && k < count; k++) {
        flat &= dot(sites[k].heading, sites[0].heading) > 0.9999;
        middle = vadd(middle, vscale(sites[k].position, 1 / (double)count));
    }
    made->flow = flat ? sites[0].heading : made->flow;
    if (mesh && length(made->flow) > 0) {
        axes_across(made->flow, made->dimensions, made->across);
    }
    for (size_t k = 0; k < count; k++) {
        if (mesh) {
            sites[k].offset = reject(vsub(sites[k].position, middle), made->flow);
        }
        for (int axis = 0; axis < 2; axis++) {
            double edge = fabs(dot(sites[k].offset, made->across[axis])) + made->pitch / 2;
            made->half_width[axis] = fmax(made->half_width[axis], edge);
        }
    }
}

// By then even a slow one may have fallen as far as it is guided.
static double guide_time_of(const opening *made) {
    double reach = GUIDED_LENGTH * made->pitch;
    return reach / fmax(made->speed, sqrt(length(made->gravity) * reach / 2));
}

static void choose_guide(opening *made, const silt_emitter_desc *desc) {
    if (!made->liquid || length(made->flow) == 0 || made->speed == 0 ||
        desc->shape == SILT_EMIT_POINT) {
        return;
    }
    double widest = 0;
    for (size_t k = 0; k < made->sites.count; k++) {
        widest =
            fmax(widest, acos(fmin(fmax(dot(made->sites.items[k].heading, made->flow), -1), 1)));
    }
    double cosine = cos(fmin(widest + desc->angle * M_PI / 180, M_PI));
    made->guide_speed = cosine * desc->speed[cosine < 0];
    made->guide_time = guide_time_of(made);
    made->full.is_guided = true;
}

// A pipe ends square to its flow, and runs nearly full.
static bool is_like_pipe(const opening *made, const silt_emitter_desc *desc) {
    dvec3 aim = normalize(from_floats(desc->direction));
    bool square =
        desc->shape == SILT_EMIT_CONE ||
        (desc->shape == SILT_EMIT_BOX && fmax(fmax(fabs(aim.x), fabs(aim.y)), fabs(aim.z)) > 0.999);
    return made->liquid && made->speed > 0 &&
           (desc->shape == SILT_EMIT_NOZZLE ||
            (square && dot(aim, made->flow) > 0.999 && desc->speed[0] > 0.5 * made->speed &&
             desc->rate > 0.5 * made->max_rate));
}

// Ties are broken, since qsort may order them differently from one system to the next.
static int compare_phases(const void *first, const void *second) {
    const site *a = first;
    const site *b = second;
    return a->phase != b->phase         ? (a->phase > b->phase) - (a->phase < b->phase)
           : a->index[1] != b->index[1] ? a->index[1] - b->index[1]
                                        : a->index[0] - b->index[0];
}

// Each site keeps one speed, so that no particle runs into the one before it. As in a pipe, the
// middle is fastest. Then neighbours get turns that are far apart, so that any few births in a row
// are spread over the whole opening.
static void share_out(opening *made) {
    site *sites = made->sites.items;
    size_t count = made->sites.count;
    for (size_t k = 0; k < count; k++) {
        sites[k].phase = length(sites[k].offset);
    }
    qsort(sites, count, sizeof *sites, compare_phases);
    for (size_t k = 0; k < count; k++) {
        sites[k].speed_share = 1 - ((double)k + 0.5) / (double)count;
        sites[k].phase = fraction(M_SQRT2 * sites[k].index[0] + sqrt(7) * sites[k].index[1]);
    }
}

bool opening_create(opening *made, const silt_emitter_desc *desc, const trajectory *path,
                    dvec3 gravity, bool liquid, silt_error *error) {
    *made = (opening){.dimensions = path->dimensions,
                      .pitch = 2.0 * desc->particle_radius[1],
                      .gravity = gravity,
                      .liquid = liquid};
    bool nozzle = desc->shape == SILT_EMIT_NOZZLE;
    bool ok = nozzle ? lay_nozzle(made, desc, error)
                     : lay_best(made, desc, path) || silt_out_of_memory(error);
    if (!ok || made->sites.count == 0) {
        opening_free(made);
        return ok && silt_fail(error, SILT_ERROR_INPUT, "an emitter's mesh has no area");
    }
    measure_across(made, desc->shape == SILT_EMIT_MESH);
    choose_guide(made, desc);
    made->inlet_length = is_like_pipe(made, desc) ? GUIDED_LENGTH * made->pitch : 0;
    made->full.speed = made->speed;
    made->full.max_rate = made->max_rate;
    made->full.guide_speed = made->guide_speed;
    made->full.inlet_length = made->inlet_length;
    if (!nozzle) {
        share_out(made);
    }
    qsort(made->sites.items, made->sites.count, sizeof(site), compare_phases);
    return true;
}

void opening_slow(opening *made, double launch) {
    double share = made->full.launch > 0 ? launch / made->full.launch : 1;
    made->speed = share * made->full.speed;
    made->max_rate = share * made->full.max_rate;
    made->guide_speed = share * made->full.guide_speed;
    made->guide_time = made->full.is_guided && share > 0 ? guide_time_of(made) : 0;
    made->inlet_length = share > 0 ? made->full.inlet_length : 0;
}

void opening_free(opening *made) {
    free(made->sites.items);
    made->sites = (site_list){0};
}
