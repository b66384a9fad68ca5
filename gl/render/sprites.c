#include "sprites.h"

#include "base/srgb.h"
#include "effects.h"
#include "gl/device/profile.h"
#include "palette.h"

#include <math.h>

#include "shaders/render/link_fragment.glsl.h"
#include "shaders/render/link_vertex.glsl.h"
#include "shaders/render/sprite_fragment.glsl.h"
#include "shaders/render/sprite_vertex.glsl.h"
#include "splats.h"

typedef enum primitive { QUADS, POINTS, LINKS } primitive;

static uint32_t pages_of(const silt_style *style) {
    return style->flipbook_frames
               ? style->flipbook_frames
               : gpu_max(style->flipbook_columns, 1) * gpu_max(style->flipbook_rows, 1);
}

static uint32_t traits_of(const gpu_sprites *sprites, const silt_style *style) {
    bool instances = style->mesh != NULL;
    bool textured = style->texture && !sprites->has_surface;
    bool flips = textured && (style->flipbook_columns > 1 || style->flipbook_rows > 1);
    bool streaks = style->stretch > 0 && style->draw != SILT_DRAW_SURFACE && !instances;
    bool fades = style->opacity < 1 || style->opacity_over_life.count || (textured && !instances);
    bool ages = style->color_over_life.count || style->size_over_life.count ||
                style->opacity_over_life.count || streaks || flips || style->trail > 0;
    bool airy = style->blend == SILT_BLEND_ADDITIVE || style->glow > 0 || style->soft > 0;
    bool lit = style->lit && !instances;
    return (streaks || fades || airy || lit ? TRANSLUCENT : 0U) | (lit ? LIT : 0U) |
           (streaks ? STREAKS : 0U) | (ages ? AGES : 0U) | (textured ? TEXTURED : 0U) |
           (style->color_over_life.count ? COLOR_BY_LIFE : 0U) |
           (style->blend == SILT_BLEND_NORMAL ? ORDERED : 0U) | (flips ? FLIPBOOK : 0U) |
           (style->trail > 0 ? TRAILS : 0U) | (instances ? INSTANCES : 0U);
}

static void free_program(gpu_context *gpu, GLuint *program) {
    gpu->gl.DeleteProgram(*program);
    *program = 0;
}

static void free_programs(gpu_context *gpu, gpu_sprites *sprites) {
    gpu_pass_delete(gpu, &sprites->sums);
    gpu_pass_delete(gpu, &sprites->mesh.coloring[GPU_LAYER_OPAQUE]);
    gpu_pass_delete(gpu, &sprites->mesh.coloring[GPU_LAYER_DATA]);
    free_program(gpu, &sprites->ribbons);
    for (size_t layer = 0; layer <= GPU_LAYER_FLAT; layer++) {
        free_program(gpu, &sprites->instance.programs[layer]);
        for (size_t shape = 0; shape < GPU_MESH_SHAPES; shape++) {
            free_program(gpu, &sprites->mesh.programs[layer][shape]);
        }
    }
    for (size_t layer = 0; layer < GPU_LAYERS; layer++) {
        gpu_pixel_programs_free(gpu, &sprites->covers[layer]);
        for (size_t i = 0; i <= LINKS; i++) {
            free_program(gpu, &sprites->programs[layer][i]);
        }
    }
}

// Filtering is right only for colours that are linear and premultiplied.
static GLuint upload_texture(gpu_context *gpu, const silt_style *style) {
    const GladGLContext *gl = &gpu->gl;
    size_t count = (size_t)style->texture_width * (size_t)style->texture_height * 4;
    float *texels = allocate(gpu->errors, count, sizeof *texels);
    if (!texels) {
        return 0;
    }
    for (size_t i = 0; i < count; i++) {
        float value = (float)style->texture[i] / 255;
        texels[i] = i % 4 == 3 ? value : srgb_to_linear(value) * (float)style->texture[i | 3] / 255;
    }
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, style->texture_width, style->texture_height, 0,
                   GL_RGBA, GL_FLOAT, texels);
    gl->GenerateMipmap(GL_TEXTURE_2D);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    free(texels);
    return texture;
}

// After a failure, the old one stays.
static bool load_texture(gpu_context *gpu, gpu_sprites *sprites, const silt_style *style) {
    GLuint texture = style->texture ? upload_texture(gpu, style) : 0;
    bool loaded = gpu_poll(gpu);
    gpu->gl.DeleteTextures(1, loaded ? &sprites->texture : &texture);
    sprites->texture = loaded ? texture : sprites->texture;
    return loaded;
}

bool gpu_sprites_set_style(gpu_context *gpu, gpu_sprites *sprites, const silt_style *style,
                           const gpu_quantity *shown) {
    if (style->texture != sprites->style.texture && !load_texture(gpu, sprites, style)) {
        return false;
    }
    gpu_quantity quantity = shown ? *shown : (gpu_quantity){GPU_FIELD_RADIUS, 0};
    if (quantity.field != sprites->shown.field || quantity.component != sprites->shown.component ||
        traits_of(sprites, style) != sprites->traits || style->draw != sprites->style.draw) {
        free_programs(gpu, sprites);
    }
    if (style->mesh != sprites->style.mesh) {
        sprites->instance.corner_count = 0;
    }
    sprites->style = *style;
    sprites->mapped = shown != NULL;
    sprites->shown = quantity;
    sprites->traits = traits_of(sprites, style);
    return true;
}

