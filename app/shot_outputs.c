// Naming, checking and opening the files that a run writes.
#include "shot.h"

#include "base/os/file.h"

static bool fits(shot *take, int length) {
    return length < SILT_PATH_MAX ||
           silt_fail(&take->set.error, SILT_ERROR_INPUT, "the output path is too long");
}

bool shot_picture_path(shot *take, uint32_t frame, char path[SILT_PATH_MAX]) {
    return fits(take,
                snprintf(path, SILT_PATH_MAX, "%s/frame_%04u.png", take->set.given->output, frame));
}

bool shot_checkpoint_path(shot *take, uint32_t frame, char path[SILT_PATH_MAX]) {
    const char *name = take->set.given->checkpoint;
    return strchr(name, '%') ? silt_frame_path(name, frame, path, &take->set.error)
                             : fits(take, snprintf(path, SILT_PATH_MAX, "%s", name));
}

bool shot_has_picture(shot *take, uint32_t frame) {
    char path[SILT_PATH_MAX];
    int size[2];
    return take->set.given->skip_existing && shot_picture_path(take, frame, path) &&
           silt_png_is_whole(path, &size[0], &size[1], &(bool){0});
}

bool shot_has_export(shot *take, uint32_t frame) {
    char path[SILT_PATH_MAX];
    return take->set.given->skip_existing &&
           silt_frame_path(take->set.given->export_pattern, frame, path, NULL) &&
           os_file_size(path) > 0;
}

static bool spares_inputs(shot *take, const char *option, const char *path) {
    const char *resumed = take->set.given->resume;
    if (resumed && strcmp(option, "--checkpoint") != 0 && os_same_file(path, resumed)) {
        return silt_fail(&take->set.error, SILT_ERROR_INPUT, "%s would overwrite the checkpoint %s",
                         option, path);
    }
    const char *input = NULL;
    for (size_t i = 0; (input = silt_scene_input(take->set.scene, i)); i++) {
        if (os_same_file(path, input)) {
            return silt_fail(&take->set.error, SILT_ERROR_INPUT, "%s would overwrite %s, %s",
                             option, i == 0 ? "the scene" : "a file that the scene reads", path);
        }
    }
    return true;
}

static bool may_write(shot *take, const char *option, const char *path, bool can_skip) {
    const options *given = take->set.given;
    return !os_exists(path) ||
           (spares_inputs(take, option, path) &&
            (given->force || (can_skip && given->skip_existing) ||
             silt_fail(&take->set.error, SILT_ERROR_INPUT, "%s exists; add --force to replace it%s",
                       path, can_skip ? ", or --skip-existing to keep it" : "")));
}

static bool check_exports(shot *take, const char *pattern) {
    silt_error *error = &take->set.error;
    char path[SILT_PATH_MAX];
    bool fine = silt_frame_path(pattern, 0, path, error) &&
                silt_export_check(pattern, take->set.info->world->dimensions, error);
    for (uint32_t frame = take->first; fine && frame <= take->last; frame++) {
        fine =
            silt_frame_path(pattern, frame, path, error) && may_write(take, "--export", path, true);
    }
    return fine;
}

// Nobody who asks for shot.exr wants a directory of that name.
static bool check_directory(shot *take, const char *directory) {
    static const char *const media[] = {".png", ".jpg",  ".jpeg", ".exr",  ".tif", ".tiff", ".tga",
                                        ".bmp", ".webp", ".apng", ".webm", ".mkv", ".avi",  ".m4v"};
    if (os_exists(directory)) {
        return os_is_directory(directory) ||
               silt_fail(&take->set.error, SILT_ERROR_INPUT,
                         "-o needs a directory, and %s is a file", directory);
    }
    for (size_t i = 0; i < SILT_COUNT(media); i++) {
        if (os_has_extension(directory, media[i])) {
            return silt_fail(&take->set.error, SILT_ERROR_INPUT,
                             "cannot write %s: -o takes a directory for frame_0000.png and so on, "
                             "a .mp4, .mov or .gif, "
                             "or a .png for a --sheet or one frame (--frames 7:7)",
                             directory);
        }
    }
    return true;
}

static bool matches_sequence(shot *take, const char *path) {
    const silt_view *view = take->set.info->view;
    int width = 0;
    int height = 0;
    bool alpha = false;
    return !silt_png_is_whole(path, &width, &height, &alpha) ||
           (width == view->width && height == view->height && alpha == view->transparent) ||
           silt_fail(&take->set.error, SILT_ERROR_INPUT,
                     "%s is %dx%d and %s, so %s frames of %dx%d would not complete its sequence",
                     path, width, height, alpha ? "transparent" : "opaque",
                     view->transparent ? "transparent" : "opaque", view->width, view->height);
}

static bool check_pictures(shot *take, const char *directory) {
    char path[SILT_PATH_MAX];
    bool fine = check_directory(take, directory);
    for (uint32_t frame = take->first; fine && frame <= take->last && os_exists(directory);
         frame++) {
        fine = shot_picture_path(take, frame, path) && may_write(take, "-o", path, true) &&
               (!take->set.given->skip_existing || matches_sequence(take, path));
    }
    return fine;
}

