#include "particles.h"

#include "gl/device/backend.h"

static void free_temporaries(gpu_particles *particles) {
    gpu_workspace *workspace = &particles->workspace;
    gpu_arrays_free(particles->gpu, workspace->reactions, GPU_REACTION_ARRAYS);
    gpu_array_free(particles->gpu, &particles->neighbors.lists);
    particles->neighbors.noted = false;
    gpu_array_free(particles->gpu, &workspace->contacts);
    gpu_arrays_free(particles->gpu, workspace->peer_moves, 2);
    gpu_array_free(particles->gpu, &workspace->tally);
    gpu_array_free(particles->gpu, &workspace->cull.extent);
}

static void free_anchors(gpu_particles *particles) {
    gpu_neighbors *neighbors = &particles->neighbors;
    gpu_array_free(particles->gpu, &neighbors->anchors);
    gpu_array_free(particles->gpu, &neighbors->stray_start);
    gpu_array_free(particles->gpu, &neighbors->stray_order);
    neighbors->anchored = false;
}

void gpu_particles_free(gpu_particles *particles) {
    gpu_context *gpu = particles->gpu;
    free_temporaries(particles);
    gpu_columns_free(gpu, &particles->columns);
    gpu_array_free(gpu, &particles->neighbors.cell_start);
    gpu_array_free(gpu, &particles->neighbors.large_spans);
    gpu_array_free(gpu, &particles->neighbors.order);
    free_anchors(particles);
    gpu_pass_delete(gpu, &particles->workspace.cull.select[0]);
    gpu_pass_delete(gpu, &particles->workspace.cull.select[1]);
    gpu_sets_free(gpu, &particles->sets);
    gpu_scenery_free(gpu, &particles->scenery);
    gpu_block_free(gpu, &particles->uniforms.block);
}

static void resize(gpu_particles *particles, uint32_t capacity) {
    gpu_columns_resize(particles->gpu, &particles->columns, capacity);
    free_temporaries(particles);
}

void gpu_particles_reserve(gpu_particles *particles, uint32_t slots) {
    if (slots > particles->columns.capacity) {
        resize(particles, gpu_capacity_for(particles->gpu, slots));
    }
}

bool gpu_particles_trim(gpu_particles *particles) {
    uint32_t smaller =
        gpu_columns_watch_use(particles->gpu, &particles->columns, particles->globals->time);
    if (smaller) {
        resize(particles, smaller);
        free_anchors(particles);
    }
    return smaller > 0;
}

void gpu_particles_count_in(gpu_particles *particles, uint32_t count) {
    if (gpu_ok(particles->gpu)) {
        particles->columns.revision++;
        particles->columns.placement++;
        particles->columns.slots += count;
        particles->columns.alive += count;
        particles->neighbors.sorted = false;
    }
}

void gpu_particles_wake(gpu_particles *particles, gpu_column_set columns) {
    for (uint32_t c = 0; c < particles->columns.count; c++) {
        if ((columns & GPU_COLUMN(c)) && gpu_column_clear(particles->gpu, &particles->columns, c)) {
            particles->columns.asleep &= ~GPU_COLUMN(c);
        }
    }
}

uint32_t gpu_particles_add_columns(gpu_particles *particles, gpu_format format, uint32_t count,
                                   const char *purpose) {
    gpu_context *gpu = particles->gpu;
    gpu_columns *columns = &particles->columns;
    uint32_t first = columns->count;
    if (first + count > GPU_MAX_COLUMNS) {
        return sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                           "the solver's fields leave none of the %d arrays for %s",
                           GPU_MAX_COLUMNS, purpose);
    }
    for (uint32_t c = first; c < first + count; c++) {
        columns->at[c].format = format;
        gpu_column_clear(gpu, columns, c);
    }
    for (uint32_t c = first; c < first + count && !gpu_ok(gpu); c++) {
        gpu_array_free(gpu, &columns->at[c].front);
    }
    columns->count += gpu_ok(gpu) ? count : 0;
    return gpu_ok(gpu) ? first : 0;
}

void gpu_particles_add_impacts(gpu_particles *particles) {
    uint32_t first = gpu_particles_add_columns(particles, GPU_UVEC4, 2, "hits");
    particles->layout.impact_column = first ? (int)first : -1;
}

void gpu_particles_append(gpu_particles *particles, uint32_t count, const void *const *values) {
    gpu_context *gpu = particles->gpu;
    if (particles->columns.capacity ==
        0) { // many groups never grow, so the first get just what they need
        resize(particles, count);
    }
    gpu_particles_reserve(particles, particles->columns.slots + count);
    uint32_t *packed = allocate(gpu->errors, count, GPU_TEXEL);
    for (uint32_t c = 0; c < particles->columns.count && gpu_ok(gpu); c++) {
        if (gpu_awake_columns(&particles->columns) & GPU_COLUMN(c)) {
            gpu_column_pack(&particles->layout, c,
                            gpu_formats[particles->columns.at[c].format].words, count, values,
                            packed);
            gpu->backend->upload(gpu, &particles->columns.at[c].front, particles->columns.slots,
                                 count, packed);
        }
    }
    free(packed);
    gpu_poll(gpu);
    gpu_particles_count_in(particles, count);
}

void gpu_require_fresh(const gpu_particles *particles, gpu_field_set fields, const char *reader) {
    for (uint32_t f = 0;
         f < particles->layout.field_count && particles->columns.slots && particles->columns.alive;
         f++) {
        const gpu_field *field = &particles->layout.fields[f];
        if ((fields & GPU_FIELD(f)) && (particles->columns.expired & GPU_COLUMN(field->column))) {
            sticky_fail(particles->gpu->errors, SILT_ERROR_SOLVER,
                        "%s needs the scratch field '%s', which no kernel has written since the "
                        "frame began or the particles were sorted",
                        reader, field->desc->name);
        }
    }
}

void gpu_swap_columns(gpu_particles *particles, gpu_column_set columns) {
    if (columns & gpu_columns_of(&particles->layout, GPU_FIELD(GPU_FIELD_POSITION))) {
        particles->neighbors.noted = false;
    }
    gpu_columns_swap(particles->gpu, &particles->columns, columns);
}
