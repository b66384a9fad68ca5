// `record --loop`: whether the scene can repeat exactly, and the frames that lead up to that.
#include "job.h"
#include "stills.h"

#include <math.h>

enum { MAX_LEAD_FRAMES = 100000 };
// Rounding may differ between periods, and a bounce can enlarge that for a few particles. This is
// how much of the change from one frame to the next it may come to.
static const double tolerance = 0.02;

// A loop that cannot be exact is SILT_ERROR_UNSUPPORTED, with the reason.
#define INEXACT(job, ...) silt_fail(&(job)->sim.error, SILT_ERROR_UNSUPPORTED, __VA_ARGS__)

static bool camera_returns(batch_job *job) {
    simulation *sim = &job->sim;
    silt_view a = *silt_scene_view_at(sim->scene, job->first / sim->info->fps);
    silt_view b = *silt_scene_view_at(sim->scene, (job->last + 1) / sim->info->fps);
    float moved = fabsf(a.span - b.span) + fabsf(a.fov - b.fov) / a.fov * a.span;
    float size = a.span;
    for (int axis = 0; axis < 3; axis++) {
        moved +=
            fabsf(a.position[axis] - b.position[axis]) + fabsf(a.target[axis] - b.target[axis]);
        size += fabsf(a.position[axis] - a.target[axis]);
    }
    return moved <= 1e-5F * size || INEXACT(job, "the camera does not end where it began");
}

static bool step_to(stepper *steps, uint32_t frame) {
    bool going = true;
    while (going && silt_world_frame(steps->sim->world) < frame) {
        going = stepper_step(steps);
        progress_update(&steps->meter, silt_world_frame(steps->sim->world) + 1);
    }
    return going;
}

// The world vouches for its particles, but not for how they look, nor for a solver that claims too
// much. So one period is rehearsed, and must end with the picture that it began with.
static bool rehearse(batch_job *job, uint32_t from, uint32_t length) {
    enum { FIRST, LAST, AGAIN, PICTURES };
    simulation *sim = &job->sim;
    stepper steps = {.sim = sim,
                     .meter = progress_start(silt_world_frame(sim->world), from + length + 1,
                                             sim->given->quiet)};
    stills kept;
    bool repeats = stills_create(&kept, sim, PICTURES, false) && step_to(&steps, from) &&
                   stills_draw(&kept, FIRST, job->first) && step_to(&steps, from + length - 1) &&
                   stills_draw(&kept, LAST, job->last) && step_to(&steps, from + length) &&
                   stills_draw(&kept, AGAIN, job->last + 1) &&
                   (stills_difference(&kept, FIRST, AGAIN) <=
                        tolerance * stills_difference(&kept, LAST, AGAIN) ||
                    INEXACT(job, "its picture is not the same a period later"));
    progress_end(&steps.meter);
    stills_free(&kept);
    return repeats;
}

// `state` gets the world as it was, before it is stepped.
static bool make_exact(batch_job *job, void **state, size_t *size) {
    simulation *sim = &job->sim;
    double fps = sim->info->fps;
    uint32_t length = job->last - job->first + 1;
    double steady = 0;
    if (!silt_world_set_period(sim->world, length / fps, job->first / fps, &sim->error) ||
        !silt_world_repeats_from(sim->world, &steady, &sim->error) || !camera_returns(job)) {
        return false;
    }
    // A particle may outlive its lifetime by a frame.
    double lead = length * ceil((steady * fps + 1 - job->first) / length);
    if (lead > fmax(MAX_LEAD_FRAMES, length)) {
        return INEXACT(job,
                       "its particles live so long that it would take over %d frames to settle",
                       MAX_LEAD_FRAMES);
    }
    *state = silt_world_save(sim->world, size, &sim->error);
    job->lead = (uint32_t)lead + length;
    return *state && job_make_folders(job) && rehearse(job, job->first + (uint32_t)lead, length);
}

static bool fall_back(batch_job *job, const void *state, size_t size) {
    simulation *sim = &job->sim;
    silt_error reason = sim->error;
    if (sim->given->export_pattern) {
        return silt_fail(&sim->error, SILT_ERROR_INPUT,
                         "--export cannot go with this --loop, since particles cannot be "
                         "cross-faded, and the loop cannot be exact: %s",
                         reason.message);
    }
    warn_user("the loop is cross-faded, since it cannot be exact: %s", reason.message);
    job->fades = true;
    job->lead = 0;
    const silt_world_desc *own = sim->info->world;
    return silt_world_set_period(sim->world, own->period, own->period_start, &sim->error) &&
           (!state || silt_world_restore(sim->world, state, size, NULL, NULL, &sim->error));
}

bool job_prepare_loop(batch_job *job) {
    void *state = NULL;
    size_t size = 0;
    bool ready = make_exact(job, &state, &size) ||
                 (job->sim.error.code == SILT_ERROR_UNSUPPORTED && fall_back(job, state, size));
    silt_free(state);
    return ready;
}
