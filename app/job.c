// Naming, checking and opening the files that a run writes.
#include "job.h"

#include "base/os/file.h"

static bool fits(batch_job *job, int length) {
    return length < SILT_PATH_MAX ||
           silt_fail(&job->sim.error, SILT_ERROR_INPUT, "the output path is too long");
}

bool job_picture_path(batch_job *job, uint32_t frame, char path[SILT_PATH_MAX]) {
    return fits(job,
                snprintf(path, SILT_PATH_MAX, "%s/frame_%04u.png", job->sim.given->output, frame));
}

bool job_checkpoint_path(batch_job *job, uint32_t frame, char path[SILT_PATH_MAX]) {
    const char *name = job->sim.given->checkpoint;
    return strchr(name, '%') ? silt_frame_path(name, frame, path, &job->sim.error)
                             : fits(job, snprintf(path, SILT_PATH_MAX, "%s", name));
}

bool job_has_picture(batch_job *job, uint32_t frame) {
    char path[SILT_PATH_MAX];
    int size[2];
    return job->sim.given->skip_existing && job_picture_path(job, frame, path) &&
           silt_png_is_whole(path, &size[0], &size[1], &(bool){0});
}

bool job_has_export(batch_job *job, uint32_t frame) {
    char path[SILT_PATH_MAX];
    return job->sim.given->skip_existing &&
           silt_frame_path(job->sim.given->export_pattern, frame, path, NULL) &&
           os_file_size(path) > 0;
}

static bool spares_inputs(batch_job *job, const char *option, const char *path) {
    const char *resumed = job->sim.given->resume;
    if (resumed && strcmp(option, "--checkpoint") != 0 && os_same_file(path, resumed)) {
        return silt_fail(&job->sim.error, SILT_ERROR_INPUT, "%s would overwrite the checkpoint %s",
                         option, path);
    }
    const char *input = NULL;
    for (size_t i = 0; (input = silt_scene_input(job->sim.scene, i)); i++) {
        if (os_same_file(path, input)) {
            return silt_fail(&job->sim.error, SILT_ERROR_INPUT, "%s would overwrite %s, %s", option,
                             i == 0 ? "the scene" : "a file that the scene reads", path);
        }
    }
    return true;
}

static bool may_write(batch_job *job, const char *option, const char *path, bool can_skip) {
    const options *given = job->sim.given;
    return !os_exists(path) ||
           (spares_inputs(job, option, path) &&
            (given->force || (can_skip && given->skip_existing) ||
             silt_fail(&job->sim.error, SILT_ERROR_INPUT, "%s exists; add --force to replace it%s",
                       path, can_skip ? ", or --skip-existing to keep it" : "")));
}

static bool check_exports(batch_job *job, const char *pattern) {
    silt_error *error = &job->sim.error;
    char path[SILT_PATH_MAX];
    bool ok = silt_frame_path(pattern, 0, path, error) &&
              silt_export_check(pattern, job->sim.info->world->dimensions, error);
    for (uint32_t frame = job->first; ok && frame <= job->last; frame++) {
        ok = silt_frame_path(pattern, frame, path, error) && may_write(job, "--export", path, true);
    }
    return ok;
}

// Nobody who asks for frame.exr wants a directory of that name.
static bool check_directory(batch_job *job, const char *directory) {
    static const char *const media[] = {".png", ".jpg",  ".jpeg", ".exr",  ".tif", ".tiff", ".tga",
                                        ".bmp", ".webp", ".apng", ".webm", ".mkv", ".avi",  ".m4v"};
    if (os_exists(directory)) {
        return os_is_directory(directory) ||
               silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                         "-o needs a directory, and %s is a file", directory);
    }
    for (size_t i = 0; i < SILT_COUNT(media); i++) {
        if (os_has_extension(directory, media[i])) {
            return silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                             "cannot write %s: -o takes a directory for frame_0000.png and so on, "
                             "a .mp4, .mov or .gif, "
                             "or a .png for a --sheet or one frame (--frames 7:7)",
                             directory);
        }
    }
    return true;
}

static bool matches_sequence(batch_job *job, const char *path) {
    const silt_view *view = job->sim.info->view;
    int width = 0;
    int height = 0;
    bool alpha = false;
    return !silt_png_is_whole(path, &width, &height, &alpha) ||
           (width == view->width && height == view->height && alpha == view->transparent) ||
           silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                     "%s is %dx%d and %s, so %s frames of %dx%d would not complete its sequence",
                     path, width, height, alpha ? "transparent" : "opaque",
                     view->transparent ? "transparent" : "opaque", view->width, view->height);
}

static bool check_pictures(batch_job *job, const char *directory) {
    char path[SILT_PATH_MAX];
    bool ok = check_directory(job, directory);
    for (uint32_t frame = job->first; ok && frame <= job->last && os_exists(directory); frame++) {
        ok = job_picture_path(job, frame, path) && may_write(job, "-o", path, true) &&
             (!job->sim.given->skip_existing || matches_sequence(job, path));
    }
    return ok;
}

