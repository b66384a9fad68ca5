// `silt record` and `silt run`, which is the same without pictures.
#include "base/os/process.h"
#include "commands.h"
#include "progress.h"
#include "shot.h"

#include <math.h>

// Without a first frame, it goes on from the one after the checkpoint's.
static bool resume(shot *take) {
    stage *set = &take->set;
    const options *given = set->given;
    if (!silt_checkpoint_read(set->world, given->resume, print_warning, NULL, &set->error)) {
        return false;
    }
    uint32_t frame = silt_world_frame(set->world);
    double time = silt_world_time(set->world);
    if (fabs(time * set->info->fps - frame) > 1e-6 * frame) {
        return silt_fail(&set->error, SILT_ERROR_INPUT,
                         "cannot resume from %s: it was made at %g frames a second, not %g",
                         given->resume, frame / time, set->info->fps);
    }
    take->first = given->has_first_frame ? take->first : frame + 1;
    return (take->first >= frame && take->last >= frame) ||
           silt_fail(&set->error, SILT_ERROR_INPUT,
                     "cannot go back to frame %u from %s, which is of frame %u",
                     take->first < take->last ? take->first : take->last, given->resume, frame);
}

static bool set_up(shot *take) {
    stage *set = &take->set;
    const options *given = set->given;
    take->first = given->first_frame;
    if (!stage_load_headless(set) || (given->resume && !stage_create_world(set))) {
        return false;
    }
    take->last = given->has_frames ? given->last_frame : set->info->frames - 1;
    if (given->resume && !resume(take)) {
        return false;
    }
    if (given->sheet[0] && !given->has_frames) {
        take->last = take->first + given->sheet[0] * given->sheet[1] - 1;
    }
    return shot_check_outputs(take) && (given->resume || stage_create_world(set)) &&
           shot_open_outputs(take);
}

static bool write_frame(shot *take, uint32_t frame) {
    stage *set = &take->set;
    const char *pattern = set->given->export_pattern;
    const silt_view *view = silt_scene_view_at(set->scene, frame / set->info->fps);
    char path[SILT_PATH_MAX];
    return (!take->stats || silt_stats_file_add(take->stats, frame, &set->error)) &&
           (!pattern || shot_has_export(take, frame) ||
            (silt_frame_path(pattern, frame, path, &set->error) &&
             silt_export(set->world, path, &set->error))) &&
           (!take->clip || silt_clip_add(take->clip, set->world, view, &set->error)) &&
           (!take->recorder || shot_has_picture(take, frame) ||
            (shot_picture_path(take, frame, path) &&
             silt_recorder_add(take->recorder, set->world, view, path, &set->error)));
}

// The pictures are finished first, so that resuming never leaves a gap behind it.
static bool write_checkpoint(shot *take, uint32_t frame) {
    stage *set = &take->set;
    char path[SILT_PATH_MAX];
    return (!take->recorder || silt_recorder_finish(take->recorder, &set->error)) &&
           (!set->given->checkpoint || (shot_checkpoint_path(take, frame, path) &&
                                        silt_checkpoint_write(set->world, path, &set->error)));
}

// There is no need to simulate past the last frame that is missing.
static uint32_t last_needed(shot *take) {
    const options *given = take->set.given;
    uint32_t frame = take->last;
    while (given->skip_existing && !given->stats && !given->checkpoint && frame > take->first &&
           (!given->output || shot_has_picture(take, frame)) &&
           (!given->export_pattern || shot_has_export(take, frame))) {
        frame--;
    }
    return frame;
}

static void say_done(const shot *take, double seconds) {
    const options *given = take->set.given;
    const silt_device_info *device = silt_device_get_info(take->set.device);
    if (take->first > take->last) {
        fprintf(stderr, "nothing to do: %s is of the last frame, %u\n", given->resume, take->last);
    } else {
        fprintf(stderr, "%s frames %u to %u%s%s in %.1f s (%s backend, %s)\n",
                given->output ? "recorded" : "simulated", take->first, take->last,
                given->output ? " in " : "",
                take->clip      ? take->clip_path
                : given->output ? given->output
                                : "",
                seconds, device->backend_name, device->renderer);
    }
}

static bool say_stopped(shot *take, uint32_t frame) {
    char path[SILT_PATH_MAX] = "";
    bool saved = take->set.given->checkpoint && shot_checkpoint_path(take, frame, path);
    return silt_fail(&take->set.error, SILT_ERROR_FILE, "stopped after frame %u%s%s", frame,
                     saved ? "; go on with --resume " : "", path);
}

static bool play(shot *take) {
    stage *set = &take->set;
    const options *given = set->given;
    uint32_t frame = silt_world_frame(set->world);
    uint32_t last = last_needed(take);
    progress meter = progress_start(frame, take->last + 1, given->quiet);
    bool going = frame < take->first || write_frame(take, frame);
    while (going && frame < last && !os_stop_was_asked()) {
        frame++;
        going = silt_world_step(set->world, 1 / set->info->fps, &set->error) &&
                (frame < take->first || write_frame(take, frame)) &&
                (!given->checkpoint_every || frame % given->checkpoint_every != 0 ||
                 frame == last || write_checkpoint(take, frame));
        if (going) {
            progress_update(&meter, frame + 1);
        }
    }
    going = going && stage_check(set) &&
            (!take->clip || silt_clip_finish(take->clip, &set->error)) &&
            write_checkpoint(take, frame);
    double seconds = progress_end(&meter);
    going = going && (frame == last || say_stopped(take, frame));
    if (going && !given->quiet) {
        say_done(take, seconds);
    }
    return going;
}

int command_run(const options *given) {
    shot take = {.set.given = given};
    os_catch_stop_signals();
    int status = !set_up(&take) ? report_setup_failure(&take.set.error)
                 : !play(&take) ? report_run_failure(&take.set.error)
                                : 0;
    silt_stats_file_destroy(take.stats);
    silt_clip_destroy(take.clip);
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
