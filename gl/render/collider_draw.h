// Drawing colliders. See collider.glsl.
#pragma once

#include "gl/sim/particles.h"
#include "pixel_pass.h"

// Each is compiled on first use: for pictures, and for motion vectors and ids.
typedef struct gpu_collider_renderer {
    gpu_pixel_programs pixels[2][2]; // for shapes, and for meshes in 2D
    GLuint triangles[2];             // for meshes in 3D
    gpu_block block;
} gpu_collider_renderer;

typedef struct gpu_collider_instance {
    gpu_collider row;
    float color[3];
    float presence; // its alpha
    float gloss;
    int face;             // of glass in 3D: 1 for the side that is nearest, and -1 for the furthest
    bool data;            // as GPU_LAYER_DATA
    bool inward;          // a mesh's triangles face its inside
    float min[3], max[3]; // of what is seen of it
} gpu_collider_instance;

// Draws into a picture's present targets.
void gpu_collider_draw(gpu_collider_renderer *renderer, gpu_picture *picture, gpu_globals *globals,
                       const gpu_collider_instance *instance);
void gpu_collider_renderer_free(gpu_context *gpu, gpu_collider_renderer *renderer);
