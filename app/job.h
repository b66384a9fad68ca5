// A run of `silt record` or `silt run`: which frames, and where each output goes.
#pragma once

#include "setup.h"

typedef struct batch_job {
    simulation sim;
    uint32_t first, last;          // of the frames to write
    char clip_path[SILT_PATH_MAX]; // empty unless all pictures go into one file
    silt_recorder *recorder;
    silt_clip *clip;
    silt_stats_file *stats;
} batch_job;

// These leave their failure in the simulation.

bool job_picture_path(batch_job *job, uint32_t frame, char path[SILT_PATH_MAX]);
bool job_checkpoint_path(batch_job *job, uint32_t frame, char path[SILT_PATH_MAX]);
// Whether --skip-existing finds this frame's picture whole, or its particle file.
bool job_has_picture(batch_job *job, uint32_t frame);
bool job_has_export(batch_job *job, uint32_t frame);
// Refuses whatever can be refused, without touching any output.
bool job_check_outputs(batch_job *job);
// Finds out now, rather than after hours, if one cannot be written.
bool job_open_outputs(batch_job *job);
