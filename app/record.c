// `silt record` and `silt run`, which is the same without pictures.
#include "commands.h"
#include "os_process.h"
#include "progress.h"
#include "stage.h"

typedef struct shot {
    stage set;
    uint32_t first, last;
    silt_recorder *recorder;
    silt_stats_file *stats;
} shot;

static bool picture_path(shot *take, uint32_t frame, char path[SILT_PATH_MAX]) {
    return snprintf(path, SILT_PATH_MAX, "%s/frame_%04u.png", take->set.given->output, frame) <
               SILT_PATH_MAX ||
           silt_fail(&take->set.error, SILT_ERROR_INPUT, "the output path is too long");
}

static bool spares_inputs(shot *take, const char *option, const char *path) {
    const char *input = NULL;
    for (size_t i = 0; (input = silt_scene_input(take->set.scene, i)); i++) {
        if (os_same_file(path, input)) {
            return silt_fail(&take->set.error, SILT_ERROR_INPUT, "%s would overwrite %s, %s",
                             option, i == 0 ? "the scene" : "a file that the scene reads", path);
        }
    }
    return true;
}

static bool check_exports(shot *take, const char *pattern) {
    silt_error *error = &take->set.error;
    char path[SILT_PATH_MAX];
    bool fine = silt_frame_path(pattern, 0, path, error) && silt_export_check(pattern, error);
    for (uint32_t frame = take->first; fine && frame <= take->last; frame++) {
        fine =
            silt_frame_path(pattern, frame, path, error) && spares_inputs(take, "--export", path);
    }
    return fine;
}

static bool check_pictures(shot *take, const char *directory) {
    silt_error *error = &take->set.error;
    char path[SILT_PATH_MAX];
    if (!os_exists(directory)) {
        return true;
    }
    if (!os_is_directory(directory)) {
        return silt_fail(error, SILT_ERROR_INPUT, "-o needs a directory, and %s is a file",
                         directory);
    }
    for (uint32_t frame = take->first; !take->set.given->force && frame <= take->last; frame++) {
        if (!picture_path(take, frame, path)) {
            return false;
        }
        if (os_exists(path)) {
            return silt_fail(error, SILT_ERROR_INPUT,
                             "%s exists; add --force to replace it, or choose another directory",
                             path);
        }
    }
    return true;
}

// Everything that can be refused is refused before any output is touched.
static bool check_outputs(shot *take) {
    const options *given = take->set.given;
    return (!given->export_pattern || check_exports(take, given->export_pattern)) &&
           (!given->stats || spares_inputs(take, "--stats", given->stats)) &&
           (!given->output || check_pictures(take, given->output));
}

static bool set_up(shot *take) {
    stage *set = &take->set;
    const options *given = set->given;
    if (!stage_load_scene(set)) {
        return false;
    }
    take->first = given->first_frame;
    take->last = given->has_frames ? given->last_frame : set->info->frames - 1;
    if (!check_outputs(take) || !stage_open_device(set, NULL) || !stage_create_world(set)) {
        return false;
    }
    if (given->output) {
        const silt_view *view = set->info->view;
        take->recorder = silt_recorder_create(set->device, view->width, view->height, &set->error);
        if (!take->recorder) {
            return false;
        }
    }
    take->stats =
        given->stats ? silt_stats_file_create(set->world, given->stats, &set->error) : NULL;
    return !given->stats || take->stats;
}

static bool write_frame(shot *take, uint32_t frame) {
    stage *set = &take->set;
    const char *pattern = set->given->export_pattern;
    char path[SILT_PATH_MAX];
    if (take->stats && !silt_stats_file_add(take->stats, frame, &set->error)) {
        return false;
    }
    if (pattern && !(silt_frame_path(pattern, frame, path, &set->error) &&
                     silt_export(set->world, path, &set->error))) {
        return false;
    }
    return !take->recorder ||
           (picture_path(take, frame, path) &&
            silt_recorder_add(take->recorder, set->world,
                              silt_scene_view_at(set->scene, frame / set->info->fps), path,
                              &set->error));
}

static bool play(shot *take) {
    stage *set = &take->set;
    const options *given = set->given;
    progress meter = progress_start(take->last + 1, given->quiet);
    bool going = true;
    for (uint32_t frame = 0; going && frame <= take->last; frame++) {
        going = (frame == 0 || silt_world_step(set->world, 1 / set->info->fps, &set->error)) &&
                (frame < take->first || write_frame(take, frame));
        if (going) {
            progress_update(&meter, frame + 1);
        }
    }
    going = going && stage_check(set) &&
            (!take->recorder || silt_recorder_finish(take->recorder, &set->error));
    double seconds = progress_end(&meter);
    if (going && !given->quiet) {
        const silt_device_info *device = silt_device_get_info(set->device);
        fprintf(stderr, "%s frames %u to %u%s%s in %.1f s (%s backend, %s)\n",
                given->output ? "recorded" : "simulated", take->first, take->last,
                given->output ? " in " : "", given->output ? given->output : "", seconds,
                device->backend_name, device->renderer);
    }
    return going;
}

int command_run(const options *given) {
    shot take = {.set.given = given};
    int status = !set_up(&take) ? report_setup_failure(&take.set.error)
                 : !play(&take) ? report_run_failure(&take.set.error)
                                : 0;
    silt_stats_file_destroy(take.stats);
    silt_recorder_destroy(take.recorder);
    stage_close(&take.set);
    return status;
}

int command_record(const options *given) {
    if (!given->output) {
        fputs("silt: record needs a directory for the frames: -o DIR\n", stderr);
        return EXIT_BAD_INPUT;
    }
    return command_run(given);
}