void gpu_sprites_free(gpu_context *gpu, gpu_sprites *sprites) {
    free_programs(gpu, sprites);
    gpu_anisotropy_free(gpu, &sprites->shapes);
    gpu_pass_delete(gpu, &sprites->displace[0]);
    gpu_pass_delete(gpu, &sprites->displace[1]);
    gpu_array_free(gpu, &sprites->displaced);
    gpu_array_free(gpu, &sprites->mesh.colors);
    gpu_array_free(gpu, &sprites->instance.corners);
    gpu_history_free(gpu, &sprites->history);
    gpu->gl.DeleteBuffers(1, &sprites->indices);
    gpu->gl.DeleteTextures(1, &sprites->texture);
    gpu_block_free(gpu, &sprites->block);
    gpu_depth_sort_free(gpu, &sprites->sort);
}

gpu_layer gpu_sprites_layer(const gpu_sprites *sprites) {
    const gpu_particles *particles = sprites->particles;
    bool flecks = sprites->style.draw == SILT_DRAW_FOAM && !sprites->mapped &&
                  !sprites->style.color_over_life.count; // which have one colour
    bool translucent = (sprites->traits & TRANSLUCENT) && particles->layout.drawn_link < 0;
    return sprites->style.draw == SILT_DRAW_SURFACE     ? GPU_LAYER_SURFACE
           : particles->globals->domain.dimensions == 2 ? GPU_LAYER_FLAT
           : flecks                                     ? GPU_LAYER_FOAM
           : translucent                                ? GPU_LAYER_FLAT
                                                        : GPU_LAYER_OPAQUE;
}

static void declare_links(const gpu_particles *particles, text *shader) {
    text_add(shader, "#define SILT_LINK %s\n",
             particles->layout.fields[particles->layout.drawn_link].desc->name);
    if (particles->layout.blade_field < 0) {
        text_add(shader, "#define SILT_IS_BLADE(j) false\n");
    } else {
        text_add(shader, "#define SILT_IS_BLADE(J) bool(%s(J))\n",
                 particles->layout.fields[particles->layout.blade_field].desc->name);
    }
    gpu_declare_find(shader);
}

static GLuint compile(const gpu_sprites *sprites, const gpu_picture *picture,
                      const gpu_ports *ports, gpu_layer layer, primitive draw) {
    gpu_particles *particles = sprites->particles;
    gpu_context *gpu = particles->gpu;
    text vertex = {0};
    text fragment = {0};
    gpu_begin_stages(picture, ports, layer, gpu_sprite_traits(sprites, layer), &vertex, &fragment);
    text_add(&vertex, "#define SILT_QUADS %d\n", draw == POINTS ? 0 : GPU_QUADS_PER_INSTANCE);
    // Some drivers round a point's size and place to whole pixels.
    text_add(&vertex, "#define SILT_POINT_MARGIN %d.0\n", gpu_acts_as_hardware(gpu));
    gpu_declare_style(sprites, &vertex, layer);
    if (draw == LINKS) {
        declare_links(particles, &vertex);
    }
    gpu_include(&vertex, draw == LINKS ? &link_vertex_glsl : &sprite_vertex_glsl);
    gpu_include(&fragment, draw == LINKS ? &link_fragment_glsl : &sprite_fragment_glsl);
    return gpu_link_styled(gpu, "sprites", &vertex, &fragment, ports);
}

static void fill_stops(const gpu_sprites *sprites, gpu_style_block *block) {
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
                         gpu_particles *particles, const silt_stats *stats) {
    const silt_style *style = &sprites->style;
    const silt_world_desc *world = picture->domain;
    float diagonal = hypotf(hypotf(world->max[0] - world->min[0], world->max[1] - world->min[1]),
                            world->max[2] - world->min[2]);
    sprites->particles = particles;
    sprites->stats = stats;
    sprites->has_surface =
        gpu_drawn_elements(&particles->sets, 3) || gpu_drawn_elements(&particles->sets, 4);
    sprites->traits = traits_of(sprites, style);
    bool has_colors = gpu_color_fields(particles) != 0;
    uint32_t features =
        gpu_sprites_layer(sprites) == GPU_LAYER_OPAQUE && style->trail == 0 ? 0 : picture->features;
    if (sprites->has_colors != has_colors || sprites->features != features) {
        sprites->has_colors = has_colors;
        sprites->features = features;
        free_programs(particles->gpu, sprites);
    }
    sprites->uniforms = (gpu_style_block){
        .counts[3] = sprites->particles->columns.slots,
        .stretch = style->stretch,
        .additive = style->blend == SILT_BLEND_ADDITIVE,
        .slab = {-3e38F, 3e38F},
        .book = {gpu_max(style->flipbook_columns, 1), gpu_max(style->flipbook_rows, 1),
                 pages_of(style)},
        .book_rate = style->flipbook_fps,
        .tumbles = style->tumble > 0,
        .trail = style->trail,
        .glow = style->glow,
        .soft = style->soft,
        .since_sample = (float)(particles->globals->time - sprites->history.sampled_at),
        .clarity = style->clarity > 0 ? style->clarity : diagonal / 8};
    memcpy(sprites->uniforms.link_color, style->link_color, sizeof style->link_color);
    fill_stops(sprites, &sprites->uniforms);
    gpu_require_fresh(sprites->particles, gpu_sprites_fields(sprites), "drawing");
    if (sprites->mapped && stats->count) {
        double range[2];
        gpu_range_of(style, reducer, particles, sprites->shown, range);
        sprites->uniforms.low = (float)range[0];
        sprites->uniforms.scale = (float)(1 / (range[1] - range[0]));
    }
}

