// Keeping other runs out of a job's outputs while it lasts.
#include "job.h"

#include "base/hash.h"
#include "base/text.h"

// A folder that is not there yet, or whose file system has no locks, is left unclaimed.
static bool claim(batch_job *job, const char *pattern, uint64_t fingerprint, bool warn) {
    silt_error cause;
    silt_claim *made = silt_claim_create(pattern, fingerprint, &cause);
    if (made) {
        job->claims[job->claim_count++] = made;
    } else if (cause.code != SILT_ERROR_FILE) {
        job->sim.error = cause;
        return false;
    } else if (warn) {
        warn_user("%s; so nothing keeps other runs from writing there too", cause.message);
    }
    return true;
}

// `path` is plain text, and `rest` a pattern.
static bool claim_path(batch_job *job, const char *path, const char *rest, uint64_t fingerprint,
                       bool warn) {
    text pattern = {0};
    for (const char *c = path; *c; c++) {
        text_add(&pattern, *c == '%' ? "%%%c" : "%c", *c);
    }
    text_add(&pattern, "%s", rest);
    bool claimed = pattern.failed ? silt_out_of_memory(&job->sim.error)
                                  : claim(job, pattern.data, fingerprint, warn);
    text_free(&pattern);
    return claimed;
}

static uint64_t with_frames(const batch_job *job, uint64_t shot) {
    uint64_t frames = (uint64_t)job->last << 32 | job->first;
    return hash_bytes(shot, &frames, sizeof frames);
}

// Every frame of a loop depends on which the others are.
static bool fingerprint_shot(batch_job *job, bool pictures, uint64_t *shot) {
    if (!silt_scene_fingerprint(job->sim.scene, pictures, shot, &job->sim.error)) {
        return false;
    }
    *shot = job->sim.given->loop ? with_frames(job, *shot) : *shot;
    return true;
}

// Chunks can share a sequence, but not a video.
static bool claim_pictures(batch_job *job, bool warn) {
    uint64_t shot = 0;
    if (!fingerprint_shot(job, true, &shot)) {
        return false;
    }
    const options *given = job->sim.given;
    shot = given->passes ? hash_bytes(shot, &given->passes, sizeof given->passes) : shot;
    if (!job->clip_path[0]) {
        char rest[32];
        snprintf(rest, sizeof rest, "/%s%s", PICTURE_STEM, job_extension(job));
        return claim_path(job, given->output, rest, shot, warn);
    }
    char layout[64];
    int length = snprintf(layout, sizeof layout, "%u:%u %ux%u", job->first, job->last,
                          given->sheet[0], given->sheet[1]);
    return claim_path(job, job->clip_path, "", hash_bytes(shot, layout, (size_t)length), warn);
}

// USD has the camera too. Chunks cannot share one file of all their frames.
static bool claim_exports(batch_job *job, bool warn) {
    const char *pattern = job->sim.given->export_pattern;
    uint64_t shot = 0;
    return fingerprint_shot(job, silt_is_usd(pattern), &shot) &&
           claim(job, pattern, job_exports_one_file(job) ? with_frames(job, shot) : shot, warn);
}

static bool claim_data(batch_job *job, bool warn) {
    const options *given = job->sim.given;
    uint64_t shot = 0;
    return !(given->checkpoint || given->stats) ||
           (fingerprint_shot(job, false, &shot) &&
            (!given->checkpoint || claim(job, given->checkpoint, shot, warn)) &&
            (!given->stats || claim_path(job, given->stats, "", shot, warn)));
}

bool job_claim_outputs(batch_job *job, bool warn) {
    return (!job->sim.given->output || claim_pictures(job, warn)) &&
           (!job->sim.given->export_pattern || claim_exports(job, warn)) && claim_data(job, warn);
}

void job_release_outputs(batch_job *job) {
    while (job->claim_count > 0) {
        silt_claim_destroy(job->claims[--job->claim_count]);
    }
}
