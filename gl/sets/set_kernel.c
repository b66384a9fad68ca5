#include "set_kernel.h"

#include "gl/sim/peer_access.h"

#include "shaders/sets/set_kernel.glsl.h"
#include "shaders/sets/transfer.glsl.h"

typedef enum pass_kind { OVER_SET, GATHER, TILE } pass_kind;

enum { MOST_TRANSFER_COLUMNS = 4 };

// A kernel's pass, and what it is given.
typedef struct assembly {
    const gpu_kernel_desc *desc;
    pass_kind kind;
    gpu_set *set;
    gpu_set_access access;
    gpu_services services;
    uint32_t trial;
    gpu_column_set particle_inputs, written, swapped;
} assembly;

static assembly assemble(const gpu_kernel_desc *desc, const gpu_particles *particles) {
    gpu_set *set = &particles->sets.at[desc->set - 1];
    bool computes = gpu_computes(particles->gpu);
    assembly made = {.desc = desc,
                     .kind = !desc->transfers ? OVER_SET
                             : computes       ? TILE
                                              : GATHER,
                     .set = set,
                     .access = desc->access,
                     .services = gpu_services_for(particles, desc->uses),
                     .written = gpu_columns_of(&set->layout, desc->set_writes)};
    if (desc->reads || desc->transfers) {
        made.particle_inputs =
            gpu_columns_of(&particles->layout, desc->reads | GPU_FIELD(GPU_FIELD_RADIUS));
    }
    // Where fields last, what is not set must be copied.
    gpu_field_set *own = &made.access.reads[desc->set - 1];
    *own |= gpu_set_lasts(set->desc) ? desc->set_writes : 0;
    made.swapped = made.written & gpu_columns_of(&set->layout, *own);
    made.trial = desc->uses & (GPU_READS_TRIAL | GPU_WRITES_TRIAL);
    return made;
}

// A kernel that pushes on colliders leaves a record for every node that there is room for.
static gpu_pass_form form_of(const assembly *pass, const gpu_particles *particles) {
    bool counted = (pass->set->desc->kind == SILT_SET_LATTICE) &&
                   !(pass->services.features & GPU_HAS_MEASURED);
    return (gpu_pass_form){
        .range = counted ? GPU_OVER_EXTENT : GPU_OVER_COUNT,
        .group = pass->kind == TILE
                     ? gpu_tiling_for(particles->gpu, particles->globals->domain.dimensions).threads
                     : 0};
}

// The sums are an array of vec4, with an element for each column. Each is assigned whole, because
// Mesa 22 mixes up the parts of an element that are assigned apart.
static void declare_sums(const assembly *pass, text *shader) {
    const gpu_columns *columns = pass->set->levels;
    const gpu_layout *layout = &pass->set->layout;
    text_add(shader, "const int SILT_COLUMNS = %u;\nvec4 silt_sum[SILT_COLUMNS];\n",
             gpu_count_bits(pass->written));
    for (uint32_t f = 0; f < layout->field_count; f++) {
        const gpu_field *field = &layout->fields[f];
        uint32_t at = gpu_count_bits(pass->written & (GPU_COLUMN(field->column) - 1));
        if (pass->desc->set_writes & GPU_FIELD(f)) {
            text_add(shader,
                     "void add_%s(%s value) { vec4 sum = silt_sum[%u]; sum.%.*s += value; "
                     "silt_sum[%u] = sum; }\n",
                     field->desc->name, field->words > 1 ? "vec" : "float", at, (int)field->words,
                     &"xyzw"[field->offset], at);
        }
    }
    text_add(shader, "#define SILT_STORE_SUMS(n)");
    for (uint32_t c = 0, at = 0; c < columns->count; c++) {
        if (pass->written & GPU_COLUMN(c)) {
            text_add(shader, " silt_out%u%s = %s(silt_sum[%u]);", c,
                     pass->kind == TILE ? "[n]" : "", gpu_formats[columns->at[c].format].glsl,
                     at++);
        }
    }
    text_add(shader, "\n");
}

