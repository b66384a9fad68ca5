// Keys and the mouse. One table lies behind the keys and their help. Each event acts at once, so a
// burst of them between two slow frames keeps its order.
#include "view.h"

#include <ctype.h>
#include <math.h>

static void toggle_pause(viewer *v) {
    v->paused = !v->paused;
}

static void step_once(viewer *v) {
    v->paused = true;
    view_step(v);
}

static void reset_camera(viewer *v) {
    v->steered = false;
}

static void toggle_grid(viewer *v) {
    v->debug_views ^= SILT_DEBUG_GRID;
}

static void toggle_outlines(viewer *v) {
    v->debug_views ^= SILT_DEBUG_COLLIDERS;
}

static void toggle_boxes(viewer *v) {
    v->debug_views ^= SILT_DEBUG_BVH;
}

static void toggle_panel(viewer *v) {
    v->show_panel = !v->show_panel;
    if (!v->panel) {
        view_say(v, "there is no panel: this silt was built without Dear ImGui (libimgui-dev)");
    }
}

static void toggle_help(viewer *v) {
    v->show_help = !v->show_help;
    control row;
    for (size_t i = 0; !v->panel && input_describe(i, &row); i++) {
        fprintf(stderr, "  %-18s%s\n", row.input, row.help);
    }
}

static void quit(viewer *v) {
    glfwSetWindowShouldClose(v->window, GLFW_TRUE);
}

static const struct binding {
    control text;
    int keys[2];
    void (*act)(viewer *v);
} bindings[] = {
    {.text = {"Drag", "pull particles, or move a collider"}},
    {.text = {"Shift + drag", "push particles"}},
    {.text = {"Ctrl + drag", "move any collider"}},
    {.text = {"Right drag", "orbit; in 2D, pan"}},
    {.text = {"Middle drag", "pan; or Shift + right drag"}},
    {.text = {"Wheel", "zoom; with Ctrl, change the reach"}},
    {{"Space", "pause or play"}, {GLFW_KEY_SPACE}, toggle_pause},
    {{"N, Right", "one frame"}, {GLFW_KEY_N, GLFW_KEY_RIGHT}, step_once},
    {{"R", "restart, with the tuned parameters"}, {GLFW_KEY_R}, reload_restart},
    {{"L, F5", "reload the scene file"}, {GLFW_KEY_L, GLFW_KEY_F5}, reload_scene},
    {{"F, Home", "back to the scene's camera"}, {GLFW_KEY_F, GLFW_KEY_HOME}, reset_camera},
    {{"P, F12", "screenshot"}, {GLFW_KEY_P, GLFW_KEY_F12}, capture_screenshot},
    {{"V", "start or stop recording"}, {GLFW_KEY_V}, capture_toggle_recording},
    {{"S", "save as a new scene file"}, {GLFW_KEY_S}, capture_scene},
    {{"C", "colour by the next quantity"}, {GLFW_KEY_C}, coloring_cycle},
    {{"G", "grid occupancy"}, {GLFW_KEY_G}, toggle_grid},
    {{"O", "collider outlines"}, {GLFW_KEY_O}, toggle_outlines},
    {{"B", "BVH boxes"}, {GLFW_KEY_B}, toggle_boxes},
    {{"Tab", "the panel"}, {GLFW_KEY_TAB}, toggle_panel},
    {{"H, F1", "this help"}, {GLFW_KEY_H, GLFW_KEY_F1}, toggle_help},
    {{"Q, Esc", "quit"}, {GLFW_KEY_Q, GLFW_KEY_ESCAPE}, quit},
};

bool input_describe(size_t index, control *row) {
    if (index < SILT_COUNT(bindings)) {
        *row = bindings[index].text;
    }
    return index < SILT_COUNT(bindings);
}

static viewer *woken(GLFWwindow *window) {
    viewer *v = glfwGetWindowUserPointer(window);
    v->redraws = 3;
    return v;
}

static void on_key(GLFWwindow *window, int key, int code, int action, int modifiers) {
    viewer *v = woken(window);
    // GLFW numbers keys by their place on a US keyboard, but the help names them by their letter.
    const char *name = glfwGetKeyName(key, code);
    key = name && isalpha((unsigned char)name[0]) ? toupper((unsigned char)name[0]) : key;
    if (action == GLFW_RELEASE || overlay_has_keys(v) ||
        (modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER))) {
        return;
    }
    key = key == GLFW_KEY_ESCAPE && v->show_help && v->panel ? GLFW_KEY_H : key;
    for (const struct binding *b = bindings; b < bindings + SILT_COUNT(bindings); b++) {
        if (b->act && (key == b->keys[0] || key == b->keys[1]) &&
            (action == GLFW_PRESS || b->act == step_once)) {
            b->act(v);
        }
    }
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    viewer *v = woken(window);
    int width = 0;
    int height = 0;
    glfwGetWindowSize(window, &width, &height);
    spot now = {(float)((x - width / 2.0) / fmax(height, 1)),
                (float)((height / 2.0 - y) / fmax(height, 1))};
    spot by = {now.x - v->cursor.x, now.y - v->cursor.y};
    v->cursor = now;
    if (v->hand.holding == TOOL_ORBIT) {
        camera_orbit(v, by);
    } else if (v->hand.holding == TOOL_PAN) {
        camera_pan(v, by);
    }
    hand_aim(v);
}

static bool is_over_panel(const viewer *v) {
    int width = 0;
    int height = 0;
    glfwGetWindowSize(v->window, &width, &height);
    return overlay_has_mouse(v, width / 2.0 + (double)v->cursor.x * height,
                             height / 2.0 - (double)v->cursor.y * height);
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    viewer *v = woken(window);
    bool shift = modifiers & GLFW_MOD_SHIFT;
    if (action == GLFW_RELEASE && button == v->button) {
        hand_release(v);
    }
    if (action != GLFW_PRESS || v->hand.holding || v->faulted || is_over_panel(v)) {
        return;
    }
    v->button = button;
    if (button == GLFW_MOUSE_BUTTON_LEFT) {
        hand_press(v, modifiers & GLFW_MOD_CONTROL ? TOOL_DRAG : shift ? TOOL_PUSH : TOOL_PULL);
    } else {
        bool orbit =
            button == GLFW_MOUSE_BUTTON_RIGHT && !shift && v->set.info->world->dimensions == 3;
        v->hand.holding = orbit ? TOOL_ORBIT : TOOL_PAN;
    }
}

static void on_scroll(GLFWwindow *window, double x, double y) {
    (void)x;
    viewer *v = woken(window);
    float factor = powf(1.12F, (float)y);
    if (glfwGetKey(window, GLFW_KEY_LEFT_CONTROL) || glfwGetKey(window, GLFW_KEY_RIGHT_CONTROL) ||
        v->hand.holding >= TOOL_PULL) {
        v->hand.radius = fminf(fmaxf(v->hand.radius * factor, 0.01F), 0.5F);
    } else if (!is_over_panel(v)) {
        camera_zoom(v, 1 / factor);
    }
}

static void on_refresh(GLFWwindow *window) {
    woken(window);
}

static void on_resize(GLFWwindow *window, int width, int height) {
    (void)width, (void)height;
    woken(window);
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