static bool check_clip(shot *take) {
    const options *given = take->set.given;
    silt_error *error = &take->set.error;
    bool sheet = given->sheet[0] > 0;
    bool named = silt_is_video(given->output) || os_has_extension(given->output, ".png");
    uint64_t cells = (uint64_t)given->sheet[0] * given->sheet[1];
    if (given->skip_existing) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "--skip-existing completes a sequence of files, not a sheet or a video");
    }
    if (sheet && take->last - take->first >= cells) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "%u frames do not fit a sheet of %ux%u; ask for fewer, at a lower --fps "
                         "to span the same time",
                         take->last - take->first + 1, given->sheet[0], given->sheet[1]);
    }
    return (named || check_directory(take, given->output)) &&
           fits(take, snprintf(take->clip_path, SILT_PATH_MAX, "%s%s", given->output,
                               named ? "" : "/sheet.png")) &&
           may_write(take, "-o", take->clip_path, false);
}

// A checkpoint replaces an earlier one freely, and nothing else.
static bool check_checkpoints(shot *take) {
    const options *given = take->set.given;
    char path[SILT_PATH_MAX];
    bool fine = true;
    for (uint32_t frame = strchr(given->checkpoint, '%') ? 0 : take->last;
         fine && frame <= take->last; frame++) {
        fine = shot_checkpoint_path(take, frame, path) &&
               (silt_is_checkpoint(path) || may_write(take, "--checkpoint", path, false));
    }
    bool shared = (given->stats && strcmp(given->stats, given->checkpoint) == 0) ||
                  strcmp(take->clip_path, given->checkpoint) == 0 ||
                  (given->export_pattern && strcmp(given->export_pattern, given->checkpoint) == 0);
    return fine &&
           (!shared || silt_fail(&take->set.error, SILT_ERROR_INPUT,
                                 "--checkpoint and another output are both %s", given->checkpoint));
}

// So do statistics. A pipe or a device has no size, and nothing to lose.
static bool check_stats(shot *take, const char *path) {
    return spares_inputs(take, "--stats", path) &&
           (os_file_size(path) == 0 || silt_is_stats_file(path) ||
            may_write(take, "--stats", path, false));
}

bool shot_check_outputs(shot *take) {
    const options *given = take->set.given;
    if (given->checkpoint_every && !given->checkpoint) {
        return silt_fail(&take->set.error, SILT_ERROR_INPUT,
                         "--checkpoint-every needs --checkpoint FILE");
    }
    if (given->force && given->skip_existing) {
        return silt_fail(&take->set.error, SILT_ERROR_INPUT,
                         "give --force or --skip-existing, not both");
    }
    bool still = given->output && take->first == take->last &&
                 os_has_extension(given->output, ".png") && !strchr(given->output, '%') &&
                 !os_is_directory(given->output);
    bool clip = given->output && (still || given->sheet[0] || silt_is_video(given->output));
    return (!given->export_pattern || check_exports(take, given->export_pattern)) &&
           (!given->stats || check_stats(take, given->stats)) &&
           (!given->output || (clip ? check_clip(take) : check_pictures(take, given->output))) &&
           (!given->checkpoint || check_checkpoints(take));
}

static bool open_pictures(shot *take) {
    stage *set = &take->set;
    const silt_view *view = set->info->view;
    if (!take->clip_path[0]) {
        char path[SILT_PATH_MAX];
        take->recorder = silt_recorder_create(set->device, view->width, view->height, &set->error);
        return take->recorder && shot_picture_path(take, take->first, path) &&
               silt_output_check(path, &set->error);
    }
    silt_clip_desc desc = silt_clip_defaults();
    desc.path = take->clip_path;
    desc.width = view->width;
    desc.height = view->height;
    desc.transparent = view->transparent;
    desc.fps = set->info->fps;
    bool still = !set->given->sheet[0] && !silt_is_video(desc.path);
    desc.columns = still ? 1 : set->given->sheet[0];
    desc.rows = still ? 1 : set->given->sheet[1];
    take->clip = silt_clip_create(set->device, &desc, &set->error);
    return take->clip != NULL;
}

bool shot_open_outputs(shot *take) {
    stage *set = &take->set;
    const options *given = set->given;
    char path[SILT_PATH_MAX];
    return (!given->output || open_pictures(take)) &&
           (!given->export_pattern ||
            (silt_frame_path(given->export_pattern, take->first, path, &set->error) &&
             silt_output_check(path, &set->error))) &&
           (!given->checkpoint || (shot_checkpoint_path(take, take->last, path) &&
                                   silt_output_check(path, &set->error))) &&
           (!given->stats ||
            (take->stats = silt_stats_file_create(set->world, given->stats,
                                                  given->resume ? take->first : 0, &set->error)));
}
