#include "sprite_shader.h"

#include "shaders/render/sprite.glsl.h"
#include "shaders/render/style.glsl.h"

enum { TEXTURE_UNIT = 15 };

static const char *const trait_names[] = {"STREAKS",     "AGES",    "COLOR_BY_LIFE", "TEXTURED",
                                          "TRANSLUCENT", "ORDERED", "FLAT",          "LIQUID",
                                          "THICKNESS",   "FLIPBOOK"};

uint32_t gpu_sprite_traits(const gpu_sprites *sprites, gpu_layer layer) {
    static const uint32_t of_layer[] = {[GPU_LAYER_FLAT] = FLAT,
                                        [GPU_LAYER_SURFACE] = LIQUID,
                                        [GPU_LAYER_THICKNESS] = LIQUID | THICKNESS};
    bool flat_world = sprites->particles->globals->domain.dimensions == 2;
    uint32_t traits = sprites->traits | of_layer[layer] | (flat_world ? FLAT : 0U);
    return layer == GPU_LAYER_FLAT && !flat_world ? traits : traits & ~(uint32_t)ORDERED;
}

gpu_field_set gpu_sprites_fields(const gpu_sprites *sprites) {
    return GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_RADIUS) |
           GPU_FIELD(sprites->shown.field) |
           (sprites->traits & (STREAKS | TRAILS) ? GPU_FIELD(GPU_FIELD_VELOCITY) : 0) |
           (sprites->traits & INSTANCES ? GPU_FIELD(GPU_FIELD_ID) : 0) |
           (sprites->traits & AGES ? GPU_LIFE_FIELDS : 0);
}

void gpu_declare_sprite(text *shader, uint32_t traits) {
    for (size_t bit = 0; bit < SILT_COUNT(trait_names); bit++) {
        if (traits >> bit & 1) {
            text_add(shader, "#define SILT_%s\n", trait_names[bit]);
        }
    }
    gpu_include(shader, &sprite_glsl);
}

gpu_field_set gpu_sprite_inputs(const gpu_sprites *sprites) {
    const gpu_particles *particles = sprites->particles;
    gpu_field_set fields = gpu_sprites_fields(sprites);
    fields |= particles->layout.drawn_link < 0
                  ? 0
                  : GPU_FIELD(particles->layout.drawn_link) | GPU_FIELD(GPU_FIELD_ID);
    fields |= gpu_color_fields(particles);
    return fields |
           (particles->layout.blade_field < 0 ? 0 : GPU_FIELD(particles->layout.blade_field));
}

void gpu_declare_style(const gpu_sprites *sprites, text *shader, gpu_layer layer) {
    const gpu_particles *particles = sprites->particles;
    gpu_declare_world(particles->globals, shader);
    gpu_declare_getters(particles, shader, gpu_sprite_inputs(sprites));
    gpu_declare_quantity(particles, shader, sprites->shown);
    gpu_declare_sprite(shader, gpu_sprite_traits(sprites, layer));
    if (gpu_color_fields(particles)) {
        text_add(shader, "#define SILT_OWN_COLOR %s\n",
                 particles->layout.fields[particles->layout.color_field].desc->name);
    }
    gpu_include(shader, &style_glsl);
}

gpu_bound_ports gpu_sprite_columns(const gpu_sprites *sprites) {
    gpu_particles *particles = sprites->particles;
    gpu_column_set columns = gpu_columns_of(&particles->layout, gpu_sprite_inputs(sprites));
    gpu_bound_ports inputs = {0};
    gpu_add_columns(&particles->columns, &inputs.ports, columns, GPU_IN);
    gpu_list_fronts(&particles->columns, columns, inputs.arrays);
    inputs.arrays[0] = sprites->places;
    return inputs;
}

GLuint gpu_link_styled(gpu_context *gpu, const char *name, text *vertex, text *fragment,
                       const gpu_ports *ports) {
    GLuint program = gpu_link_draw(gpu, name, vertex, fragment);
    if (program) {
        gpu_assign_samplers(gpu, program, ports);
        gpu->gl.Uniform1i(gpu->gl.GetUniformLocation(program, "silt_texture"), TEXTURE_UNIT);
    }
    return program;
}

void gpu_bind_style(gpu_sprites *sprites) {
    gpu_particles *particles = sprites->particles;
    gpu_block_bind(particles->gpu, &sprites->block, GPU_BLOCK_STYLE, &sprites->uniforms,
                   sizeof sprites->uniforms);
    gpu_bind_world(particles, &particles->neighbors.grid);
}

void gpu_bind_style_texture(const gpu_sprites *sprites, bool tiled) {
    const GladGLContext *gl = &sprites->particles->gpu->gl;
    gl->ActiveTexture(GL_TEXTURE0 + TEXTURE_UNIT);
    gl->BindTexture(GL_TEXTURE_2D, sprites->texture);
    if (sprites->texture) {
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, tiled ? GL_REPEAT : GL_CLAMP_TO_EDGE);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, tiled ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    }
}

void gpu_draw_quads(gpu_sprites *sprites, uint32_t count) {
    gpu_context *gpu = sprites->particles->gpu;
    const GladGLContext *gl = &gpu->gl;
    if (!sprites->indices) {
        static const uint16_t corners[6] = {0, 1, 2, 2, 1, 3};
        uint16_t indices[6 * GPU_QUADS_PER_INSTANCE];
        for (size_t i = 0; i < SILT_COUNT(indices); i++) {
            indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
        }
        gl->GenBuffers(1, &sprites->indices);
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, sprites->indices);
        gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
        if (!gpu_poll(gpu)) {
            gl->DeleteBuffers(1, &sprites->indices);
            sprites->indices = 0;
            return;
        }
    }
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, sprites->indices);
    gl->DrawElementsInstanced(GL_TRIANGLES, 6 * GPU_QUADS_PER_INSTANCE, GL_UNSIGNED_SHORT, NULL,
                              (GLsizei)gpu_blocks(count, GPU_QUADS_PER_INSTANCE));
}
