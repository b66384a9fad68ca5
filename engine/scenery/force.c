#include "force.h"

#include "engine/mesh/triangle_mesh.h"
#include "gl/device/scope.h"
#include "group_filter.h"

#include <stdlib.h>

// A force that is on for less than this share of a step is off, but for rounding; and the reverse.
static const double least_share = 1e-6;

static bool has_goal(const silt_force_desc *desc) {
    return desc->kind == SILT_FORCE_SURFACE || desc->kind == SILT_FORCE_HOME;
}

static bool is_wind(const silt_force_desc *desc) {
    return desc->kind == SILT_FORCE_WIND || (desc->kind == SILT_FORCE_FIELD && desc->velocities);
}

static double cells_of(const silt_vector_field *field) {
    return (double)field->cells[0] * field->cells[1] * field->cells[2];
}

static const char *fault_of_field(const silt_vector_field *field, int dimensions) {
    if (!field || !field->vectors || cells_of(field) == 0 ||
        cells_of(field) > SILT_MAX_FIELD_CELLS) {
        return "a force of this kind needs a field, of 1 to 16,777,216 cells";
    }
    for (int axis = 0; axis < 3; axis++) {
        float width = field->max[axis] - field->min[axis];
        if (!(axis < dimensions ? all_positive(&width, 1) : width >= 0 && isfinite(width))) {
            return "a field's bounds must be finite, with min below max";
        }
    }
    return NULL;
}

static const char *fault_of_placed(const silt_force_desc *desc, int dimensions) {
    for (int axis = 0; axis < dimensions; axis++) {
        if (!isnormal(desc->scale[axis]) || !all_finite(desc->rotation, 3)) {
            return "a force's rotation and scale must be finite, and its scale not 0";
        }
    }
    if (desc->kind == SILT_FORCE_FIELD) {
        return fault_of_field(desc->field, dimensions);
    }
    if (!(desc->strength >= 0 && desc->damping >= 0 && isfinite(desc->damping))) {
        return "the strength and damping of a pull to a goal must be 0 or more";
    }
    return desc->kind == SILT_FORCE_SURFACE &&
                   !(desc->mesh && desc->mesh->info.dimensions == dimensions)
               ? "a force to a surface needs a mesh, or in 2D a polygon"
               : NULL;
}

static const char *fault_of(const void *given, int dimensions) {
    const silt_force_desc *desc = given;
    if (desc->kind > SILT_FORCE_FIELD) {
        return "the force is of no known kind";
    }
    if (!all_finite(desc->position, dimensions) || !all_finite(desc->vector, dimensions) ||
        !isfinite(desc->strength) || !isfinite(desc->frequency) || !isfinite(desc->gusts)) {
        return "a force's numbers must be finite";
    }
    if (!(desc->radius >= 0 && isfinite(desc->radius)) || !all_positive(&desc->length, 1)) {
        return "a force's radius must be 0 or more, and its length positive";
    }
    if (desc->kind == SILT_FORCE_VORTEX && dimensions == 3 &&
        length(from_floats(desc->vector)) == 0) {
        return "a vortex needs an axis";
    }
    if (!(desc->start <= desc->stop)) {
        return "a force cannot stop before it starts";
    }
    return is_wind(desc) && desc->strength < 0 ? "drag cannot be negative"
           : desc->kind >= SILT_FORCE_SURFACE  ? fault_of_placed(desc, dimensions)
                                               : NULL;
}

#define MEMBER(key, name, form)                                                                    \
    { key, offsetof(silt_force_desc, name), form }

static const animatable_type animatable_force = {
    "a force", sizeof(silt_force_desc),
    (const animatable[]){MEMBER("strength", strength, VALUE_FLOAT),
                         MEMBER("position", position, VALUE_VECTOR),
                         MEMBER("radius", radius, VALUE_FLOAT),
                         MEMBER("velocity", vector, VALUE_VECTOR),
                         MEMBER("axis", vector, VALUE_VECTOR),
                         MEMBER("size", length, VALUE_FLOAT),
                         MEMBER("frequency", frequency, VALUE_FLOAT),
                         MEMBER("gusts", gusts, VALUE_FLOAT),
                         MEMBER("rotation", rotation, VALUE_TRIPLE),
                         MEMBER("scale", scale, VALUE_SCALE),
                         MEMBER("damping", damping, VALUE_FLOAT),
                         {0}},
    fault_of, NULL};

static bool varies(const silt_force *force) {
    silt_force_desc always = silt_force_defaults();
    return force->animated.channels.count || force->desc.start > always.start ||
           force->desc.stop < always.stop;
}

static interval window_of(const silt_force *force) {
    return (interval){force->desc.start, force->desc.stop};
}

// Noise moves on by the integral of its pace, where kernels take the pace times the time.
static double phase_of(const silt_force *force, double time) {
    bool blows = force->desc.kind == SILT_FORCE_WIND;
    const track *pace = !blows ? animator_find(&force->animated, "frequency")
                        : animator_find(&force->animated, "velocity") && force->speed.count
                            ? &force->speed
                            : NULL;
    double present = blows ? length(from_floats(force->row.vector)) : force->row.frequency;
    return pace ? track_integral(pace, (interval){-force->began, time - force->began}).x -
                      present * time
                : 0;
}

