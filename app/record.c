// `silt record` and `silt run`, which is the same without pictures.
#include "base/os/process.h"
#include "commands.h"
#include "job.h"
#include "stepper.h"

#include <math.h>

// Without a first frame, it goes on from the one after the checkpoint's.
static bool resume(batch_job *job) {
    simulation *sim = &job->sim;
    const options *given = sim->given;
    if (!silt_checkpoint_read(sim->world, given->resume, print_warning, NULL, &sim->error) ||
        (given->same_renderer && !silt_world_check_renderer(sim->world, &sim->error))) {
        return false;
    }
    uint32_t frame = silt_world_frame(sim->world);
    double time = silt_world_time(sim->world);
    if (fabs(time * sim->info->fps - frame) > 1e-6 * frame) {
        return silt_fail(&sim->error, SILT_ERROR_INPUT,
                         "cannot resume from %s: it was made at %g frames a second, not %g",
                         given->resume, frame / time, sim->info->fps);
    }
    job->first = given->has_first_frame ? job->first : frame + 1;
    return (job->first >= frame && job->last >= frame) ||
           silt_fail(&sim->error, SILT_ERROR_INPUT,
                     "cannot go back to frame %u from %s, which is of frame %u",
                     job->first < job->last ? job->first : job->last, given->resume, frame);
}

// A run that is at work says more than the files that it has written so far.
static bool check_early(batch_job *job) {
    bool unclaimed = job_claim_outputs(job, false);
    job_release_outputs(job);
    return unclaimed && job_check_outputs(job);
}

static bool set_up(batch_job *job) {
    simulation *sim = &job->sim;
    const options *given = sim->given;
    job->first = given->first_frame;
    if (!simulation_load_headless(sim) || (given->resume && !simulation_create_world(sim))) {
        return false;
    }
    job->last = given->has_frames ? given->last_frame : sim->info->frames - 1;
    if (given->resume && !resume(job)) {
        return false;
    }
    if (given->sheet[0] && !given->has_frames) {
        job->last = job->first + given->sheet[0] * given->sheet[1] - 1;
    }
    if (!job_name_clip(job) || !check_early(job) ||
        (!given->resume && !simulation_create_world(sim))) {
        return false;
    }
    if (given->loop && !job_prepare_loop(job)) {
        return false;
    }
    // Until now there was nothing to lose. Another run may have come, or come and gone, meanwhile.
    os_catch_stop_signals();
    return job_make_folders(job) && job_claim_outputs(job, true) && job_check_outputs(job) &&
           job_open_outputs(job);
}

static bool write_frame(batch_job *job, uint32_t frame) {
    simulation *sim = &job->sim;
    const char *pattern = sim->given->export_pattern;
    const silt_view *view = silt_scene_view_at(sim->scene, frame / sim->info->fps);
    char path[SILT_PATH_MAX];
    return (!job->stats || silt_stats_file_add(job->stats, frame, &sim->error)) &&
           (!pattern || job_has_export(job, frame) || job_export(job, view, frame)) &&
           (!job->clip || silt_clip_add(job->clip, sim->world, view, &sim->error)) &&
           (!job->recorder || job_has_picture(job, frame) ||
            (job_picture_path(job, frame, path) &&
             silt_recorder_add(job->recorder, sim->world, view, path, &sim->error)));
}

// The pictures and statistics are finished first, so that resuming never leaves a gap behind it.
static bool write_checkpoint(batch_job *job, uint32_t frame) {
    simulation *sim = &job->sim;
    char path[SILT_PATH_MAX];
    return (!job->recorder || silt_recorder_finish(job->recorder, &sim->error)) &&
           (!job->stats || silt_stats_file_flush(job->stats, &sim->error)) &&
           (!sim->given->checkpoint || (job_checkpoint_path(job, frame, path) &&
                                        silt_checkpoint_write(sim->world, path, &sim->error)));
}