// On llvmpipe, a kernel whose loops were cut short leaves a NaN, which stops the run.
static void declare_loop_guard(const assembly *pass, const gpu_context *gpu, text *shader) {
    bool may_be_long = pass->access.lists_cells || (pass->services.features & GPU_HAS_MESHES) ||
                       (pass->desc->uses & GPU_USES_PEERS);
    text_add(shader, "#define SILT_GUARD_LOOPS");
    for (uint32_t c = 0; gpu->llvmpipe && may_be_long && c < pass->set->levels->count; c++) {
        if ((pass->written & GPU_COLUMN(c)) &&
            !gpu_formats[pass->set->levels->at[c].format].integer) {
            text_add(shader, " silt_out%u += uintBitsToFloat(silt_loops_were_cut() ? ~0u : 0u);",
                     c);
        }
    }
    text_add(shader, "\n");
}

static gpu_pass *compile(const assembly *pass, const gpu_particles *particles,
                         const gpu_params *params) {
    const gpu_kernel_desc *desc = pass->desc;
    const gpu_set *set = pass->set;
    gpu_ports ports = {0};
    text shader = {0};
    if ((set->desc->kind == SILT_SET_LATTICE)) {
        ports.at[0] = (gpu_port){GPU_EXTENTS_IN};
    }
    if (pass->kind != OVER_SET) {
        text_add(&shader, "#define SILT_TRANSFER\n#define SILT_STEP_%s\n",
                 pass->kind == TILE ? "tile" : "gather");
    }
    gpu_kernel_begin_shader(desc, particles, params, &shader);
    gpu_declare_set_access(particles, &pass->access, &ports, &shader);
    gpu_declare_trial_ports(pass->trial, &ports, &shader);
    gpu_add_columns(&particles->columns, &ports, pass->particle_inputs, GPU_IN);
    if (pass->particle_inputs) {
        gpu_declare_getters(particles, &shader, desc->reads);
    }
    gpu_add_columns(set->levels, &ports, pass->written, pass->kind == TILE ? GPU_SHARED : GPU_OUT);
    if (pass->kind == OVER_SET) {
        char port[16];
        gpu_name_set_ports(&particles->sets, set, port);
        gpu_declare_load_from(set->levels, &shader, pass->swapped, pass->written, port);
        gpu_declare_field_setters(&set->layout, set->levels, &shader, desc->set_writes);
    } else {
        gpu_tiling tiling = gpu_tiling_for(particles->gpu, particles->globals->domain.dimensions);
        text_add(&shader, "#define SILT_SPREAD_AXES %u\n#define SILT_LANES %u\n",
                 tiling.spread_axes, tiling.lanes);
        declare_sums(pass, &shader);
    }
    declare_loop_guard(pass, particles->gpu, &shader);
    gpu_declare_services(pass->services, &ports, &shader);
    gpu_declare_trial(pass->trial, &shader);
    gpu_kernel_add_sources(desc, particles->gpu, &shader);
    return gpu_kernel_new_pass(desc, particles, desc->name, &ports, &shader,
                               pass->kind == OVER_SET ? &set_kernel_glsl : &transfer_glsl,
                               form_of(pass, particles));
}

static const gpu_pass *link(gpu_kernel *kernel, const assembly *pass,
                            const gpu_particles *particles, const gpu_params *params) {
    gpu_pass **made = &kernel->variants.of[pass->services.features];
    if (pass->kind != OVER_SET && gpu_count_bits(pass->written) > MOST_TRANSFER_COLUMNS) {
        sticky_fail(particles->gpu->errors, SILT_ERROR_LIMIT,
                    "the transfer '%s' writes %u arrays of four words, and the limit is %d",
                    kernel->desc->name, gpu_count_bits(pass->written), MOST_TRANSFER_COLUMNS);
    }
    if (!*made && gpu_ok(particles->gpu)) {
        *made = compile(pass, particles, params);
    }
    return *made;
}

void gpu_set_kernel_link(gpu_kernel *kernel, gpu_particles *particles, const gpu_params *params) {
    assembly pass = assemble(kernel->desc, particles);
    link(kernel, &pass, particles, params);
}

