// Refusing outputs that are malformed, or that would lose something.
#include "job.h"

#include "base/error.h"
#include "base/os/file.h"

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

// As for a video, --force alone is not enough to lose the frames before a checkpoint.
static bool may_replace_export(batch_job *job, const char *path) {
    const options *given = job->sim.given;
    bool has_frames = os_file_size(path) > 0;
    if (has_frames && given->skip_existing) {
        return silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                         "%s exists, and --skip-existing cannot add to it. Give --export another "
                         "name, or one with %%04d for a file per frame",
                         path);
    }
    if (has_frames && given->resume && job->first > 0 &&
        !(given->force && given->has_first_frame)) {
        return silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                         "%s exists, and --resume cannot add to it. Give --export another name for "
                         "frames %u to %u, and join the two with usdstitch",
                         path, job->first, job->last);
    }
    return may_write(job, "--export", path, false);
}

static bool check_exports(batch_job *job, const char *pattern) {
    silt_error *error = &job->sim.error;
    char path[SILT_PATH_MAX];
    bool ok = silt_export_check(pattern, job->sim.info->world->dimensions, error) &&
              job_export_path(job, 0, path);
    if (ok && job_exports_one_file(job)) {
        return job->first > job->last || may_replace_export(job, path);
    }
    for (uint32_t frame = job->first; ok && frame <= job->last; frame++) {
        ok = job_export_path(job, frame, path) && may_write(job, "--export", path, true);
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
                             "cannot write %s: -o takes a directory for frame_0000%s and so on%s "
                             "one frame (--frames 7:7)",
                             directory, job_extension(job),
                             job->exr ? ", with --format exr, or a .exr for"
                                      : ", a .mp4, .mov or .gif, or a .png for a --sheet or");
        }
    }
    return true;
}

static bool matches_sequence(batch_job *job, const char *path) {
    const silt_view *view = job->sim.info->view;
    picture_kind found;
    if (!job_picture_is_whole(job, path, &found)) {
        return true;
    }
    if (found.width != view->width || found.height != view->height ||
        found.transparent != view->transparent) {
        return silt_fail(
            &job->sim.error, SILT_ERROR_INPUT,
            "%s is %dx%d and %s, so %s frames of %dx%d would not complete its sequence", path,
            found.width, found.height, found.transparent ? "transparent" : "opaque",
            view->transparent ? "transparent" : "opaque", view->width, view->height);
    }
    char has[32];
    char wanted[32];
    options_name_passes(found.passes, has);
    options_name_passes(job->sim.given->passes, wanted);
    return found.passes == job->sim.given->passes ||
           silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                     "%s has other passes (%s), so frames with these (%s) would not complete its "
                     "sequence",
                     path, has, wanted);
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

// The earlier frames are in no checkpoint. So --force alone is not enough to lose them: the frames
// that take their place must be named.
static bool may_replace_clip(batch_job *job) {
    const options *given = job->sim.given;
    if (!given->resume || job->first == 0 || job_clip_is_still(job) ||
        os_file_size(job->clip_path) == 0 || (given->force && given->has_first_frame)) {
        return may_write(job, "-o", job->clip_path, false);
    }
    return silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                     "%s exists, and --resume cannot add to it. Give -o another name for frames %u "
                     "to %u%s",
                     job->clip_path, job->first, job->last,
                     given->has_first_frame
                         ? ", or add --force to keep those alone and lose what it has now"
                     : given->sheet[0] ? "" // the whole shot may not fit
                                       : ", or record it whole, with --force in place of --resume");
}

static bool check_clip(batch_job *job) {
    const options *given = job->sim.given;
    silt_error *error = &job->sim.error;
    bool named = strcmp(job->clip_path, given->output) == 0;
    uint64_t cells = (uint64_t)given->sheet[0] * given->sheet[1];
    if (given->skip_existing) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "--skip-existing completes a sequence of files, not a sheet or a video");
    }
    if (job->first > job->last) {
        return true;
    }
    if (cells && job->last - job->first >= cells) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "%u frames do not fit a sheet of %ux%u; ask for fewer, at a lower --fps "
                         "to span the same time",
                         job->last - job->first + 1, given->sheet[0], given->sheet[1]);
    }
    return (named || check_directory(job, given->output)) && may_replace_clip(job);
}

// A checkpoint replaces an earlier one freely, and nothing else.
static bool check_checkpoints(batch_job *job) {
    const options *given = job->sim.given;
    char path[SILT_PATH_MAX];
    char next[SILT_PATH_MAX];
    bool ok = job_checkpoint_path(job, 0, path) && job_checkpoint_path(job, 1, next);
    bool numbered = ok && strcmp(path, next) != 0;
    for (uint32_t frame = numbered ? 0 : job->last; ok && frame <= job->last; frame++) {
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

static bool check_loop(batch_job *job) {
    const options *given = job->sim.given;
    if (given->checkpoint || given->stats) {
        return silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                         "--loop cannot write %s, since a loop's frames are not those of one run "
                         "from the start",
                         given->checkpoint ? "--checkpoint" : "--stats");
    }
    return job->first < job->last ||
           silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                     "--loop needs at least two frames; say which with --frames A:B");
}

static const char *format_fault(const batch_job *job) {
    const options *given = job->sim.given;
    if (silt_is_video(given->output) && (given->format || given->passes)) {
        return "a video has no --format or --passes; for EXR frames, give -o a directory";
    }
    if (given->sheet[0] && (job->exr || given->passes)) {
        return "a --sheet is a PNG, so it cannot be EXR or have --passes";
    }
    if (given->format && !os_is_directory(given->output) &&
        os_has_extension(given->output, job->exr ? ".png" : ".exr")) {
        return "--format and the name after -o disagree";
    }
    return given->passes && !job->exr ? "a PNG cannot hold --passes; they need --format exr" : NULL;
}

bool job_check_outputs(batch_job *job) {
    const options *given = job->sim.given;
    if (given->output && (!no_fault(format_fault(job), &job->sim.error) ||
                          (job->exr && !silt_exr_check(&job->sim.error)))) {
        return false;
    }
    if (given->loop && !check_loop(job)) {
        return false;
    }
    if (given->checkpoint_every && !given->checkpoint) {
        return silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                         "--checkpoint-every needs --checkpoint FILE");
    }
    if (given->same_renderer && !given->resume) {
        return silt_fail(&job->sim.error, SILT_ERROR_INPUT, "--same-renderer needs --resume FILE");
    }
    if (given->force && given->skip_existing) {
        return silt_fail(&job->sim.error, SILT_ERROR_INPUT,
                         "give --force or --skip-existing, not both");
    }
    return (!given->export_pattern || check_exports(job, given->export_pattern)) &&
           (!given->stats || check_stats(job, given->stats)) &&
           (!given->output ||
            (job->clip_path[0] ? check_clip(job) : check_pictures(job, given->output))) &&
           (!given->checkpoint || check_checkpoints(job));
}
