// Restarting, changing solvers, and reloading when files change. The old lasts until the new is
// known to be sound.
#include "view.h"

#include "base/os/file.h"
#include "base/os/process.h"

// Of the meshes and particle files that the scene reads.
static uint64_t stamp_of_parts(const silt_scene *scene) {
    uint64_t stamp = 0;
    const char *path = NULL;
    for (size_t i = 1; (path = silt_scene_input(scene, i)); i++) {
        stamp += os_file_stamp(path);
    }
    return stamp;
}

static bool begin_world(viewer *v, bool restarted) {
    v->hand = (hand){.radius = v->hand.radius};
    v->frame = 0;
    v->faulted = false;
    v->problem.code = SILT_OK;
    v->redraws = 2;
    return coloring_begin(v, restarted);
}

// The scene's own stamp is from before it was read, so that a save during the load is not missed.
bool reload_begin(viewer *v) {
    v->files_seen = v->files_loaded += stamp_of_parts(v->set.scene);
    return begin_world(v, false);
}

static bool same_camera(const silt_scene_info *a, const silt_scene_info *b) {
    bool same = a->world->dimensions == b->world->dimensions && a->view->fit == b->view->fit &&
                a->view->fov == b->view->fov && a->view->span == b->view->span &&
                a->view->orthographic == b->view->orthographic;
    for (int axis = 0; axis < 3; axis++) {
        same &= a->view->position[axis] == b->view->position[axis] &&
                a->view->target[axis] == b->view->target[axis];
    }
    return same;
}

void reload_scene(viewer *v) {
    stage *set = &v->set;
    stage other = {.given = set->given, .device = set->device, .live = true};
    uint64_t stamp = os_file_stamp(set->given->operand);
    if (stage_load_scene(&other) && stage_create_world(&other) && stage_check(&other)) {
        v->steered &= same_camera(set->info, other.info);
        other.shaders_dumped = set->shaders_dumped;
        stage old = *set;
        *set = other;
        other = old;
        v->files_loaded = stamp;
        if (reload_begin(v)) {
            view_say(v, "reloaded %s", set->given->operand);
        } else {
            view_complain(v, true);
        }
    } else {
        set->error = other.error;
        view_complain(v, false);
    }
    other.device = NULL;
    stage_close(&other);
}

static void take_up_solvers(viewer *v, bool changed, const char *news) {
    if (!changed) {
        view_complain(v, false);
        return;
    }
    v->problem.code = v->faulted ? v->problem.code : SILT_OK;
    coloring_revise(v);
    view_say(v, "%s", news);
}

void reload_with_solver(viewer *v, silt_group *group, const char *name) {
    const silt_solver *solver = silt_registry_find(v->set.registry, name, &v->set.error);
    char news[256];
    snprintf(news, sizeof news, "%.100s now runs on %s", silt_group_name(group), name);
    take_up_solvers(v, solver && silt_group_set_solver(group, solver, &v->set.error), news);
}

// Editors save in several steps, so the files must be the same at two looks running.
void reload_if_changed(viewer *v) {
    if (os_seconds() - v->files_checked < 0.15) {
        return;
    }
    v->files_checked = os_seconds();
    size_t reloaded = 0;
    bool fine = silt_world_reload(v->set.world, &reloaded, &v->set.error);
    if (reloaded || !fine) {
        take_up_solvers(v, fine, "reloaded the solver");
    }
    uint64_t stamp = os_file_stamp(v->set.given->operand) + stamp_of_parts(v->set.scene);
    bool settled = stamp == v->files_seen;
    v->files_seen = stamp;
    if (settled && stamp != v->files_loaded) {
        v->files_loaded = stamp;
        reload_scene(v);
    }
}

// Some parameters, such as density, count as particles are made. So they go through the scene.
void reload_restart(viewer *v) {
    stage *set = &v->set;
    silt_world *world = silt_scene_tune(set->scene, set->world, &set->error)
                            ? silt_scene_create_world(set->scene, set->device, &set->error)
                            : NULL;
    if (!world) {
        view_complain(v, false);
        return;
    }
    silt_world_destroy(set->world);
    set->world = world;
    if (!begin_world(v, true)) {
        view_complain(v, true);
    }
}
