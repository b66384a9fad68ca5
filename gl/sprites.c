#include "sprites.h"

#include "profile.h"

#include <math.h>
#include <string.h>

SILT_GLSL(sprite_glsl, "sprite.glsl");
SILT_GLSL(look_glsl, "look.glsl");
SILT_GLSL(link_vertex_glsl, "link_vertex.glsl");
SILT_GLSL(link_fragment_glsl, "link_fragment.glsl");
SILT_GLSL(sprite_light_glsl, "light.glsl");
SILT_GLSL(sprite_vertex_glsl, "sprite_vertex.glsl");
SILT_GLSL(sprite_fragment_glsl, "sprite_fragment.glsl");

// An instance is a batch of quads, since drivers are slow at instances of four vertices.
enum { QUADS_PER_INSTANCE = 1024, STOPS = 9, LINKS = SILT_DRAW_POINTS + 1 };

// Even samples of the maps of van der Walt, Smith and Firing (CC0), whose lightness rises evenly.
static const uint32_t colormaps[][STOPS] = {
    [SILT_COLORMAP_VIRIDIS] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962,
                               0xaddc30, 0xfde725},
    [SILT_COLORMAP_PLASMA] = {0x0d0887, 0x4c02a1, 0x7e03a8, 0xaa2395, 0xcc4778, 0xe66c5c, 0xf89540,
                              0xfdc527, 0xf0f921},
    [SILT_COLORMAP_INFERNO] = {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09,
                               0xf9cb35, 0xfcffa4},
    [SILT_COLORMAP_MAGMA] = {0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961,
                             0xfec488, 0xfcfdbf},
};

// SiltView in sprite.glsl, laid out by std140.
typedef struct view_block {
    gpu_camera camera;
    float stops[SILT_MAX_STOPS][4];
    float curves[SILT_MAX_STOPS][4];
    uint32_t counts[4];
    float low, scale, stretch;
    uint32_t additive;
    float link_color[3];
    uint32_t blades;
} view_block;

// What a style's shaders differ by.
enum { CLEAR = 1, STREAKS = 2, AGES = 4, COLOR_BY_LIFE = 8 };

static uint32_t traits_of(const silt_style *style) {
    bool streaks = style->stretch > 0;
    bool fades = style->opacity < 1 || style->opacity_over_life.count;
    bool ages = style->color_over_life.count || style->size_over_life.count ||
                style->opacity_over_life.count;
    return (streaks || fades || style->blend == SILT_BLEND_ADDITIVE ? CLEAR : 0U) |
           (streaks ? STREAKS : 0U) | (ages || streaks ? AGES : 0U) |
           (style->color_over_life.count ? COLOR_BY_LIFE : 0U);
}

static void free_programs(gpu_context *gpu, gpu_sprites *sprites) {
    for (size_t i = 0; i < SILT_COUNT(sprites->programs); i++) {
        gpu->gl.DeleteProgram(sprites->programs[i]);
        sprites->programs[i] = 0;
    }
}

void gpu_sprites_set_style(gpu_context *gpu, gpu_sprites *sprites, const silt_style *style,
                           const gpu_quantity *shown) {
    gpu_quantity quantity = shown ? *shown : (gpu_quantity){GPU_FIELD_RADIUS, 0};
    if (quantity.field != sprites->shown.field || quantity.component != sprites->shown.component ||
        traits_of(style) != sprites->traits) {
        free_programs(gpu, sprites);
    }
    sprites->style = *style;
    sprites->style.color_by = NULL;
    sprites->mapped = shown != NULL;
    sprites->shown = quantity;
    sprites->traits = traits_of(style);
}

void gpu_sprites_free(gpu_context *gpu, gpu_sprites *sprites) {
    free_programs(gpu, sprites);
    gpu->gl.DeleteBuffers(1, &sprites->indices);
    gpu_block_free(gpu, &sprites->block);
}

gpu_field_set gpu_sprites_fields(const gpu_sprites *sprites) {
    return GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_RADIUS) |
           GPU_FIELD(sprites->shown.field) |
           (sprites->traits & STREAKS ? GPU_FIELD(GPU_FIELD_VELOCITY) : 0) |
           (sprites->traits & AGES ? GPU_LIFE_FIELDS : 0);
}

