#include "drain.h"

#include "shaders/sim/drain.glsl.h"

#define MOTION                                                                                     \
    (GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_VELOCITY) | GPU_FIELD(GPU_FIELD_RADIUS))

static const gpu_kernel_desc drain_ahead = {.name = "drain_ahead",
                                            .source = &drain_glsl,
                                            .reads = MOTION,
                                            .writes = GPU_FIELD(GPU_FIELD_POSITION),
                                            .uses = GPU_USES_COLLIDERS};

static const gpu_kernel_desc drain_behind = {.name = "drain_behind",
                                             .source = &drain_glsl,
                                             .reads = MOTION,
                                             .writes = GPU_FIELD(GPU_FIELD_POSITION),
                                             .uses = GPU_USES_COLLIDERS};

// The same where particles have ages, and so may not have flown for the whole step.
static const gpu_kernel_desc drain_since_birth = {.name = "drain_since_birth",
                                                  .source = &drain_glsl,
                                                  .reads = MOTION | GPU_FIELD(GPU_FIELD_AGE),
                                                  .writes = GPU_FIELD(GPU_FIELD_POSITION),
                                                  .uses = GPU_USES_COLLIDERS};

static void run(gpu_kernel *kernel, const gpu_kernel_desc *desc, particle_set *set) {
    if (kernel->desc != desc) {
        gpu_variants_free(set->data.gpu, &kernel->variants);
        gpu_kernel_create(kernel, &set->data, desc);
    }
    gpu_kernel_run(kernel, &set->data, NULL);
}

static void swap_tables(drain *state, particle_set *set) {
    gpu_scenery_table own = state->table;
    state->table = set->data.scenery;
    set->data.scenery = own;
}

void drain_before_step(drain *state, const scenery_binding *solvers, particle_set *set,
                       const scenery *owner, uint32_t substep) {
    if (!solvers->has_removers) {
        return;
    }
    swap_tables(state, set);
    if (substep == 0) {
        state->binding.with_removers = state->binding.frame_is_new = true;
        binding_select(&state->binding, owner, &(emission){0}, set);
    }
    binding_update(&state->binding, owner, set, substep);
    run(&state->ahead, &drain_ahead, set);
    swap_tables(state, set);
}

void drain_after_step(drain *state, const scenery_binding *solvers, particle_set *set) {
    if (solvers->has_removers) {
        swap_tables(state, set);
        run(&state->behind, gpu_has_life(&set->data) ? &drain_since_birth : &drain_behind, set);
        swap_tables(state, set);
    }
}

void drain_free(drain *state, gpu_context *gpu) {
    binding_free(&state->binding, gpu);
    gpu_scenery_free(gpu, &state->table);
    gpu_variants_free(gpu, &state->ahead.variants);
    gpu_variants_free(gpu, &state->behind.variants);
    *state = (drain){0};
}
