// What each key does. One table lies behind the keys and their help.
#include "viewer.h"

#include <math.h>

static void toggle_pause(viewer *v) {
    v->paused = !v->paused;
}

static void step_once(viewer *v) {
    v->paused = true;
    view_step(v);
}

static void frame_back(viewer *v) {
    timeline_skip(v, -1);
}

static void second_back(viewer *v) {
    timeline_skip(v, -ceil(v->sim.info->fps));
}

static void second_on(viewer *v) {
    timeline_skip(v, ceil(v->sim.info->fps));
}

static void reset_camera(viewer *v) {
    v->camera_moved = false;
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
        viewer_notify(v,
                      "there is no panel: this silt was built without Dear ImGui (libimgui-dev)");
    }
}

static void toggle_help(viewer *v) {
    v->show_help = !v->show_help;
    control row;
    for (size_t i = 0; !v->panel && keys_describe(i, &row); i++) {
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
    {{"Left", "one frame back"}, {GLFW_KEY_LEFT}, frame_back},
    {{"Page Up", "a second back"}, {GLFW_KEY_PAGE_UP}, second_back},
    {{"Page Down", "a second on"}, {GLFW_KEY_PAGE_DOWN}, second_on},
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
    {{"Tab", "the panel and the timeline"}, {GLFW_KEY_TAB}, toggle_panel},
    {{"H, F1", "this help"}, {GLFW_KEY_H, GLFW_KEY_F1}, toggle_help},
    {{"Q, Esc", "quit"}, {GLFW_KEY_Q, GLFW_KEY_ESCAPE}, quit},
};

bool keys_describe(size_t index, control *row) {
    if (index < SILT_COUNT(bindings)) {
        *row = bindings[index].text;
    }
    return index < SILT_COUNT(bindings);
}

void keys_press(viewer *v, int key, bool repeat) {
    key = key == GLFW_KEY_ESCAPE && v->show_help && v->panel ? GLFW_KEY_H : key;
    for (const struct binding *b = bindings; b < bindings + SILT_COUNT(bindings); b++) {
        if (b->act && (key == b->keys[0] || key == b->keys[1]) &&
            (!repeat || b->act == step_once || b->act == frame_back)) {
            b->act(v);
        }
    }
}