bool gpu_sprites_are_clear(const gpu_sprites *sprites) {
    return sprites->traits & CLEAR;
}

static void declare_traits(text *shader, uint32_t traits, int dimensions) {
    static const char *const names[] = {"FLAT", "STREAKS", "AGES", "COLOR_BY_LIFE"};
    traits |= dimensions == 2 ? CLEAR : 0U;
    for (size_t bit = 0; bit < SILT_COUNT(names); bit++) {
        if (traits >> bit & 1) {
            text_add(shader, "#define SILT_%s\n", names[bit]);
        }
    }
    gpu_include(shader, &sprite_light_glsl);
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

static GLuint compile(const gpu_sprites *sprites, gpu_particles *particles, const gpu_ports *ports,
                      uint32_t draw) {
    gpu_context *gpu = particles->gpu;
    text vertex = {0};
    gpu_begin_shader(gpu, &vertex);
    text_add(&vertex, "#define SILT_QUADS %d\n", draw == SILT_DRAW_POINTS ? 0 : QUADS_PER_INSTANCE);
    gpu_declare_samplers(gpu, &vertex, ports);
    gpu_declare_world(particles->world, &vertex);
    gpu_declare_getters(particles, &vertex, fields_read(sprites, particles));
    gpu_declare_quantity(particles, &vertex, sprites->shown);
    declare_traits(&vertex, sprites->traits, particles->world->desc.dimensions);
    if (particles->color_field >= 0) {
        text_add(&vertex, "#define SILT_OWN_COLOR %s\n",
                 particles->fields[particles->color_field].desc->name);
    }
    gpu_include(&vertex, &look_glsl);
    if (draw == LINKS) {
        declare_links(particles, &vertex);
    }
    gpu_include(&vertex, draw == LINKS ? &link_vertex_glsl : &sprite_vertex_glsl);

    text fragment = {0};
    gpu_begin_shader(gpu, &fragment);
    text_add(&fragment, "#define DIMENSIONS %d\n", particles->world->desc.dimensions);
    declare_traits(&fragment, sprites->traits, particles->world->desc.dimensions);
    gpu_include(&fragment, draw == LINKS ? &link_fragment_glsl : &sprite_fragment_glsl);

    GLuint program = gpu_link_draw(gpu, "sprites", &vertex, &fragment);
    if (program) {
        gpu_assign_samplers(gpu, program, ports);
    }
    text_free(&fragment);
    text_free(&vertex);
    return program;
}

static silt_gradient gradient_of(const gpu_sprites *sprites) {
    const silt_style *style = &sprites->style;
    if (style->color_over_life.count || (sprites->mapped && style->gradient.count)) {
        return style->color_over_life.count ? style->color_over_life : style->gradient;
    }
    silt_gradient gradient = {.count = sprites->mapped ? STOPS : 1};
    for (uint32_t stop = 0; stop < gradient.count; stop++) {
        for (int channel = 0; channel < 3; channel++) {
            uint32_t byte = colormaps[style->colormap][stop] >> (16 - 8 * channel) & 0xff;
            gradient.colors[stop][channel] =
                sprites->mapped ? (float)byte / 255 : style->color[channel];
        }
    }
    return gradient;
}

static void fill_stops(const gpu_sprites *sprites, view_block *block) {
    const silt_style *style = &sprites->style;
    silt_gradient gradient = gradient_of(sprites);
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

// Without a range, the map covers three deviations either side of the mean, within the values that
// occur. Unlike the extremes alone, that holds still from frame to frame.
static void choose_range(const gpu_sprites *sprites, gpu_reducer *reducer, view_block *block) {
    const silt_style *style = &sprites->style;
    double low = style->range[0];
    double high = style->range[1];
    if (sprites->mapped && low == high) {
        silt_spread spread = gpu_reduce_quantity(reducer, sprites->shown);
        // The squares of very small values underflow, and leave no deviation.
        double width = spread.max - spread.min;
        double reach = spread.deviation > 0 ? fmax(3 * spread.deviation, width / 100) : width;
        low = fmax(spread.min, spread.mean - reach);
        high = fmin(spread.max, spread.mean + reach);
        if (high - low <= 1e-6 * fabs(high)) { // all alike: the middle of the map
            low -= 1 + fabs(low);
            high += 1 + fabs(high);
        }
    }
    block->low = (float)low;
    block->scale = low == high ? 0 : (float)(1 / (high - low));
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
    }
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, sprites->indices);
    gl->DrawElementsInstanced(GL_TRIANGLES, 6 * QUADS_PER_INSTANCE, GL_UNSIGNED_SHORT, NULL,
                              (GLsizei)gpu_blocks(count, QUADS_PER_INSTANCE));
}

