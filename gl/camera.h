// From a view to the numbers that the sprite shaders project with.
#ifndef GL_CAMERA_H
#define GL_CAMERA_H

#include <silt/render.h>

typedef struct gpu_camera {
    float to_eye[4][4]; // column-major; the eye looks down -z
    float width, height;
    float focal;    // pixels per metre: in 2D, or at one metre's depth in 3D
    float distance; // to the target
} gpu_camera;

gpu_camera gpu_camera_for(const silt_view *view, const silt_world_desc *world);
// The left, bottom, right and top of the pixels that a box may cover, with a margin for an outline.
// Returns false if there are none.
bool gpu_pixels_of(const gpu_camera *camera, int dimensions, const float min[3], const float max[3],
                   int pixels[4]);
// An upper bound on the width of any of a group's sprites, in pixels.
double gpu_largest_sprite(const gpu_camera *camera, int dimensions, const silt_stats *stats);

#endif
