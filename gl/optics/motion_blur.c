#include "motion_blur.h"

#include "gl/render/screens.h"
#include "gl/sim/accessors.h"

#include "shaders/light/displace.glsl.h"

// It changes places with the first column, so that no way of drawing needs to know.
void gpu_sprites_put_back(gpu_sprites *sprites) {
    if (sprites->stats->count) {
        gpu_array_swap(&sprites->displaced, &sprites->particles->columns.at[0].front);
    }
}

void gpu_sprites_displace(gpu_sprites *sprites, double seconds) {
    gpu_particles *particles = sprites->particles;
    if (sprites->stats->count == 0) {
        return;
    }
    bool ages = gpu_has_life(particles);
    gpu_field_set fields = GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_VELOCITY) |
                           (ages ? GPU_LIFE_FIELDS : 0);
    gpu_bound_ports used = gpu_bind_columns(particles, fields);
    gpu_add_bound_port(&used, "result", GPU_OUT, GPU_VEC4, &sprites->displaced);
    gpu_pass **pass = &sprites->displace[ages];
    if (!*pass) {
        text shader = {0};
        text_add(&shader, "%s", ages ? "#define SILT_AGES\n" : "");
        gpu_declare_world(particles->globals, &shader);
        gpu_declare_getters(particles, &shader, fields);
        *pass =
            gpu_pass_new(particles->gpu, "draw motion blur", &used.ports, &shader, &displace_glsl);
    }
    gpu_array_reserve(particles->gpu, &sprites->displaced, GPU_VEC4, particles->columns.capacity,
                      0);
    gpu_bind_world(particles, &particles->neighbors.grid);
    gpu_pass_run(particles->gpu, *pass, used.arrays, particles->columns.slots,
                 (const uint32_t[4]){gpu_float_bits(seconds)});
    gpu_sprites_put_back(sprites);
}

void gpu_motion_blur_add(gpu_picture *picture, int sample, int samples) {
    gpu_image mean = sample == samples - 1 ? GPU_IMAGE_LIGHT : GPU_IMAGE_EXACT;
    picture->uniforms.share = 1 / (float)(sample + 1);
    gpu_screen_draw(picture, GPU_SCREEN_MEAN, (gpu_targets){.colors = {mean + 1}},
                    GPU_INPUTS(GPU_IMAGE_LIGHT, GPU_IMAGE_EXACT));
    gpu_picture_swap(picture, mean);
}
