// A loop of a scene that does not repeat. Its first pictures are held back, and the loop begins
// with the one after them. The scene runs on for as many frames more, and those fade into the held
// ones.
#include "job.h"
#include "stills.h"

#include "base/os/process.h"

#include <math.h>

enum { MAX_HELD_MIB = 1024, MAX_HELD_LINEAR_MIB = 4096 };

typedef struct fade {
    batch_job *job;
    stepper *steps;
    stills kept; // the first `longest` + 1 pictures, and then the present one
    uint32_t length, longest;
} fade;

// `shown` counts from the first frame.
static bool draw(fade *loop, uint32_t shown, size_t index) {
    batch_job *job = loop->job;
    uint32_t frame = job->first + shown;
    bool going = true;
    while (going && silt_world_frame(job->sim.world) < frame) {
        going = (!os_stop_was_asked() || silt_fail(&job->sim.error, SILT_ERROR_STOPPED,
                                                   "stopped before the loop was whole")) &&
                stepper_step(loop->steps);
        progress_update(&loop->steps->meter, silt_world_frame(job->sim.world) + 1);
    }
    return going && stills_draw(&loop->kept, index, frame);
}

static bool write_picture(fade *loop, uint32_t place, size_t index) {
    batch_job *job = loop->job;
    silt_error *error = &job->sim.error;
    char path[SILT_PATH_MAX];
    if (job->clip) {
        return silt_clip_add_pixels(job->clip, loop->kept.all[index].pixels, error);
    }
    return job_has_picture(job, job->first + place) ||
           (job_picture_path(job, job->first + place, path) &&
            stills_record(&loop->kept, index, job->recorder, path));
}

// The loop's seam is the scene's own step out of the held pictures. So of the lengths that the fade
// may have, it takes the one at which that step is gentlest.
static uint32_t choose_fade(const fade *loop) {
    uint32_t best = loop->longest;
    double least = INFINITY;
    for (uint32_t frames = loop->longest; 3 * frames >= 2 * loop->longest; frames--) {
        double step = stills_difference(&loop->kept, frames - 1, frames);
        best = step < least ? frames : best;
        least = fmin(step, least);
    }
    return best;
}

static bool write_loop(fade *loop) {
    for (uint32_t shown = 0; shown <= loop->longest; shown++) {
        if (!draw(loop, shown, shown)) {
            return false;
        }
    }
    uint32_t frames = choose_fade(loop);
    bool going = true;
    for (uint32_t shown = frames; going && shown < frames + loop->length; shown++) {
        size_t index = shown > loop->longest ? loop->longest + 1 : shown;
        going = index <= loop->longest || draw(loop, shown, index);
        if (going && shown >= loop->length) {
            double t = (shown - loop->length + 1.0) / frames;
            stills_blend(&loop->kept, index, shown - loop->length, t * t * (3 - 2 * t));
        }
        going = going && write_picture(loop, shown - frames, index);
    }
    return going;
}

bool job_write_faded(batch_job *job, stepper *steps) {
    simulation *sim = &job->sim;
    fade loop = {.job = job, .steps = steps, .length = job->last - job->first + 1};
    double room = (job->exr ? MAX_HELD_LINEAR_MIB : MAX_HELD_MIB) * 0x1p20 /
                      (double)stills_bytes_each(sim, job->exr) -
                  2;
    loop.longest = (uint32_t)fmax(fmin(loop.length / 3.0, room), 1);
    steps->meter.total += loop.longest;
    bool written = stills_create(&loop.kept, sim, loop.longest + 2, job->exr) &&
                   write_loop(&loop) &&
                   (job->clip ? silt_clip_finish(job->clip, &sim->error)
                              : silt_recorder_finish(job->recorder, &sim->error));
    stills_free(&loop.kept);
    return written;
}
