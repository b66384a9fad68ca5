#include "splats.h"

#include "gl/device/backend.h"

#include <math.h>

#include "shaders/render/splat.glsl.h"
#include "shaders/render/splat_clear.glsl.h"
#include "shaders/render/splat_cover.glsl.h"
#include "shaders/render/splat_depths.glsl.h"
#include "shaders/render/splat_flecks.glsl.h"
#include "shaders/render/splat_sums.glsl.h"
#include "shaders/render/splat_tiles.glsl.h"

enum { GROUP = 256, LANES = 8, TILE = 8 };

// The rounds of splat_depths.glsl.
typedef enum splat_round {
    EVERY_DEPTH,
    FRONT_DEPTHS,
    OTHER_DEPTHS,
    EVERY_OWNER,
    SEEN_OWNERS
} splat_round;

static const double narrow = 32; // pixels

// A few threads visit all of a particle's pixels. Beyond this width the rasteriser does better.
static double widest(const gpu_context *gpu) {
    return gpu_acts_as_hardware(gpu) ? 4 * narrow : narrow;
}

static double width_of(const gpu_sprites *sprites, const gpu_picture *picture, gpu_layer layer) {
    silt_stats swollen = *sprites->stats;
    if (gpu_sprite_traits(sprites, layer) & LIQUID) { // as most of its ellipsoids are
        swollen.max_radius *= picture->domain->dimensions == 2 ? 3 : 1.5;
    }
    return gpu_largest_sprite(picture->camera, &swollen);
}

static uint32_t pixel_count(const gpu_picture *picture) {
    return (uint32_t)picture->camera->width * (uint32_t)picture->camera->height;
}

bool gpu_splats_suit(const gpu_sprites *sprites, const gpu_picture *picture, gpu_layer layer) {
    const gpu_context *gpu = picture->gpu;
    const gpu_camera *camera = picture->camera;
    bool linked = layer == GPU_LAYER_OPAQUE && sprites->particles->layout.drawn_link >= 0;
    bool summed = layer == GPU_LAYER_OPAQUE || (layer > GPU_LAYER_FLAT && layer < GPU_LAYER_SMOKE);
    return gpu_computes(gpu) && summed && !linked &&
           (!sprites->style.size_over_life.count || layer == GPU_LAYER_FOAM) &&
           (double)camera->width * camera->height <= gpu->max_length &&
           width_of(sprites, picture, layer) <= widest(gpu);
}

static void declare_splats(text *shader, int dimensions) {
    text_add(shader, "#define SILT_TILE %d\n#define SILT_LANES %d\n", TILE, LANES);
    gpu_declare_camera(shader, dimensions);
}

// By a pass, since a driver may clear a buffer with its rasteriser, which some cards all but lack.
static void reserve_zeros(gpu_picture *picture, gpu_array *array, gpu_format format,
                          uint32_t length) {
    gpu_context *gpu = picture->gpu;
    gpu_array_reserve(gpu, array, format, length, 0);
    if (gpu_computes_pixels(gpu)) {
        gpu_pass **pass = &picture->splats.clears[format == GPU_UVEC4];
        if (!*pass) {
            text shader = {0};
            text_add(&shader, "#define SILT_ZERO %s(0)\n", gpu_formats[format].glsl);
            *pass = gpu_pass_new(gpu, "clear particles' buffers",
                                 &(gpu_ports){{{"cleared", GPU_OUT, format}}}, &shader,
                                 &splat_clear_glsl);
        }
        gpu_pass_run(gpu, *pass, &array, length, NULL);
    } else if (gpu_ok(gpu)) {
        gpu->backend->clear(gpu, array);
    }
}

// Each work group takes a batch of particles. A few wide ones are spread over more groups.
static void run_splat(const gpu_sprites *sprites, const gpu_pass *pass, gpu_array *const *arrays,
                      double width, splat_round round) {
    uint32_t slots = sprites->particles->columns.slots;
    uint32_t batch = width > narrow && slots < 1 << 17 ? GROUP / LANES : GROUP;
    gpu_pass_run(sprites->particles->gpu, pass, arrays, gpu_blocks(slots, batch) * GROUP,
                 (const uint32_t[4]){batch, round});
}

// Depths

