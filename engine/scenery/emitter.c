// Adding, changing and removing emitters.
#include "emitter.h"

#include "group_filter.h"

#include <stdlib.h>

static bool is_range(const float range[2]) {
    return range[0] >= 0 && range[0] <= range[1] && isfinite(range[1]);
}

static const char *fault_of_timing(const silt_emitter_desc *desc) {
    if (!(desc->rate >= 0 && isfinite(desc->rate)) ||
        !(desc->burst_period == 0 ||
          (desc->burst_period >= 1e-4 && isfinite(desc->burst_period)))) {
        return "an emitter's rate must be 0 or more, and a period of bursts at least 0.0001 s";
    }
    if (!(isfinite(desc->start) && desc->start <= desc->stop)) {
        return "an emitter cannot stop before it starts";
    }
    for (size_t i = 0; i < desc->burst_count; i++) {
        if (!desc->bursts || !(desc->bursts[i].time >= 0 && isfinite(desc->bursts[i].time))) {
            return "each burst needs a time of 0 or more";
        }
    }
    return NULL;
}

static const char *fault_of(const silt_emitter_desc *desc, int dimensions) {
    if (desc->shape > SILT_EMIT_MESH || (desc->shape == SILT_EMIT_MESH && !desc->mesh)) {
        return "an emitter needs a known shape, and a mesh if that is its shape";
    }
    dvec3 direction = from_floats(desc->direction);
    direction.z = dimensions == 2 ? 0 : direction.z;
    if (!isnormal(length(direction)) || !(desc->angle >= 0 && desc->angle <= 180)) {
        return "an emitter needs a direction that is not zero, and an angle from 0 to 180 degrees";
    }
    for (int axis = 0; axis < dimensions; axis++) {
        float extent = desc->extent[axis];
        if (!isfinite(extent) || (desc->shape == SILT_EMIT_MESH ? extent == 0 : extent < 0)) {
            return "an emitter's size must be 0 or more, and a mesh's scale not 0";
        }
    }
    if (!(desc->radius >= 0 && isfinite(desc->radius)) || !isfinite(desc->inherit) ||
        !all_finite(desc->velocity, dimensions)) {
        return "an emitter's radius must be 0 or more, and its velocities finite";
    }
    if (!is_range(desc->speed) || !is_range(desc->lifetime) || !is_range(desc->mass) ||
        !is_range(desc->particle_radius)) {
        return "an emitter's speed, lifetime, mass and particle radius must each be two finite "
               "numbers from 0, the smaller first";
    }
    if (!all_positive(desc->particle_radius, 2) ||
        (desc->mass[1] > 0 && !all_positive(desc->mass, 2))) {
        return "the radius and mass of an emitter's particles must be positive";
    }
    return fault_of_timing(desc);
}

static bool pack_start_values(silt_emitter *made, const silt_emitter_desc *desc,
                              silt_error *error) {
    const silt_solver *solver = made->group->solver;
    const gpu_particles *particles = &made->group->particles;
    const void *values[GPU_MAX_FIELDS] = {0};
    static const int32_t no_link = -1;
    for (uint32_t f = 0; f < solver->field_count; f++) {
        values[f] = solver->fields[f].flags & SILT_FIELD_LINK ? &no_link : NULL;
    }
    for (size_t i = 0; i < desc->value_count; i++) {
        const silt_values *given = desc->values ? &desc->values[i] : &(silt_values){0};
        int f = solver_find_field(solver, given->field);
        if (f < GPU_ENGINE_FIELDS || !given->data ||
            (solver->fields[f].type <= SILT_VECTOR &&
             !all_finite(given->data, (int)particles->fields[f].words))) {
            return silt_fail(error, SILT_ERROR_INPUT,
                             "'%s' must be one of the %s solver's own fields, with a finite value",
                             given->field ? given->field : "", solver->desc.name);
        }
        values[f] = given->data;
    }
    for (uint32_t c = 0; c < particles->column_count; c++) {
        gpu_particles_pack(particles, c, 1, values, made->start_values[c]);
    }
    return true;
}

static void free_parts(silt_emitter *emitter) {
    geometry_release(emitter->group->world, emitter->held);
    track_free(&emitter->path);
    free((void *)emitter->desc.bursts);
}

static bool build(silt_emitter *made, const silt_emitter_desc *desc, double began,
                  silt_error *error) {
    silt_emitter_desc known = silt_emitter_defaults();
    silt_world *world = made->group->world;
    int dimensions = world->state.desc.dimensions;
    if (!silt_read_desc(&known, desc, "silt_emitter_desc", error)) {
        return false;
    }
    const char *fault = fault_of(&known, dimensions);
    if (fault) {
        return silt_fail(error, SILT_ERROR_INPUT, "%s", fault);
    }
    if (dimensions == 2) {
        known.direction[2] = known.velocity[2] = 0;
        known.extent[2] = 1;
    }
    made->desc = known;
    made->desc.values = NULL;
    made->desc.bursts = duplicate(known.bursts, known.burst_count, sizeof *known.bursts);
    bool built = (made->desc.bursts || silt_out_of_memory(error)) &&
                 pack_start_values(made, &known, error) &&
                 track_create(&made->path, &known.motion, dimensions, began, error);
    if (built && known.shape == SILT_EMIT_MESH) {
        made->held = geometry_hold(world, known.mesh, error);
        built = made->held != NULL;
    }
    if (built) {
        gpu_enter(world->gpu);
        group_need(made->group, GPU_LIFE_FIELDS);
        built = gpu_leave(world->gpu, error);
    }
    if (!built) {
        free_parts(made);
    }
    return built;
}

silt_emitter *silt_emitter_add(silt_group *group, const silt_emitter_desc *desc,
                               silt_error *error) {
    silt_emitter *emitter = malloc(sizeof *emitter);
    if (!emitter || !list_add(&group->emitters, emitter)) {
        free(emitter);
        silt_out_of_memory(error);
        return NULL;
    }
    // Half a particle is owed from the start, so that counts are rounded to the nearest.
    *emitter = (silt_emitter){.group = group, .id = group->world->emitters_made + 1, .owed = 0.5};
    if (!build(emitter, desc, group->world->state.time, error)) {
        list_remove(&group->emitters, emitter);
        free(emitter);
        return NULL;
    }
    group->world->emitters_made++;
    return emitter;
}

bool silt_emitter_set(silt_emitter *emitter, const silt_emitter_desc *desc, silt_error *error) {
    silt_emitter made = {.group = emitter->group,
                         .id = emitter->id,
                         .owed = emitter->owed,
                         .serial = emitter->serial};
    if (!build(&made, desc, emitter->path.began, error)) {
        return false;
    }
    if (track_same(&made.path, &emitter->path)) {
        track kept = emitter->path;
        emitter->path = made.path;
        made.path = kept;
    }
    free_parts(emitter);
    *emitter = made;
    return true;
}

bool silt_emitter_move(silt_emitter *emitter, const float position[3], const float rotation[3],
                       silt_error *error) {
    pose now = track_at(&emitter->path, emitter->group->world->state.time);
    return track_move(&emitter->path, now, position, rotation, error);
}

void silt_emitter_remove(silt_emitter *emitter) {
    if (emitter) {
        list_remove(&emitter->group->emitters, emitter);
        free_parts(emitter);
        free(emitter);
    }
}

uint32_t silt_emitter_id(const silt_emitter *emitter) {
    return emitter->id;
}

silt_emitter *silt_group_emitter(const silt_group *group, size_t index) {
    return index < group->emitters.count ? group->emitters.items[index] : NULL;
}
