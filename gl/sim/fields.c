#include "fields.h"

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
static void pack_solver_fields(gpu_context *gpu, gpu_layout *layout, gpu_columns *columns,
                               const uint64_t *writers, uint32_t first_field) {
    uint32_t used[GPU_MAX_COLUMNS] = {0};
    uint64_t column_writers[GPU_MAX_COLUMNS] = {0};
    uint32_t first_column = columns->count;
    for (uint32_t f = first_field; f < layout->field_count; f++) {
        gpu_field *field = &layout->fields[f];
        bool scratch = field->desc->flags & SILT_FIELD_SCRATCH;
        uint32_t c = first_column;
        while (c < columns->count &&
               (used[c] + field->words > 4 || column_writers[c] != writers[f] ||
                (bool)(columns->scratch & GPU_COLUMN(c)) != scratch)) {
            c++;
        }
        if (c + gpu_blocks(field->words, 4) > GPU_MAX_COLUMNS) {
            sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                        "the solver's fields need more than %d arrays", GPU_MAX_COLUMNS);
            return;
        }
        field->column = c;
        field->offset = used[c];
        for (; gpu_words_in(field, c) > 0; c++) {
            columns->count += c == columns->count;
            columns->scratch |= scratch ? GPU_COLUMN(c) : 0;
            column_writers[c] = writers[f];
            used[c] += gpu_words_in(field, c);
            gpu_column *column = &columns->at[c];
            column->format = format_for(used[c], !gpu_holds_floats(field->desc) ||
                                                     gpu_formats[column->format].integer);
        }
    }
}

void gpu_set_layout_create(gpu_context *gpu, gpu_layout *layout, gpu_columns *columns,
                           int dimensions, const silt_field *fields, const uint64_t *writers,
                           uint32_t field_count) {
    *columns = (gpu_columns){.loop_guard = -1};
    *layout = (gpu_layout){.field_count = field_count};
    for (uint32_t f = 0; f < field_count; f++) {
        layout->fields[f] =
            (gpu_field){.desc = &fields[f], .words = gpu_device_words(&fields[f], dimensions)};
    }
    pack_solver_fields(gpu, layout, columns, writers, 0);
}

void gpu_layout_create(gpu_context *gpu, gpu_layout *layout, gpu_columns *columns, int dimensions,
                       const silt_field *fields, const uint64_t *writers, uint32_t field_count) {
    *columns = (gpu_columns){.at = {{.format = GPU_VEC4},
                                    {.format = GPU_VEC4},
                                    {.format = GPU_UINT},
                                    {.format = GPU_UVEC4}},
                             .count = 4,
                             .asleep = GPU_COLUMN(GPU_LIFE_COLUMN),
                             .loop_guard = -1};
    *layout =
        (gpu_layout){.fields = {[GPU_FIELD_POSITION] = {.column = 0},
                                [GPU_FIELD_RADIUS] = {.column = 0, .offset = 3},
                                [GPU_FIELD_VELOCITY] = {.column = 1},
                                [GPU_FIELD_MASS] = {.column = 1, .offset = 3},
                                [GPU_FIELD_ID] = {.column = 2},
                                [GPU_FIELD_AGE] = {.column = GPU_LIFE_COLUMN},
                                [GPU_FIELD_LIFETIME] = {.column = GPU_LIFE_COLUMN, .offset = 1},
                                [GPU_FIELD_EMITTER] = {.column = GPU_LIFE_COLUMN, .offset = 2}},
                     .field_count = field_count,
                     .impact_column = -1,
                     .pin_field = -1,
                     .drawn_link = -1,
                     .blade_field = -1,
                     .color_field = -1,
                     .home_field = -1};
    for (uint32_t f = 0; f < field_count; f++) {
        layout->fields[f].desc = &fields[f];
        layout->pin_field = fields[f].flags & SILT_FIELD_PINS ? (int)f : layout->pin_field;
        layout->blade_field = fields[f].flags & SILT_FIELD_BLADE ? (int)f : layout->blade_field;
        layout->color_field = fields[f].flags & SILT_FIELD_COLOR ? (int)f : layout->color_field;
        layout->has_links |= (fields[f].flags & SILT_FIELD_LINK) != 0;
        if (layout->drawn_link < 0 &&
            (fields[f].flags & (SILT_FIELD_LINK | SILT_FIELD_HIDDEN)) == SILT_FIELD_LINK) {
            layout->drawn_link = (int)f;
        }
        layout->fields[f].words = gpu_device_words(&fields[f], dimensions);
    }
    if (gpu->llvmpipe) {
        columns->loop_guard = (int)columns->count;
        columns->at[columns->count++].format = GPU_FLOAT;
    }
    pack_solver_fields(gpu, layout, columns, writers, GPU_ENGINE_FIELDS);
}

