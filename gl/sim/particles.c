#include "particles.h"

#include "gl/device/backend.h"

#include <stdlib.h>
#include <string.h>

const silt_field gpu_engine_fields[GPU_ENGINE_FIELDS] = {
    [GPU_FIELD_ID] = {"id", SILT_UINT, 0, NULL, "Stays with the particle for life"},
    [GPU_FIELD_POSITION] = {"position", SILT_VECTOR, 0, "m", "Of the centre"},
    [GPU_FIELD_VELOCITY] = {"velocity", SILT_VECTOR, 0, "m/s", "Of the centre"},
    [GPU_FIELD_RADIUS] = {"radius", SILT_FLOAT, 0, "m", "As drawn, and as met by walls"},
    [GPU_FIELD_MASS] = {"mass", SILT_FLOAT, 0, "kg", "In 2D, per metre of depth"},
    [GPU_FIELD_AGE] = {"age", SILT_FLOAT, 0, "s", "Since birth"},
    [GPU_FIELD_LIFETIME] = {"lifetime", SILT_FLOAT, 0, "s",
                            "The age at which it dies; 0 for never"},
    [GPU_FIELD_EMITTER] = {"emitter", SILT_UINT, 0, NULL, "The id of the one that made it, or 0"},
};

static gpu_format format_for(uint32_t words, bool integer) {
    static const gpu_format formats[2][4] = {{GPU_FLOAT, GPU_VEC2, GPU_VEC4, GPU_VEC4},
                                             {GPU_UINT, GPU_UVEC2, GPU_UVEC4, GPU_UVEC4}};
    return formats[integer][words - 1];
}

// Fields share a column only if the same kernels write them, so that no pass copies what it does
// not change. A column with an integer in it holds its floats as bits.
static void pack_solver_fields(gpu_particles *particles, const uint64_t *writers) {
    uint32_t used[GPU_MAX_COLUMNS] = {0};
    uint64_t column_writers[GPU_MAX_COLUMNS] = {0};
    uint32_t first_column = particles->column_count;
    for (uint32_t f = GPU_ENGINE_FIELDS; f < particles->field_count; f++) {
        gpu_field *field = &particles->fields[f];
        bool scratch = field->desc->flags & SILT_FIELD_SCRATCH;
        uint32_t c = first_column;
        while (c < particles->column_count &&
               (used[c] + field->words > 4 || column_writers[c] != writers[f] ||
                (bool)(particles->scratch & GPU_COLUMN(c)) != scratch)) {
            c++;
        }
        if (c == GPU_MAX_COLUMNS) {
            sticky_fail(particles->gpu->errors, SILT_ERROR_LIMIT,
                        "the solver's fields need more than %d arrays", GPU_MAX_COLUMNS);
            return;
        }
        particles->column_count += c == particles->column_count;
        particles->scratch |= scratch ? GPU_COLUMN(c) : 0;
        column_writers[c] = writers[f];
        field->column = c;
        field->offset = used[c];
        used[c] += field->words;
        bool integer = field->desc->type > SILT_VECTOR;
        gpu_column *column = &particles->columns[c];
        column->format = format_for(used[c], integer || gpu_formats[column->format].integer);
    }
}

