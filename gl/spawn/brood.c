#include "brood.h"

#include "gl/sim/accessors.h"

#include "shaders/spawn/brood.glsl.h"

enum { MAKING, ADOPTING, TALLY_LENGTH = 3 }; // elements of the tally

void gpu_brood_free(gpu_context *gpu, gpu_brood *brood) {
    for (size_t format = 0; format < GPU_PLAIN_FORMATS; format++) {
        gpu_pass_delete(gpu, &brood->take[format]);
        gpu_pass_delete(gpu, &brood->adopt[format]);
    }
    gpu_pass_delete(gpu, &brood->sum);
    gpu_pass_delete(gpu, &brood->add_up);
    gpu_pass_delete(gpu, &brood->pad);
    gpu_selection_free(gpu, &brood->sums);
    gpu_array_free(gpu, &brood->counts);
    gpu_array_free(gpu, &brood->tally);
    gpu_array_free(gpu, &brood->earlier_tally);
    gpu_array_free(gpu, &brood->report);
}

// `columns` are to be cleared, or NULL.
static gpu_pass *compile(gpu_context *gpu, const char *step, gpu_ports ports,
                         const gpu_columns *columns) {
    char name[32];
    snprintf(name, sizeof name, "spawn %s", step);
    text shader = {0};
    text_add(&shader, "#define SILT_STEP_%s\n#define SILT_EXTENT_GROUP %du\n#define SILT_TYPE %s\n",
             step, GPU_EXTENT_GROUP, gpu_formats[ports.at[0].format].glsl);
    if (columns) {
        gpu_add_columns(columns, &ports, gpu_awake_columns(columns), GPU_OUT);
        gpu_declare_load(columns, &shader, 0, gpu_awake_columns(columns));
    }
    bool shrinks = strcmp(ports.at[0].name, "silt_extents") == 0;
    return gpu_pass_new_as(gpu, name, &ports, &shader, &brood_glsl,
                           (gpu_pass_form){.range = shrinks ? GPU_OVER_EXTENT : GPU_OVER_COUNT});
}

void gpu_brood_make_room(gpu_brood *brood, gpu_particles *particles, uint32_t room) {
    gpu_context *gpu = particles->gpu;
    gpu_columns *columns = &particles->columns;
    if (room <= brood->room) {
        return;
    }
    if (brood->room == 0) {
        brood->first = columns->slots;
        brood->litters = 0;
    }
    if (!brood->pad || brood->padded != gpu_awake_columns(columns)) {
        gpu_pass_delete(gpu, &brood->pad);
        brood->padded = gpu_awake_columns(columns);
        brood->pad = compile(gpu, "pad", (gpu_ports){0}, columns);
    }
    gpu_particles_reserve(particles, brood->first + room);
    gpu_array *arrays[GPU_MAX_PORTS];
    gpu_list_fronts(columns, brood->padded, arrays);
    gpu_pass_run_range(gpu, brood->pad, arrays, columns->slots, brood->first + room, NULL);
    gpu_particles_count_in(particles, room - brood->room);
    brood->room = gpu_ok(gpu) ? room : brood->room;
}

gpu_array *gpu_brood_counts(gpu_context *gpu, gpu_brood *brood, uint32_t parents) {
    brood->parents = parents;
    gpu_array_reserve(gpu, &brood->counts, GPU_UINT, gpu_capacity_for(gpu, parents), 0);
    return &brood->counts;
}

void gpu_brood_take_counts(gpu_context *gpu, gpu_brood *brood, gpu_columns *columns,
                           const gpu_field *field) {
    gpu_column *column = &columns->at[field->column];
    gpu_pass **pass = &brood->take[column->format];
    gpu_ports ports = {{{"source", GPU_IN, column->format},
                        {"counts", GPU_OUT, GPU_UINT},
                        {"result", GPU_OUT, column->format}}};
    *pass = *pass ? *pass : compile(gpu, "take", ports, NULL);
    gpu_array *arrays[3] = {&column->front, gpu_brood_counts(gpu, brood, columns->slots)};
    gpu_list_backs(gpu, columns, GPU_COLUMN(field->column), arrays + 2);
    gpu_pass_run(gpu, *pass, arrays, columns->slots, (const uint32_t[4]){field->offset});
    gpu_columns_swap(gpu, columns, GPU_COLUMN(field->column));
}

