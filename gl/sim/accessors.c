#include "accessors.h"

#include "base/period.h"

#include "shaders/kernel/find.glsl.h"
#include "shaders/kernel/world.glsl.h"

// SiltWorld in world.glsl, laid out by std140.
typedef struct world_block {
    float gravity[4], period[4];
    float domain_min[4], cell_scale[4];
    float domain_max[4];
    int32_t last_cell[4], wrap[4];
    uint32_t stride[3], key_mask;
    float dt, time, wall_restitution, wall_friction;
    uint32_t seed, step, stream, check_buried;
    uint32_t frame;
    float least_impact, reach_slope, least_reach;
    uint32_t rows_aside, large_room, list_stride, has_strays;
    float skin, loop_time, loop_share, padding;
    int32_t sections[GPU_SECTIONS][4];
} world_block;

void gpu_declare_world(const gpu_globals *globals, text *shader) {
    const silt_world_desc *world = &globals->domain;
    text_add(shader, "#define DIMENSIONS %d\n", world->dimensions);
    static const char *const walls[] = {[SILT_WALL_CLOSED] = "CLOSED",
                                        [SILT_WALL_OPEN] = "OPEN",
                                        [SILT_WALL_PERIODIC] = "PERIODIC"};
    for (silt_wall wall = 0; wall < SILT_COUNT(walls); wall++) {
        text_add(shader, "#define SILT_%s bvec3(%d, %d, %d)\n", walls[wall],
                 world->walls[0] == wall, world->walls[1] == wall,
                 world->dimensions == 3 && world->walls[2] == wall);
    }
    gpu_include(shader, &world_glsl);
}

void gpu_bind_world(gpu_particles *particles, const gpu_grid *grid) {
    const gpu_globals *globals = particles->globals;
    double period = globals->domain.period;

    world_block block = {
        .key_mask = grid->size - 1,
        .period[3] = globals->domain.slip,
        .cell_scale[3] = grid->small_radius > 0 ? grid->small_radius : 3e38F,
        .reach_slope = grid->reach_slope,
        .least_reach = grid->least_reach,
        .rows_aside = grid->rows_aside,
        .large_room = grid->large_room,
        .list_stride = gpu_layer_length(&particles->neighbors.lists),
        .skin = particles->neighbors.plan.skin,
        .loop_time = (float)period,
        .loop_share =
            period > 0 ? (float)(period_phase(&globals->domain, globals->time) / period) : 0,
        .has_strays = particles->neighbors.has_strays,
        .dt = (float)globals->dt,
        .time = (float)globals->time,
        .wall_restitution = globals->domain.restitution,
        .wall_friction = globals->domain.friction,
        .seed = globals->domain.seed,
        .step = globals->step,
        .stream = particles->uniforms.stream,
        .frame = gpu_frame_number(globals) + 1,
        .least_impact = particles->uniforms.notes_every_hit ? 0 : particles->uniforms.least_impact,
        .check_buried = particles->scenery.check_buried};
    memcpy(block.sections, particles->scenery.sections, sizeof block.sections);
    for (int axis = 0; axis < globals->domain.dimensions; axis++) {
        block.gravity[axis] = globals->domain.gravity[axis];
        block.domain_min[axis] = globals->domain.min[axis];
        block.domain_max[axis] = globals->domain.max[axis];
        block.period[axis] = globals->domain.max[axis] - globals->domain.min[axis];
        block.cell_scale[axis] = grid->scale[axis];
        block.last_cell[axis] = grid->cells[axis] - 1;
        block.wrap[axis] = grid->wraps[axis] ? grid->cells[axis] : 0;
        block.stride[axis] = grid->stride[axis];
    }
    gpu_block_bind(particles->gpu, &particles->uniforms.block, GPU_BLOCK_WORLD, &block,
                   sizeof block);
}

static const char *type_of(const gpu_field *field) {
    static const char *const types[] = {
        [SILT_FLOAT] = "float", [SILT_VECTOR] = "vec",  [SILT_INT] = "int",
        [SILT_UINT] = "uint",   [SILT_WORDS] = "uvec4", [SILT_MATRIX] = "mat3"};
    return field->desc->type == SILT_MATRIX && field->words == 4 ? "mat2"
                                                                 : types[field->desc->type];
}

// How a field's words in one column are picked out, and converted from and to that column.
typedef struct spelling {
    const char *unpack, *pack;
    char swizzle[6];
} spelling;

static spelling spell(const gpu_columns *columns, const gpu_field *field, uint32_t column) {
    const gpu_format_info *format = &gpu_formats[columns->at[column].format];
    spelling result = {"", "", ""};
    if (field->desc->type == SILT_INT) {
        result = (spelling){"int", "uint", ""};
    } else if (gpu_holds_floats(field->desc) && format->integer) {
        result = (spelling){"uintBitsToFloat", "floatBitsToUint", ""};
    }
    if (format->words > 1) {
        snprintf(result.swizzle, sizeof result.swizzle, ".%.*s", (int)gpu_words_in(field, column),
                 &"xyzw"[field->offset]);
    }
    return result;
}

