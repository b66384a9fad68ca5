// Entry points that add, remove, read and measure a group's particles.
#include "engine/particles/batch_elements.h"
#include "engine/particles/diagnosis.h"
#include "engine/particles/snapshot.h"
#include "group.h"
#include "host.h"

static void insert(silt_group *group, batch *added) {
    particle_set *set = &group->particles;
    uint64_t hashes[GPU_MAX_FIELDS];
    memcpy(hashes, set->start_hashes, sizeof hashes);
    if (added->shown.count > 0 && sticky_ok(set->errors)) {
        if (group->world->globals.frames == 0) {
            batch_hash(added, hashes);
        }
        batch_insert(added, host_hooks(group));
    }
    if (added->shown.count > 0 && sticky_ok(set->errors)) {
        memcpy(set->start_hashes, hashes, sizeof hashes);
        group->binding.revision = 0;
        budget_credit(&group->energy, added);
    }
    batch_free(added);
}

static bool add(silt_group *group, uint32_t count, const silt_values *values, size_t value_count,
                const silt_mesh *mesh, const double *transform, silt_error *error) {
    RETURN_IF_NULL(false, error, group);
    if (value_count > 0) {
        RETURN_IF_NULL(false, error, values);
    }
    batch added = batch_begin(&group->particles, count);
    gpu_enter(group->world->gpu);
    if (count > 0 && particles_have_room(&group->particles, count)) {
        for (size_t i = 0; i < value_count && gpu_ok(group->world->gpu); i++) {
            batch_copy_values(&added, &values[i]);
        }
    }
    if (mesh) {
        batch_carry(&added, mesh, transform);
    }
    insert(group, &added);
    return gpu_leave(group->world->gpu, error);
}

bool silt_group_add(silt_group *group, uint32_t count, const silt_values *values,
                    size_t value_count, silt_error *error) {
    return add(group, count, values, value_count, NULL, NULL, error);
}

bool silt_group_fill(silt_group *group, uint32_t count, const silt_values *values,
                     size_t value_count, silt_error *error) {
    return silt_group_fill_mesh(group, count, values, value_count, NULL, NULL, error);
}

bool silt_group_fill_mesh(silt_group *group, uint32_t count, const silt_values *values,
                          size_t value_count, const silt_mesh *mesh, const double *transform,
                          silt_error *error) {
    RETURN_IF_NULL(false, error, group);
    if (!add(group, count, values, value_count, mesh, transform, error)) {
        return false;
    }
    uint32_t first = group->particles.data.columns.slots - count;
    gpu_enter(group->world->gpu);
    group_select_scenery(group);
    if (group->binding.colliders.count) {
        binding_cull(&group->binding, &group->world->scenery, &group->particles, first);
    }
    return gpu_leave(group->world->gpu, error);
}

bool silt_group_generate_with(silt_group *group, const char *generator, const silt_mesh *mesh,
                              float radius, uint64_t seed, silt_error *error) {
    RETURN_IF_NULL(false, error, group, generator);
    int index = solver_find_generator(group->solver.tables, generator);
    if (index < 0 || !(isnormal(radius) && radius > 0)) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "generating needs a solver with a generator%s%.64s, and a positive radius",
                         generator[0] ? " called " : "", generator);
    }
    gpu_enter(group->world->gpu);
    batch added = host_generate(
        group, &(generation){&group->solver.tables->generators[index], mesh, radius, seed});
    insert(group, &added);
    return gpu_leave(group->world->gpu, error);
}

bool silt_group_generate(silt_group *group, float radius, uint64_t seed, silt_error *error) {
    RETURN_IF_NULL(false, error, group);
    const char *first = silt_solver_generates(group->solver.tables);
    return silt_group_generate_with(group, first ? first : "", NULL, radius, seed, error);
}

bool silt_group_set_values(silt_group *group, uint32_t count, const silt_values *values,
                           size_t value_count, silt_error *error) {
    RETURN_IF_NULL(false, error, group, values);
    gpu_enter(group->world->gpu);
    if (group_sync(group) && particles_overwrite(&group->particles, count, values, value_count)) {
        group->binding.revision = 0;
        budget_excuse(&group->energy);
    }
    return gpu_leave(group->world->gpu, error);
}

bool silt_group_remove(silt_group *group, const uint32_t *ids, uint32_t count, silt_error *error) {
    RETURN_IF_NULL(false, error, group);
    if (count > 0) {
        RETURN_IF_NULL(false, error, ids);
    }
    gpu_enter(group->world->gpu);
    particles_remove(&group->particles, ids, count);
    return gpu_leave(group->world->gpu, error);
}

bool silt_group_has_field(const silt_group *group, const char *field) {
    RETURN_IF_NULL(false, NULL, group, field);
    int index = schema_find_field(group->particles.schema, field);
    return index >= 0 && gpu_has_field(&group->particles.data, (uint32_t)index);
}

