#include "sprites.h"

#include "profile.h"

#include <math.h>
#include <string.h>

SILT_GLSL(sprite_glsl, "sprite.glsl");
SILT_GLSL(sprite_vertex_glsl, "sprite_vertex.glsl");
SILT_GLSL(sprite_fragment_glsl, "sprite_fragment.glsl");

// An instance is a batch of quads, since drivers are slow at instances of four vertices.
enum { QUADS_PER_INSTANCE = 1024, STOPS = 9 };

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
    float stops[STOPS][4];
    float low, scale;
    int32_t count, padding;
} view_block;

static void free_programs(gpu_context *gpu, gpu_sprites *sprites) {
    for (size_t i = 0; i < SILT_COUNT(sprites->programs); i++) {
        gpu->gl.DeleteProgram(sprites->programs[i]);
        sprites->programs[i] = 0;
    }
}

void gpu_sprites_set_style(gpu_context *gpu, gpu_sprites *sprites, const silt_style *style,
                           const gpu_quantity *shown) {
    gpu_quantity quantity = shown ? *shown : (gpu_quantity){GPU_FIELD_RADIUS, 0};
    if (quantity.field != sprites->shown.field || quantity.component != sprites->shown.component) {
        free_programs(gpu, sprites);
    }
    sprites->style = *style;
    sprites->style.color_by = NULL;
    sprites->mapped = shown != NULL;
    sprites->shown = quantity;
}

void gpu_sprites_free(gpu_context *gpu, gpu_sprites *sprites) {
    free_programs(gpu, sprites);
    gpu->gl.DeleteBuffers(1, &sprites->indices);
    gpu_block_free(gpu, &sprites->block);
}

static gpu_field_set fields_of(const gpu_sprites *sprites) {
    return GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_RADIUS) |
           GPU_FIELD(sprites->shown.field);
}

static GLuint compile(const gpu_sprites *sprites, gpu_particles *particles, const gpu_ports *ports,
                      silt_draw draw) {
    gpu_context *gpu = particles->gpu;
    text vertex = {0};
    gpu_begin_shader(gpu, &vertex);
    text_add(&vertex, "#define SILT_QUADS %d\n", draw == SILT_DRAW_QUADS ? QUADS_PER_INSTANCE : 0);
    gpu_declare_samplers(gpu, &vertex, ports);
    gpu_declare_world(particles, &vertex);
    gpu_declare_getters(particles, &vertex, fields_of(sprites));
    gpu_declare_quantity(particles, &vertex, sprites->shown);
    gpu_include(&vertex, &sprite_glsl);
    gpu_include(&vertex, &sprite_vertex_glsl);

    text fragment = {0};
    gpu_begin_shader(gpu, &fragment);
    text_add(&fragment, "#define DIMENSIONS %d\n", particles->world->desc.dimensions);
    gpu_include(&fragment, &sprite_glsl);
    gpu_include(&fragment, &sprite_fragment_glsl);

    GLuint program = gpu_link_draw(gpu, "sprites", &vertex, &fragment);
    if (program) {
        gpu_assign_samplers(gpu, program, ports);
    }
    text_free(&fragment);
    text_free(&vertex);
    return program;
}

// Without a range, the map covers three deviations either side of the mean, within the values that
// occur. Unlike the extremes alone, that holds still from frame to frame.
static void choose_colors(const gpu_sprites *sprites, gpu_reducer *reducer, view_block *block) {
    const silt_style *style = &sprites->style;
    for (int stop = 0; stop < STOPS; stop++) {
        for (int channel = 0; channel < 3; channel++) {
            uint32_t byte = colormaps[style->colormap][stop] >> (16 - 8 * channel) & 0xff;
            block->stops[stop][channel] =
                sprites->mapped ? (float)byte / 255 : style->color[channel];
        }
    }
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
    silt_draw draw = gpu_largest_sprite(camera, dimensions, stats) > gpu->info.point_size
                         ? SILT_DRAW_QUADS
                         : sprites->style.draw;
    gpu_column_set columns = gpu_columns_of(particles, fields_of(sprites));
    gpu_ports ports = {0};
    gpu_add_columns(particles, &ports, columns, GPU_IN);
    if (!sprites->programs[draw]) {
        sprites->programs[draw] = compile(sprites, particles, &ports, draw);
    }
    gpu_require_fresh(particles, fields_of(sprites), "drawing");
    view_block block = {.camera = *camera, .count = (int32_t)particles->slots};
    choose_colors(sprites, reducer, &block);
    gpu_block_bind(gpu, &sprites->block, GPU_BLOCK_VIEW, &block, sizeof block);
    gpu_bind_world(particles);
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
    GLenum layering = dimensions == 2 ? GL_BLEND : GL_DEPTH_TEST;
    gl->Enable(layering);
    if (draw == SILT_DRAW_QUADS) {
        draw_quads(gpu, sprites, particles->slots);
    } else {
        if (!gpu->es) {
            gl->Enable(GL_PROGRAM_POINT_SIZE);
        }
        gl->DrawArrays(GL_POINTS, 0, (GLsizei)particles->slots);
    }
    gl->Disable(layering);
    gpu_profile_mark(gpu, "draw");
}
