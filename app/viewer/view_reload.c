// Restarting, changing solvers, and reloading when files change. The old lasts until the new is
// known to work.
#include "viewer.h"

#include "base/os/file.h"
#include "base/os/process.h"

// Of the meshes and particle files that the scene reads.
static uint64_t stamp_of_inputs(const silt_scene *scene) {
    uint64_t stamp = 0;
    const char *path = NULL;
    for (size_t i = 1; (path = silt_scene_input(scene, i)); i++) {
        stamp += os_file_stamp(path);
    }
    return stamp;
}

static bool begin_world(viewer *v, bool restarted) {
    v->tool = (mouse_tool){.radius = v->tool.radius};
    v->frame = 0;
    v->faulted = false;
    v->problem.code = SILT_OK;
    v->redraws = 2;
    return timeline_begin(v) && coloring_begin(v, restarted);
}

// The scene's own stamp is from before it was read, so that a save during the load is not missed.
bool reload_begin(viewer *v) {
    v->slow_blurs = 0;
    v->files_seen = v->files_loaded += stamp_of_inputs(v->sim.scene);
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
    simulation *sim = &v->sim;
    simulation other = {.given = sim->given, .device = sim->device, .live = true};
    uint64_t stamp = os_file_stamp(sim->given->operand);
    if (simulation_load_scene(&other) && simulation_create_world(&other) &&
        simulation_sync(&other)) {
        v->camera_moved &= same_camera(sim->info, other.info);
        other.shaders_dumped = sim->shaders_dumped;
        simulation old = *sim;
        *sim = other;
        other = old;
        v->files_loaded = stamp;
        if (reload_begin(v)) {
            viewer_notify(v, "reloaded %s", sim->given->operand);
        } else {
            viewer_report_error(v, true);
        }
    } else {
        sim->error = other.error;
        viewer_report_error(v, false);
    }
    other.device = NULL;
    simulation_close(&other);
}

static void report_solver_change(viewer *v, bool changed, const char *message) {
    if (!changed) {
        viewer_report_error(v, false);
        return;
    }
    v->problem.code = v->faulted ? v->problem.code : SILT_OK;
    coloring_revise(v);
    viewer_notify(v, "%s", message);
}

void reload_with_solver(viewer *v, silt_group *group, const char *name) {
    const silt_solver *solver = silt_registry_find(v->sim.registry, name, &v->sim.error);
    char message[256];
    snprintf(message, sizeof message, "%.100s now runs on %s", silt_group_name(group), name);
    bool changed = solver && silt_group_set_solver(group, solver, &v->sim.error);
    report_solver_change(v, changed && timeline_begin(v), message);
}

// Editors save in several steps, so the files must be the same at two looks running.
void reload_if_changed(viewer *v) {
    if (os_seconds() - v->files_checked < 0.15) {
        return;
    }
    v->files_checked = os_seconds();
    size_t reloaded = 0;
    bool ok = silt_world_reload(v->sim.world, &reloaded, &v->sim.error);
    if (reloaded) {
        viewer_note_edit(v);
    }
    if (reloaded || !ok) {
        report_solver_change(v, ok, "reloaded the solver");
    }
    uint64_t stamp = os_file_stamp(v->sim.given->operand) + stamp_of_inputs(v->sim.scene);
    bool settled = stamp == v->files_seen;
    v->files_seen = stamp;
    if (settled && stamp != v->files_loaded) {
        v->files_loaded = stamp;
        reload_scene(v);
    }
}

// Some parameters, such as density, count as particles are made. So they go through the scene.
void reload_restart(viewer *v) {
    simulation *sim = &v->sim;
    silt_world *world = silt_scene_restart_world(sim->scene, sim->world, sim->device, &sim->error);
    if (!world) {
        viewer_report_error(v, false);
        return;
    }
    silt_world_destroy(sim->world);
    sim->world = world;
    if (!begin_world(v, true)) {
        viewer_report_error(v, true);
    }
}
