// Going to other frames. A long way is gone a little in each turn of the loop, so that the window
// still answers, and the drag can change its mind.
#include "viewer.h"

#include "base/os/process.h"

#include <math.h>

bool timeline_begin(viewer *v) {
    simulation *sim = &v->sim;
    double budget = fmin(sim->given->timeline_mib * 0x1p20, (double)(SIZE_MAX >> 1));
    silt_timeline_destroy(v->timeline);
    v->timeline = silt_timeline_create(sim->world, 1 / sim->info->fps, (size_t)budget, &sim->error);
    v->seeking = false;
    return v->timeline != NULL;
}

uint32_t timeline_length(const viewer *v) {
    uint32_t reached = v->timeline ? silt_timeline_get_info(v->timeline)->reached : 0;
    return v->sim.given->has_frames        ? v->sim.given->last_frame
           : reached < v->sim.info->frames ? v->sim.info->frames - 1
                                           : reached;
}

// A world that has failed can only go back.
void timeline_seek(viewer *v, uint32_t frame) {
    v->paused = true;
    tool_release(v);
    v->sought = silt_timeline_nearest(v->timeline, frame);
    v->seeking = v->faulted ? v->sought < v->frame : v->sought != v->frame;
}

void timeline_catch_up(viewer *v, double seconds) {
    simulation *sim = &v->sim;
    for (double ends = os_seconds() + seconds;
         v->seeking && os_seconds() < ends && !os_stop_was_asked();) {
        v->problem.code = v->faulted ? SILT_OK : v->problem.code;
        v->faulted = false;
        v->frame_began = os_seconds();
        bool moved = silt_timeline_seek(v->timeline, v->sought, 1, &sim->error);
        v->frame = silt_world_frame(sim->world);
        v->seeking = moved && v->frame != silt_timeline_nearest(v->timeline, v->sought);
        v->redraws = 2;
        if (!moved) {
            viewer_report_error(v, true);
        }
    }
}

void timeline_skip(viewer *v, double frames) {
    double last = v->sim.given->has_frames ? v->sim.given->last_frame : UINT32_MAX;
    uint32_t frame = (uint32_t)fmin(fmax(v->frame + frames, 0), last);
    // Before an edit, the next checkpoint may be further on.
    while (frames > 0 && frame < timeline_length(v) &&
           silt_timeline_nearest(v->timeline, frame) <= v->frame) {
        frame++;
    }
    timeline_seek(v, frame);
    timeline_catch_up(v, INFINITY);
}
