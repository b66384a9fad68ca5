#include "splats.h"

#include "gl/device/backend.h"
#include "gl/device/profile.h"

#include "shaders/render/splat.glsl.h"

// One thread visits all of a particle's pixels. Beyond this width the rasteriser does better.
static const double widest = 32;

bool gpu_splats_suit(const gpu_sprites *sprites, const gpu_picture *picture) {
    const gpu_context *gpu = picture->gpu;
    const gpu_camera *camera = picture->camera;
    return gpu->info.backend == SILT_BACKEND_COMPUTE && sprites->particles->layout.drawn_link < 0 &&
           !sprites->style.size_over_life.count &&
           (double)camera->width * camera->height <= gpu->max_length &&
           gpu_largest_sprite(camera, sprites->stats) <= widest;
}

static gpu_pass *compile_splat(gpu_context *gpu) {
    static const gpu_ports ports = {{{"place", GPU_IN, GPU_VEC4},
                                     {"nearest", GPU_SHARED, GPU_UINT},
                                     {"owners", GPU_SHARED, GPU_UINT}}};
    text shader = {0};
    text_add(&shader, "#define DIMENSIONS 3\n#define SILT_SPLATTING\n");
    gpu_declare_sprite(&shader, 0, false);
    return gpu_pass_new(gpu, "draw particles", &ports, &shader, &splat_glsl);
}

static GLuint compile_cover(const gpu_sprites *sprites, const gpu_ports *ports, bool shadows) {
    gpu_context *gpu = sprites->particles->gpu;
    text fragment = {0};
    gpu_begin_shader(gpu, &fragment);
    text_add(&fragment, "%s", shadows ? "#define SILT_SHADOWS\n" : "");
    gpu_declare_style(sprites, &fragment, ports, GPU_LAYER_OPAQUE, !shadows);
    gpu_include(&fragment, &splat_glsl);
    GLuint program = gpu_link_draw(gpu, "splats", NULL, &fragment);
    gpu_assign_samplers(gpu, program, ports);
    return program;
}

void gpu_splats_draw(gpu_sprites *sprites, gpu_picture *picture, gpu_ports *ports,
                     gpu_array **arrays) {
    gpu_particles *particles = sprites->particles;
    gpu_context *gpu = picture->gpu;
    bool shadows = picture->camera == &picture->sun;
    uint32_t pixels = (uint32_t)picture->camera->width * (uint32_t)picture->camera->height;
    gpu_array *images[] = {&particles->columns.at[0].front, &picture->splats[0],
                           &picture->splats[1]};
    picture->splat = picture->splat ? picture->splat : compile_splat(gpu);
    for (uint32_t round = 0; round < 2; round++) {
        gpu_array_reserve(gpu, images[1 + round], GPU_UINT, round && shadows ? 1 : pixels, 0);
    }
    for (uint32_t round = 0; round < (shadows ? 1 : 2) && gpu_ok(gpu); round++) {
        gpu->backend->clear(gpu, images[1 + round]);
        gpu_pass_run(gpu, picture->splat, images, particles->columns.slots,
                     (const uint32_t[4]){round});
    }

    arrays[gpu_port_count(ports)] = images[shadows ? 1 : 2];
    gpu_add_port(ports, "splatted", -1, GPU_IN, GPU_UINT);
    GLuint *program = &sprites->splat_programs[shadows];
    *program = *program ? *program : compile_cover(sprites, ports, shadows);
    if (gpu_ok(gpu)) {
        gpu_bind_samplers(gpu, ports, arrays);
        gpu->gl.UseProgram(*program);
        gpu->gl.DrawArrays(GL_TRIANGLES, 0, 3);
        gpu_profile_mark(gpu, "draw particles' pixels");
    }
}