void gpu_particles_create(gpu_particles *particles, gpu_context *gpu, gpu_world *world,
                          const silt_field *fields, const uint64_t *writers, uint32_t field_count) {
    *particles = (gpu_particles){
        .gpu = gpu,
        .world = world,
        .fields = {[GPU_FIELD_POSITION] = {.column = 0},
                   [GPU_FIELD_RADIUS] = {.column = 0, .offset = 3},
                   [GPU_FIELD_VELOCITY] = {.column = 1},
                   [GPU_FIELD_MASS] = {.column = 1, .offset = 3},
                   [GPU_FIELD_ID] = {.column = 2},
                   [GPU_FIELD_AGE] = {.column = GPU_LIFE_COLUMN},
                   [GPU_FIELD_LIFETIME] = {.column = GPU_LIFE_COLUMN, .offset = 1},
                   [GPU_FIELD_EMITTER] = {.column = GPU_LIFE_COLUMN, .offset = 2}},
        .columns = {{.format = GPU_VEC4},
                    {.format = GPU_VEC4},
                    {.format = GPU_UINT},
                    {.format = GPU_UVEC4}},
        .field_count = field_count,
        .column_count = 4,
        .cut_column = -1,
        .impact_column = -1,
        .pin_field = -1,
        .drawn_link = -1,
        .blade_field = -1,
        .color_field = -1,
    };
    for (uint32_t f = 0; f < field_count; f++) {
        particles->fields[f].desc = &fields[f];
        particles->pin_field = fields[f].flags & SILT_FIELD_PINS ? (int)f : particles->pin_field;
        particles->blade_field =
            fields[f].flags & SILT_FIELD_BLADE ? (int)f : particles->blade_field;
        particles->color_field =
            fields[f].flags & SILT_FIELD_COLOR ? (int)f : particles->color_field;
        particles->has_links |= (fields[f].flags & SILT_FIELD_LINK) != 0;
        if (particles->drawn_link < 0 &&
            (fields[f].flags & (SILT_FIELD_LINK | SILT_FIELD_HIDDEN)) == SILT_FIELD_LINK) {
            particles->drawn_link = (int)f;
        }
        particles->fields[f].words = fields[f].type == SILT_VECTOR
                                         ? (uint32_t)world->desc.dimensions
                                         : gpu_host_words(&fields[f]);
    }
    if (gpu->llvmpipe) {
        particles->cut_column = (int)particles->column_count;
        particles->columns[particles->column_count++].format = GPU_FLOAT;
    }
    pack_solver_fields(particles, writers);
}

void gpu_particles_free_temporaries(gpu_particles *particles) {
    for (size_t k = 0; k < GPU_HIT_ARRAYS; k++) {
        gpu_array_free(particles->gpu, &particles->hits[k]);
    }
    for (size_t k = 0; k < GPU_NOTE_ARRAYS; k++) {
        gpu_array_free(particles->gpu, &particles->notes[k]);
    }
    particles->noted = false;
    gpu_array_free(particles->gpu, &particles->contacts);
    gpu_array_free(particles->gpu, &particles->tally);
    gpu_array_free(particles->gpu, &particles->turns);
    gpu_array_free(particles->gpu, &particles->turns_taken);
}

void gpu_particles_free(gpu_particles *particles) {
    gpu_context *gpu = particles->gpu;
    for (uint32_t c = 0; c < particles->column_count; c++) {
        gpu_array_free(gpu, &particles->columns[c].front);
        gpu_array_free(gpu, &particles->columns[c].back);
    }
    gpu_array_free(gpu, &particles->cell_start);
    gpu_pass_delete(gpu, &particles->triage);
    gpu_particles_free_temporaries(particles);
    gpu_scenery_free(gpu, &particles->scenery);
    gpu_block_free(gpu, &particles->world_block);
}

static void copy_strided(uint32_t *to, size_t to_stride, const uint32_t *from, size_t from_stride,
                         size_t words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * to_stride, from + i * from_stride, words * 4);
    }
}

void gpu_particles_pack(const gpu_particles *particles, uint32_t column, uint32_t count,
                        const void *const *values, uint32_t *packed) {
    size_t stride = gpu_formats[particles->columns[column].format].words;
    memset(packed, 0, count * stride * 4);
    for (uint32_t f = 0; f < particles->field_count; f++) {
        const gpu_field *field = &particles->fields[f];
        if (field->column == column && values[f]) {
            copy_strided(packed + field->offset, stride, values[f], gpu_host_words(field->desc),
                         field->words, count);
        }
    }
}

void gpu_particles_append(gpu_particles *particles, uint32_t count, const void *const *values) {
    gpu_context *gpu = particles->gpu;
    if (particles->capacity == 0) { // many groups never grow, so the first get just what they need
        gpu_particles_resize(particles, count);
    }
    gpu_particles_reserve(particles, particles->slots + count);
    uint32_t *packed = allocate(gpu->errors, count, GPU_TEXEL);
    for (uint32_t c = 0; c < particles->column_count && gpu_ok(gpu); c++) {
        if (gpu_awake_columns(particles) & GPU_COLUMN(c)) {
            gpu_particles_pack(particles, c, count, values, packed);
            gpu->backend->upload(gpu, &particles->columns[c].front, particles->slots, count,
                                 packed);
        }
    }
    free(packed);
    gpu_poll(gpu);
    gpu_particles_count_in(particles, count);
}

