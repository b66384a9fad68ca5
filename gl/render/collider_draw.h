// Drawing colliders. See solid.glsl.
#ifndef GL_COLLIDER_DRAW_H
#define GL_COLLIDER_DRAW_H

#include "gl/sim/particles.h"
#include "picture.h"

typedef struct gpu_solids {
    GLuint programs[2]; // for shapes and for meshes; compiled on first use
    gpu_block block;
} gpu_solids;

typedef struct gpu_solid {
    gpu_collider row;
    float color[3];
    bool holdout;
    bool inward;          // a mesh's triangles face its inside
    float min[3], max[3]; // of what is seen of it
} gpu_solid;

// Draws into a picture's present targets.
void gpu_solid_draw(gpu_context *gpu, gpu_solids *solids, gpu_world *world, const gpu_solid *solid,
                    const gpu_camera *camera);
void gpu_solids_free(gpu_context *gpu, gpu_solids *solids);

#endif
