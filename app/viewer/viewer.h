// The viewer's state, as the files of its jobs share it.
#pragma once

#include "app/setup.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <silt/debug.h>

// A place in the window, from its middle, in heights of the picture, with y up.
typedef struct screen_point {
    float x, y;
} screen_point;

typedef enum tool_mode {
    TOOL_NONE,
    TOOL_ORBIT,
    TOOL_PAN,
    TOOL_PULL,
    TOOL_PUSH,
    TOOL_DRAG
} tool_mode;

typedef struct mouse_tool {
    tool_mode mode;
    float radius;            // of its reach, in heights of the picture
    float depth;             // ahead of the camera, where it took hold
    float at[3], target[3];  // it follows the cursor no faster than the scene can bear
    float grab_offset[3];    // from where it took hold of a collider to that collider's position
    silt_collider *collider; // held, or still on its way to where it was let go
    silt_force *pull, *wind;
} mouse_tool;

// How a group is coloured: as its scene says, or by a quantity.
typedef struct coloring {
    silt_style own;
    char own_quantity[2 * SILT_NAME_MAX];
    size_t choice; // see coloring_name
} coloring;

typedef struct viewer {
    simulation sim;
    GLFWwindow *window;
    char title[256];
    double frame_began;
    uint32_t frame;
    bool paused;
    bool faulted;   // the world cannot go on until it is restarted
    int slow_blurs; // pictures running that were too slow with the scene's `shutter`
    int redraws;    // owed to input; the panel takes a few to settle

    silt_timeline *timeline;
    bool seeking; // the frame `sought`
    uint32_t sought;

    silt_view camera;
    bool camera_moved; // by the user, who then overrides the scene's
    screen_point cursor;
    int button; // the one that the tool ends with
    mouse_tool tool;

    uint64_t files_loaded, files_seen; // stamps of the scene's files
    double files_checked;

    silt_recorder *recorder;
    char recording[SILT_PATH_MAX];
    int recording_size[2];
    uint32_t recorded;

    coloring *colorings; // one for each group
    silt_debug *debug;
    uint32_t debug_views;
    double debug_level;

    struct panel *panel; // NULL without Dear ImGui
    bool show_panel, show_help, show_timings;

    double frame_rate;
    char notice[512]; // until `notice_ends`
    double notice_ends;
    silt_error problem; // until it is mended
} viewer;

// viewer.c: messages, and what any job may report.
SILT_PRINTF(2) void viewer_notify(viewer *v, const char *format, ...);
// Shows the simulation's error. With `fault`, the world stops until it is restarted.
void viewer_report_error(viewer *v, bool fault);
// The user has changed how the world will go on, so the timeline forgets its later frames.
void viewer_note_edit(viewer *v);
// Says in the window's title what it is doing. `share` is of a long frame, or else 0.
void viewer_retitle(viewer *v, double share);

// view_step.c
void view_step(viewer *v);

// view_timeline.c: going to other frames.
bool timeline_begin(viewer *v);            // for a new world, or another solver
uint32_t timeline_length(const viewer *v); // its last frame
void timeline_seek(viewer *v, uint32_t frame);
void timeline_catch_up(viewer *v, double seconds); // with a seek, for about this long at most
void timeline_skip(viewer *v, double frames);      // at once

// view_input.c
void input_attach(viewer *v);

// view_keys.c
typedef struct control {
    const char *input, *help;
} control;

void keys_press(viewer *v, int key, bool repeat);
bool keys_describe(size_t index, control *row); // false past the last

// view_camera.c
silt_view camera_view(viewer *v); // as it is to be drawn now, and never `fit`
silt_ray camera_ray(viewer *v, screen_point through);
float camera_span(viewer *v, float depth); // metres from the bottom of the picture to the top
void camera_orbit(viewer *v, screen_point by);
void camera_pan(viewer *v, screen_point by);
void camera_zoom(viewer *v, float factor);

// view_tool.c: what the mouse does to the world.
// Takes hold of what is under the cursor. In 3D that may be nothing, and then the camera orbits.
void tool_press(viewer *v, tool_mode wanted);
void tool_aim(viewer *v);
void tool_release(viewer *v);
bool tool_apply(viewer *v); // before each step

// view_reload.c: replacing the world.
bool reload_begin(viewer *v);
void reload_if_changed(viewer *v);
void reload_scene(viewer *v);
void reload_restart(viewer *v);
void reload_with_solver(viewer *v, silt_group *group, const char *name);

// view_capture.c: what the viewer writes.
void capture_screenshot(viewer *v);
void capture_toggle_recording(viewer *v);
void capture_frame(viewer *v); // after each step
void capture_scene(viewer *v);

// view_color.c
bool coloring_begin(viewer *v, bool keep_choices); // for a new world
const char *coloring_name(const silt_group *group, size_t choice, int dimensions); // or NULL
void coloring_choose(viewer *v, size_t group, size_t choice);
void coloring_cycle(viewer *v);
void coloring_revise(viewer *v); // after a solver has changed, and its fields with it

// view_overlay.c: the panel, legends, help and messages.
void overlay_open(viewer *v);
void overlay_close(viewer *v);
void overlay_draw(viewer *v);
bool overlay_has_mouse(const viewer *v, double x, double y);
bool overlay_has_keys(const viewer *v);