static gpu_pass *compile_depths(gpu_context *gpu, const gpu_ports *ports, bool liquid) {
    text shader = {0};
    text_add(&shader, "#define SILT_PROJECTS\n");
    declare_splats(&shader, 3);
    gpu_declare_sprite(&shader, liquid ? LIQUID : 0);
    gpu_include(&shader, &splat_glsl);
    return gpu_pass_new_as(gpu, "draw particles", ports, &shader, &splat_depths_glsl,
                           (gpu_pass_form){.group = GROUP});
}

static gpu_bound_ports depth_ports(gpu_sprites *sprites, gpu_splat_buffers *splats, bool liquid) {
    gpu_anisotropy *shapes = &sprites->shapes;
    gpu_bound_ports used = {
        {{{"silt_column0", GPU_IN, GPU_VEC4},
          {"fronts", GPU_IN, GPU_UINT},
          {"backs", GPU_IN, GPU_UINT},
          {"nearest", GPU_SHARED, GPU_UINT},
          {"owners", GPU_SHARED, GPU_UINT}}},
        {sprites->places, &splats->fronts, &splats->backs, &splats->nearest, &splats->owners}};
    if (liquid) {
        gpu_add_bound_port(&used, "silt_diagonals", GPU_IN, GPU_VEC4, &shapes->diagonals);
        gpu_add_bound_port(&used, "silt_off_diagonals", GPU_IN, GPU_VEC4, &shapes->off_diagonals);
    }
    return used;
}

static gpu_pass *compile_tiles(gpu_context *gpu, bool backs) {
    static const gpu_ports ports[] = {
        {{{"silt_column0", GPU_IN, GPU_VEC4}, {"fronts", GPU_SHARED, GPU_UINT}}},
        {{{"nearest", GPU_IN, GPU_UINT}, {"backs", GPU_OUT, GPU_UINT}}}};
    text shader = {0};
    text_add(&shader, "%s", backs ? "#define SILT_BACKS\n" : "");
    declare_splats(&shader, 3);
    return gpu_pass_new(gpu, "cull particles", &ports[backs], &shader, &splat_tiles_glsl);
}

// Culling pays if the particles would cover the picture several times over.
static bool is_crowded(const gpu_sprites *sprites, const gpu_picture *picture, double width) {
    return (double)sprites->stats->count * width * width > 16.0 * pixel_count(picture);
}

// Fills `nearest`, and `owners` if they are wanted.
static void splat_depths(gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer, bool owners) {
    gpu_context *gpu = picture->gpu;
    gpu_splat_buffers *splats = &picture->splats;
    gpu_columns *columns = &sprites->particles->columns;
    bool liquid = layer == GPU_LAYER_SURFACE;
    gpu_bound_ports used = depth_ports(sprites, splats, liquid);
    gpu_array **arrays = used.arrays;
    uint32_t tiles = gpu_blocks((uint32_t)picture->camera->width, TILE) *
                     gpu_blocks((uint32_t)picture->camera->height, TILE);
    double width = width_of(sprites, picture, layer);
    bool culls = !liquid && is_crowded(sprites, picture, width); // a liquid leaves out its inside
    gpu_pass **pass = &splats->depths[liquid];
    *pass = *pass ? *pass : compile_depths(gpu, &used.ports, liquid);

    reserve_zeros(picture, &splats->nearest, GPU_UINT, pixel_count(picture));
    gpu_array_reserve(gpu, &splats->owners, GPU_UINT, 1, 0);
    gpu_array_reserve(gpu, &splats->fronts, GPU_UINT, tiles, 0);
    gpu_array_reserve(gpu, &splats->backs, GPU_UINT, tiles, 0);
    if (culls) {
        for (int backs = 0; backs < 2; backs++) {
            gpu_pass **finder = &splats->tiles[backs];
            *finder = *finder ? *finder : compile_tiles(gpu, backs);
        }
        reserve_zeros(picture, &splats->fronts, GPU_UINT, tiles);
        gpu_pass_run(gpu, splats->tiles[0], arrays, columns->slots, NULL);
        run_splat(sprites, *pass, arrays, width, FRONT_DEPTHS);
        gpu_pass_run(gpu, splats->tiles[1], (gpu_array *[]){&splats->nearest, &splats->backs},
                     tiles, NULL);
    }
    run_splat(sprites, *pass, arrays, width, culls ? OTHER_DEPTHS : EVERY_DEPTH);
    if (owners) {
        reserve_zeros(picture, &splats->owners, GPU_UINT, pixel_count(picture));
        run_splat(sprites, *pass, arrays, width, culls ? SEEN_OWNERS : EVERY_OWNER);
    }
}

