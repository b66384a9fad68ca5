#include "collider_draw.h"

#include "gl/device/profile.h"

#include "shaders/kernel/shapes.glsl.h"
#include "shaders/render/collider.glsl.h"

// SiltStyle in collider.glsl, laid out by std140.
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
    }
    assemble(gpu, &fragment, dimensions, mesh, rasterised ? "TRIANGLES" : "PIXELS");
    GLuint program = gpu_link_draw(gpu, "colliders", rasterised ? &vertex : NULL, &fragment);
    if (program && mesh) {
        gpu_assign_samplers(gpu, program, &mesh_ports);
    }
    return program;
}

static view_block block_for(const silt_world_desc *world, const gpu_collider_instance *instance) {
    const gpu_collider *row = &instance->row;
    bool mirrored = row->size[0] * row->size[1] * row->size[2] < 0;
    view_block block = {.presence = instance->holdout ? 0 : 1,
                        .rounding = row->rounding,
                        .shape = (int32_t)row->shape,
                        .side = row->side,
                        .mesh_at = (int32_t)row->mesh_at,
                        .triangles = (int32_t)row->triangles,
                        .facing = instance->inward != mirrored ? -1 : 1};
    memcpy(block.origin, row->transform.position, sizeof row->transform.position);
    memcpy(block.rotation, row->transform.rotation, sizeof block.rotation);
    memcpy(block.size, row->size, sizeof block.size);
    memcpy(block.color, instance->color, sizeof block.color);
    memcpy(block.domain_min, world->min, sizeof world->min);
    memcpy(block.domain_max, world->max, sizeof world->max);
    return block;
}

void gpu_collider_draw(gpu_context *gpu, gpu_collider_renderer *renderer, gpu_globals *globals,
                       const gpu_collider_instance *instance, const gpu_camera *camera) {
    const GladGLContext *gl = &gpu->gl;
    int dimensions = globals->domain.dimensions;
    bool mesh = instance->row.shape == GPU_SHAPE_MESH;
    bool rasterised = mesh && dimensions == 3;
    int pixels[4];
    if (!gpu_ok(gpu) || !gpu_pixels_of(camera, instance->min, instance->max, pixels)) {
        return;
    }
    GLuint *program = &renderer->programs[mesh];
    *program = *program ? *program : compile(gpu, dimensions, mesh, rasterised);
    view_block block = block_for(&globals->domain, instance);
    gpu_block_bind(gpu, &renderer->block, GPU_BLOCK_STYLE, &block, sizeof block);
    if (!gpu_ok(gpu)) {
        return;
    }
    if (mesh) {
        gpu_bind_samplers(gpu, &mesh_ports, (gpu_array *[]){&globals->geometry});
    }
    gl->UseProgram(*program);
    if (!rasterised) {
        gl->Viewport(pixels[0], pixels[1], pixels[2] - pixels[0], pixels[3] - pixels[1]);
    }
    gl->BlendFunc(instance->holdout ? GL_ZERO : GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->DrawArrays(GL_TRIANGLES, 0, rasterised ? 3 * (GLsizei)instance->row.triangles : 3);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->Viewport(0, 0, (GLsizei)camera->width, (GLsizei)camera->height);
    gpu_profile_mark(gpu, "draw colliders");
}

void gpu_collider_renderer_free(gpu_context *gpu, gpu_collider_renderer *renderer) {
    for (size_t i = 0; i < SILT_COUNT(renderer->programs); i++) {
        gpu->gl.DeleteProgram(renderer->programs[i]);
    }
    gpu_block_free(gpu, &renderer->block);
}
