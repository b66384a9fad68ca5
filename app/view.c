// `silt view`: a window that plays the scene, with silt borrowing the window's context.
#include "commands.h"
#include "os_process.h"
#include "stage.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>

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
        window =
            glfwCreateWindow(set->info->view->width, set->info->view->height, title, NULL, NULL);
    }
    return window;
}

static void on_key(GLFWwindow *window, int key, int code, int action, int modifiers) {
    (void)code, (void)modifiers;
    if (action == GLFW_PRESS && (key == GLFW_KEY_ESCAPE || key == GLFW_KEY_Q)) {
        glfwSetWindowShouldClose(window, GLFW_TRUE);
    }
}

static bool show(stage *set, GLFWwindow *window) {
    silt_view view = *set->info->view;
    glfwGetFramebufferSize(window, &view.width, &view.height);
    if (view.width > 0 && view.height > 0) { // not minimised
        if (!silt_world_draw(set->world, &view, 0, &set->error)) {
            return false;
        }
        glfwSwapBuffers(window);
    }
    return true;
}

// Every frame is one fixed step, so a slow machine plays slowly rather than differently.
static bool play(stage *set, GLFWwindow *window) {
    const options *given = set->given;
    double frame_time = 1 / set->info->fps;
    double due = os_seconds();
    for (uint32_t frame = 0; !glfwWindowShouldClose(window); frame++) {
        if (frame > 0 && !silt_world_step(set->world, frame_time, &set->error)) {
            return false;
        }
        if (frame >= given->first_frame) {
            if (!show(set, window)) {
                return false;
            }
            due = fmax(due + frame_time, os_seconds());
        }
        if (given->has_frames && frame == given->last_frame) {
            break;
        }
        glfwPollEvents();
        for (double wait = 0; (wait = due - os_seconds()) > 0 && !glfwWindowShouldClose(window);) {
            glfwWaitEventsTimeout(wait);
        }
    }
    return true;
}

static GLFWwindow *set_up(stage *set) {
    if (!stage_load_scene(set) || (!glfwInit() && !no_window(&set->error, "there is no display"))) {
        return NULL;
    }
    GLFWwindow *window = open_window(set);
    if (!window) {
        no_window(&set->error, "cannot open an OpenGL window");
        return NULL;
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    glfwSetKeyCallback(window, on_key);
    return stage_open_device(set, glfwGetProcAddress) && stage_create_world(set) ? window : NULL;
}

int command_view(const options *given) {
    stage set = {.given = given};
    GLFWwindow *window = set_up(&set);
    int status = !window               ? report_setup_failure(&set.error)
                 : !play(&set, window) ? report_run_failure(&set.error)
                                       : 0;
    stage_close(&set);
    glfwTerminate();
    return status;
}