void gpu_sprites_place(gpu_sprites *sprites, gpu_picture *picture) {
    gpu_particles *particles = sprites->particles;
    sprites->places = &particles->columns.at[0].front;
    if (sprites->stats->count == 0) {
        return;
    }
    if (gpu_sprites_layer(sprites) == GPU_LAYER_SURFACE) {
        gpu_anisotropy_find(&sprites->shapes, particles, sprites->stats);
        sprites->places = &sprites->shapes.centres;
    }
    gpu_layer last = sprites->style.trail > 0 ? GPU_LAYER_FLAT : gpu_sprites_layer(sprites);
    if (gpu_sprite_traits(sprites, last) & ORDERED) {
        gpu_depth_sort_run(&sprites->sort, particles, picture);
    }
}

// Drivers cap the size of a point. Quads give the same picture at any size, but take llvmpipe half
// as long again.
static primitive primitive_for(const gpu_sprites *sprites, const gpu_picture *picture,
                               gpu_layer layer) {
    const silt_style *style = &sprites->style;
    if (sprites->particles->layout.drawn_link >= 0 && layer <= GPU_LAYER_FLAT &&
        style->draw != SILT_DRAW_SURFACE) {
        return LINKS;
    }
    bool bounded =
        style->stretch == 0 && !style->size_over_life.count && layer != GPU_LAYER_FOAM &&
        gpu_largest_sprite(picture->camera, sprites->stats) <= picture->gpu->info.point_size;
    bool wanted = style->draw == SILT_DRAW_POINTS ||
                  (style->draw != SILT_DRAW_SURFACE && !gpu_acts_as_hardware(picture->gpu));
    return bounded && wanted ? POINTS : QUADS;
}

static void rasterise(gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer,
                      const gpu_bound_ports *inputs) {
    gpu_particles *particles = sprites->particles;
    gpu_context *gpu = particles->gpu;
    const GladGLContext *gl = &gpu->gl;
    primitive draw = primitive_for(sprites, picture, layer);
    GLuint *program = &sprites->programs[layer][draw];
    *program = *program ? *program : compile(sprites, picture, &inputs->ports, layer, draw);
    gpu_bind_targets(picture);
    gpu_bind_surroundings(sprites, picture, layer);
    if (!gpu_ok(gpu)) {
        return;
    }

    gpu_bind_style_texture(sprites, false);
    gpu_bind_samplers(gpu, &inputs->ports, inputs->arrays);
    gl->UseProgram(*program);
    if (draw == POINTS) {
        if (!gpu->es) {
            gl->Enable(GL_PROGRAM_POINT_SIZE);
        }
        gl->DrawArrays(GL_POINTS, 0, (GLsizei)particles->columns.slots);
    } else {
        gpu_draw_quads(sprites, particles->columns.slots);
    }
    if (draw == LINKS && particles->layout.blade_field >= 0) {
        gpu_style_block blades = sprites->uniforms;
        blades.blades = true;
        gpu_block_bind(gpu, &sprites->block, GPU_BLOCK_STYLE, &blades, sizeof blades);
        gpu_draw_quads(sprites, particles->columns.slots);
    }
    gpu_profile_mark(gpu, "draw particles");
}

void gpu_sprites_draw(gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer) {
    gpu_particles *particles = sprites->particles;
    if (sprites->stats->count == 0 || !sprites->places || !gpu_ok(particles->gpu)) {
        return;
    }
    if (sprites->instance.corner_count && layer <= GPU_LAYER_FLAT) {
        gpu_instances_draw(sprites, picture, layer);
        return;
    }
    gpu_bound_ports inputs = gpu_sprite_columns(sprites, layer);
    if (gpu_sprite_traits(sprites, layer) & ORDERED) {
        gpu_add_bound_port(&inputs, "silt_order", GPU_IN, GPU_UVEC2, &sprites->sort.order);
    }
    sprites->uniforms.quantum = gpu_splat_quantum(sprites, picture->camera);
    gpu_bind_style(sprites);
    (gpu_splats_suit(sprites, picture, layer) ? gpu_splats_draw : rasterise)(sprites, picture,
                                                                             layer, &inputs);
}
