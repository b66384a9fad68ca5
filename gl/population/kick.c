#include "kick.h"

#include "gl/sim/accessors.h"

#include "shaders/kernel/shapes.glsl.h"
#include "shaders/kernel/transform.glsl.h"
#include "shaders/sim/kick.glsl.h"

static gpu_field_set fields_written(const gpu_layout *layout, gpu_kick_kind kind) {
    return GPU_FIELD(kind >= GPU_NOTE_HOMES ? layout->home_field : GPU_FIELD_VELOCITY);
}

static gpu_field_set fields_read(const gpu_layout *layout, gpu_kick_kind kind) {
    return GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_VELOCITY) | gpu_pin_fields(layout) |
           (kind >= GPU_KICK_HOME ? GPU_FIELD(layout->home_field) : 0) |
           (kind == GPU_NOTE_BIRTHPLACES ? GPU_FIELD(GPU_FIELD_AGE) : 0);
}

static gpu_pass *compile(gpu_particles *particles, gpu_kick_kind kind, gpu_column_set read,
                         gpu_column_set written) {
    static const char *const names[] = {"kick_surface", "kick_field", "kick_home", "note_homes",
                                        "note_birthplaces"};
    gpu_ports ports = {0};
    gpu_add_columns(&particles->columns, &ports, read, GPU_IN);
    gpu_add_columns(&particles->columns, &ports, written, GPU_OUT);
    if (kind < GPU_KICK_HOME) {
        gpu_add_port(&ports, "silt_geometry", -1, GPU_IN, GPU_UVEC4);
    }
    text shader = {0};
    text_add(&shader, "#define KERNEL_%s\n%s", names[kind],
             kind == GPU_KICK_SURFACE ? "#define SILT_HAS_MESHES\n" : "");
    gpu_declare_world(particles->globals, &shader);
    gpu_declare_load(&particles->columns, &shader, written, 0);
    gpu_include(&shader, &transform_glsl);
    gpu_include(&shader, &shapes_glsl);
    gpu_declare_getters(particles, &shader, fields_read(&particles->layout, kind));
    gpu_declare_pinned(particles, &shader);
    gpu_declare_setters(particles, &shader, fields_written(&particles->layout, kind));
    return gpu_pass_new(particles->gpu, names[kind], &ports, &shader, &kick_glsl);
}

void gpu_kick_run(gpu_pass **pass, gpu_block *block, gpu_particles *particles, gpu_kick_kind kind,
                  const gpu_kick *kick, gpu_array *geometry) {
    gpu_context *gpu = particles->gpu;
    if (particles->columns.slots == 0 || !gpu_ok(gpu)) {
        return;
    }
    const gpu_layout *layout = &particles->layout;
    gpu_column_set written =
        gpu_columns_of(layout, fields_written(layout, kind)) |
        (kind == GPU_KICK_SURFACE ? gpu_guard_columns(&particles->columns) : 0);
    gpu_column_set read = gpu_columns_of(layout, fields_read(layout, kind)) | written;
    *pass = *pass ? *pass : compile(particles, kind, read, written);

    gpu_array *arrays[GPU_MAX_PORTS];
    gpu_array **next = gpu_list_fronts(&particles->columns, read, arrays);
    *gpu_list_backs(gpu, &particles->columns, written, next) = geometry;
    gpu_bind_world(particles, &particles->neighbors.grid);
    gpu_block_bind(gpu, block, GPU_BLOCK_PARAMS, kick, sizeof *kick);
    gpu_pass_run(gpu, *pass, arrays, particles->columns.slots, (const uint32_t[4]){0});
    gpu_swap_columns(particles, written);
}
