// One frame of the world, as the loop, the keys and the panel ask for it.
#include "viewer.h"

void view_step(viewer *v) {
    simulation *sim = &v->sim;
    if (v->faulted || (sim->given->has_frames && v->frame >= sim->given->last_frame)) {
        return;
    }
    if (!tool_apply(v) || !silt_world_step(sim->world, 1 / sim->info->fps, &sim->error)) {
        viewer_report_error(v, true);
        return;
    }
    v->frame++;
    v->redraws += v->redraws == 0;
    capture_frame(v);
}
