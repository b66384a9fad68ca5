#include "sprites.h"

#include "gl/device/profile.h"
#include "palette.h"

#include <math.h>

#include "shaders/render/link_fragment.glsl.h"
#include "shaders/render/link_vertex.glsl.h"
#include "shaders/render/sprite.glsl.h"
#include "shaders/render/sprite_fragment.glsl.h"
#include "shaders/render/sprite_vertex.glsl.h"
#include "shaders/render/style.glsl.h"

// An instance is a batch of quads, since drivers are slow at instances of four vertices.
enum { QUADS_PER_INSTANCE = 1024, TEXTURE_UNIT = 15 };

typedef enum primitive { QUADS, POINTS, LINKS } primitive;

// What the shaders differ by: first the style, and then the coat.
enum {
    STREAKS = 1,
    AGES = 2,
    COLOR_BY_LIFE = 4,
    TEXTURED = 8,
    CLEAR = 16,
    ORDERED = 32,
    FLAT = 64,
    LIQUID = 128,
    BULK = 256
};
static const char *const trait_names[] = {"STREAKS", "AGES", "COLOR_BY_LIFE", "TEXTURED", "CLEAR",
                                          "ORDERED", "FLAT", "LIQUID",        "BULK"};

static uint32_t traits_of(const silt_style *style) {
    bool streaks = style->stretch > 0 && style->draw != SILT_DRAW_SURFACE;
    bool fades = style->opacity < 1 || style->opacity_over_life.count || style->texture;
    bool ages = style->color_over_life.count || style->size_over_life.count ||
                style->opacity_over_life.count;
    return (streaks || fades || style->blend == SILT_BLEND_ADDITIVE ? CLEAR : 0U) |
           (streaks ? STREAKS : 0U) | (ages || streaks ? AGES : 0U) |
           (style->texture ? TEXTURED : 0U) | (style->color_over_life.count ? COLOR_BY_LIFE : 0U) |
           (style->blend == SILT_BLEND_NORMAL ? ORDERED : 0U);
}

static uint32_t traits_for(const gpu_sprites *sprites, gpu_coat coat) {
    static const uint32_t of_coat[] = {
        [GPU_COAT_FLAT] = FLAT, [GPU_COAT_SURFACE] = LIQUID, [GPU_COAT_BULK] = LIQUID | BULK};
    bool flat_world = sprites->particles->world->desc.dimensions == 2;
    uint32_t traits = sprites->traits | of_coat[coat] | (flat_world ? FLAT : 0U);
    return coat == GPU_COAT_FLAT && !flat_world ? traits : traits & ~(uint32_t)ORDERED;
}

static void free_programs(gpu_context *gpu, gpu_sprites *sprites) {
    for (size_t i = 0; i < SILT_COUNT(sprites->splat_programs); i++) {
        gpu->gl.DeleteProgram(sprites->splat_programs[i]);
        sprites->splat_programs[i] = 0;
    }
    for (size_t coat = 0; coat < GPU_COATS; coat++) {
        for (size_t i = 0; i <= LINKS; i++) {
            gpu->gl.DeleteProgram(sprites->programs[coat][i]);
            sprites->programs[coat][i] = 0;
        }
    }
}

bool gpu_sprites_set_style(gpu_context *gpu, gpu_sprites *sprites, const silt_style *style,
                           const gpu_quantity *shown) {
    if (style->texture != sprites->style.texture &&
        !gpu_sprites_load_texture(gpu, sprites, style)) {
        return false;
    }
    gpu_quantity quantity = shown ? *shown : (gpu_quantity){GPU_FIELD_RADIUS, 0};
    if (quantity.field != sprites->shown.field || quantity.component != sprites->shown.component ||
        traits_of(style) != sprites->traits) {
        free_programs(gpu, sprites);
    }
    sprites->style = *style;
    sprites->mapped = shown != NULL;
    sprites->shown = quantity;
    sprites->traits = traits_of(style);
    return true;
}

void gpu_sprites_free(gpu_context *gpu, gpu_sprites *sprites) {
    free_programs(gpu, sprites);
    gpu->gl.DeleteBuffers(1, &sprites->indices);
    gpu->gl.DeleteTextures(1, &sprites->texture);
    gpu_block_free(gpu, &sprites->block);
    gpu_pass_delete(gpu, &sprites->keys);
    gpu_pass_delete(gpu, &sprites->merge);
    gpu_array_free(gpu, &sprites->order);
    gpu_array_free(gpu, &sprites->order_back);
}

gpu_field_set gpu_sprites_fields(const gpu_sprites *sprites) {
    return GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_RADIUS) |
           GPU_FIELD(sprites->shown.field) |
           (sprites->traits & STREAKS ? GPU_FIELD(GPU_FIELD_VELOCITY) : 0) |
           (sprites->traits & AGES ? GPU_LIFE_FIELDS : 0);
}

