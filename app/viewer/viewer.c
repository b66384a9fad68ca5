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
