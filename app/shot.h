// A run of `silt record` or `silt run`: which frames, and where each output goes.
#ifndef APP_SHOT_H
#define APP_SHOT_H

#include "setup.h"

typedef struct shot {
    stage set;
    uint32_t first, last;          // of the frames to write
    char clip_path[SILT_PATH_MAX]; // empty unless all pictures go into one file
    silt_recorder *recorder;
    silt_clip *clip;
    silt_stats_file *stats;
} shot;

// These are in shot_outputs.c, and leave their failure in the stage.

bool shot_picture_path(shot *take, uint32_t frame, char path[SILT_PATH_MAX]);
bool shot_checkpoint_path(shot *take, uint32_t frame, char path[SILT_PATH_MAX]);
// Whether --skip-existing finds this frame's picture whole, or its particle file.
bool shot_has_picture(shot *take, uint32_t frame);
bool shot_has_export(shot *take, uint32_t frame);
// Refuses whatever can be refused, without touching any output.
bool shot_check_outputs(shot *take);
// Finds out now, rather than after hours, if one cannot be written.
bool shot_open_outputs(shot *take);

#endif