gpu_coat gpu_sprites_coat(const gpu_sprites *sprites) {
    const gpu_particles *particles = sprites->particles;
    bool clear = (sprites->traits & CLEAR) && particles->drawn_link < 0;
    return sprites->style.draw == SILT_DRAW_SURFACE          ? GPU_COAT_SURFACE
           : clear || particles->world->desc.dimensions == 2 ? GPU_COAT_FLAT
                                                             : GPU_COAT_SOLID;
}

void gpu_declare_sprite(text *shader, uint32_t traits, bool solid) {
    for (size_t bit = 0; bit < SILT_COUNT(trait_names); bit++) {
        if (traits >> bit & 1) {
            text_add(shader, "#define SILT_%s\n", trait_names[bit]);
        }
    }
    gpu_declare_camera(shader, solid);
    gpu_include(shader, &sprite_glsl);
}

static gpu_field_set fields_read(const gpu_sprites *sprites, const gpu_particles *particles) {
    gpu_field_set fields = gpu_sprites_fields(sprites);
    fields |=
        particles->drawn_link < 0 ? 0 : GPU_FIELD(particles->drawn_link) | GPU_FIELD(GPU_FIELD_ID);
    fields |= particles->color_field < 0 ? 0 : GPU_FIELD(particles->color_field);
    return fields | (particles->blade_field < 0 ? 0 : GPU_FIELD(particles->blade_field));
}

static void declare_links(const gpu_particles *particles, text *shader) {
    text_add(shader, "#define SILT_LINK %s\n", particles->fields[particles->drawn_link].desc->name);
    if (particles->blade_field < 0) {
        text_add(shader, "#define SILT_IS_BLADE(j) false\n");
    } else {
        text_add(shader, "#define SILT_IS_BLADE(J) bool(%s(J))\n",
                 particles->fields[particles->blade_field].desc->name);
    }
    gpu_declare_find(shader);
}

void gpu_declare_look(const gpu_sprites *sprites, text *shader, const gpu_ports *ports,
                      gpu_coat coat, bool solid) {
    const gpu_particles *particles = sprites->particles;
    gpu_declare_samplers(particles->gpu, shader, ports);
    gpu_declare_world(particles->world, shader);
    gpu_declare_getters(particles, shader, fields_read(sprites, particles));
    gpu_declare_quantity(particles, shader, sprites->shown);
    gpu_declare_sprite(shader, traits_for(sprites, coat), solid);
    if (particles->color_field >= 0) {
        text_add(shader, "#define SILT_OWN_COLOR %s\n",
                 particles->fields[particles->color_field].desc->name);
    }
    gpu_include(shader, &style_glsl);
}

static GLuint compile(const gpu_sprites *sprites, const gpu_ports *ports, gpu_coat coat,
                      primitive draw) {
    gpu_particles *particles = sprites->particles;
    gpu_context *gpu = particles->gpu;
    text vertex = {0};
    gpu_begin_shader(gpu, &vertex);
    text_add(&vertex, "#define SILT_QUADS %d\n", draw == POINTS ? 0 : QUADS_PER_INSTANCE);
    gpu_declare_look(sprites, &vertex, ports, coat, false);
    if (draw == LINKS) {
        declare_links(particles, &vertex);
    }
    gpu_include(&vertex, draw == LINKS ? &link_vertex_glsl : &sprite_vertex_glsl);

    text fragment = {0};
    gpu_begin_shader(gpu, &fragment);
    text_add(&fragment, "#define DIMENSIONS %d\n", particles->world->desc.dimensions);
    gpu_declare_sprite(&fragment, traits_for(sprites, coat), coat == GPU_COAT_SOLID);
    gpu_include(&fragment, draw == LINKS ? &link_fragment_glsl : &sprite_fragment_glsl);

    GLuint program = gpu_link_draw(gpu, "sprites", &vertex, &fragment);
    if (program) {
        gpu_assign_samplers(gpu, program, ports);
        gpu->gl.Uniform1i(gpu->gl.GetUniformLocation(program, "silt_texture"), TEXTURE_UNIT);
    }
    text_free(&fragment);
    text_free(&vertex);
    return program;
}

static void fill_stops(const gpu_sprites *sprites, gpu_sprite_look *block) {
    const silt_style *style = &sprites->style;
    silt_gradient gradient = gpu_gradient_of(style, sprites->mapped);
    block->counts[0] = gradient.count;
    for (uint32_t stop = 0; stop < gradient.count; stop++) {
        memcpy(block->stops[stop], gradient.colors[stop], sizeof gradient.colors[stop]);
    }
    for (int which = 0; which < 2; which++) {
        const silt_curve *curve = which ? &style->opacity_over_life : &style->size_over_life;
        block->counts[which + 1] = curve->count ? curve->count : 1;
        for (uint32_t stop = 0; stop < block->counts[which + 1]; stop++) {
            block->curves[stop][which] =
                (curve->count ? curve->values[stop] : 1) * (which ? style->opacity : 1);
        }
    }
}

