#include "collider_draw.h"

#include "gl/device/profile.h"

#include "shaders/kernel/shapes.glsl.h"
#include "shaders/kernel/transform.glsl.h"
#include "shaders/render/collider.glsl.h"

// SiltStyle in collider.glsl, laid out by std140.
typedef struct view_block {
    float origin[4], rotation[4];
    float size[3], rounding;
    int32_t shape, side, mesh_at, triangles;
    float color[3], facing;
    float domain_min[4], domain_max[3], presence;
    float velocity[3], gloss, spin[3], ago;
    uint32_t deforms;
    int32_t face, padding[2];
} view_block;

static const gpu_ports mesh_ports = {{{"silt_geometry", GPU_IN, GPU_UVEC4}}};

static void declare_shapes(text *shader, const void *mesh) {
    text_add(shader, "%s", *(const bool *)mesh ? "#define SILT_HAS_MESHES\n" : "");
    gpu_include(shader, &transform_glsl);
    gpu_include(shader, &shapes_glsl);
}

static GLuint compile_triangles(gpu_context *gpu, bool data) {
    text stages[2] = {0};
    for (int fragment = 0; fragment < 2; fragment++) {
        text *shader = &stages[fragment];
        gpu_begin_shader(gpu, shader);
        text_add(shader, "#define SILT_HAS_DEFORMING\n#define SILT_%s\n%s",
                 fragment ? "TRIANGLES" : "VERTEX", data ? "#define SILT_DATA\n" : "");
        if (fragment) {
            gpu_declare_targets(shader, 3, 2, true);
        } else {
            gpu_declare_camera(shader, 3);
        }
        gpu_declare_samplers(gpu, shader, &mesh_ports);
        declare_shapes(shader, &(bool){true});
        gpu_include(shader, &collider_glsl);
    }
    GLuint program = gpu_link_draw(gpu, "colliders", &stages[0], &stages[1]);
    gpu_assign_samplers(gpu, program, &mesh_ports);
    return program;
}

static view_block block_for(const silt_world_desc *world, const gpu_collider_instance *instance) {
    const gpu_collider *row = &instance->row;
    bool mirrored = row->size[0] * row->size[1] * row->size[2] < 0;
    view_block block = {.presence = instance->presence,
                        .gloss = instance->gloss,
                        .face = instance->face,
                        .ago = row->ago,
                        .deforms = row->deforms,
                        .rounding = row->rounding,
                        .shape = (int32_t)row->shape,
                        .side = row->side,
                        .mesh_at = (int32_t)row->mesh_at,
                        .triangles = (int32_t)row->triangles,
                        .facing = instance->inward != mirrored ? -1 : 1};
    memcpy(block.origin, row->transform.position, sizeof row->transform.position);
    memcpy(block.rotation, row->transform.rotation, sizeof block.rotation);
    memcpy(block.velocity, row->transform.velocity, sizeof block.velocity);
    memcpy(block.spin, row->transform.spin, sizeof block.spin);
    memcpy(block.size, row->size, sizeof block.size);
    memcpy(block.color, instance->color, sizeof block.color);
    memcpy(block.domain_min, world->min, sizeof world->min);
    memcpy(block.domain_max, world->max, sizeof world->max);
    return block;
}

static void draw_triangles(gpu_collider_renderer *renderer, gpu_picture *picture,
                           gpu_array *geometry, uint32_t triangles, bool data) {
    gpu_context *gpu = picture->gpu;
    GLuint *program = &renderer->triangles[data];
    *program = *program ? *program : compile_triangles(gpu, data);
    gpu_bind_targets(picture);
    if (gpu_ok(gpu)) {
        gpu_bind_samplers(gpu, &mesh_ports, &geometry);
        gpu->gl.UseProgram(*program);
        gpu->gl.DrawArrays(GL_TRIANGLES, 0, 3 * (GLsizei)triangles);
        gpu_profile_mark(gpu, "draw colliders");
    }
}

void gpu_collider_draw(gpu_collider_renderer *renderer, gpu_picture *picture, gpu_globals *globals,
                       const gpu_collider_instance *instance) {
    bool mesh = instance->row.shape == GPU_SHAPE_MESH;
    int pixels[4];
    if (!gpu_ok(picture->gpu) ||
        !gpu_pixels_of(picture->camera, instance->min, instance->max, pixels)) {
        return;
    }
    view_block block = block_for(&globals->domain, instance);
    gpu_block_bind(picture->gpu, &renderer->block, GPU_BLOCK_STYLE, &block, sizeof block);
    if (mesh && globals->domain.dimensions == 3) {
        draw_triangles(renderer, picture, &globals->geometry, instance->row.triangles,
                       instance->data);
        return;
    }
    gpu_pixel_pass_run(picture,
                       &(gpu_pixel_pass){.name = "draw colliders",
                                         .programs = &renderer->pixels[instance->data][mesh],
                                         .variant = instance->data ? "DATA" : NULL,
                                         .source = &collider_glsl,
                                         .declare = declare_shapes,
                                         .user = &mesh,
                                         .ports = mesh ? &mesh_ports : NULL,
                                         .arrays = (gpu_array *[]){&globals->geometry},
                                         .rectangle = pixels});
}

void gpu_collider_renderer_free(gpu_context *gpu, gpu_collider_renderer *renderer) {
    for (size_t i = 0; i < SILT_COUNT(renderer->pixels); i++) {
        gpu_pixel_programs_free(gpu, &renderer->pixels[i][0]);
        gpu_pixel_programs_free(gpu, &renderer->pixels[i][1]);
        gpu->gl.DeleteProgram(renderer->triangles[i]);
    }
    gpu_block_free(gpu, &renderer->block);
}