void gpu_brood_add_up(gpu_context *gpu, gpu_brood *brood, uint32_t most) {
    static const gpu_ports sum = {{{"counts", GPU_IN, GPU_UINT}, {"result", GPU_OUT, GPU_UVEC2}}};
    static const gpu_ports tally = {{{GPU_MARKS_IN},
                                     {"earlier", GPU_IN, GPU_UVEC4},
                                     {"result", GPU_OUT, GPU_UVEC4},
                                     {"report", GPU_OUT, GPU_VEC4}}};
    brood->sum = brood->sum ? brood->sum : compile(gpu, "sum", sum, NULL);
    brood->add_up = brood->add_up ? brood->add_up : compile(gpu, "tally", tally, NULL);
    uint32_t last_word = brood->parents / 32;
    gpu_selection_begin(gpu, &brood->sums, brood->counts.length);
    gpu_pass_run(gpu, brood->sum, (gpu_array *[]){&brood->counts, &brood->sums.marks},
                 last_word + 1, (const uint32_t[4]){brood->parents});
    gpu_selection_end(gpu, &brood->sums, brood->parents);

    gpu_array_reserve(gpu, &brood->tally, GPU_UVEC4, TALLY_LENGTH, 0);
    gpu_array_reserve(gpu, &brood->earlier_tally, GPU_UVEC4, TALLY_LENGTH, 0);
    gpu_array_reserve(gpu, &brood->report, GPU_VEC4, TALLY_LENGTH, 0);
    gpu_array_swap(&brood->tally, &brood->earlier_tally);
    gpu_pass_run(
        gpu, brood->add_up,
        (gpu_array *[]){&brood->sums.marks, &brood->earlier_tally, &brood->tally, &brood->report},
        TALLY_LENGTH,
        (const uint32_t[4]){last_word, gpu_min(most, brood->room), brood->first, brood->litters});
    brood->litters += gpu_ok(gpu);
}

void gpu_declare_brood(const gpu_particles *particles, gpu_ports *ports, text *shader) {
    *ports = (gpu_ports){
        {{GPU_EXTENTS_IN}, {"silt_sums", GPU_IN, GPU_UVEC2}, {"silt_counts", GPU_IN, GPU_UINT}}};
    gpu_add_columns(&particles->columns, ports, gpu_awake_columns(&particles->columns), GPU_OUT);
    text_add(shader, "#define SILT_MOVES\n");
    gpu_include(shader, &brood_glsl);
}

// Children are made in the back arrays, since their parents may be in the front ones.
gpu_array **gpu_list_brood(gpu_brood *brood, gpu_particles *particles, gpu_array **arrays) {
    *arrays++ = &brood->tally;
    *arrays++ = &brood->sums.marks;
    *arrays++ = &brood->counts;
    return gpu_list_backs(particles->gpu, &particles->columns,
                          gpu_awake_columns(&particles->columns), arrays);
}

void gpu_brood_make(gpu_brood *brood, gpu_particles *particles, const gpu_pass *pass,
                    gpu_array *const *arrays, uint32_t first_id) {
    gpu_context *gpu = particles->gpu;
    gpu_columns *columns = &particles->columns;
    gpu_pass_run(
        gpu, pass, arrays, brood->room,
        (const uint32_t[4]){brood->parents, first_id, MAKING, particles->sets.scalars.turns});
    for (uint32_t c = 0; c < columns->count; c++) {
        gpu_column *column = &columns->at[c];
        if (gpu_awake_columns(columns) & GPU_COLUMN(c)) {
            gpu_pass **adopt = &brood->adopt[column->format];
            gpu_ports ports = {{{GPU_EXTENTS_IN},
                                {"source", GPU_IN, column->format},
                                {"result", GPU_OUT, column->format}}};
            *adopt = *adopt ? *adopt : compile(gpu, "adopt", ports, NULL);
            gpu_pass_run(gpu, *adopt, (gpu_array *[]){&brood->tally, &column->back, &column->front},
                         columns->slots, (const uint32_t[4]){brood->first, 0, ADOPTING});
        }
    }
    gpu_particles_count_in(particles, 0);
}

gpu_brood_outcome gpu_brood_end(gpu_brood *brood, gpu_particles *particles,
                                const double report[4]) {
    gpu_brood_outcome outcome = {(uint32_t)(report[0] + 65536 * report[1]), (uint32_t)report[2],
                                 report[3]};
    particles->columns.unfilled = brood->room - outcome.born;
    particles->columns.slots = brood->first + outcome.born;
    brood->room = brood->litters = 0;
    return outcome;
}
