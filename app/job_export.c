// `--export`: a file for each frame, or one USD file for them all.
#include "job.h"

#include "base/os/file.h"

bool job_exports_one_file(const batch_job *job) {
    const char *pattern = job->sim.given->export_pattern;
    char path[SILT_PATH_MAX];
    char next[SILT_PATH_MAX];
    return silt_is_usd(pattern) && silt_output_path(pattern, 0, path, NULL) &&
           silt_output_path(pattern, 1, next, NULL) && strcmp(path, next) == 0;
}

bool job_has_export(batch_job *job, uint32_t frame) {
    char path[SILT_PATH_MAX];
    return job->sim.given->skip_existing && !job_exports_one_file(job) &&
           job_export_path(job, frame, path) && os_file_size(path) > 0;
}

static bool finish_usd(batch_job *job, const char *path, silt_error *error) {
    bool written = silt_usd_file_write(job->usd, path, error);
    silt_usd_file_destroy(job->usd);
    job->usd = NULL;
    job->usd_frames = 0;
    return written;
}

bool job_export(batch_job *job, const silt_view *view, uint32_t frame) {
    simulation *sim = &job->sim;
    char path[SILT_PATH_MAX];
    if (!job_export_path(job, frame, path)) {
        return false;
    }
    if (!silt_is_usd(path)) {
        return silt_export(sim->world, path, &sim->error);
    }
    bool is_one = job_exports_one_file(job);
    if (!job->usd && is_one && sim->given->resume && !sim->given->has_first_frame) {
        warn_user("%s will start at frame %u; usdstitch can join it to the frames before", path,
                  frame);
    }
    job->usd = job->usd ? job->usd : silt_usd_file_create(path, sim->info->fps, &sim->error);
    if (!job->usd || !silt_usd_file_add(job->usd, sim->world, view, frame, &sim->error)) {
        return false;
    }
    job->usd_frames++;
    return (is_one && frame < job->last) || finish_usd(job, path, &sim->error);
}

// --force gave leave to replace a file with the whole run, and not with a part of it.
void job_salvage_export(batch_job *job) {
    char path[SILT_PATH_MAX];
    if (!job->usd_frames || !silt_output_path(job->sim.given->export_pattern, 0, path, NULL)) {
        return;
    }
    uint32_t last = job->first + job->usd_frames - 1;
    char aside[SILT_PATH_MAX + 32];
    snprintf(aside, sizeof aside, "%.*s.%u-%u.usda", (int)(strlen(path) - strlen(".usda")), path,
             job->first, last);
    bool spares = os_file_size(path) > 0;
    silt_error cause;
    if (!finish_usd(job, spares ? aside : path, &cause)) {
        warn_user("%s", cause.message);
    } else if (spares) {
        warn_user("%s is as it was; frames %u to %u are in %s", path, job->first, last, aside);
    } else {
        warn_user("%s has only frames %u to %u", path, job->first, last);
    }
}
