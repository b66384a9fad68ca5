// The changing shape of one collider's or emitter's mesh: its own animation, or vertices that a
// program gives. Within a frame, each vertex moves in a straight line.
#pragma once

#include "base/archive.h"
#include "gl/mesh/refit.h"
#include "triangle_mesh.h"

typedef struct deformation {
    const silt_mesh *rest;
    double began; // in the world's time

    float (*from)[4], (*to)[4]; // the vertices as the last frame began and ended
    float (*next)[4];           // where the next is to end, if that is `pending`
    bool pending;
    double end, rate; // when the last frame ends; 1 over its length, or 0 if nothing moved in it
    double speed;     // the most of any vertex in it, before scaling

    // For the host. Its bounds are always those of the frame. Its corners, their velocities and its
    // hierarchy are as deformation_refit left them.
    silt_mesh posed;
    bool is_refitted;

    gpu_deforming_mesh on_gpu;
} deformation;

// NULL on failure.
deformation *deformation_create(gpu_context *gpu, const silt_mesh *rest, double time);
void deformation_destroy(gpu_context *gpu, deformation *shape);
// Whether a program may give this mesh these vertices.
bool deformation_accepts(const silt_mesh *rest, const float *positions, uint32_t count,
                         silt_error *error);
void deformation_aim(deformation *shape, const float *positions);
// Returns whether the GPU's geometry must be refitted.
bool deformation_advance(gpu_context *gpu, deformation *shape, double start, double end);
void deformation_refit(deformation *shape);
// A restored one is at rest, at the shape that it has at this time.
void archive_deformation(archive *file, gpu_context *gpu, const silt_mesh *rest, deformation *shape,
                         double time);