// There is no need to simulate past the last frame that is missing.
static uint32_t last_needed(batch_job *job) {
    const options *given = job->sim.given;
    uint32_t frame = job->last;
    while (given->skip_existing && !given->stats && !given->checkpoint && frame > job->first &&
           (!given->output || job_has_picture(job, frame)) &&
           (!given->export_pattern || job_has_export(job, frame))) {
        frame--;
    }
    return frame;
}

static void print_summary(const batch_job *job, double seconds) {
    const options *given = job->sim.given;
    const silt_device_info *device = silt_device_get_info(job->sim.device);
    if (job->first > job->last) {
        fprintf(stderr, "nothing to do: %s is of the last frame, %u\n", given->resume, job->last);
    } else {
        fprintf(stderr, "%s frames %u to %u%s%s%s in %.1f s (%s backend, %s)\n",
                given->output ? "recorded" : "simulated", job->first, job->last,
                !given->loop ? ""
                : job->fades ? " as a cross-faded loop"
                             : " as an exact loop",
                given->output ? " in " : "",
                job->clip       ? job->clip_path
                : given->output ? given->output
                                : "",
                seconds, device->backend_name, device->renderer);
    }
}

static bool fail_stopped(batch_job *job, uint32_t frame) {
    char path[SILT_PATH_MAX] = "";
    bool saved = job->sim.given->checkpoint && job_checkpoint_path(job, frame, path);
    bool clip_written = job->clip && frame >= job->first;
    const char *renamed = clip_written && job->usd ? " and other names for -o and --export"
                          : clip_written           ? " and another name for -o"
                          : job->usd               ? " and another name for --export"
                                                   : "";
    return silt_fail(&job->sim.error, SILT_ERROR_STOPPED, "stopped after frame %u%s%s%s", frame,
                     saved ? "; go on with --resume " : "", path, saved ? renamed : "");
}

static bool run_frames(batch_job *job, stepper *steps) {
    simulation *sim = &job->sim;
    const options *given = sim->given;
    uint32_t frame = silt_world_frame(sim->world) - job->lead;
    uint32_t last = last_needed(job);
    bool going = frame < job->first || write_frame(job, frame);
    while (going && frame < last && !os_stop_was_asked()) {
        if (!stepper_step(steps)) {
            going = sim->error.code == SILT_ERROR_STOPPED && stepper_rewind(steps);
            break;
        }
        frame++;
        going = (frame < job->first || write_frame(job, frame)) &&
                (!given->checkpoint_every || frame % given->checkpoint_every != 0 ||
                 frame == last || write_checkpoint(job, frame));
        if (going) {
            progress_update(&steps->meter, frame + 1);
        }
    }
    return going && (steps->part_done || simulation_sync(sim)) &&
           (!job->clip || silt_clip_finish(job->clip, &sim->error)) &&
           write_checkpoint(job, frame) && (frame == last || fail_stopped(job, frame));
}

static bool run_job(batch_job *job) {
    const options *given = job->sim.given;
    stepper steps = {.sim = &job->sim,
                     .meter = progress_start(silt_world_frame(job->sim.world) - job->lead,
                                             job->last + 1, given->quiet),
                     .rewinds = given->checkpoint != NULL};
    bool done = job->fades ? job_write_faded(job, &steps) : run_frames(job, &steps);
    double seconds = progress_end(&steps.meter);
    stepper_free(&steps);
    job_salvage_export(job);
    if (done && !given->quiet) {
        print_summary(job, seconds);
    }
    return done;
}

int command_run(const options *given) {
    batch_job job = {.sim.given = given};
    os_ignore_write_signals();
    int status = !set_up(&job)    ? report_setup_failure(&job.sim.error)
                 : !run_job(&job) ? report_run_failure(&job.sim.error)
                                  : 0;
    job_close_outputs(&job);
    job_release_outputs(&job);
    simulation_close(&job.sim);
    return status;
}

int command_record(const options *given) {
    if (!given->output) {
        fputs("silt: record needs a directory for the frames: -o DIR\n", stderr);
        return EXIT_BAD_INPUT;
    }
    return command_run(given);
}
