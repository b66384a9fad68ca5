#include "sprite_shader.h"

#include "pixel_pass.h"

#include "shaders/liquid/ellipsoid.glsl.h"
#include "shaders/liquid/flecks.glsl.h"
#include "shaders/render/sprite.glsl.h"
#include "shaders/render/style.glsl.h"
#include "shaders/render/translucent.glsl.h"

enum { TEXTURE_UNIT = 15 };

static const char *const trait_names[] = {
    "STREAKS", "AGES",      "COLOR_BY_LIFE", "TEXTURED", "TRANSLUCENT", "ORDERED", "FLAT",
    "LIQUID",  "THICKNESS", "FLIPBOOK",      "DATA",     "FOAM",        "LIT",     "OCCLUDES"};

uint32_t gpu_sprite_traits(const gpu_sprites *sprites, gpu_layer layer) {
    static const uint32_t of_layer[] = {
        [GPU_LAYER_DATA] = DATA,      [GPU_LAYER_FLAT] = FLAT,
        [GPU_LAYER_SURFACE] = LIQUID, [GPU_LAYER_THICKNESS] = LIQUID | THICKNESS,
        [GPU_LAYER_FOAM] = FOAM,      [GPU_LAYER_SMOKE] = FLAT | OCCLUDES};
    bool deep = sprites->particles->globals->domain.dimensions == 3;
    bool liquid = layer == GPU_LAYER_DATA && sprites->style.draw == SILT_DRAW_SURFACE;
    uint32_t traits = sprites->traits | of_layer[layer] | (liquid ? LIQUID : 0U);
    return layer == GPU_LAYER_FLAT && deep ? traits
           : layer == GPU_LAYER_SMOKE      ? traits & ~(uint32_t)ORDERED
                                           : traits & ~(uint32_t)(ORDERED | LIT);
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
    if (traits & (FOAM | LIT)) {
        gpu_declare_lights(shader);
    }
    if (traits & (LIQUID | FOAM)) {
        gpu_include(shader, traits & FOAM ? &flecks_glsl : &ellipsoid_glsl);
    }
}

// The style's fields, the solver's own colours and links, and what the layer shows.
static gpu_field_set inputs_of(const gpu_sprites *sprites, gpu_layer layer) {
    const gpu_layout *layout = &sprites->particles->layout;
    gpu_field_set fields = gpu_sprites_fields(sprites) | gpu_color_fields(sprites->particles);
    if (layer <= GPU_LAYER_FLAT && layout->drawn_link >= 0) {
        fields |= GPU_FIELD(layout->drawn_link) | GPU_FIELD(GPU_FIELD_ID) |
                  (layout->blade_field < 0 ? 0 : GPU_FIELD(layout->blade_field));
    }
    bool moves = layer == GPU_LAYER_DATA || layer == GPU_LAYER_FOAM;
    return fields | (moves ? GPU_FIELD(GPU_FIELD_ID) | GPU_FIELD(GPU_FIELD_VELOCITY) : 0);
}

void gpu_declare_style(const gpu_sprites *sprites, text *shader, gpu_layer layer) {
    const gpu_particles *particles = sprites->particles;
    text_add(shader, "#define SILT_PROJECTS\n");
    gpu_declare_world(particles->globals, shader);
    gpu_declare_getters(particles, shader, inputs_of(sprites, layer));
    gpu_declare_quantity(particles, shader, sprites->shown);
    gpu_declare_sprite(shader, gpu_sprite_traits(sprites, layer));
    if (gpu_color_fields(particles)) {
        text_add(shader, "#define SILT_OWN_COLOR %s\n",
                 particles->layout.fields[particles->layout.color_field].desc->name);
    }
    gpu_include(shader, &style_glsl);
}

gpu_bound_ports gpu_sprite_columns(gpu_sprites *sprites, gpu_layer layer) {
    gpu_bound_ports inputs = gpu_bind_columns(sprites->particles, inputs_of(sprites, layer));
    inputs.arrays[0] = sprites->places;
    if (gpu_sprite_traits(sprites, layer) & LIQUID) {
        gpu_anisotropy *shapes = &sprites->shapes;
        gpu_add_bound_port(&inputs, "silt_diagonals", GPU_IN, GPU_VEC4, &shapes->diagonals);
        gpu_add_bound_port(&inputs, "silt_off_diagonals", GPU_IN, GPU_VEC4, &shapes->off_diagonals);
    }
    return inputs;
}

void gpu_begin_stages(const gpu_picture *picture, const gpu_ports *ports, gpu_layer layer,
                      uint32_t traits, text *vertex, text *fragment) {
    int dimensions = picture->domain->dimensions;
    bool translucent = layer == GPU_LAYER_FLAT && dimensions == 3;
    text *stages[] = {vertex, fragment};
    for (size_t i = 0; i < SILT_COUNT(stages); i++) {
        gpu_begin_shader(picture->gpu, stages[i]);
        text_add(stages[i], "%s%s", i == 0 ? "#define SILT_VERTEX\n" : "",
                 layer == GPU_LAYER_DATA ? "#define SILT_DATA\n#define SILT_TAGGED\n" : "");
        if (translucent || layer == GPU_LAYER_FOAM) {
            gpu_declare_features(picture, stages[i]);
        }
    }
    gpu_declare_camera(vertex, dimensions);
    gpu_declare_samplers(picture->gpu, vertex, ports);
    gpu_declare_targets(fragment, dimensions, layer <= GPU_LAYER_DATA ? 2 : 1,
                        dimensions == 3 && layer < GPU_LAYER_FOAM);
    gpu_declare_sprite(fragment, traits);
    if (translucent) {
        gpu_include(fragment, &translucent_glsl);
    }
}

GLuint gpu_link_styled(gpu_context *gpu, const char *name, text *vertex, text *fragment,
                       const gpu_ports *ports) {
    GLuint program = gpu_link_draw(gpu, name, vertex, fragment);
    if (program) {
        gpu_assign_units(gpu, program, ports);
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

void gpu_bind_surroundings(const gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer) {
    if (gpu_sprite_traits(sprites, layer) & (FOAM | LIT)) {
        gpu_bind_lights(picture);
    }
    if ((picture->features & GPU_FILMED) && (layer == GPU_LAYER_FLAT || layer == GPU_LAYER_FOAM)) {
        gpu_bind_input(picture, 0, GPU_IMAGE_FILM_PLACE);
        gpu_bind_input(picture, 1, GPU_IMAGE_FILM_OPTICAL);
    }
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
