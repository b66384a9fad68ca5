// `silt view`: a window that plays the scene, with silt borrowing the window's context.
#include "viewer.h"

#include "app/commands.h"
#include "base/os/file.h"
#include "base/os/process.h"

#include <math.h>
#include <stdlib.h>

static bool no_window(silt_error *error, const char *what) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return silt_fail(error, SILT_ERROR_UNSUPPORTED,
                     "%s (%s); `silt record` writes frames without a window%s", what,
                     cause ? cause : "no reason given", OS_GL_ADVICE);
}

// A robust context reports a GPU's reset, where another would hang or go on with lost memory. The
// last context is too old to use. It lets silt tell the user what they have.
static GLFWwindow *open_window(const simulation *sim) {
    static const struct {
        int api, major, minor;
    } contexts[] = {{GLFW_OPENGL_API, 4, 3},
                    {GLFW_OPENGL_API, 4, 1}, // the newest on macOS
                    {GLFW_OPENGL_API, 3, 3},
                    {GLFW_OPENGL_ES_API, 3, 0},
                    {GLFW_OPENGL_API, 1, 0}};
    char title[256];
    snprintf(title, sizeof title, "silt: %s", sim->given->operand);
    GLFWwindow *window = NULL;
    for (size_t i = sim->given->gles ? 3 : 0; i < SILT_COUNT(contexts) && !window; i++) {
        bool core = contexts[i].api == GLFW_OPENGL_API && contexts[i].major >= 3;
        glfwWindowHint(GLFW_CLIENT_API, contexts[i].api);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, contexts[i].major);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, contexts[i].minor);
        glfwWindowHint(GLFW_OPENGL_PROFILE,
                       core ? GLFW_OPENGL_CORE_PROFILE : GLFW_OPENGL_ANY_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, core);
        glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, sim->given->gl_debug);
        glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
        for (int robust = 1; robust >= 0 && !window; robust--) {
            glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS,
                           robust ? GLFW_LOSE_CONTEXT_ON_RESET : GLFW_NO_ROBUSTNESS);
            window = glfwCreateWindow(sim->info->view->width, sim->info->view->height, title, NULL,
                                      NULL);
        }
    }
    return window;
}

// The first blurred picture may be slow only because its shaders are new.
enum { MOST_SLOW_BLURS = 2 };

static void time_blur(viewer *v, double seconds) {
    if (v->sim.info->view->shutter > 0 && v->slow_blurs < MOST_SLOW_BLURS) {
        v->slow_blurs = seconds > 0.1 ? v->slow_blurs + 1 : 0;
        if (v->slow_blurs == MOST_SLOW_BLURS) {
            viewer_notify(v, "motion blur is too slow for the window; saved pictures keep it");
        }
    }
}

static bool draw_world(viewer *v) {
    simulation *sim = &v->sim;
    silt_view view = camera_view(v);
    view.transparent = false; // a window has nothing behind it
    view.shutter = v->slow_blurs < MOST_SLOW_BLURS ? view.shutter : 0;
    if (!silt_world_draw(sim->world, &view, 0, &sim->error)) {
        return false;
    }
    if (v->debug_views && !v->debug) {
        v->debug = silt_debug_create(sim->device, &sim->error);
    }
    return !v->debug_views ||
           (v->debug && silt_debug_draw(v->debug, sim->world, &view, v->debug_views,
                                        (uint32_t)v->debug_level, 0, &sim->error));
}

static void show(viewer *v, bool profiling) {
    simulation *sim = &v->sim;
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(v->window, &width, &height);
    bool visible = width > 0 && height > 0; // not minimised
    double began = os_seconds();
    v->redraws -= v->redraws > 0;
    if (visible && !v->faulted && !draw_world(v)) {
        viewer_report_error(v, true);
    }
    if (profiling && !silt_device_end_profile(sim->device, &sim->error)) {
        viewer_report_error(v, true);
    }
    if (visible) {
        overlay_draw(v);
        glfwSwapBuffers(v->window);
        time_blur(v, os_seconds() - began);
    }
}

// Every frame is one fixed step, so a slow machine plays slowly rather than differently.
static void run_loop(viewer *v) {
    const options *given = v->sim.given;
    while (v->frame < given->first_frame && !v->faulted && !os_stop_was_asked()) {
        view_step(v);
    }
    show(v, false);
    double second_began = os_seconds();
    double due = second_began + 1 / v->sim.info->fps;
    uint32_t steps = 0;
    while (!glfwWindowShouldClose(v->window) && !os_stop_was_asked() &&
           !(given->has_frames && v->frame >= given->last_frame)) {
        viewer_retitle(v, 0);
        double wait = v->paused || v->faulted ? 0.1 : fmin(due - os_seconds(), 0.1);
        if (wait > 0 && v->redraws == 0 && !v->seeking) {
            glfwWaitEventsTimeout(wait);
        } else {
            glfwPollEvents();
        }
        reload_if_changed(v);
        timeline_catch_up(v, 0.1);
        double now = os_seconds();
        if (v->notice[0] && now > v->notice_ends) {
            v->notice[0] = '\0';
            v->redraws = 2;
        }
        bool profiling = false;
        if (!v->paused && !v->faulted && !v->seeking && now >= due) {
            if (now - second_began >= 1) {
                v->frame_rate = steps / (now - second_began);
                second_began = now;
                steps = 0;
                profiling = v->show_timings; // timing slows a frame, so few are timed
            }
            if (profiling) {
                silt_device_begin_profile(v->sim.device);
            }
            view_step(v);
            steps++;
            due = fmax(due + 1 / v->sim.info->fps, now);
        }
        if (v->redraws > 0 || profiling) {
            show(v, profiling);
        }
    }
}

static bool set_up(viewer *v) {
    simulation *sim = &v->sim;
    v->files_loaded = os_file_stamp(sim->given->operand);
    if (!simulation_load_scene(sim) ||
        (!glfwInit() && !no_window(&sim->error, "there is no display"))) {
        return false;
    }
    v->window = open_window(sim);
    if (!v->window) {
        return no_window(&sim->error, "cannot open an OpenGL window");
    }
    glfwMakeContextCurrent(v->window);
    glfwSwapInterval(1);
    if (!simulation_open_device(sim, glfwGetProcAddress) || !simulation_create_world(sim) ||
        !reload_begin(v)) {
        return false;
    }
    input_attach(v);
    overlay_open(v);
    return true;
}

int command_view(const options *given) {
    viewer v = {.sim = {.given = given, .live = true},
                .paused = given->paused,
                .tool.radius = 0.1F,
                .debug_level = 4};
    int status = 0;
    if (set_up(&v)) {
        os_catch_stop_signals();
        run_loop(&v);
        status = v.faulted || os_stop_was_asked() ? EXIT_FAILED : 0;
    } else {
        status = report_setup_failure(&v.sim.error);
    }
    if (v.recorder) {
        capture_toggle_recording(&v);
    }
    overlay_close(&v);
    silt_timeline_destroy(v.timeline);
    silt_debug_destroy(v.debug);
    free(v.colorings);
    simulation_close(&v.sim);
    glfwTerminate();
    return status;
}