// A liquid's thickness, and foam

// A particle adds up to a thousand or so, which leaves room for half a million at one pixel. One
// that is smaller than a pixel adds less.
float gpu_splat_quantum(const gpu_sprites *sprites, const gpu_camera *eye) {
    double radius = sprites->stats->max_radius;
    if (sprites->particles->globals->domain.dimensions == 2) {
        return (float)fmin(fmax(pow(3 * radius * eye->focal, 2), 1e-9), 1) / 1024;
    }
    double pixel = (eye->orthographic ? 1 : eye->distance) / eye->focal;
    double adds = radius * fmin(1, pow(2 * radius / pixel, 2));
    return (float)fmax(adds / 512, 1e-5 * pixel) / sprites->uniforms.clarity;
}

static gpu_pass *compile_sums(const gpu_sprites *sprites, const gpu_picture *picture,
                              const gpu_ports *ports, gpu_layer layer) {
    bool foam = layer == GPU_LAYER_FOAM;
    text shader = {0};
    if (foam) {
        gpu_declare_features(picture, &shader);
    }
    declare_splats(&shader, picture->domain->dimensions);
    gpu_declare_style(sprites, &shader, layer);
    gpu_include(&shader, &splat_glsl);
    gpu_pass *pass = gpu_pass_new_as(
        picture->gpu, foam ? "draw flecks" : "draw particles' thickness", ports, &shader,
        foam ? &splat_flecks_glsl : &splat_sums_glsl, (gpu_pass_form){.group = GROUP});
    gpu_assign_units(picture->gpu, pass ? pass->parts[0].program : 0, ports);
    return pass;
}

// Fills `tints`, and for a liquid `owners` with its thickness.
static void splat_sums(gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer,
                       gpu_bound_ports inputs) {
    gpu_splat_buffers *splats = &picture->splats;
    gpu_add_bound_port(&inputs, "sums", GPU_SHARED, GPU_UINT, &splats->owners);
    gpu_add_bound_port(&inputs, "tints", GPU_SHARED, GPU_UVEC4, &splats->tints);
    sprites->sums =
        sprites->sums ? sprites->sums : compile_sums(sprites, picture, &inputs.ports, layer);
    reserve_zeros(picture, &splats->owners, GPU_UINT,
                  layer == GPU_LAYER_FOAM ? 1 : pixel_count(picture));
    reserve_zeros(picture, &splats->tints, GPU_UVEC4, pixel_count(picture));
    gpu_bind_input(picture, 0, picture->targets.depth);
    gpu_bind_surroundings(sprites, picture, layer);
    run_splat(sprites, sprites->sums, inputs.arrays, width_of(sprites, picture, layer),
              EVERY_DEPTH);
}

// From the buffers to the targets

typedef struct cover {
    const gpu_sprites *sprites;
    gpu_layer layer;
} cover;

static void declare_cover(text *shader, const void *user) {
    const cover *of = user;
    gpu_declare_style(of->sprites, shader, of->layer);
}

void gpu_splats_draw(gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer,
                     const gpu_bound_ports *inputs) {
    gpu_splat_buffers *splats = &picture->splats;
    gpu_bound_ports read = *inputs;
    if (layer == GPU_LAYER_THICKNESS || layer == GPU_LAYER_FOAM) {
        splat_sums(sprites, picture, layer, *inputs);
        gpu_add_bound_port(&read, "sums", GPU_IN, GPU_UINT, &splats->owners);
        gpu_add_bound_port(&read, "tints", GPU_IN, GPU_UVEC4, &splats->tints);
    } else {
        bool owners = layer == GPU_LAYER_OPAQUE && picture->targets.colors[0];
        splat_depths(sprites, picture, layer, owners);
        gpu_add_bound_port(&read, "splatted", GPU_IN, GPU_UINT,
                           owners ? &splats->owners : &splats->nearest);
    }
    gpu_pixel_pass_run(picture, &(gpu_pixel_pass){.name = "draw particles' pixels",
                                                  .programs = &sprites->covers[layer],
                                                  .source = &splat_cover_glsl,
                                                  .declare = declare_cover,
                                                  .user = &(cover){sprites, layer},
                                                  .ports = &read.ports,
                                                  .arrays = read.arrays});
}
