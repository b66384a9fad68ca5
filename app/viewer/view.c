// `silt view`: a window that plays the scene, with silt borrowing the window's context.
#include "view.h"

#include "app/commands.h"
#include "base/os/file.h"
#include "base/os/process.h"

#include <math.h>
#include <stdlib.h>

static bool no_window(silt_error *error, const char *what) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return silt_fail(error, SILT_ERROR_UNSUPPORTED,
                     "%s (%s); `silt record` writes frames without a window", what,
                     cause ? cause : "no reason given");
}

// The last context is too old to use. It lets silt tell the user what they have.
static GLFWwindow *open_window(const stage *set) {
    static const struct {
        int api, major, minor;
    } contexts[] = {{GLFW_OPENGL_API, 4, 3},
                    {GLFW_OPENGL_API, 3, 3},
                    {GLFW_OPENGL_ES_API, 3, 0},
                    {GLFW_OPENGL_API, 1, 0}};
    char title[256];
    snprintf(title, sizeof title, "silt: %s", set->given->operand);
    GLFWwindow *window = NULL;
    for (size_t i = set->given->gles ? 2 : 0; i < SILT_COUNT(contexts) && !window; i++) {
        bool core = contexts[i].api == GLFW_OPENGL_API && contexts[i].major >= 3;
        glfwWindowHint(GLFW_CLIENT_API, contexts[i].api);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, contexts[i].major);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, contexts[i].minor);
        glfwWindowHint(GLFW_OPENGL_PROFILE,
                       core ? GLFW_OPENGL_CORE_PROFILE : GLFW_OPENGL_ANY_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, core);
        glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, set->given->gl_debug);
        glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
        window =
            glfwCreateWindow(set->info->view->width, set->info->view->height, title, NULL, NULL);
    }
    return window;
}

void view_say(viewer *v, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(v->notice, sizeof v->notice, format, arguments);
    va_end(arguments);
    v->notice_ends = os_seconds() + 3;
    v->redraws = 2;
    if (!v->set.given->quiet) {
        fprintf(stderr, "silt: %s\n", v->notice);
    }
}

// A run with an end is a script's, which no one is there to restart.
void view_complain(viewer *v, bool fault) {
    v->problem = v->set.error;
    v->faulted |= fault;
    v->redraws = 2;
    report_run_failure(&v->problem);
    if (fault && (v->set.given->has_frames || v->problem.code == SILT_ERROR_DEVICE)) {
        glfwSetWindowShouldClose(v->window, GLFW_TRUE);
    }
}

void view_step(viewer *v) {
    stage *set = &v->set;
    if (v->faulted || (set->given->has_frames && v->frame >= set->given->last_frame)) {
        return;
    }
    if (!hand_act(v) || !silt_world_step(set->world, 1 / set->info->fps, &set->error)) {
        view_complain(v, true);
        return;
    }
    v->frame++;
    v->redraws += v->redraws == 0;
    capture_frame(v);
}

static bool draw_world(viewer *v) {
    stage *set = &v->set;
    silt_view view = camera_view(v);
    view.transparent = false; // a window has nothing behind it
    if (!silt_world_draw(set->world, &view, 0, &set->error)) {
        return false;
    }
    if (v->debug_views && !v->debug) {
        v->debug = silt_debug_create(set->device, &set->error);
    }
    return !v->debug_views ||
           (v->debug && silt_debug_draw(v->debug, set->world, &view, v->debug_views,
                                        (uint32_t)v->debug_level, 0, &set->error));
}

static void show(viewer *v, bool profiling) {
    stage *set = &v->set;
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(v->window, &width, &height);
    bool visible = width > 0 && height > 0; // not minimised
    v->redraws -= v->redraws > 0;
    if (visible && !v->faulted && !draw_world(v)) {
        view_complain(v, true);
    }
    if (profiling && !silt_device_end_profile(set->device, &set->error)) {
        view_complain(v, true);
    }
    if (visible) {
        overlay_draw(v);
        glfwSwapBuffers(v->window);
    }
}

static void retitle(viewer *v, char shown[256]) {
    char title[256];
    snprintf(title, sizeof title, "silt: %.200s%s%s", v->set.given->operand,
             v->faulted  ? " (stopped)"
             : v->paused ? " (paused)"
                         : "",
             v->recorder ? " (recording)" : "");
    if (strcmp(title, shown) != 0) {
        glfwSetWindowTitle(v->window, memcpy(shown, title, sizeof title));
    }
}

// Every frame is one fixed step, so a slow machine plays slowly rather than differently.
static void play(viewer *v) {
    const options *given = v->set.given;
    char title[256] = "";
    while (v->frame < given->first_frame && !v->faulted) {
        view_step(v);
    }
    show(v, false);
    double second_began = os_seconds();
    double due = second_began + 1 / v->set.info->fps;
    uint32_t steps = 0;
    while (!glfwWindowShouldClose(v->window) &&
           !(given->has_frames && v->frame >= given->last_frame)) {
        retitle(v, title);
        double wait = v->paused || v->faulted ? 0.1 : fmin(due - os_seconds(), 0.1);
        if (wait > 0 && v->redraws == 0) {
            glfwWaitEventsTimeout(wait);
        } else {
            glfwPollEvents();
        }
        reload_if_changed(v);
        double now = os_seconds();
        if (v->notice[0] && now > v->notice_ends) {
            v->notice[0] = '\0';
            v->redraws = 2;
        }
        bool profiling = false;
        if (!v->paused && !v->faulted && now >= due) {
            if (now - second_began >= 1) {
                v->frame_rate = steps / (now - second_began);
                second_began = now;
                steps = 0;
                profiling = v->show_timings; // timing slows a frame, so few are timed
            }
            if (profiling) {
                silt_device_begin_profile(v->set.device);
            }
            view_step(v);
            steps++;
            due = fmax(due + 1 / v->set.info->fps, now);
        }
        if (v->redraws > 0 || profiling) {
            show(v, profiling);
        }
    }
}

static bool set_up(viewer *v) {
    stage *set = &v->set;
    v->files_loaded = os_file_stamp(set->given->operand);
    if (!stage_load_scene(set) || (!glfwInit() && !no_window(&set->error, "there is no display"))) {
        return false;
    }
    v->window = open_window(set);
    if (!v->window) {
        return no_window(&set->error, "cannot open an OpenGL window");
    }
    glfwMakeContextCurrent(v->window);
    glfwSwapInterval(1);
    if (!stage_open_device(set, glfwGetProcAddress) || !stage_create_world(set) ||
        !reload_begin(v)) {
        return false;
    }
    input_attach(v);
    overlay_open(v);
    return true;
}

int command_view(const options *given) {
    viewer v = {.set = {.given = given, .live = true},
                .paused = given->paused,
                .hand.radius = 0.1F,
                .debug_level = 4};
    int status = 0;
    if (set_up(&v)) {
        play(&v);
        status = v.faulted ? EXIT_FAILED : 0;
    } else {
        status = report_setup_failure(&v.set.error);
    }
    if (v.recorder) {
        capture_toggle_recording(&v);
    }
    overlay_close(&v);
    silt_debug_destroy(v.debug);
    free(v.colorings);
    stage_close(&v.set);
    glfwTerminate();
    return status;
}
