// A world's state as bytes: all that stepping changes, and nothing that its scene gives. The order
// of the walks below is the format. Fields and parameters go by name, so either backend can read
// it.
#include "base/archive.h"
#include "contents.h"
#include "engine/scenery/broad_phase.h"
#include "engine/scenery/emitter.h"
#include "engine/scenery/reactions.h"

#include <stdlib.h>

enum { STATE_VERSION = 1 };

typedef struct walk {
    archive file;
    silt_warn_fn *warn;
    void *user;
} walk;

static bool reading(const archive *file) {
    return file->mode == ARCHIVE_READING && sticky_ok(file->errors);
}

static void match_count(archive *file, size_t count, const char *what, const char *owner) {
    unsigned long long stored = archive_peek(file, count, UINT64_MAX);
    if (stored != count) {
        sticky_fail(file->errors, SILT_ERROR_INPUT, "it has %llu %s%s, and the scene has %zu",
                    stored, what, owner, count);
    }
}

static void keep_pose(archive *file, pose *at) {
    archive_numbers(file, at->position.at, 3);
    archive_numbers(file, at->rotation.v.at, 3);
    archive_numbers(file, &at->rotation.w, 1);
}

static void keep_track(archive *file, track *path) {
    archive_numbers(file, &path->began, 1);
    archive_flag(file, &path->by_hand);
    archive_flag(file, &path->pending);
    keep_pose(file, &path->from);
    keep_pose(file, &path->to);
    archive_numbers(file, &path->glide.start, 1);
    archive_numbers(file, &path->glide.end, 1);
}

static void keep_collider(archive *file, silt_collider *collider) {
    bool dynamic = collider->desc.mass > 0;
    if (archive_peek(file, dynamic, 1) != dynamic) {
        sticky_fail(file->errors, SILT_ERROR_INPUT,
                    "collider %u has a mass in only one of it and the scene", collider->id);
    }
    keep_track(file, &collider->path);
    keep_pose(file, &collider->solid.at);
    double *const vectors[] = {collider->solid.velocity.at, collider->solid.spin.at,
                               collider->step.velocity.at,  collider->step.spin.at,
                               collider->state.impulse,     collider->state.angular_impulse};
    for (size_t i = 0; i < SILT_COUNT(vectors); i++) {
        archive_numbers(file, vectors[i], 3);
    }
    archive_numbers(file, &collider->speed, 1);
    archive_numbers(file, &collider->spin, 1);
    archive_count(file, &collider->last_contacts);
    if (reading(file)) {
        collider->solid.at =
            dynamic ? collider->solid.at : track_at(&collider->path, collider->world->state.time);
        collider->step.end = collider->solid.at;
    }
}

static void keep_emitter(archive *file, silt_emitter *emitter) {
    keep_track(file, &emitter->path);
    archive_numbers(file, &emitter->owed, 1);
    archive_count(file, &emitter->serial);
    emitter->owed = fmin(fmax(emitter->owed, 0), 1);
}

// Derived parameters are the solver's own state. The others are the scene's to give.
static void keep_params(walk *all, silt_group *group) {
    archive *file = &all->file;
    const silt_solver *solver = group->solver;
    uint64_t count = archive_peek(file, solver->param_count, GPU_MAX_PARAMS);
    for (uint32_t i = 0; i < count && sticky_ok(file->errors); i++) {
        int index = solver_find_param(
            solver, archive_name(file, i < solver->param_count ? solver->params[i].name : ""));
        double *own = group->params.values[index < 0 ? 0 : index];
        double value[3];
        const void *stored = archive_bytes(file, own, sizeof value);
        if (index < 0 || !reading(file)) {
            continue;
        }
        memcpy(value, stored, sizeof value);
        const silt_param *param = &solver->params[index];
        if (param->flags & SILT_PARAM_DERIVED) {
            value[0] = param->type > SILT_VECTOR && !(fabs(value[0]) <= INT32_MAX) ? 0 : value[0];
            memcpy(own, value, sizeof value);
        } else if (all->warn && !param->flags &&
                   (own[0] != value[0] || own[1] != value[1] || own[2] != value[2])) {
            char message[256];
            snprintf(message, sizeof message,
                     "group '%.64s' goes on with the scene's %s, which is not what it was (%g)",
                     group->name, param->name, value[0]);
            all->warn(all->user, message);
        }
    }
}

