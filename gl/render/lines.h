// Lines and flat triangles that the host lists, drawn over a picture.
#pragma once

#include "camera.h"
#include "gl/device/context.h"

enum { GPU_LINE_VERTICES = 6 * 1024 }; // whole lines, and whole triangles

typedef struct gpu_line_vertex {
    float seen[3];
    uint8_t color[4];
} gpu_line_vertex;

typedef struct gpu_lines {
    gpu_context *gpu;
    GLuint program, vertex_array, buffer;
    gpu_camera camera;
    GLuint framebuffer;
    bool filled; // the waiting vertices are of triangles
    uint32_t count;
    gpu_line_vertex waiting[GPU_LINE_VERTICES];
} gpu_lines;

void gpu_lines_create(gpu_lines *lines, gpu_context *gpu);
void gpu_lines_free(gpu_lines *lines);
// Adds one end of a line, or one corner of a triangle. The colour is 0xRRGGBBAA, in sRGB.
void gpu_lines_add(gpu_lines *lines, bool filled, const float point[3], uint32_t color);
void gpu_lines_flush(gpu_lines *lines);
