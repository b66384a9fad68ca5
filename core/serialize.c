// A world's state as bytes: all that stepping changes, and nothing that its scene gives. The order
// of the walks below is the format. Parameters go by name, so that solvers may gain and lose them.
#include "animate.h"
#include "engine/particles/children.h"
#include "engine/particles/particle_archive.h"
#include "engine/particles/set_archive.h"
#include "engine/scenery/force.h"
#include "group.h"

// Version 2 is version 1 followed by its origin. Version 3 adds what limits each group's
// energy, version 4 its sets and scalars, version 5 when each force was added, version 6 each
// group's newborn and trails, and version 7 the meshes that deform.
enum { STATE_VERSION = 7 };

typedef struct walk {
    archive file;
    silt_warn_fn *warn;
    void *user;
} walk;

SILT_PRINTF(2) static void warn_of(const walk *all, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (all->warn && archive_is_reading(&all->file)) {
        all->warn(all->user, message);
    }
}

static void match_count(archive *file, size_t count, const char *what, const char *owner) {
    unsigned long long stored = archive_peek(file, count, UINT64_MAX);
    if (stored != count) {
        sticky_fail(file->errors, SILT_ERROR_INPUT, "it has %llu %s%s, and the scene has %zu",
                    stored, what, owner, count);
    }
}

// Derived parameters are the solver's own state. The others are the scene's to give.
static void archive_params(walk *all, silt_group *group) {
    archive *file = &all->file;
    const silt_solver *solver = group->solver.tables;
    uint64_t count = archive_peek(file, solver->param_count, GPU_MAX_PARAMS);
    for (uint32_t i = 0; i < count && sticky_ok(file->errors); i++) {
        int index = solver_find_param(
            solver, archive_name(file, i < solver->param_count ? solver->params[i].name : ""));
        double *own = group->solver.params.values[index < 0 ? 0 : index];
        double value[3];
        const void *stored = archive_bytes(file, own, sizeof value);
        if (index < 0 || !archive_is_reading(file)) {
            continue;
        }
        memcpy(value, stored, sizeof value);
        const silt_param *param = &solver->params[index];
        if (param->flags & SILT_PARAM_DERIVED) {
            value[0] = param->type > SILT_VECTOR && !(fabs(value[0]) <= INT32_MAX) ? 0 : value[0];
            memcpy(own, value, sizeof value);
        } else if (!(param->flags & (SILT_PARAM_SOURCE | SILT_PARAM_IGNORED)) &&
                   (own[0] != value[0] || own[1] != value[1] || own[2] != value[2])) {
            warn_of(all, "group '%.64s' goes on with the scene's %s, which is not what it was (%g)",
                    group->name, param->name, value[0]);
            budget_excuse(&group->energy);
        }
    }
}

// A scene whose sources have changed would go on with particles that it does not describe.
static void match_start(archive *file, silt_group *group) {
    group_history *own = &group->history;
    double stored[2] = {own->initial_count, own->initial_radius};
    if (file->mode != ARCHIVE_WRITING) {
        archive peeking = *file;
        peeking.mode = ARCHIVE_READING;
        archive_numbers(&peeking, stored, 2);
    }
    if (own->initial_count > 0 &&
        (stored[0] != own->initial_count ||
         fabs(stored[1] - own->initial_radius) > 0.05 * own->initial_radius)) {
        sticky_fail(file->errors, SILT_ERROR_INPUT,
                    "its group '%s' began with %.0f particles of radius up to %g, and the scene's "
                    "has %.0f up to %g",
                    group->name, stored[0], stored[1], own->initial_count, own->initial_radius);
    }
    archive_numbers(file, &own->initial_count, 1);
    archive_numbers(file, &own->initial_radius, 1);
}

static void archive_group(walk *all, silt_group *group) {
    archive *file = &all->file;
    const char *name = archive_name(file, group->name);
    const char *solver = archive_name(file, group->solver.tables->desc.name);
    if (strcmp(name, group->name) != 0 || strcmp(solver, group->solver.tables->desc.name) != 0) {
        sticky_fail(file->errors, SILT_ERROR_INPUT,
                    "it has the group '%.64s' (%.32s) where the scene has '%s' (%s)", name, solver,
                    group->name, group->solver.tables->desc.name);
    }
    match_start(file, group);
    match_count(file, group->sources.emitters.count, "emitters in group ", group->name);
    EACH (silt_emitter, emitter, group->sources.emitters) {
        archive_emitter(file, emitter);
    }
    bool sorts = group->particles.sort.runs != group->particles.sorts_seen;
    bool bound = group->binding.revision == group->world->scenery.revision;
    archive_flag(file, &sorts);
    archive_flag(file, &bound);
    archive_long(file, &group->particles.next_id, (uint64_t)UINT32_MAX + 1);
    archive_long(file, &group->history.steps, UINT64_MAX);
    archive_count(file, &group->plan.substeps);
    if (archive_is_reading(file)) {
        group->energy = (energy_budget){.ignored = group->energy.ignored};
        group->displaced.furthest = group->displaced.frames = 0;
    }
    if (archive_is_reading(file)) {
        animate_settle(group->world);
    }
    archive_params(all, group);
    archive_particles(file, &group->particles);
    if (archive_is_reading(file)) {
        group->particles.sorts_seen = group->particles.sort.runs - sorts;
        group->binding.revision = 0;
        group_select_scenery(group);
        group_update_scenery(group);
        group->binding.revision = bound ? group->binding.revision : 0;
    }
}