static bool check_clip(batch_job *job) {
    const options *given = job->sim.given;
    silt_error *error = &job->sim.error;
    bool sheet = given->sheet[0] > 0;
    bool named = silt_is_video(given->output) || os_has_extension(given->output, ".png");
    uint64_t cells = (uint64_t)given->sheet[0] * given->sheet[1];
    if (given->skip_existing) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "--skip-existing completes a sequence of files, not a sheet or a video");
    }
    if (sheet && job->last - job->first >= cells) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "%u frames do not fit a sheet of %ux%u; ask for fewer, at a lower --fps "
                         "to span the same time",
                         job->last - job->first + 1, given->sheet[0], given->sheet[1]);
    }
    return (named || check_directory(job, given->output)) &&
           fits(job, snprintf(job->clip_path, SILT_PATH_MAX, "%s%s", given->output,
                              named ? "" : "/sheet.png")) &&
           may_write(job, "-o", job->clip_path, false);
}

// A checkpoint replaces an earlier one freely, and nothing else.
static bool check_checkpoints(batch_job *job) {
    const options *given = job->sim.given;
    char path[SILT_PATH_MAX];
    bool ok = true;
    for (uint32_t frame = strchr(given->checkpoint, '%') ? 0 : job->last; ok && frame <= job->last;
         frame++) {
        ok = job_checkpoint_path(job, frame, path) &&
             (silt_is_checkpoint(path) || may_write(job, "--checkpoint", path, false));
    }
    bool shared = (given->stats && strcmp(given->stats, given->checkpoint) == 0) ||
                  strcmp(job->clip_path, given->checkpoint) == 0 ||
                  (given->export_pattern && strcmp(given->export_pattern, given->checkpoint) == 0);
    return ok &&
           (!shared || silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                                 "--checkpoint and another output are both %s", given->checkpoint));
}

// So do statistics. A pipe or a device has no size, and nothing to lose.
static bool check_stats(batch_job *job, const char *path) {
    return spares_inputs(job, "--stats", path) &&
           (os_file_size(path) == 0 || silt_is_stats_file(path) ||
            may_write(job, "--stats", path, false));
}

bool job_check_outputs(batch_job *job) {
    const options *given = job->sim.given;
    if (given->checkpoint_every && !given->checkpoint) {
        return silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                         "--checkpoint-every needs --checkpoint FILE");
    }
    if (given->force && given->skip_existing) {
        return silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                         "give --force or --skip-existing, not both");
    }
    bool still = given->output && job->first == job->last &&
                 os_has_extension(given->output, ".png") && !strchr(given->output, '%') &&
                 !os_is_directory(given->output);
    bool clip = given->output && (still || given->sheet[0] || silt_is_video(given->output));
    return (!given->export_pattern || check_exports(job, given->export_pattern)) &&
           (!given->stats || check_stats(job, given->stats)) &&
           (!given->output || (clip ? check_clip(job) : check_pictures(job, given->output))) &&
           (!given->checkpoint || check_checkpoints(job));
}

static bool open_pictures(batch_job *job) {
    simulation *sim = &job->sim;
    const silt_view *view = sim->info->view;
    if (!job->clip_path[0]) {
        char path[SILT_PATH_MAX];
        job->recorder = silt_recorder_create(sim->device, view->width, view->height, &sim->error);
        return job->recorder && job_picture_path(job, job->first, path) &&
               silt_output_check(path, &sim->error);
    }
    silt_clip_desc desc = silt_clip_defaults();
    desc.path = job->clip_path;
    desc.width = view->width;
    desc.height = view->height;
    desc.transparent = view->transparent;
    desc.fps = sim->info->fps;
    bool still = !sim->given->sheet[0] && !silt_is_video(desc.path);
    desc.columns = still ? 1 : sim->given->sheet[0];
    desc.rows = still ? 1 : sim->given->sheet[1];
    job->clip = silt_clip_create(sim->device, &desc, &sim->error);
    return job->clip != NULL;
}

bool job_open_outputs(batch_job *job) {
    simulation *sim = &job->sim;
    const options *given = sim->given;
    char path[SILT_PATH_MAX];
    return (!given->output || open_pictures(job)) &&
           (!given->export_pattern ||
            (silt_frame_path(given->export_pattern, job->first, path, &sim->error) &&
             silt_output_check(path, &sim->error))) &&
           (!given->checkpoint ||
            (job_checkpoint_path(job, job->last, path) && silt_output_check(path, &sim->error))) &&
           (!given->stats ||
            (job->stats = silt_stats_file_create(sim->world, given->stats,
                                                 given->resume ? job->first : 0, &sim->error)));
}