static void write_particles(archive *file, silt_group *group) {
    batch contents = contents_take(group);
    archive_peek(file, contents.shown.count, UINT32_MAX);
    for (uint32_t f = 0; f < group->solver->field_count; f++) {
        const silt_field *field = &group->solver->fields[f];
        if (contents.values[f]) {
            archive_name(file, field->name);
            archive_peek(file, field->type, SILT_WORDS);
            archive_peek(file, field->flags & SILT_FIELD_SCRATCH, 1);
            archive_bytes(file, contents.values[f],
                          (size_t)contents.shown.count * gpu_host_words(field) * 4);
        }
    }
    archive_name(file, "");
    batch_free(&contents);
}

// A field that the solver has gained starts as it does for new particles. Scratch that it has lost
// is dropped.
static void read_particles(archive *file, silt_group *group) {
    const silt_solver *solver = group->solver;
    gpu_context *gpu = group->world->gpu;
    batch contents = batch_begin(group, (uint32_t)archive_peek(file, 0, SILT_MAX_PARTICLES));
    gpu_field_set found = 0;
    for (const char *name = NULL; (name = archive_name(file, ""))[0];) {
        silt_field stored = {.type = (silt_type)archive_peek(file, 0, SILT_WORDS)};
        bool scratch = archive_peek(file, 0, 1);
        size_t size = (size_t)contents.shown.count * gpu_host_words(&stored) * 4;
        const void *values = archive_bytes(file, NULL, size);
        int f = solver_find_field(solver, name);
        if (f >= 0 && solver->fields[f].type == stored.type) {
            found |= GPU_FIELD(f);
            if (reading(file) && batch_field(&contents, (uint32_t)f)) {
                memcpy(contents.values[f], values, size);
            }
        } else if (!scratch) {
            sticky_fail(gpu->errors, SILT_ERROR_INPUT,
                        "its group '%s' has the field '%.32s', which this %s solver does not",
                        group->name, name, solver->desc.name);
        }
    }
    bool whole = true;
    for (uint32_t f = 0; f < solver->field_count; f++) {
        if (f < GPU_FIELD_AGE && !(found & GPU_FIELD(f))) {
            sticky_fail(gpu->errors, SILT_ERROR_INPUT, "its group '%s' has no %s", group->name,
                        solver->fields[f].name);
        }
        whole &= f < GPU_ENGINE_FIELDS || (found & GPU_FIELD(f)) ||
                 (solver->fields[f].flags & SILT_FIELD_SCRATCH);
    }
    group_has_room(group, (double)contents.shown.count - group->particles.slots);
    if (reading(file)) {
        contents_put(group, &contents, whole);
    }
    batch_free(&contents);
}

// A scene whose sources have changed would go on with particles that it does not describe.
static void match_founders(archive *file, silt_group *group) {
    double stored[2] = {group->founders[0], group->founders[1]};
    if (file->mode != ARCHIVE_WRITING) {
        archive peeking = *file;
        peeking.mode = ARCHIVE_READING;
        archive_numbers(&peeking, stored, 2);
    }
    const double *own = group->founders;
    if (own[0] > 0 && (stored[0] != own[0] || fabs(stored[1] - own[1]) > 0.05 * own[1])) {
        sticky_fail(file->errors, SILT_ERROR_INPUT,
                    "its group '%s' began with %.0f particles of radius up to %g, and the scene's "
                    "has %.0f up to %g",
                    group->name, stored[0], stored[1], own[0], own[1]);
    }
    archive_numbers(file, group->founders, 2);
}

