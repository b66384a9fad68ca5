// A run of `silt record` or `silt run`: which frames, and where each output goes.
#pragma once

#include "stepper.h"

#define PICTURE_STEM "frame_%04d"

typedef struct batch_job {
    simulation sim;
    uint32_t first, last;          // of the frames to write
    uint32_t lead;                 // how many frames the world is ahead of the one that it shows
    bool fades;                    // it is a loop that is not exact
    bool exr;                      // or else its frames are PNG
    char clip_path[SILT_PATH_MAX]; // empty unless all pictures go into one file
    silt_recorder *recorder;
    silt_clip *clip;
    silt_stats_file *stats;
    silt_usd_file *usd; // until it is written
    uint32_t usd_frames;
    silt_claim *claims[4]; // of pictures, exports, checkpoints and statistics
    size_t claim_count;
} batch_job;

// These leave their failure in the simulation.

// job.c
const char *job_extension(const batch_job *job); // of its frames
bool job_picture_path(batch_job *job, uint32_t frame, char path[SILT_PATH_MAX]);
bool job_checkpoint_path(batch_job *job, uint32_t frame, char path[SILT_PATH_MAX]);
bool job_export_path(batch_job *job, uint32_t frame, char path[SILT_PATH_MAX]);
bool job_name_clip(batch_job *job); // once the frames are known
bool job_clip_is_still(const batch_job *job);
// What the frames of a sequence have in common.
typedef struct picture_kind {
    int width, height;
    bool transparent;
    uint32_t passes;
} picture_kind;
bool job_picture_is_whole(const batch_job *job, const char *path, picture_kind *kind);
// Whether --skip-existing finds this frame's picture whole.
bool job_has_picture(batch_job *job, uint32_t frame);
// Finds out now, rather than after hours, if an output cannot be written.
bool job_make_folders(batch_job *job);
bool job_open_outputs(batch_job *job);
void job_close_outputs(batch_job *job);

// job_export.c
bool job_exports_one_file(const batch_job *job);
bool job_has_export(batch_job *job, uint32_t frame); // that --skip-existing keeps
bool job_export(batch_job *job, const silt_view *view, uint32_t frame);
// After a run that ended early, writes the frames that were to go into one file. It only warns.
void job_salvage_export(batch_job *job);

// job_check.c: refuses whatever can be refused, without touching any output.
bool job_check_outputs(batch_job *job);

// job_loop.c: makes the world repeat, and steps it to where it shows the loop's first frame. If it
// cannot, the world stays as it was, and the job `fades`. It writes no file.
bool job_prepare_loop(batch_job *job);
// job_fade.c: writes all the pictures of such a job.
bool job_write_faded(batch_job *job, stepper *steps);

// job_claim.c: fails if a different run is writing one of the outputs.
bool job_claim_outputs(batch_job *job, bool warn); // of those that cannot be claimed
void job_release_outputs(batch_job *job);
