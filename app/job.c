// Naming and opening the files that a run writes.
#include "job.h"

#include "base/os/file.h"

#include <math.h>

static bool fits(batch_job *job, int length) {
    return length < SILT_PATH_MAX ||
           silt_fail(&job->sim.error, SILT_ERROR_INPUT, "the output path is too long");
}

const char *job_extension(const batch_job *job) {
    return job->exr ? ".exr" : ".png";
}

bool job_picture_path(batch_job *job, uint32_t frame, char path[SILT_PATH_MAX]) {
    return fits(job, job->clip_path[0]
                         ? snprintf(path, SILT_PATH_MAX, "%s", job->sim.given->output)
                         : snprintf(path, SILT_PATH_MAX, "%s/" PICTURE_STEM "%s",
                                    job->sim.given->output, (int)frame, job_extension(job)));
}

bool job_checkpoint_path(batch_job *job, uint32_t frame, char path[SILT_PATH_MAX]) {
    return silt_output_path(job->sim.given->checkpoint, frame, path, &job->sim.error);
}

bool job_export_path(batch_job *job, uint32_t frame, char path[SILT_PATH_MAX]) {
    const char *pattern = job->sim.given->export_pattern;
    return (silt_is_usd(pattern) ? silt_output_path : silt_frame_path)(pattern, frame, path,
                                                                       &job->sim.error);
}

static bool names_a_still(const batch_job *job) {
    const char *output = job->sim.given->output;
    return job->first == job->last && os_has_extension(output, job_extension(job)) &&
           !strchr(os_base_name(output), '%') && !os_is_directory(output);
}

bool job_name_clip(batch_job *job) {
    const options *given = job->sim.given;
    job->exr = given->format == FORMAT_EXR ||
               (!given->format && given->output && os_has_extension(given->output, ".exr") &&
                !os_is_directory(given->output));
    if (!given->output ||
        !(given->sheet[0] || silt_is_video(given->output) || names_a_still(job))) {
        return true;
    }
    bool named =
        silt_is_video(given->output) || os_has_extension(given->output, job_extension(job));
    return fits(job, snprintf(job->clip_path, SILT_PATH_MAX, "%s%s", given->output,
                              named ? "" : "/sheet.png"));
}

bool job_clip_is_still(const batch_job *job) {
    return !job->sim.given->sheet[0] && !silt_is_video(job->clip_path);
}

bool job_picture_is_whole(const batch_job *job, const char *path, picture_kind *kind) {
    *kind = (picture_kind){0};
    return job->exr ? silt_exr_is_whole(path, &kind->width, &kind->height, &kind->transparent,
                                        &kind->passes)
                    : silt_png_is_whole(path, &kind->width, &kind->height, &kind->transparent);
}

bool job_has_picture(batch_job *job, uint32_t frame) {
    char path[SILT_PATH_MAX];
    return job->sim.given->skip_existing && job_picture_path(job, frame, path) &&
           job_picture_is_whole(job, path, &(picture_kind){0});
}

bool job_make_folders(batch_job *job) {
    const options *given = job->sim.given;
    silt_error *error = &job->sim.error;
    char path[SILT_PATH_MAX];
    return (!given->output || (job->clip_path[0] ? silt_output_check(job->clip_path, error)
                                                 : job_picture_path(job, job->first, path) &&
                                                       silt_output_check(path, error))) &&
           (!given->export_pattern ||
            (job_export_path(job, job->first, path) && silt_output_check(path, error))) &&
           (!given->checkpoint ||
            (job_checkpoint_path(job, job->last, path) && silt_output_check(path, error))) &&
           (!given->stats || os_exists(given->stats) || silt_output_check(given->stats, error));
}

// A GIF gives each frame a whole number of centiseconds, and players take 0 or 1 to mean 10.
static void warn_of_gif_rate(const char *path, double fps) {
    double delay = 100 / fps;
    if (fps <= 50 && fabs(delay - round(delay)) < 1e-6 * delay) {
        return;
    }
    unsigned nearest = (unsigned)fmax(round(delay), 2);
    char rate[32];
    snprintf(rate, sizeof rate, 100 % nearest ? "100/%u" : "%u",
             100 % nearest ? nearest : 100 / nearest);
    warn_user("%s will play %s; the nearest rate that a GIF can keep is --fps %s", path,
              fps > 50 ? "too slowly, since players show at most 50 frames a second"
                       : "unevenly, since its frames last whole hundredths of a second",
              rate);
}

static bool open_clip(batch_job *job) {
    simulation *sim = &job->sim;
    const options *given = sim->given;
    silt_clip_desc desc = silt_clip_defaults();
    desc.path = job->clip_path;
    desc.width = sim->info->view->width;
    desc.height = sim->info->view->height;
    desc.transparent = sim->info->view->transparent;
    desc.fps = sim->info->fps;
    bool still = job_clip_is_still(job);
    desc.columns = still ? 1 : given->sheet[0];
    desc.rows = still ? 1 : given->sheet[1];
    job->clip = silt_clip_create(sim->device, &desc, &sim->error);
    if (job->clip && os_has_extension(desc.path, ".gif")) {
        warn_of_gif_rate(desc.path, desc.fps);
    }
    if (job->clip && !still && given->resume && !given->has_first_frame && !given->loop) {
        warn_user("%s will start at frame %u; for all of the shot, record it without --resume",
                  desc.path, job->first);
    }
    return job->clip != NULL;
}

static bool open_pictures(batch_job *job) {
    simulation *sim = &job->sim;
    const silt_view *view = sim->info->view;
    if (job->clip_path[0] && !job->exr) {
        return open_clip(job);
    }
    job->recorder = job->exr
                        ? silt_recorder_create_exr(sim->device, view->width, view->height,
                                                   sim->given->passes, &sim->error)
                        : silt_recorder_create(sim->device, view->width, view->height, &sim->error);
    return job->recorder != NULL;
}

// Only a run from the start may be of another scene altogether, and so have other columns.
static bool open_stats(batch_job *job) {
    simulation *sim = &job->sim;
    const options *given = sim->given;
    bool from_start = !given->resume && !given->has_first_frame;
    silt_error cause;
    job->stats = silt_stats_file_open(sim->world, given->stats, job->first, job->last,
                                      given->force || from_start, &cause);
    if (!job->stats) {
        return silt_fail(&sim->error, cause.code, "%s%s", cause.message,
                         cause.code == SILT_ERROR_INPUT ? "; add --force to replace it" : "");
    }
    uint32_t kept = silt_stats_file_last_kept(job->stats);
    if (from_start && kept > job->last) {
        warn_user("%s keeps an earlier run's rows after frame %u, up to frame %u", given->stats,
                  job->last, kept);
    }
    return true;
}

bool job_open_outputs(batch_job *job) {
    const options *given = job->sim.given;
    return job->first > job->last ||
           ((!given->output || open_pictures(job)) && (!given->stats || open_stats(job)));
}

void job_close_outputs(batch_job *job) {
    silt_stats_file_destroy(job->stats);
    silt_usd_file_destroy(job->usd);
    silt_clip_destroy(job->clip);
    silt_recorder_destroy(job->recorder);
}