// Finds a field that users may see, and brings it up to date. Returns 0 on failure.
static uint32_t visible_field(silt_group *group, const char *name) {
    particle_set *set = &group->particles;
    int field = schema_find_field(set->schema, name);
    if (field < 0 || (set->schema->fields[field].flags & SILT_FIELD_HIDDEN)) {
        return sticky_fail(set->errors, SILT_ERROR_INPUT, "the %s solver has no field '%s'",
                           set->schema->solver, name ? name : "");
    }
    if (set->state == PARTICLES_ADDED && field >= GPU_ENGINE_FIELDS) {
        group_sync(group);
    }
    particles_require(set, GPU_FIELD(field));
    gpu_require_fresh(&set->data, GPU_FIELD(field), "reading the particles");
    return (uint32_t)field;
}

const silt_array *silt_group_get_array(silt_group *group, const char *field, silt_error *error) {
    RETURN_IF_NULL(NULL, error, group, field);
    gpu_enter(group->world->gpu);
    const silt_array *array = particles_share(&group->particles, visible_field(group, field));
    return gpu_leave(group->world->gpu, error) ? array : NULL;
}

bool silt_group_watch_hits(silt_group *group, float least_speed, silt_error *error) {
    RETURN_IF_NULL(false, error, group);
    if (!(least_speed >= 0)) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "the least speed of a hit must be 0 or more, not %g", least_speed);
    }
    gpu_enter(group->world->gpu);
    group_watch_hits(group, least_speed);
    return gpu_leave(group->world->gpu, error);
}

static silt_snapshot *hand_over(silt_group *group, silt_snapshot *snapshot, silt_error *error) {
    if (!gpu_leave(group->world->gpu, error)) {
        silt_snapshot_destroy(snapshot);
        return NULL;
    }
    return snapshot;
}

silt_snapshot *silt_snapshot_create(silt_group *group, silt_error *error) {
    RETURN_IF_NULL(NULL, error, group);
    gpu_enter(group->world->gpu);
    silt_snapshot *snapshot =
        group_sync(group) ? snapshot_take(&group->particles, ~(gpu_field_set)0) : NULL;
    if (snapshot) {
        snapshot_check(&group->particles, snapshot);
    }
    return hand_over(group, snapshot, error);
}

silt_snapshot *silt_snapshot_begin(silt_group *group, const char *fields, silt_error *error) {
    RETURN_IF_NULL(NULL, error, group);
    gpu_context *gpu = group->world->gpu;
    gpu_field_set wanted = 0;
    bool hits = false;
    const char *word = NULL;
    int size = 0;
    gpu_enter(gpu);
    while (next_word(&fields, &word, &size)) {
        char name[2 * SILT_NAME_MAX];
        snprintf(name, sizeof name, "%.*s", size, word);
        if (strcmp(name, "hits") != 0) {
            wanted |= GPU_FIELD(visible_field(group, name));
        } else if (!(hits = group->particles.data.layout.impact_column >= 0)) {
            sticky_fail(gpu->errors, SILT_ERROR_INPUT,
                        "group '%s' has no hits until silt_group_watch_hits is called",
                        group->name);
        }
    }
    return hand_over(group, gpu_ok(gpu) ? snapshot_begin(&group->particles, wanted, hits) : NULL,
                     error);
}

const silt_stats *silt_group_stats(silt_group *group, silt_error *error) {
    RETURN_IF_NULL(NULL, error, group);
    gpu_enter(group->world->gpu);
    group_sync(group);
    return gpu_leave(group->world->gpu, error) ? &group->particles.summary.stats : NULL;
}

bool silt_group_reduce(silt_group *group, const char *quantity, silt_spread *spread,
                       silt_error *error) {
    RETURN_IF_NULL(false, error, group, quantity, spread);
    particle_set *set = &group->particles;
    gpu_quantity found;
    if (!schema_find_quantity(set->schema, quantity, &found, error)) {
        return false;
    }
    gpu_enter(group->world->gpu);
    if (group_sync(group)) {
        particles_require(set, GPU_FIELD(found.field));
        *spread = gpu_reduce_quantity(&set->reducer, &set->data, found);
    }
    return gpu_leave(group->world->gpu, error);
}

bool silt_group_figure(silt_group *group, const silt_figure *figure, double *value,
                       silt_error *error) {
    RETURN_IF_NULL(false, error, group, figure, value);
    gpu_enter(group->world->gpu);
    if (group_sync(group)) {
        *value = particles_reduce(&group->particles, figure->field, figure->reduction);
    }
    return gpu_leave(group->world->gpu, error);
}

bool silt_world_pick_particle(silt_world *world, const silt_ray *ray, float *distance,
                              silt_error *error) {
    RETURN_IF_NULL(false, error, world, ray, distance);
    *distance = INFINITY;
    gpu_enter(world->gpu);
    EACH (silt_group, group, world->groups) {
        silt_snapshot *all = group_sync(group)
                                 ? snapshot_take(&group->particles, GPU_FIELD(GPU_FIELD_POSITION))
                                 : NULL;
        if (all) {
            *distance = fminf(*distance,
                              (float)snapshot_ray_cast(all, ray, world->globals.domain.dimensions));
        }
        silt_snapshot_destroy(all);
    }
    return gpu_leave(world->gpu, error);
}
