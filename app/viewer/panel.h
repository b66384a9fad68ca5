// The few widgets that the viewer needs, over Dear ImGui. Each is called anew in every frame, and
// returns whether the user changed or pressed it. `help` may be NULL.
#pragma once

#include <silt/render.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct panel panel;
struct GLFWwindow;

typedef enum panel_place {
    PANEL_SIDE, // only this and the next take the mouse
    PANEL_TIMELINE,
    PANEL_LEGENDS,
    PANEL_MESSAGES,
    PANEL_HELP,
} panel_place;

typedef enum panel_tone { PANEL_PLAIN, PANEL_DIM, PANEL_ALARM } panel_tone;

// The window's callbacks are still called. NULL on failure.
panel *panel_create(struct GLFWwindow *window);
void panel_destroy(panel *ui);
bool panel_has_mouse(const panel *ui, double x, double y);
bool panel_has_keys(const panel *ui);

void panel_begin_frame(panel *ui);
void panel_end_frame(panel *ui, bool clear);
void panel_begin(panel *ui, panel_place place);
void panel_end(panel *ui);
// If it is open, its widgets follow, and then panel_end_section.
bool panel_section(const char *title, size_t id, bool open);
void panel_end_section(void);

SILT_PRINTF(2) void panel_text(panel_tone tone, const char *format, ...);
SILT_PRINTF(2) void panel_pair(const char *label, const char *format, ...);
// Buttons share a row in thirds.
bool panel_button(const char *label, int column, const char *help);
bool panel_flag(const char *label, bool *value, const char *help);
bool panel_choice(const char *label, size_t *index, const char *const *words, size_t count,
                  const char *help);
// A slider for each of `count` numbers, with the name, range, unit and help of this row.
bool panel_numbers(const silt_param *row, double *values, int count);
// A bar of the frames from 0 to `last`, on which those from `first` to `reached` are lit.
bool panel_timeline(uint32_t *frame, uint32_t first, uint32_t reached, uint32_t last,
                    const char *label, const char *help);
void panel_legend(const char *title, const silt_gradient *colors, const float range[2]);
// A circle round the cursor, with its radius in heights of the window.
void panel_ring(float radius, bool active);

#ifdef __cplusplus
}
#endif
