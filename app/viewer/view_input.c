// The window's events. Each acts at once, so a burst of them between two slow frames keeps its
// order.
#include "viewer.h"

#include <ctype.h>
#include <math.h>

static viewer *request_redraw(GLFWwindow *window) {
    viewer *v = glfwGetWindowUserPointer(window);
    v->redraws = 3;
    return v;
}

static void on_key(GLFWwindow *window, int key, int code, int action, int modifiers) {
    viewer *v = request_redraw(window);
    // GLFW numbers keys by their place on a US keyboard, but the help names them by their letter.
    const char *name = glfwGetKeyName(key, code);
    key = name && isalpha((unsigned char)name[0]) ? toupper((unsigned char)name[0]) : key;
    if (action == GLFW_RELEASE || overlay_has_keys(v) ||
        (modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER))) {
        return;
    }
    keys_press(v, key, action == GLFW_REPEAT);
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    viewer *v = request_redraw(window);
    int width = 0;
    int height = 0;
    glfwGetWindowSize(window, &width, &height);
    screen_point now = {(float)((x - width / 2.0) / fmax(height, 1)),
                        (float)((height / 2.0 - y) / fmax(height, 1))};
    screen_point by = {now.x - v->cursor.x, now.y - v->cursor.y};
    v->cursor = now;
    if (v->tool.mode == TOOL_ORBIT) {
        camera_orbit(v, by);
    } else if (v->tool.mode == TOOL_PAN) {
        camera_pan(v, by);
    }
    tool_aim(v);
}

static bool is_over_panel(const viewer *v) {
    int width = 0;
    int height = 0;
    glfwGetWindowSize(v->window, &width, &height);
    return overlay_has_mouse(v, width / 2.0 + (double)v->cursor.x * height,
                             height / 2.0 - (double)v->cursor.y * height);
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    viewer *v = request_redraw(window);
    bool shift = modifiers & GLFW_MOD_SHIFT;
    if (action == GLFW_RELEASE && button == v->button) {
        tool_release(v);
    }
    if (action != GLFW_PRESS || v->tool.mode || v->faulted || is_over_panel(v)) {
        return;
    }
    v->button = button;
    if (button == GLFW_MOUSE_BUTTON_LEFT) {
        tool_press(v, modifiers & GLFW_MOD_CONTROL ? TOOL_DRAG : shift ? TOOL_PUSH : TOOL_PULL);
    } else {
        bool orbit =
            button == GLFW_MOUSE_BUTTON_RIGHT && !shift && v->sim.info->world->dimensions == 3;
        v->tool.mode = orbit ? TOOL_ORBIT : TOOL_PAN;
    }
}

static void on_scroll(GLFWwindow *window, double x, double y) {
    (void)x;
    viewer *v = request_redraw(window);
    float factor = powf(1.12F, (float)y);
    if (glfwGetKey(window, GLFW_KEY_LEFT_CONTROL) || glfwGetKey(window, GLFW_KEY_RIGHT_CONTROL) ||
        v->tool.mode >= TOOL_PULL) {
        v->tool.radius = fminf(fmaxf(v->tool.radius * factor, 0.01F), 0.5F);
    } else if (!is_over_panel(v)) {
        camera_zoom(v, 1 / factor);
    }
}

static void on_refresh(GLFWwindow *window) {
    request_redraw(window);
}

static void on_resize(GLFWwindow *window, int width, int height) {
    (void)width, (void)height;
    request_redraw(window);
}

void input_attach(viewer *v) {
    double x = 0;
    double y = 0;
    glfwSetWindowUserPointer(v->window, v);
    glfwGetCursorPos(v->window, &x, &y);
    on_cursor(v->window, x, y);
    glfwSetKeyCallback(v->window, on_key);
    glfwSetCursorPosCallback(v->window, on_cursor);
    glfwSetMouseButtonCallback(v->window, on_button);
    glfwSetScrollCallback(v->window, on_scroll);
    glfwSetWindowRefreshCallback(v->window, on_refresh);
    glfwSetFramebufferSizeCallback(v->window, on_resize);
}
