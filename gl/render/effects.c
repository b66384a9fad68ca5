#include "effects.h"

#include "gl/device/backend.h"
#include "gl/device/profile.h"

#include "shaders/kernel/random.glsl.h"
#include "shaders/render/instance.glsl.h"
#include "shaders/render/mesh_pixel.glsl.h"
#include "shaders/render/ribbon.glsl.h"

void gpu_instances_load(gpu_sprites *sprites, gpu_context *gpu, const float (*corners)[8],
                        uint32_t count, bool closed) {
    gpu_array_reserve(gpu, &sprites->instance.corners, GPU_VEC4, 2 * count, 0);
    if (gpu_ok(gpu)) {
        gpu->backend->upload(gpu, &sprites->instance.corners, 0, 2 * count, corners);
        sprites->instance.corner_count = count;
        sprites->instance.closed = closed;
    }
}

static GLuint compile(const gpu_sprites *sprites, const gpu_picture *picture,
                      const gpu_ports *ports, gpu_layer layer, const silt_source *source) {
    gpu_context *gpu = picture->gpu;
    text vertex = {0};
    text fragment = {0};
    gpu_begin_stages(picture, ports, layer, gpu_sprite_traits(sprites, layer) & ~(uint32_t)LIT,
                     &vertex, &fragment);
    text_add(&vertex, "#define SILT_QUADS %d\n#define SILT_TRAIL_POINTS %d\n",
             GPU_QUADS_PER_INSTANCE, GPU_TRAIL_POINTS);
    gpu_declare_style(sprites, &vertex, layer);
    gpu_include(&vertex, &random_glsl);
    gpu_include(&vertex, source);
    gpu_include(&fragment, &mesh_pixel_glsl);
    gpu_include(&fragment, source);
    return gpu_link_styled(gpu, source->file, &vertex, &fragment, ports);
}

// Binds all that either draw reads. `table` is its own array, which it knows as `name`.
static bool begin_draw(gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer,
                       const silt_source *source, GLuint *program, const char *name,
                       gpu_array *table) {
    gpu_particles *particles = sprites->particles;
    gpu_context *gpu = particles->gpu;
    gpu_bound_ports inputs = gpu_sprite_columns(sprites, layer);
    inputs.arrays[0] = &particles->columns.at[0].front; // none is left out
    gpu_add_bound_port(&inputs, "silt_memory", GPU_IN, GPU_UVEC2,
                       &particles->columns.at[sprites->history.column].front);
    gpu_add_bound_port(&inputs, name, GPU_IN, GPU_VEC4, table);
    if (gpu_sprite_traits(sprites, layer) & ORDERED) {
        gpu_add_bound_port(&inputs, "silt_order", GPU_IN, GPU_UVEC2, &sprites->sort.order);
    }
    *program = *program ? *program : compile(sprites, picture, &inputs.ports, layer, source);
    gpu_bind_style(sprites);
    gpu_bind_targets(picture);
    gpu_bind_surroundings(sprites, picture, layer);
    if (!gpu_ok(gpu)) {
        return false;
    }
    gpu_bind_style_texture(sprites, true);
    gpu_bind_samplers(gpu, &inputs.ports, inputs.arrays);
    gpu->gl.UseProgram(*program);
    return true;
}

// Drivers are slow at small instances, so each is several copies of the mesh.
void gpu_instances_draw(gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer) {
    gpu_instance_mesh *mesh = &sprites->instance;
    uint32_t slots = sprites->particles->columns.slots;
    uint32_t copies = gpu_min(gpu_blocks(4 * GPU_QUADS_PER_INSTANCE, mesh->corner_count), slots);
    sprites->uniforms.corners = mesh->corner_count;
    sprites->uniforms.copies = copies;
    sprites->uniforms.culls = mesh->closed;
    if (begin_draw(sprites, picture, layer, &instance_glsl, &mesh->programs[layer], "silt_corners",
                   &mesh->corners)) {
        picture->gpu->gl.DrawArraysInstanced(GL_TRIANGLES, 0,
                                             (GLsizei)(copies * mesh->corner_count),
                                             (GLsizei)gpu_blocks(slots, copies));
        gpu_profile_mark(picture->gpu, "draw instances");
    }
}

void gpu_trails_draw(gpu_sprites *sprites, gpu_picture *picture) {
    if (sprites->style.trail > 0 && sprites->stats->count > 0 && gpu_ok(picture->gpu) &&
        begin_draw(sprites, picture, GPU_LAYER_FLAT, &ribbon_glsl, &sprites->ribbons, "silt_points",
                   &sprites->history.points)) {
        gpu_draw_quads(sprites, sprites->particles->columns.slots * GPU_TRAIL_POINTS);
        gpu_profile_mark(picture->gpu, "draw trails");
    }
}
