#include "mesh_draw.h"

#include "gl/device/profile.h"
#include "pixel_pass.h"

#include "shaders/render/mesh_pixel.glsl.h"
#include "shaders/render/mesh_triangles.glsl.h"
#include "shaders/render/mesh_tubes.glsl.h"
#include "shaders/render/vertex_colors.glsl.h"

static void find_colors(gpu_render_mesh *mesh, gpu_sprites *sprites, gpu_picture *picture,
                        gpu_layer layer) {
    gpu_particles *particles = sprites->particles;
    gpu_context *gpu = particles->gpu;
    gpu_mesh_style *own = &sprites->mesh;
    gpu_bound_ports inputs = gpu_sprite_columns(sprites, layer);
    gpu_add_anchor_ports(&inputs, particles);
    gpu_add_bound_port(&inputs, "silt_vertices", GPU_IN, GPU_UVEC4, &mesh->vertices);
    gpu_add_bound_port(&inputs, "silt_result", GPU_OUT, GPU_VEC4, &own->colors);
    if (!own->coloring[layer]) {
        text shader = {0};
        gpu_declare_camera(&shader, picture->domain->dimensions);
        gpu_declare_style(sprites, &shader, layer);
        gpu_declare_anchors(particles, &shader);
        own->coloring[layer] =
            gpu_pass_new(gpu, "colour elements", &inputs.ports, &shader, &vertex_colors_glsl);
    }
    gpu_array_reserve(gpu, &own->colors, GPU_VEC4, mesh->counts.vertices, 0);
    gpu_block_bind(gpu, &picture->camera_block, GPU_BLOCK_CAMERA, &picture->eye,
                   sizeof picture->eye);
    gpu_bind_style(sprites);
    gpu_pass_run(gpu, own->coloring[layer], inputs.arrays, mesh->counts.vertices, NULL);
}

void gpu_mesh_prepare(gpu_render_mesh *mesh, gpu_sprites *sprites, gpu_picture *picture,
                      gpu_layer layer) {
    find_colors(mesh, sprites, picture, layer);
    sprites->places = mesh->counts.covered < sprites->particles->columns.slots
                          ? gpu_render_mesh_find_loose(mesh, sprites->particles)
                          : NULL;
}

static GLuint compile(const gpu_particles *particles, const gpu_picture *picture,
                      const gpu_ports *ports, gpu_layer layer, gpu_mesh_shape shape) {
    gpu_context *gpu = particles->gpu;
    const silt_source *source = shape == GPU_TUBES ? &mesh_tubes_glsl : &mesh_triangles_glsl;
    uint32_t traits = shape == GPU_TEXTURED_TRIANGLES ? TEXTURED : 0;
    text vertex = {0};
    text fragment = {0};
    gpu_begin_stages(picture, ports, layer, traits, &vertex, &fragment);
    gpu_declare_world(particles->globals, &vertex);
    gpu_declare_sprite(&vertex, traits);
    gpu_include(&vertex, &mesh_pixel_glsl);
    gpu_include(&vertex, source);
    gpu_include(&fragment, &mesh_pixel_glsl);
    gpu_include(&fragment, source);
    return gpu_link_styled(gpu, "elements", &vertex, &fragment, ports);
}

static void draw(gpu_render_mesh *mesh, gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer,
                 gpu_mesh_shape shape) {
    gpu_context *gpu = picture->gpu;
    const GladGLContext *gl = &gpu->gl;
    gpu_array *results = mesh->results;
    gpu_bound_ports inputs = {0};
    gpu_add_bound_port(&inputs, "silt_places", GPU_IN, GPU_VEC4, &results[GPU_MESH_PLACES]);
    gpu_add_bound_port(&inputs, "silt_shown", GPU_IN, GPU_UVEC4, &results[GPU_MESH_SHOWN]);
    gpu_add_bound_port(&inputs, "silt_colors", GPU_IN, GPU_VEC4, &sprites->mesh.colors);
    gpu_add_bound_port(&inputs, "silt_uvs", GPU_IN, GPU_VEC2, &mesh->uvs);
    if (picture->domain->dimensions == 3) {
        gpu_add_bound_port(&inputs, "silt_normals", GPU_IN, GPU_VEC4, &results[GPU_MESH_NORMALS]);
    }
    GLuint *program = &sprites->mesh.programs[layer][shape];
    *program =
        *program ? *program : compile(sprites->particles, picture, &inputs.ports, layer, shape);
    gpu_bind_style(sprites);
    gpu_bind_targets(picture);
    gpu_bind_surroundings(sprites, picture, layer);
    if (!gpu_ok(gpu)) {
        return;
    }
    gpu_bind_style_texture(sprites, mesh->tiles);
    gpu_bind_samplers(gpu, &inputs.ports, inputs.arrays);
    gl->UseProgram(*program);
    uint32_t triangles = mesh->counts.triangles;
    if (shape == GPU_TUBES) {
        gl->Uniform1i(gl->GetUniformLocation(*program, "silt_first_edge"), (GLint)triangles);
    }
    gl->DrawArrays(
        GL_TRIANGLES, 0,
        (GLsizei)(shape == GPU_TUBES ? 6 * (mesh->counts.faces - triangles) : 3 * triangles));
    gpu_profile_mark(gpu, "draw elements");
}

void gpu_mesh_draw(gpu_render_mesh *mesh, gpu_sprites *sprites, gpu_picture *picture,
                   gpu_layer layer) {
    if (mesh->counts.triangles > 0 && gpu_ok(picture->gpu)) {
        draw(mesh, sprites, picture, layer,
             sprites->texture && mesh->has_uvs ? GPU_TEXTURED_TRIANGLES : GPU_TRIANGLES);
    }
    if (mesh->counts.faces > mesh->counts.triangles && gpu_ok(picture->gpu)) {
        draw(mesh, sprites, picture, layer, GPU_TUBES);
    }
}