static void name_renderer(const gpu_context *gpu, char *name, size_t size) {
    snprintf(name, size, "%s, %s backend", gpu->info.renderer, gpu->info.backend_name);
}

// Where the run was made, and how it began.
static void archive_origin(walk *all, silt_world *world) {
    archive *file = &all->file;
    char own[sizeof world->saved_on];
    name_renderer(world->gpu, own, sizeof own);
    const char *stored = archive_name(file, own);
    if (archive_is_reading(file)) {
        snprintf(world->saved_on, sizeof world->saved_on, "%s", stored);
    }
    EACH (silt_collider, collider, world->scenery.colliders) {
        if (!archive_collider_start(file, collider)) {
            warn_of(
                all,
                "collider %u '%.64s' goes on from where it was, and not from the scene's new start",
                collider->id, collider->desc.name);
        }
    }
    EACH (silt_group, group, world->groups) {
        text changed = {0};
        bool described = group->particles.start_hashes[GPU_FIELD_RADIUS] != 0;
        archive_start_values(file, &group->particles, &changed);
        if (described && changed.length) {
            warn_of(all,
                    "group '%.64s' goes on from the start values that it began with, and not the "
                    "scene's new %s",
                    group->name, text_get(&changed));
        }
        text_free(&changed);
    }
}

static void archive_world(walk *all, silt_world *world) {
    archive *file = &all->file;
    unsigned long long version = archive_peek(file, STATE_VERSION, UINT64_MAX);
    if (version < 1 || version > STATE_VERSION) {
        sticky_fail(file->errors, SILT_ERROR_INPUT,
                    "it has format %llu, and this silt reads up to %d", version, STATE_VERSION);
    }
    match_count(file, (size_t)world->globals.domain.dimensions, "dimensions", "");
    match_count(file, world->groups.count, "groups", "");
    match_count(file, world->scenery.colliders.count, "colliders", "");
    archive_numbers(file, &world->globals.time, 1);
    archive_count(file, &world->globals.frames);
    uint32_t own_seed = world->globals.domain.seed;
    archive_count(file, &world->globals.domain.seed);
    if (world->globals.domain.seed != own_seed) {
        warn_of(all, "it goes on with the seed that it began with, and not the scene's");
    }
    EACH (silt_collider, collider, world->scenery.colliders) {
        archive_collider(file, collider);
        if (version >= 7) {
            archive_collider_mesh(file, collider);
        }
    }
    for (size_t i = 0; version >= 7 && i < world->groups.count; i++) {
        silt_group *group = world->groups.items[i];
        archive_emitter_meshes(file, &group->sources, group->name);
    }
    EACH (silt_group, group, world->groups) {
        archive_group(all, group);
    }
    if (archive_is_reading(file)) {
        world->saved_on[0] = '\0';
    }
    if (version >= 2) {
        archive_origin(all, world);
    }
    for (size_t i = 0; version >= 3 && i < world->groups.count; i++) {
        silt_group *group = world->groups.items[i];
        archive_budget(file, &group->energy, world->scenery.revision);
        archive_displacement(file, &group->displaced);
        if (version >= 4) {
            archive_sets(file, &group->particles);
        }
    }
    if (version >= 5) {
        archive_forces(file, &world->scenery);
    }
    EACH (silt_group, group, world->groups) {
        archive_children(file, &group->particles, version >= 6);
        archive_recollection(file, &group->look.sprites, &group->particles, version >= 6);
    }
    if (archive_is_reading(file)) {
        animate_settle(world);
    }
}

void silt_free(void *bytes) {
    free(bytes);
}

void *silt_world_save(silt_world *world, size_t *size, silt_error *error) {
    RETURN_IF_NULL(NULL, error, world, size);
    walk all = {.file = {.errors = world->gpu->errors, .mode = ARCHIVE_WRITING}};
    gpu_enter(world->gpu);
    EACH (silt_group, group, world->groups) {
        reactions_take(&group->reactions, &group->world->scenery);
    }
    world_sync(world);
    archive_world(&all, world);
    *size = all.file.at;
    if (!gpu_leave(world->gpu, error)) {
        free(all.file.data);
        return NULL;
    }
    return all.file.data;
}

bool silt_world_restore(silt_world *world, const void *state, size_t size, silt_warn_fn *warn,
                        void *user, silt_error *error) {
    RETURN_IF_NULL(false, error, world, state);
    gpu_enter(world->gpu);
    EACH (silt_group, group, world->groups) {
        reactions_take(&group->reactions, &group->world->scenery);
    }
    if (world->globals.frames == 0) {
        world_sync(world);
    }
    for (archive_mode mode = ARCHIVE_CHECKING; mode <= ARCHIVE_READING && gpu_ok(world->gpu);
         mode++) {
        archive_world(&(walk){{world->gpu->errors, mode, (uint8_t *)state, 0, size}, warn, user},
                      world);
    }
    EACH (silt_group, group, world->groups) {
        if (gpu_ok(world->gpu)) {
            group_sync(group);
        }
    }
    return gpu_leave(world->gpu, error);
}

bool silt_world_check_renderer(const silt_world *world, silt_error *error) {
    RETURN_IF_NULL(false, error, world);
    char own[sizeof world->saved_on];
    name_renderer(world->gpu, own, sizeof own);
    return !world->saved_on[0] || strcmp(own, world->saved_on) == 0 ||
           silt_fail(error, SILT_ERROR_UNSUPPORTED,
                     "the checkpoint was made on %s, and this is %s, which gives other bits",
                     world->saved_on, own);
}