void gpu_field_unpack(const gpu_field *field, const uint32_t *packed, uint32_t stride,
                      uint32_t count, void *values) {
    copy_strided(values, gpu_host_words(field->desc), packed + field->offset, stride, field->words,
                 count);
}

void gpu_particles_read(gpu_particles *particles, void *const *values) {
    gpu_context *gpu = particles->gpu;
    gpu_field_set wanted = 0;
    for (uint32_t f = 0; f < particles->field_count; f++) {
        wanted |= values[f] ? GPU_FIELD(f) : 0;
    }
    gpu_require_fresh(particles, wanted, "reading the particles");
    uint32_t *packed = allocate(gpu->errors, particles->slots, 16);
    for (uint32_t c = 0; c < particles->column_count && gpu_ok(gpu); c++) {
        if (!(gpu_columns_of(particles, wanted) & GPU_COLUMN(c))) {
            continue;
        }
        gpu_column *column = &particles->columns[c];
        gpu_array_read(gpu, &column->front, particles->slots, packed);
        for (uint32_t f = 0; f < particles->field_count; f++) {
            const gpu_field *field = &particles->fields[f];
            if (field->column == c && values[f]) {
                gpu_field_unpack(field, packed, gpu_formats[column->format].words, particles->slots,
                                 values[f]);
            }
        }
    }
    free(packed);
}

gpu_column_set gpu_awake_columns(const gpu_particles *particles) {
    gpu_column_set all = (gpu_column_set)(((uint64_t)1 << particles->column_count) - 1);
    return particles->has_life ? all : all & ~GPU_COLUMN(GPU_LIFE_COLUMN);
}

gpu_column_set gpu_impact_columns(const gpu_particles *particles) {
    return particles->impact_column < 0 ? 0 : 3 * GPU_COLUMN(particles->impact_column);
}

gpu_column_set gpu_columns_of(const gpu_particles *particles, gpu_field_set fields) {
    gpu_column_set columns = 0;
    for (uint32_t f = 0; f < particles->field_count; f++) {
        columns |= fields & GPU_FIELD(f) ? GPU_COLUMN(particles->fields[f].column) : 0;
    }
    return columns;
}

void gpu_require_fresh(const gpu_particles *particles, gpu_field_set fields, const char *reader) {
    for (uint32_t f = 0; f < particles->field_count && particles->slots && particles->alive; f++) {
        const gpu_field *field = &particles->fields[f];
        if ((fields & GPU_FIELD(f)) && (particles->expired & GPU_COLUMN(field->column))) {
            sticky_fail(particles->gpu->errors, SILT_ERROR_SOLVER,
                        "%s needs the scratch field '%s', which no kernel has written since the "
                        "frame began or the particles were sorted",
                        reader, field->desc->name);
        }
    }
}

gpu_array **gpu_list_fronts(gpu_particles *particles, gpu_column_set columns, gpu_array **arrays) {
    for (uint32_t c = 0; c < particles->column_count; c++) {
        if (columns & GPU_COLUMN(c)) {
            *arrays++ = &particles->columns[c].front;
        }
    }
    return arrays;
}

gpu_array **gpu_list_backs(gpu_particles *particles, gpu_column_set columns, gpu_array **arrays) {
    for (uint32_t c = 0; c < particles->column_count; c++) {
        gpu_column *column = &particles->columns[c];
        if (columns & GPU_COLUMN(c)) {
            gpu_array_reserve(particles->gpu, &column->back, column->format, particles->capacity,
                              0);
            *arrays++ = &column->back;
        }
    }
    return arrays;
}

void gpu_swap_columns(gpu_particles *particles, gpu_column_set columns) {
    if (columns & gpu_columns_of(particles, GPU_FIELD(GPU_FIELD_POSITION))) {
        particles->noted = false;
    }
    for (uint32_t c = 0; c < particles->column_count && gpu_ok(particles->gpu); c++) {
        if (columns & GPU_COLUMN(c)) {
            gpu_array_swap(&particles->columns[c].front, &particles->columns[c].back);
        }
    }
}
