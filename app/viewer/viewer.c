#include "viewer.h"

#include "base/os/process.h"

void viewer_notify(viewer *v, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(v->notice, sizeof v->notice, format, arguments);
    va_end(arguments);
    v->notice_ends = os_seconds() + 3;
    v->redraws = 2;
    if (!v->sim.given->quiet) {
        fprintf(stderr, "silt: %s\n", v->notice);
    }
}

// A run with an end is a script's, which no one is there to restart.
void viewer_report_error(viewer *v, bool fault) {
    v->problem = v->sim.error;
    v->faulted |= fault;
    v->redraws = 2;
    report_run_failure(&v->problem);
    if (fault && (v->sim.given->has_frames || v->problem.code == SILT_ERROR_DEVICE)) {
        glfwSetWindowShouldClose(v->window, GLFW_TRUE);
    }
}

void viewer_note_edit(viewer *v) {
    silt_timeline_edit(v->timeline);
    v->seeking = false;
}

void viewer_retitle(viewer *v, double share) {
    char part[32] = "";
    if (share > 0) {
        snprintf(part, sizeof part, " (%d%% of frame %u)", (int)(100 * share), v->frame + 1);
    }
    char title[sizeof v->title];
    snprintf(title, sizeof title, "silt: %.180s%s%s%s", v->sim.given->operand,
             v->faulted  ? " (stopped)"
             : v->paused ? " (paused)"
                         : "",
             v->recorder ? " (recording)" : "", part);
    if (strcmp(title, v->title) != 0) {
        glfwSetWindowTitle(v->window, memcpy(v->title, title, sizeof title));
    }
}