static void keep_group(walk *all, silt_group *group) {
    archive *file = &all->file;
    const char *name = archive_name(file, group->name);
    const char *solver = archive_name(file, group->solver->desc.name);
    if (strcmp(name, group->name) != 0 || strcmp(solver, group->solver->desc.name) != 0) {
        sticky_fail(file->errors, SILT_ERROR_INPUT,
                    "it has the group '%.64s' (%.32s) where the scene has '%s' (%s)", name, solver,
                    group->name, group->solver->desc.name);
    }
    match_founders(file, group);
    match_count(file, group->emitters.count, "emitters in group ", group->name);
    EACH (silt_emitter, emitter, group->emitters) {
        keep_emitter(file, emitter);
    }
    bool sorts = group->sort.runs != group->sorts_seen;
    bool staged = group->staged == group->world->revision;
    archive_flag(file, &sorts);
    archive_flag(file, &staged);
    archive_long(file, &group->next_id, (uint64_t)UINT32_MAX + 1);
    archive_long(file, &group->steps, UINT64_MAX);
    archive_count(file, &group->substeps);
    keep_params(all, group);
    (file->mode == ARCHIVE_WRITING ? write_particles : read_particles)(file, group);
    if (reading(file)) {
        group->sorts_seen = group->sort.runs - sorts;
        group->staged = 0;
        stage_features(group);
        stage_scenery(group);
        group->staged = staged ? group->staged : 0;
    }
}

static void keep_world(walk *all, silt_world *world) {
    archive *file = &all->file;
    unsigned long long version = archive_peek(file, STATE_VERSION, UINT64_MAX);
    if (version != STATE_VERSION) {
        sticky_fail(file->errors, SILT_ERROR_INPUT,
                    "it has format %llu, and this silt reads up to %d", version, STATE_VERSION);
    }
    match_count(file, (size_t)world->state.desc.dimensions, "dimensions", "");
    match_count(file, world->groups.count, "groups", "");
    match_count(file, world->colliders.count, "colliders", "");
    archive_numbers(file, &world->state.time, 1);
    archive_count(file, &world->state.frames);
    uint32_t own_seed = world->state.desc.seed;
    archive_count(file, &world->state.desc.seed);
    if (all->warn && world->state.desc.seed != own_seed) {
        all->warn(all->user, "it goes on with the seed that it began with, and not the scene's");
    }
    EACH (silt_collider, collider, world->colliders) {
        keep_collider(file, collider);
    }
    EACH (silt_group, group, world->groups) {
        keep_group(all, group);
    }
}

void *silt_world_save(silt_world *world, size_t *size, silt_error *error) {
    walk all = {.file = {.errors = world->gpu->errors, .mode = ARCHIVE_WRITING}};
    gpu_enter(world->gpu);
    EACH (silt_group, group, world->groups) {
        impulses_take(group);
    }
    world_settle(world);
    keep_world(&all, world);
    *size = all.file.at;
    if (!gpu_leave(world->gpu, error)) {
        free(all.file.data);
        return NULL;
    }
    return all.file.data;
}

bool silt_world_restore(silt_world *world, const void *state, size_t size, silt_warn_fn *warn,
                        void *user, silt_error *error) {
    gpu_enter(world->gpu);
    EACH (silt_group, group, world->groups) {
        impulses_take(group);
    }
    if (world->state.frames == 0) {
        world_settle(world);
    }
    for (archive_mode mode = ARCHIVE_CHECKING; mode <= ARCHIVE_READING && gpu_ok(world->gpu);
         mode++) {
        keep_world(&(walk){{world->gpu->errors, mode, (uint8_t *)state, 0, size}, warn, user},
                   world);
    }
    EACH (silt_group, group, world->groups) {
        if (gpu_ok(world->gpu)) {
            group_settle(group);
        }
    }
    return gpu_leave(world->gpu, error);
}