void force_sample(silt_force *force, sampling how, interval time) {
    const silt_force_desc *desc = &force->desc;
    int dimensions = force->owner->globals->domain.dimensions;
    interval own = counted_from(time, force->began);
    interval open = overlap_of(own, window_of(force));
    double share = own.end > own.start ? (open.end - open.start) / (own.end - own.start)
                                       : own.start >= desc->start && own.start < desc->stop;
    force->is_on = share > (how == SAMPLE_PEAK ? 0 : least_share);
    share = !force->is_on ? 0 : how == SAMPLE_PEAK || share > 1 - least_share ? 1 : share;
    animator_sample(&force->animated, &force->desc, how, force->is_on ? open : own);
    force->row =
        (gpu_force){.radius = desc->radius,
                    .strength = (float)(share * desc->strength),
                    .kind = desc->kind,
                    .seed = force->row.seed,
                    .length = desc->length,
                    .frequency = desc->kind == SILT_FORCE_WIND ? desc->gusts : desc->frequency};
    memcpy(force->row.position, desc->position, (size_t)dimensions * sizeof(float));
    memcpy(force->row.vector, desc->vector, (size_t)dimensions * sizeof(float));
    if (desc->kind == SILT_FORCE_VORTEX) {
        to_floats(dimensions == 2 ? dvec3_of(0, 0, 1) : normalize(from_floats(desc->vector)),
                  force->row.vector);
    }
    force->row.phase = (float)phase_of(force, time.start);
}

void forces_sample(scenery *owner, sampling how, interval time) {
    owner->forces_vary = false;
    EACH (silt_force, force, owner->forces) {
        if (varies(force)) {
            owner->forces_vary = true;
            force_sample(force, how, time);
        }
    }
}

bool forces_change(const scenery *owner, const char *group, interval time) {
    bool changes = false;
    EACH (silt_force, force, owner->forces) {
        interval own = counted_from(time, force->began);
        interval open = overlap_of(own, window_of(force));
        changes |= open.end > open.start && group_filter_passes(&force->desc.groups, group) &&
                   (open.start > own.start || open.end < own.end ||
                    animator_changes(&force->animated, open));
    }
    return changes;
}

// The copy is one block, with its vectors after it.
static bool hold_field(silt_force *made, const silt_vector_field *given, silt_error *error) {
    size_t cells = (size_t)cells_of(given);
    gpu_context *gpu = made->owner->gpu;
    silt_vector_field *copy = allocate_or_fail(1, sizeof *copy + cells * sizeof(float[3]), error);
    float(*texels)[4] = copy ? allocate_or_fail(cells, sizeof *texels, error) : NULL;
    made->desc.field = copy;
    if (!texels) {
        return false;
    }
    *copy = *given;
    copy->vectors = memcpy(copy + 1, given->vectors, cells * sizeof(float[3]));
    for (size_t i = 0; i < cells; i++) {
        memcpy(texels[i], &copy->vectors[3 * i], sizeof(float[3]));
        made->longest = fmax(made->longest, length(from_floats(texels[i])));
    }
    gpu_enter(gpu);
    if (!all_finite(copy->vectors, 3 * (int)cells)) {
        sticky_fail(gpu->errors, SILT_ERROR_INPUT, "a field's vectors must be finite");
    }
    gpu_geometry_upload(gpu, &made->geometry, 0, texels, (uint32_t)cells);
    free(texels);
    return gpu_leave(gpu, error);
}

static bool hold_geometry(silt_force *made, const silt_force_desc *given, silt_error *error) {
    if (given->kind != SILT_FORCE_SURFACE) {
        return given->kind != SILT_FORCE_FIELD || hold_field(made, given->field, error);
    }
    gpu_context *gpu = made->owner->gpu;
    made->desc.mesh = mesh_retain(given->mesh);
    gpu_enter(gpu);
    gpu_geometry_upload(gpu, &made->geometry, 0, given->mesh->nodes, given->mesh->texels);
    return gpu_leave(gpu, error);
}

static void free_geometry(silt_force *force) {
    if (force->desc.mesh || force->desc.field) {
        silt_mesh_destroy(force->desc.mesh);
        free((void *)force->desc.field);
        gpu_enter(force->owner->gpu);
        gpu_array_free(force->owner->gpu, &force->geometry);
        gpu_leave(force->owner->gpu, NULL);
    }
}

static void free_names(silt_force *force) {
    free((void *)force->desc.name);
    group_filter_free(&force->desc.groups);
}

