#include "collider_draw.h"

#include "gl/device/profile.h"

#include "shaders/device/fullscreen.glsl.h"

#include "shaders/kernel/shapes.glsl.h"
#include "shaders/render/collider.glsl.h"

// SiltLook in solid.glsl, laid out by std140.
typedef struct view_block {
    float origin[4], rotation[4];
    float size[3], rounding;
    int32_t shape, side, mesh_at, triangles;
    float color[3], facing;
    float domain_min[4], domain_max[3], presence;
} view_block;

static const gpu_ports mesh_ports = {{{"silt_geometry", GPU_IN, GPU_UVEC4}}};

static void assemble(const gpu_context *gpu, text *shader, int dimensions, bool mesh,
                     const char *stage) {
    gpu_begin_shader(gpu, shader);
    text_add(shader, "#define DIMENSIONS %d\n#define SILT_%s\n", dimensions, stage);
    if (mesh) {
        text_add(shader, "#define SILT_HAS_MESHES\n");
        gpu_declare_samplers(gpu, shader, &mesh_ports);
    }
    gpu_include(shader, &shapes_glsl);
    gpu_declare_camera(shader, dimensions == 3 && strcmp(stage, "VERTEX") != 0);
    gpu_include(shader, &collider_glsl);
}

static GLuint compile(gpu_context *gpu, int dimensions, bool mesh, bool rasterised) {
    text vertex = {0};
    text fragment = {0};
    if (rasterised) {
        assemble(gpu, &vertex, dimensions, mesh, "VERTEX");
    } else {
        gpu_begin_shader(gpu, &vertex);
        gpu_include(&vertex, &fullscreen_glsl);
    }
    assemble(gpu, &fragment, dimensions, mesh, rasterised ? "TRIANGLES" : "PIXELS");
    GLuint program = gpu_link_draw(gpu, "solids", &vertex, &fragment);
    if (program && mesh) {
        gpu_assign_samplers(gpu, program, &mesh_ports);
    }
    text_free(&fragment);
    text_free(&vertex);
    return program;
}

static view_block block_for(const silt_world_desc *world, const gpu_solid *solid) {
    const gpu_collider *row = &solid->row;
    bool mirrored = row->size[0] * row->size[1] * row->size[2] < 0;
    view_block block = {.presence = solid->holdout ? 0 : 1,
                        .rounding = row->rounding,
                        .shape = (int32_t)row->shape,
                        .side = row->side,
                        .mesh_at = (int32_t)row->mesh_at,
                        .triangles = (int32_t)row->triangles,
                        .facing = solid->inward != mirrored ? -1 : 1};
    memcpy(block.origin, row->frame.position, sizeof row->frame.position);
    memcpy(block.rotation, row->frame.rotation, sizeof block.rotation);
    memcpy(block.size, row->size, sizeof block.size);
    memcpy(block.color, solid->color, sizeof block.color);
    memcpy(block.domain_min, world->min, sizeof world->min);
    memcpy(block.domain_max, world->max, sizeof world->max);
    return block;
}

void gpu_solid_draw(gpu_context *gpu, gpu_solids *solids, gpu_world *world, const gpu_solid *solid,
                    const gpu_camera *camera) {
    const GladGLContext *gl = &gpu->gl;
    int dimensions = world->desc.dimensions;
    bool mesh = solid->row.shape == GPU_SHAPE_MESH;
    bool rasterised = mesh && dimensions == 3;
    int pixels[4];
    if (!gpu_ok(gpu) || !gpu_pixels_of(camera, solid->min, solid->max, pixels)) {
        return;
    }
    GLuint *program = &solids->programs[mesh];
    *program = *program ? *program : compile(gpu, dimensions, mesh, rasterised);
    view_block block = block_for(&world->desc, solid);
    gpu_block_bind(gpu, &solids->block, GPU_BLOCK_LOOK, &block, sizeof block);
    if (!gpu_ok(gpu)) {
        return;
    }
    if (mesh) {
        gpu_bind_samplers(gpu, &mesh_ports, (gpu_array *[]){&world->geometry});
    }
    gl->UseProgram(*program);
    if (!rasterised) {
        gl->Viewport(pixels[0], pixels[1], pixels[2] - pixels[0], pixels[3] - pixels[1]);
    }
    gl->BlendFunc(solid->holdout ? GL_ZERO : GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->DrawArrays(GL_TRIANGLES, 0, rasterised ? 3 * (GLsizei)solid->row.triangles : 3);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->Viewport(0, 0, (GLsizei)camera->width, (GLsizei)camera->height);
    gpu_profile_mark(gpu, "draw colliders");
}

void gpu_solids_free(gpu_context *gpu, gpu_solids *solids) {
    for (size_t i = 0; i < SILT_COUNT(solids->programs); i++) {
        gpu->gl.DeleteProgram(solids->programs[i]);
    }
    gpu_block_free(gpu, &solids->block);
}
