// One frame of the world, as the loop, the keys and the panel ask for it.
#include "viewer.h"

#include "base/os/process.h"

// Events have to wait for the frame's end, since handling them calls silt.
static bool on_progress(void *user, double share) {
    viewer *v = user;
    if (os_seconds() - v->frame_began > 1) {
        viewer_retitle(v, share);
    }
    return !os_stop_was_asked();
}

void view_step(viewer *v) {
    simulation *sim = &v->sim;
    if (v->faulted || (sim->given->has_frames && v->frame >= sim->given->last_frame)) {
        return;
    }
    v->seeking = false;
    v->frame_began = os_seconds();
    silt_world_watch_progress(sim->world, on_progress, v);
    if (!tool_apply(v) || !silt_timeline_step(v->timeline, &sim->error)) {
        viewer_report_error(v, true);
        return;
    }
    v->frame++;
    v->redraws += v->redraws == 0;
    capture_frame(v);
}