bool silt_force_set(silt_force *force, const silt_force_desc *desc, silt_error *error) {
    RETURN_IF_NULL(false, error, force, desc);
    silt_force_desc known = silt_force_defaults();
    int dimensions = force->owner->globals->domain.dimensions;
    if (!silt_read_desc(&known, desc, "silt_force_desc", error) ||
        !no_fault(fault_of(&known, dimensions), error)) {
        return false;
    }
    bool same_geometry = known.kind == force->desc.kind && known.mesh == force->desc.mesh &&
                         known.field == force->desc.field;
    silt_force made = *force;
    made.desc = known;
    if (!same_geometry) {
        made.desc.mesh = NULL;
        made.desc.field = NULL;
        made.geometry = (gpu_array){0};
        made.longest = 0;
    }
    made.desc.name = strdup(known.name ? known.name : "");
    if (!group_filter_copy(&made.desc.groups, error) ||
        !(made.desc.name || silt_out_of_memory(error)) ||
        !(same_geometry || hold_geometry(&made, &known, error))) {
        free_names(&made);
        if (!same_geometry) {
            free_geometry(&made);
        }
        return false;
    }
    animator_remove_changed(&made.animated, &force->desc, &made.desc);
    free_names(force);
    if (!same_geometry) {
        free_geometry(force);
    }
    *force = made;
    force_sample(force, SAMPLE_MIDDLE, instant(force->owner->globals->time));
    force->owner->revision++;
    return true;
}

static dvec3 as_speed(dvec3 velocity, const void *dimensions) {
    velocity.z = *(const int *)dimensions == 2 ? 0 : velocity.z;
    return dvec3_of(length(velocity), 0, 0);
}

bool silt_force_animate(silt_force *force, const char *key, const silt_animation *animation,
                        silt_error *error) {
    RETURN_IF_NULL(false, error, force, key);
    int dimensions = force->owner->globals->domain.dimensions;
    bool blows = animation && strcmp(key, "velocity") == 0;
    track speed = {0};
    if ((blows && !track_create(&speed, animation, as_speed, &dimensions, error)) ||
        !animator_set(&force->animated, &animatable_force, &force->desc, dimensions, key, animation,
                      error)) {
        track_free(&speed);
        return false;
    }
    if (blows) {
        track_free(&force->speed);
        force->speed = speed;
    }
    force_sample(force, SAMPLE_MIDDLE, instant(force->owner->globals->time));
    force->owner->revision++;
    return true;
}

silt_force *force_create(scenery *owner, const silt_force_desc *desc, silt_error *error) {
    silt_force *force = list_new(&owner->forces, sizeof *force, error);
    if (!force) {
        return NULL;
    }
    *force =
        (silt_force){.owner = owner, .began = scenery_now(owner), .row.seed = owner->forces_made};
    if (!silt_force_set(force, desc, error)) {
        silt_force_remove(force);
        return NULL;
    }
    owner->forces_made++;
    return force;
}

void silt_force_remove(silt_force *force) {
    if (force) {
        force->owner->revision++;
        free_names(force);
        free_geometry(force);
        animator_free(&force->animated);
        track_free(&force->speed);
        list_delete(&force->owner->forces, force);
    }
}

const silt_force_desc *silt_force_get_desc(const silt_force *force) {
    RETURN_IF_NULL(NULL, NULL, force);
    return &force->desc;
}

double force_pull(const silt_force *force) {
    double size = force->desc.kind == SILT_FORCE_FIELD ? force->longest : 1;
    return is_wind(&force->desc) ? 0 : size * fabsf(force->row.strength);
}

double force_wind_speed(const silt_force *force) {
    return !is_wind(&force->desc)                ? 0
           : force->desc.kind == SILT_FORCE_WIND ? length(from_floats(force->row.vector))
                                                 : force->longest;
}

// Of the spring that a goal is, in radians a second.
static double frequency_of(const silt_force *force) {
    return has_goal(&force->desc) && force->is_on
               ? sqrt((double)force->desc.strength / force->desc.length)
               : 0;
}

double force_drag(const silt_force *force) {
    if (!has_goal(&force->desc) || force->row.strength == 0) {
        return is_wind(&force->desc) ? force->row.strength : 0;
    }
    double share_on = (double)force->row.strength / force->desc.strength;
    return share_on * 2 * force->desc.damping * frequency_of(force);
}

double forces_predict(const scenery *owner, const char *group, silt_stats *expected,
                      double seconds) {
    double drag = 0;
    double frequency = 0;
    double *speed = &expected->max_speed;
    EACH (silt_force, force, owner->forces) {
        if (group_filter_passes(&force->desc.groups, group)) {
            double lag = fmax(force_wind_speed(force) - *speed, 0);
            *speed += lag * fmin(force_drag(force) * seconds, 1) + force_pull(force) * seconds;
            drag += force_drag(force);
            frequency = hypot(frequency, frequency_of(force));
        }
    }
    // A step's path is a parabola, which under drag k coasts too far by (k dt)^2 / 12. The velocity
    // is exact anyway, so steps under a millisecond are not worth their cost. A spring turns by at
    // most a quarter of a radian.
    return fmax(fmin(2 * drag, 1000), 4 * frequency) * seconds;
}

void archive_forces(archive *file, scenery *owner) {
    uint64_t count = archive_peek(file, owner->forces.count, UINT32_MAX);
    for (size_t i = 0; i < count && sticky_ok(file->errors); i++) {
        silt_force *force = count == owner->forces.count ? owner->forces.items[i] : NULL;
        archive_numbers(file, force ? &force->began : &(double){0}, 1);
    }
}
