// Screenshots, recordings and saved scenes. Each takes the first name that is free.
#include "viewer.h"

#include "base/os/file.h"

// DIRECTORY/SCENE_001.suffix and so on. With no directory, it is beside the scene.
static bool unused_name(viewer *v, const char *directory, const char *suffix,
                        char path[SILT_PATH_MAX]) {
    const char *scene = v->sim.given->operand;
    const char *name = os_base_name(scene);
    const char *dot = strrchr(name, '.');
    const char *from = directory ? name : scene;
    int length = (int)((dot ? dot : name + strlen(name)) - from);
    for (unsigned number = 1;; number++) {
        if (snprintf(path, SILT_PATH_MAX, "%s%s%.*s_%03u%s", directory ? directory : "",
                     directory && directory[0] ? "/" : "", length, from, number,
                     suffix) >= SILT_PATH_MAX) {
            return silt_fail(&v->sim.error, SILT_ERROR_FILE, "the path to save to is too long");
        }
        if (!os_exists(path)) {
            return true;
        }
    }
}

static const char *picture_directory(const viewer *v) {
    return v->sim.given->output ? v->sim.given->output : "";
}

static void report(viewer *v, bool saved, const char *path) {
    if (!saved) {
        viewer_report_error(v, false);
        return;
    }
    v->problem.code = v->problem.code == SILT_ERROR_FILE ? SILT_OK : v->problem.code;
    viewer_notify(v, "saved %s", path);
}

void capture_screenshot(viewer *v) {
    simulation *sim = &v->sim;
    silt_view view = camera_view(v);
    char path[SILT_PATH_MAX];
    silt_recorder *once = silt_recorder_create(sim->device, view.width, view.height, &sim->error);
    bool saved = once && unused_name(v, picture_directory(v), ".png", path) &&
                 silt_recorder_add(once, sim->world, &view, path, &sim->error) &&
                 silt_recorder_finish(once, &sim->error);
    silt_recorder_destroy(once);
    report(v, saved, path);
}

static void stop_recording(viewer *v, bool ok) {
    if (ok && silt_recorder_finish(v->recorder, &v->sim.error)) {
        viewer_notify(v, "recorded %u frames in %s", v->recorded, v->recording);
    } else {
        viewer_report_error(v, false);
    }
    silt_recorder_destroy(v->recorder);
    v->recorder = NULL;
}

// A recording keeps its size, whatever becomes of the window.
void capture_frame(viewer *v) {
    if (!v->recorder) {
        return;
    }
    silt_view view = camera_view(v);
    view.width = v->recording_size[0];
    view.height = v->recording_size[1];
    char path[SILT_PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/frame_%04u.png", v->recording, v->recorded++);
    if (!silt_recorder_add(v->recorder, v->sim.world, &view, path, &v->sim.error)) {
        stop_recording(v, false);
    }
}

void capture_toggle_recording(viewer *v) {
    if (v->recorder) {
        stop_recording(v, true);
        return;
    }
    silt_view view = camera_view(v);
    v->recording_size[0] = view.width;
    v->recording_size[1] = view.height;
    v->recorded = 0;
    if (unused_name(v, picture_directory(v), "", v->recording)) {
        v->recorder = silt_recorder_create(v->sim.device, view.width, view.height, &v->sim.error);
    }
    if (!v->recorder) {
        viewer_report_error(v, false);
        return;
    }
    viewer_notify(v, "recording into %s", v->recording);
    capture_frame(v);
}

// A camera that the user has not moved stays as the scene wrote it, keyframes and all.
void capture_scene(viewer *v) {
    simulation *sim = &v->sim;
    silt_view view = camera_view(v);
    char path[SILT_PATH_MAX];
    bool saved = unused_name(v, NULL, ".yaml", path) &&
                 silt_scene_tune(sim->scene, sim->world, &sim->error) &&
                 silt_scene_save(sim->scene, v->camera_moved ? &view : NULL, path, &sim->error);
    report(v, saved, path);
}