// With no column to spare, beside the two for hits, it takes the life column's last word.
void gpu_layout_add_color(gpu_layout *layout, gpu_columns *columns, const silt_field *color) {
    gpu_field field = {.desc = color, .column = GPU_LIFE_COLUMN, .offset = 3, .words = 1};
    if (columns->count + 3 <= GPU_MAX_COLUMNS) {
        field = (gpu_field){.desc = color, .column = columns->count++, .words = 1};
        columns->at[field.column].format = GPU_UINT;
        columns->asleep |= GPU_COLUMN(field.column);
    }
    layout->color_field = (int)layout->field_count;
    layout->on_demand |= GPU_FIELD(layout->field_count);
    layout->fields[layout->field_count++] = field;
}

void gpu_layout_add_home(gpu_layout *layout, gpu_columns *columns, const silt_field *home) {
    gpu_field field = {.desc = home};
    if (columns->count + 3 <= GPU_MAX_COLUMNS) {
        field = (gpu_field){.desc = home, .column = columns->count++, .words = 4};
        columns->at[field.column].format = GPU_UVEC4;
        columns->asleep |= GPU_COLUMN(field.column);
        layout->home_field = (int)layout->field_count;
    }
    layout->on_demand |= GPU_FIELD(layout->field_count);
    layout->fields[layout->field_count++] = field;
}

gpu_column_set gpu_columns_of(const gpu_layout *layout, gpu_field_set fields) {
    gpu_column_set columns = 0;
    for (uint32_t f = 0; f < layout->field_count; f++) {
        const gpu_field *field = &layout->fields[f];
        gpu_column_set own = GPU_COLUMN(gpu_blocks(field->words, 4)) - 1;
        columns |= fields & GPU_FIELD(f) ? own << field->column : 0;
    }
    return columns;
}

gpu_column_set gpu_impact_columns(const gpu_layout *layout) {
    return layout->impact_column < 0 ? 0 : 3 * GPU_COLUMN(layout->impact_column);
}

gpu_field_set gpu_pin_fields(const gpu_layout *layout) {
    return layout->pin_field < 0 ? 0 : GPU_FIELD(layout->pin_field);
}

static void copy_strided(uint32_t *to, size_t to_stride, const uint32_t *from, size_t from_stride,
                         size_t words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * to_stride, from + i * from_stride, words * 4);
    }
}

void gpu_column_pack(const gpu_layout *layout, uint32_t column, uint32_t stride, uint32_t count,
                     const void *const *values, uint32_t *packed) {
    memset(packed, 0, (size_t)count * stride * 4);
    for (uint32_t f = 0; f < layout->field_count; f++) {
        const gpu_field *field = &layout->fields[f];
        if (gpu_words_in(field, column) && values[f]) {
            copy_strided(packed + field->offset, stride,
                         (const uint32_t *)values[f] + (size_t)4 * (column - field->column),
                         gpu_host_words(field->desc), gpu_words_in(field, column), count);
        }
    }
}

void gpu_fields_unpack(gpu_context *gpu, const gpu_layout *layout, const gpu_download *columns,
                       void *const *values) {
    for (uint32_t c = 0; c < GPU_MAX_COLUMNS; c++) {
        uint32_t *packed =
            columns[c].count ? allocate(gpu->errors, columns[c].count, GPU_TEXEL) : NULL;
        gpu_download_end(gpu, &columns[c], packed);
        for (uint32_t f = 0; packed && f < layout->field_count; f++) {
            const gpu_field *field = &layout->fields[f];
            if (gpu_words_in(field, c) && values[f]) {
                copy_strided((uint32_t *)values[f] + (size_t)4 * (c - field->column),
                             gpu_host_words(field->desc), packed + field->offset, columns[c].words,
                             gpu_words_in(field, c), columns[c].count);
            }
        }
        free(packed);
    }
}
