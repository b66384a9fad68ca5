#include "history.h"

#include "base/period.h"
#include "gl/sim/accessors.h"

#include "shaders/render/history.glsl.h"

static const gpu_field_set motion =
    GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_VELOCITY) | GPU_FIELD(GPU_FIELD_RADIUS);

static gpu_pass *compile(const gpu_particles *particles, const char *step, gpu_ports ports,
                         gpu_field_set fields) {
    gpu_add_columns(&particles->columns, &ports, gpu_columns_of(&particles->layout, fields),
                    GPU_IN);
    text shader = {0};
    text_add(&shader, "#define SILT_STEP_%s\n#define SILT_TRAIL_POINTS %d\n", step,
             GPU_TRAIL_POINTS);
    gpu_declare_world(particles->globals, &shader);
    gpu_declare_getters(particles, &shader, fields);
    return gpu_pass_new(particles->gpu, "history", &ports, &shader, &history_glsl);
}

static void take_sample(gpu_history *history, gpu_particles *particles, double trail) {
    static const gpu_ports ports = {{{"silt_memory", GPU_IN, GPU_UVEC2},
                                     {"silt_points", GPU_IN, GPU_VEC4},
                                     {"result", GPU_OUT, GPU_VEC4}}};
    const gpu_field_set fields = motion | GPU_FIELD(GPU_FIELD_AGE);
    gpu_context *gpu = particles->gpu;
    gpu_columns *columns = &particles->columns;
    uint32_t most = gpu->max_length / GPU_TRAIL_POINTS;
    if (columns->slots > most) {
        sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                    "this device can keep trails for %u particles in a group, and not %u", most,
                    columns->slots);
    }
    history->sample =
        history->sample ? history->sample : compile(particles, "points", ports, fields);
    gpu_array_reserve(gpu, &history->next_points, GPU_VEC4,
                      gpu_min(gpu_capacity_for(gpu, columns->slots), most) * GPU_TRAIL_POINTS, 0);
    gpu_array *arrays[GPU_MAX_PORTS] = {&columns->at[history->column].front, &history->points,
                                        &history->next_points};
    gpu_list_fronts(columns, gpu_columns_of(&particles->layout, fields), arrays + 3);
    double now = particles->globals->time;
    gpu_pass_run(gpu, history->sample, arrays, columns->slots * GPU_TRAIL_POINTS,
                 (const uint32_t[4]){true, gpu_float_bits(now - history->sampled_at),
                                     gpu_float_bits(trail)});
    if (gpu_ok(gpu)) {
        gpu_array_swap(&history->points, &history->next_points);
        history->rows = columns->slots;
        history->sampled_at = now;
    }
}

// Samples are as far apart as lets the points span the trail, or a frame if that is longer.
// Each period begins with one, so that they fall alike in all.
void gpu_history_update(gpu_history *history, gpu_particles *particles, double seconds,
                        double trail, double tumble) {
    static const gpu_ports ports = {
        {{"silt_memory", GPU_IN, GPU_UVEC2}, {"result", GPU_OUT, GPU_UVEC2}}};
    gpu_context *gpu = particles->gpu;
    gpu_columns *columns = &particles->columns;
    double elapsed = particles->globals->time - history->sampled_at;
    const gpu_globals *globals = particles->globals;
    bool new_period =
        globals->domain.period > 0 && period_phase(&globals->domain, globals->time) == 0;
    bool samples = trail > 0 && (history->rows == 0 || new_period ||
                                 elapsed >= 0.999 * trail / (GPU_TRAIL_POINTS - 1));
    gpu_bind_world(particles, &particles->neighbors.grid);
    if (samples) {
        take_sample(history, particles, trail);
    }
    if (samples || tumble > 0) {
        history->update =
            history->update ? history->update : compile(particles, "column", ports, motion);
        gpu_array *arrays[GPU_MAX_PORTS] = {&columns->at[history->column].front};
        gpu_list_fronts(columns, gpu_columns_of(&particles->layout, motion),
                        gpu_list_backs(gpu, columns, GPU_COLUMN(history->column), arrays + 1));
        gpu_pass_run(gpu, history->update, arrays, columns->slots,
                     (const uint32_t[4]){samples, gpu_float_bits(tumble * seconds),
                                         gpu_float_bits(seconds)});
        gpu_columns_swap(gpu, columns, GPU_COLUMN(history->column));
    }
}

void gpu_history_free(gpu_context *gpu, gpu_history *history) {
    gpu_array_free(gpu, &history->points);
    gpu_array_free(gpu, &history->next_points);
    gpu_pass_delete(gpu, &history->update);
    gpu_pass_delete(gpu, &history->sample);
}