// In the order of `compile`.
static void run_pass(const gpu_pass *linked, const assembly *pass, gpu_particles *particles,
                     gpu_trial *trial, gpu_span span) {
    gpu_context *gpu = particles->gpu;
    uint32_t level = span.level < 0 ? 0 : (uint32_t)span.level;
    gpu_columns *columns = &pass->set->levels[level];
    gpu_array *arrays[GPU_MAX_PORTS] = {&particles->sets.map.extents};
    gpu_array **next = gpu_list_set_access(particles, &pass->access, span, pass->desc->name,
                                           arrays + (pass->set->desc->kind == SILT_SET_LATTICE));
    next = gpu_list_trial(trial, particles, pass->trial, span.count, next);
    next = gpu_list_fronts(&particles->columns, pass->particle_inputs, next);
    pass->set->discarded &= level == 0 ? ~pass->desc->set_writes : ~(gpu_field_set)0;
    gpu_set_prepare_outputs(gpu, columns, pass->written, pass->swapped);
    for (uint32_t c = 0; c < columns->count; c++) {
        gpu_column *column = &columns->at[c];
        if (pass->written & GPU_COLUMN(c)) {
            *next++ = pass->swapped & GPU_COLUMN(c) ? &column->back : &column->front;
        }
    }
    particles->workspace.reacting = span.count;
    gpu_list_services(pass->services, particles, gpu_searched_by(particles, &pass->access), next);

    uint32_t count = span.count;
    if (pass->kind == TILE) {
        count = count / GPU_BLOCK_NODES *
                gpu_tiling_for(gpu, particles->globals->domain.dimensions).threads;
    }
    gpu_pass_run(gpu, linked, arrays, count,
                 (const uint32_t[4]){0, 0, pass->kind == TILE ? GPU_TILES : level,
                                     particles->sets.scalars.turns});
    gpu_columns_swap(gpu, columns, pass->swapped);
}

static void check_run(const assembly *pass, const gpu_particles *particles,
                      const gpu_lattice *lattice, int level) {
    const gpu_kernel_desc *desc = pass->desc;
    uint32_t levels = (pass->set->desc->kind == SILT_SET_LATTICE) && !pass->access.lists_cells
                          ? lattice->layout.levels
                          : 1;
    if (level < 0 || (uint32_t)level >= levels) {
        sticky_fail(particles->gpu->errors, SILT_ERROR_SOLVER,
                    "%s cannot run at level %d: its last is %u", desc->name, level, levels - 1);
    }
    if (pass->access.lists_cells && particles->sets.map.levels &&
        lattice->placement != particles->columns.placement) {
        sticky_fail(
            particles->gpu->errors, SILT_ERROR_SOLVER,
            "%s needs the particles where the lattice found them, but they have been moved, "
            "sorted or added to since `build_lattice`",
            desc->name);
    }
    gpu_require_fresh(particles, desc->reads, desc->name);
}

bool gpu_set_kernel_run(gpu_kernel *kernel, gpu_particles *particles, gpu_params *params,
                        gpu_lattice *lattice, gpu_trial *trial, int level) {
    gpu_context *gpu = particles->gpu;
    const gpu_kernel_desc *desc = kernel->desc;
    assembly pass = assemble(desc, particles);
    check_run(&pass, particles, lattice, level);
    if (!gpu_ok(gpu) || particles->columns.slots == 0) {
        return false;
    }
    gpu_span span = {pass.set->levels[level].capacity, level, particles->columns.slots};
    if (pass.set->desc->kind != SILT_SET_LATTICE) {
        span = (gpu_span){pass.set->levels->slots, -1, pass.set->levels->slots};
    }
    gpu_bind_world(particles, &gpu_searched_by(particles, &desc->access)->grid);
    gpu_bind_params(gpu, params);
    run_pass(link(kernel, &pass, particles, params), &pass, particles, trial, span);
    kernel->has_run = true;
    gpu_scalars_reduce(gpu, &particles->sets, desc->access.scalars_written, span);
    if (pass.trial & GPU_WRITES_TRIAL) {
        gpu_trial_sum(trial, particles, span);
    }
    return pass.services.features & GPU_HAS_MEASURED;
}
