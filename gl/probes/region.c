#include "region.h"

#include "gl/device/backend.h"
#include "gl/sim/accessors.h"

#include "shaders/sim/region.glsl.h"

static gpu_pass *compile_clip(const gpu_particles *particles) {
    static const gpu_ports ports = {
        {{"corner", GPU_IN, GPU_VEC4}, {"place", GPU_IN, GPU_VEC4}, {"result", GPU_OUT, GPU_VEC4}}};
    text shader = {0};
    text_add(&shader, "#define SILT_CLIP\n");
    gpu_declare_world(particles->globals, &shader);
    return gpu_pass_new(particles->gpu, "clip to region", &ports, &shader, &region_glsl);
}

static gpu_pass *compile_gather(gpu_context *gpu, gpu_format format) {
    gpu_ports ports = {{{GPU_MARKS_IN}, {"column", GPU_IN, format}, {"result", GPU_OUT, format}}};
    text shader = {0};
    gpu_declare_selection(&shader);
    return gpu_pass_new(gpu, "gather region", &ports, &shader, &region_glsl);
}

uint32_t gpu_region_select(gpu_region_reader *reader, gpu_particles *particles,
                           const gpu_region *region) {
    gpu_context *gpu = particles->gpu;
    uint32_t slots = particles->columns.slots;
    if (slots == 0) {
        return 0;
    }
    float corners[2][4] = {0};
    memcpy(corners[0], region->min, sizeof region->min);
    memcpy(corners[1], region->max, sizeof region->max);
    gpu_array_reserve(gpu, &reader->corners, GPU_VEC4, 2, 0);
    gpu_array_reserve(gpu, &reader->clipped, GPU_VEC4, particles->columns.capacity, 0);
    if (gpu_ok(gpu)) {
        gpu->backend->upload(gpu, &reader->corners, 0, 2, corners);
    }
    reader->clip = reader->clip ? reader->clip : compile_clip(particles);
    gpu_bind_world(particles, &particles->neighbors.grid);
    gpu_array *place = &particles->columns.at[0].front;
    gpu_pass_run(gpu, reader->clip, (gpu_array *[]){&reader->corners, place, &reader->clipped},
                 slots, NULL);
    gpu_select(gpu, &reader->selection, GPU_SELECT_LIVING, &reader->clipped, slots);

    uint32_t last_marks[4] = {0}; // the second word counts all of them
    gpu_array_read_one(gpu, &reader->selection.marks, slots / 32, last_marks);
    return gpu_poll(gpu) ? last_marks[1] : 0;
}

static gpu_array *gather(gpu_region_reader *reader, gpu_particles *particles, gpu_column *column,
                         uint32_t count) {
    gpu_context *gpu = particles->gpu;
    gpu_pass **pass = &reader->gather[column->format];
    gpu_array *gathered = &reader->gathered[column->format];
    *pass = *pass ? *pass : compile_gather(gpu, column->format);
    gpu_array_reserve(gpu, gathered, column->format, gpu_capacity_for(gpu, count), 0);
    gpu_pass_run(gpu, *pass, (gpu_array *[]){&reader->selection.marks, &column->front, gathered},
                 count, (const uint32_t[4]){particles->columns.slots});
    return gathered;
}

void gpu_region_read(gpu_region_reader *reader, gpu_particles *particles, uint32_t count,
                     void *const *values) {
    gpu_context *gpu = particles->gpu;
    gpu_field_set fields = 0;
    for (uint32_t f = 0; f < particles->layout.field_count; f++) {
        fields |= values[f] ? GPU_FIELD(f) : 0;
    }
    gpu_require_fresh(particles, fields, "a probe");
    gpu_column_set columns = gpu_columns_of(&particles->layout, fields);
    gpu_download downloads[GPU_MAX_COLUMNS] = {0};
    for (uint32_t c = 0; c < particles->columns.count; c++) {
        if (columns & GPU_COLUMN(c)) {
            gpu_download_begin(gpu, &downloads[c],
                               gather(reader, particles, &particles->columns.at[c], count), count);
        }
    }
    gpu_fields_unpack(gpu, &particles->layout, downloads, values);
    for (uint32_t c = 0; c < particles->columns.count; c++) {
        gpu_download_free(gpu, &downloads[c]);
    }
}

void gpu_region_reader_free(gpu_context *gpu, gpu_region_reader *reader) {
    gpu_pass_delete(gpu, &reader->clip);
    for (size_t format = 0; format < SILT_COUNT(reader->gather); format++) {
        gpu_pass_delete(gpu, &reader->gather[format]);
    }
    gpu_array_free(gpu, &reader->corners);
    gpu_array_free(gpu, &reader->clipped);
    gpu_arrays_free(gpu, reader->gathered, SILT_COUNT(reader->gathered));
    gpu_selection_free(gpu, &reader->selection);
}