void gpu_clear_picture(gpu_context *gpu, GLuint framebuffer, const silt_view *view) {
    const GladGLContext *gl = &gpu->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->DepthMask(GL_TRUE);
    gl->ClearColor(view->background[0], view->background[1], view->background[2], 1);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void gpu_sprites_draw(gpu_sprites *sprites, gpu_reducer *reducer, const silt_stats *stats,
                      const gpu_camera *camera, GLuint framebuffer) {
    gpu_particles *particles = reducer->particles;
    gpu_context *gpu = particles->gpu;
    const GladGLContext *gl = &gpu->gl;
    int dimensions = particles->world->desc.dimensions;
    if (stats->count == 0) {
        return;
    }
    // Drivers cap the size of a point. Quads give the same picture at any size.
    bool unbounded = sprites->style.stretch > 0 || sprites->style.size_over_life.count;
    uint32_t draw = particles->drawn_link >= 0 ? LINKS
                    : unbounded || gpu_largest_sprite(camera, stats) > gpu->info.point_size
                        ? SILT_DRAW_QUADS
                        : sprites->style.draw;
    gpu_column_set columns = gpu_columns_of(particles, fields_read(sprites, particles));
    gpu_ports ports = {0};
    gpu_add_columns(particles, &ports, columns, GPU_IN);
    if (!sprites->programs[draw]) {
        sprites->programs[draw] = compile(sprites, particles, &ports, draw);
    }
    gpu_require_fresh(particles, gpu_sprites_fields(sprites), "drawing");
    view_block block = {.camera = *camera,
                        .counts[3] = particles->slots,
                        .stretch = sprites->style.stretch,
                        .additive = sprites->style.blend == SILT_BLEND_ADDITIVE};
    memcpy(block.link_color, sprites->style.link_color, sizeof block.link_color);
    fill_stops(sprites, &block);
    choose_range(sprites, reducer, &block);
    gpu_block_bind(gpu, &sprites->block, GPU_BLOCK_VIEW, &block, sizeof block);
    gpu_bind_world(particles, &particles->grid);
    if (!gpu_ok(gpu)) {
        return;
    }

    gpu_array *arrays[GPU_MAX_PORTS];
    gpu_list_fronts(particles, columns, arrays);
    gpu_bind_samplers(gpu, &ports, arrays);
    gl->UseProgram(sprites->programs[draw]);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->Viewport(0, 0, (GLsizei)camera->width, (GLsizei)camera->height);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->DepthFunc(GL_LESS);
    bool flat = dimensions == 2 || gpu_sprites_are_clear(sprites);
    (flat ? gl->Enable : gl->Disable)(GL_BLEND);
    (dimensions == 3 ? gl->Enable : gl->Disable)(GL_DEPTH_TEST);
    gl->DepthMask(!flat);
    if (draw != SILT_DRAW_POINTS) {
        draw_quads(gpu, sprites, particles->slots);
        if (draw == LINKS && particles->blade_field >= 0) {
            block.blades = true;
            gpu_block_bind(gpu, &sprites->block, GPU_BLOCK_VIEW, &block, sizeof block);
            draw_quads(gpu, sprites, particles->slots);
        }
    } else {
        if (!gpu->es) {
            gl->Enable(GL_PROGRAM_POINT_SIZE);
        }
        gl->DrawArrays(GL_POINTS, 0, (GLsizei)particles->slots);
    }
    gl->DepthMask(GL_TRUE);
    gl->Disable(GL_DEPTH_TEST);
    gl->Disable(GL_BLEND);
    gpu_profile_mark(gpu, "draw");
}
