// From a view to the numbers that the sprite shaders project with.
#pragma once

#include <silt/render.h>

typedef struct gpu_camera {
    float to_eye[4][4]; // column-major; the eye looks down -z
    float width, height;
    float focal;           // pixels per metre; in perspective, at one metre's depth
    float distance;        // to the target
    float light[3];        // in eye space
    uint32_t orthographic; // as 2D always is

    // For motion vectors and ids.
    float to_earlier[4][4]; // from eye space now to that of a frame ago
    float earlier_focal, frame_seconds;
    float object, padding; // that is being drawn
} gpu_camera;

static inline double gpu_frame_seconds(const silt_view *view) {
    return 1.0 / (view->fps > 0 ? view->fps : SILT_DEFAULT_FPS);
}

// Replaces `fit` by the position, target and span that it stands for.
void gpu_fit_view(silt_view *view, const silt_world_desc *world);
gpu_camera gpu_camera_for(const silt_view *view, const silt_world_desc *world);
// The view as it is this much later, by its rates.
silt_view gpu_view_after(const silt_view *view, double seconds);
// Fills in the members for motion vectors. In 2D it also steps back, so that discs are spheres.
void gpu_camera_track(gpu_camera *camera, const silt_view *view, const silt_world_desc *world);
// The least and greatest depths of a group's centres.
void gpu_depths_of(const gpu_camera *camera, const silt_stats *stats, double depths[2]);
// A square, orthographic camera at the sun that covers what the view shows round its target. Sets
// the matrix from the view's eye space to its picture, from 0 to 1, and its depth.
gpu_camera gpu_sun_for(const silt_view *view, const silt_world_desc *world, int most_pixels,
                       float to_shadow[4][4]);
// The left, bottom, right and top of the pixels that a box may cover, with a margin for an outline.
// Returns false if there are none.
bool gpu_pixels_of(const gpu_camera *camera, const float min[3], const float max[3], int pixels[4]);
// An upper bound on the width of any of a group's sprites, in pixels.
double gpu_largest_sprite(const gpu_camera *camera, const silt_stats *stats);