// The argument is in upper case, as no field can be.
void gpu_declare_field_getters(const gpu_layout *layout, const gpu_columns *columns, text *shader,
                               gpu_field_set fields, const char *port, const char *prefix) {
    for (uint32_t f = 0; f < layout->field_count; f++) {
        const gpu_field *field = &layout->fields[f];
        if (!(fields & GPU_FIELD(f))) {
            continue;
        }
        bool is_radius = strcmp(field->desc->name, "radius") == 0;
        text_add(shader, "%s %s%s(int J) { return %s(", type_of(field), prefix, field->desc->name,
                 is_radius ? "abs" : type_of(field));
        for (uint32_t c = field->column; gpu_words_in(field, c) > 0; c++) {
            spelling as = spell(columns, field, c);
            text_add(shader, "%s%s(%s%u(J)%s)", c > field->column ? ", " : "", as.unpack, port, c,
                     as.swizzle);
        }
        text_add(shader, "); }\n");
    }
}

void gpu_declare_getters(const gpu_particles *particles, text *shader, gpu_field_set fields) {
    text_add(shader, "SILT_ALIVE_ACCESSOR\n");
    gpu_declare_field_getters(&particles->layout, &particles->columns, shader, fields,
                              "silt_column", "");
}

void gpu_declare_field_setters(const gpu_layout *layout, const gpu_columns *columns, text *shader,
                               gpu_field_set fields) {
    static const char *const mat3_parts[] = {"vec4(value[0], value[1].x)",
                                             "vec4(value[1].yz, value[2].xy)", "value[2].z"};
    for (uint32_t f = 0; f < layout->field_count; f++) {
        const gpu_field *field = &layout->fields[f];
        if (!(fields & GPU_FIELD(f))) {
            continue;
        }
        text_add(shader, "void set_%s(%s value) {", field->desc->name, type_of(field));
        for (uint32_t c = field->column; gpu_words_in(field, c) > 0; c++) {
            spelling as = spell(columns, field, c);
            const char *part = field->desc->type != SILT_MATRIX ? "value"
                               : field->words == 4              ? "vec4(value[0], value[1])"
                                                   : mat3_parts[(c - field->column) % 3];
            text_add(shader, " silt_out%u%s = %s(%s);", c, as.swizzle, as.pack, part);
        }
        text_add(shader, " }\n");
    }
}

void gpu_declare_setters(const gpu_particles *particles, text *shader, gpu_field_set fields) {
    gpu_declare_field_setters(&particles->layout, &particles->columns, shader, fields);
}

void gpu_declare_loop_guard(const gpu_columns *columns, text *shader, gpu_column_set written) {
    bool guarded = written & gpu_guard_columns(columns);
    text_add(shader, "#define SILT_GUARD_LOOPS %s silt_out%d += float(silt_loops_were_cut());\n",
             guarded ? "" : "//", columns->loop_guard);
}

void gpu_declare_load_from(const gpu_columns *columns, text *shader, gpu_column_set copied,
                           gpu_column_set zeroed, const char *port) {
    text_add(shader, "void silt_load(int j) {\n");
    for (uint32_t c = 0; c < columns->count; c++) {
        if (copied & GPU_COLUMN(c)) {
            text_add(shader, "    silt_out%u = %s%u(j);\n", c, port, c);
        } else if (zeroed & GPU_COLUMN(c)) {
            text_add(shader, "    silt_out%u = %s(0);\n", c,
                     gpu_formats[columns->at[c].format].glsl);
        }
    }
    text_add(shader, "}\n");
}

void gpu_declare_load(const gpu_columns *columns, text *shader, gpu_column_set copied,
                      gpu_column_set zeroed) {
    gpu_declare_load_from(columns, shader, copied, zeroed, "silt_column");
    gpu_declare_loop_guard(columns, shader, copied);
}

void gpu_declare_start_values(const gpu_columns *columns, text *shader) {
    text_add(shader, "void silt_start_values(int texel) {\n");
    for (uint32_t c = 0; c < columns->count; c++) {
        const gpu_format_info *format = &gpu_formats[columns->at[c].format];
        if (gpu_awake_columns(columns) & GPU_COLUMN(c)) {
            text_add(shader, "    silt_out%u = %s(%s(silt_table(texel + %u)));\n", c, format->glsl,
                     format->integer ? "" : "uintBitsToFloat", c);
        }
    }
    text_add(shader, "}\n");
    gpu_declare_loop_guard(columns, shader, gpu_awake_columns(columns));
}

void gpu_declare_quantity(const gpu_particles *particles, text *shader, gpu_quantity quantity) {
    const gpu_field *field = &particles->layout.fields[quantity.field];
    const char *name = field->desc->name;
    text_add(shader, "float silt_quantity(int J) { return ");
    if (field->desc->type != SILT_VECTOR) {
        text_add(shader, "float(%s(J)); }\n", name);
    } else if (quantity.component < 0) {
        text_add(shader, "length(%s(J)); }\n", name);
    } else {
        text_add(shader, "silt_vec3(%s(J))[%d]; }\n", name, quantity.component);
    }
}

void gpu_declare_find(text *shader) {
    gpu_include(shader, &find_glsl);
}

void gpu_declare_pinned(const gpu_particles *particles, text *shader) {
    text_add(shader, "bool silt_is_pinned(int J) { return bool(%s(J%s)); }\n",
             particles->layout.pin_field < 0
                 ? ""
                 : particles->layout.fields[particles->layout.pin_field].desc->name,
             particles->layout.pin_field < 0 ? " < 0" : "");
}