void gpu_sprites_prepare(gpu_sprites *sprites, gpu_picture *picture, gpu_reducer *reducer,
                         const silt_stats *stats) {
    const silt_style *style = &sprites->style;
    const silt_world_desc *world = picture->world;
    float diagonal = hypotf(hypotf(world->max[0] - world->min[0], world->max[1] - world->min[1]),
                            world->max[2] - world->min[2]);
    sprites->particles = reducer->particles;
    sprites->stats = stats;
    sprites->look =
        (gpu_sprite_look){.counts[3] = sprites->particles->slots,
                          .stretch = style->stretch,
                          .additive = style->blend == SILT_BLEND_ADDITIVE,
                          .slab = {-3e38F, 3e38F},
                          .clarity = style->clarity > 0 ? style->clarity : diagonal / 8};
    memcpy(sprites->look.link_color, style->link_color, sizeof style->link_color);
    fill_stops(sprites, &sprites->look);
    gpu_require_fresh(sprites->particles, gpu_sprites_fields(sprites), "drawing");
    if (sprites->mapped && stats->count) {
        double range[2];
        gpu_range_of(style, reducer, sprites->shown, range);
        sprites->look.low = (float)range[0];
        sprites->look.scale = (float)(1 / (range[1] - range[0]));
    }
    if (stats->count && (traits_for(sprites, gpu_sprites_coat(sprites)) & ORDERED)) {
        gpu_sprites_sort(sprites, picture);
    }
}

static void draw_quads(gpu_context *gpu, gpu_sprites *sprites, uint32_t count) {
    const GladGLContext *gl = &gpu->gl;
    if (!sprites->indices) {
        static const uint16_t corners[6] = {0, 1, 2, 2, 1, 3};
        uint16_t indices[6 * QUADS_PER_INSTANCE];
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
    gl->DrawElementsInstanced(GL_TRIANGLES, 6 * QUADS_PER_INSTANCE, GL_UNSIGNED_SHORT, NULL,
                              (GLsizei)gpu_blocks(count, QUADS_PER_INSTANCE));
}

// Drivers cap the size of a point. Quads give the same picture at any size.
static primitive primitive_for(const gpu_sprites *sprites, const gpu_picture *picture,
                               gpu_coat coat) {
    const silt_style *style = &sprites->style;
    if (sprites->particles->drawn_link >= 0 && coat <= GPU_COAT_FLAT) {
        return LINKS;
    }
    bool bounded =
        style->stretch == 0 && !style->size_over_life.count &&
        gpu_largest_sprite(picture->camera, sprites->stats) <= picture->gpu->info.point_size;
    return bounded && style->draw == SILT_DRAW_POINTS ? POINTS : QUADS;
}

void gpu_sprites_draw(gpu_sprites *sprites, gpu_picture *picture, gpu_coat coat) {
    gpu_particles *particles = sprites->particles;
    gpu_context *gpu = particles->gpu;
    const GladGLContext *gl = &gpu->gl;
    if (sprites->stats->count == 0 || !gpu_ok(gpu)) {
        return;
    }
    primitive draw = primitive_for(sprites, picture, coat);
    gpu_column_set columns = gpu_columns_of(particles, fields_read(sprites, particles));
    gpu_ports ports = {0};
    gpu_array *arrays[GPU_MAX_PORTS];
    gpu_add_columns(particles, &ports, columns, GPU_IN);
    *gpu_list_fronts(particles, columns, arrays) = &sprites->order;
    if (traits_for(sprites, coat) & ORDERED) {
        gpu_add_port(&ports, "silt_order", -1, GPU_IN, GPU_UVEC2);
    }
    gpu_block_bind(gpu, &sprites->block, GPU_BLOCK_LOOK, &sprites->look, sizeof sprites->look);
    gpu_bind_world(particles, &particles->grid);
    if (coat == GPU_COAT_SOLID && gpu_splats_suit(sprites, picture)) {
        gpu_splats_draw(sprites, picture, &ports, arrays);
        return;
    }
    GLuint *program = &sprites->programs[coat][draw];
    *program = *program ? *program : compile(sprites, &ports, coat, draw);
    if (!gpu_ok(gpu)) {
        return;
    }

    gl->ActiveTexture(GL_TEXTURE0 + TEXTURE_UNIT);
    gl->BindTexture(GL_TEXTURE_2D, sprites->texture);
    gpu_bind_samplers(gpu, &ports, arrays);
    gl->UseProgram(*program);
    if (draw == POINTS) {
        if (!gpu->es) {
            gl->Enable(GL_PROGRAM_POINT_SIZE);
        }
        gl->DrawArrays(GL_POINTS, 0, (GLsizei)particles->slots);
    } else {
        draw_quads(gpu, sprites, particles->slots);
    }
    if (draw == LINKS && particles->blade_field >= 0) {
        gpu_sprite_look blades = sprites->look;
        blades.blades = true;
        gpu_block_bind(gpu, &sprites->block, GPU_BLOCK_LOOK, &blades, sizeof blades);
        draw_quads(gpu, sprites, particles->slots);
    }
    gpu_profile_mark(gpu, "draw particles");
}
