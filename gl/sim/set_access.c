#include "set_access.h"

#include "peer_access.h"

#include "shaders/kernel/elements.glsl.h"
#include "shaders/kernel/lattice.glsl.h"
#include "shaders/kernel/nodes.glsl.h"

// The fields of a set that a kernel reads at one level.
typedef struct view {
    const gpu_set *set;
    gpu_field_set fields;
    int rise; // from the kernel's level
} view;

enum { MAX_VIEWS = GPU_MAX_SETS + 2 };

static const char *const level_words[] = {"finer", "", "coarser"};

static size_t list_views(const gpu_sets *sets, const gpu_set_access *access, view *views) {
    size_t count = 0;
    for (uint32_t s = 0; s < GPU_MAX_SETS; s++) {
        if (access->reads[s]) {
            views[count++] = (view){&sets->at[s], access->reads[s], 0};
        }
    }
    if (access->finer) {
        views[count++] = (view){sets->lattice, access->finer, -1};
    }
    if (access->coarser) {
        views[count++] = (view){sets->lattice, access->coarser, 1};
    }
    return count;
}

void gpu_name_set_ports(const gpu_sets *sets, const gpu_set *set, char name[16]) {
    snprintf(name, 16, "silt_set%c_", (char)('0' + (set - sets->at)));
}

void gpu_declare_lattice(text *shader) {
    gpu_include(shader, &lattice_glsl);
}

static void declare_nodes(const gpu_set_access *access, gpu_ports *ports, text *shader) {
    gpu_add_port(ports, "silt_blocks", -1, GPU_IN, GPU_UINT);
    if (access->on_lattice) {
        text_add(shader, "#define SILT_ON_LATTICE\n");
    }
    if (access->finds_nodes) {
        gpu_add_port(ports, "silt_page_marks", -1, GPU_IN, GPU_UVEC2);
        gpu_add_port(ports, "silt_block_marks", -1, GPU_IN, GPU_UVEC2);
        text_add(shader, "#define SILT_FINDS_NODES\n");
        gpu_declare_bits(shader);
    }
    if (access->lists_cells) {
        gpu_add_port(ports, "silt_node_start", -1, GPU_IN, GPU_UINT);
        gpu_add_port(ports, "silt_slots", -1, GPU_IN, GPU_UINT);
        text_add(shader, "#define SILT_LISTS_CELLS\n");
    }
    gpu_declare_lattice(shader);
    gpu_include(shader, &nodes_glsl);
}

static void declare_elements(const gpu_sets_desc *sets, const gpu_set_access *access,
                             gpu_ports *ports, text *shader) {
    if (access->incident) {
        gpu_include(shader, &elements_glsl);
    }
    for (uint32_t s = 0; s < sets->set_count; s++) {
        const gpu_set_desc *set = &sets->sets[s];
        if (set->kind == SILT_SET_ELEMENTS && (access->reads[s] & GPU_FIELD(GPU_CORNERS_FIELD))) {
            text_add(shader, "ivec4 corners_of_%s(int J) { return ivec4(%s(J)); }\n", set->name,
                     set->corners_name);
        }
        if (access->incident >> s & 1) {
            gpu_add_port(ports, "silt_incidence", (int)s, GPU_IN, GPU_UINT);
            text_add(
                shader,
                "#define for_%s(e, corner, i) SILT_FOR_ELEMENTS(silt_incidence%u, e, corner, i)\n",
                set->name, s);
        }
    }
}

void gpu_declare_set_access(const gpu_particles *particles, const gpu_set_access *access,
                            gpu_ports *ports, text *shader) {
    const gpu_sets *sets = &particles->sets;
    if (gpu_needs_lattice(access)) {
        declare_nodes(access, ports, shader);
    }
    view views[MAX_VIEWS];
    for (size_t v = 0, count = list_views(sets, access, views); v < count; v++) {
        const gpu_set *set = views[v].set;
        char port[16];
        char prefix[16] = "";
        gpu_name_set_ports(sets, set, port);
        if (views[v].rise) {
            snprintf(port, sizeof port, "silt_%s", level_words[1 + views[v].rise]);
            snprintf(prefix, sizeof prefix, "%s_", level_words[1 + views[v].rise]);
        }
        gpu_add_columns_as(set->levels, ports, gpu_columns_of(&set->layout, views[v].fields),
                           GPU_IN, port);
        gpu_declare_field_getters(&set->layout, set->levels, shader, views[v].fields, port, prefix);
    }
    declare_elements(sets->desc, access, ports, shader);
    if (access->peer_reads) {
        gpu_declare_peer_access(particles, access, ports, shader);
    }
    if (access->scalars_read) {
        gpu_add_port(ports, "silt_scalars", -1, GPU_IN, GPU_FLOAT);
    }
    if (access->scalars_written) {
        gpu_add_port(ports, "silt_terms", -1, GPU_OUT, gpu_terms_format(access->scalars_written));
    }
    gpu_declare_scalars(sets->desc, shader, access->scalars_read, access->scalars_written);
}

static gpu_array **list_view(gpu_particles *particles, view seen, int own_level, const char *reader,
                             gpu_array **arrays) {
    gpu_set *set = &particles->sets.at[seen.set - particles->sets.at];
    int level = (set->desc->kind == SILT_SET_LATTICE) ? own_level + seen.rise : 0;
    if (level < 0 || (level > 0 && level >= (int)particles->sets.map.levels)) {
        sticky_fail(particles->gpu->errors, SILT_ERROR_SOLVER,
                    "%s reads a level that is %s than level %d, and there is none", reader,
                    level_words[1 + seen.rise], own_level);
        level = 0;
    }
    gpu_columns *columns = &set->levels[level];
    for (uint32_t f = 0; f < set->layout.field_count && set->desc->kind == SILT_SET_PEERS; f++) {
        if ((seen.fields & GPU_FIELD(f)) &&
            (columns->expired & GPU_COLUMN(set->layout.fields[f].column))) {
            sticky_fail(particles->gpu->errors, SILT_ERROR_SOLVER,
                        "%s needs '%s', which no kernel has written in this call of `couple`",
                        reader, set->desc->fields[f].name);
        }
    }
    for (uint32_t f = 0; f < set->layout.field_count; f++) {
        if ((seen.fields & GPU_FIELD(f)) &&
            ((columns->expired & GPU_COLUMN(set->layout.fields[f].column)) ||
             (level == 0 && (set->discarded & GPU_FIELD(f))))) {
            sticky_fail(particles->gpu->errors, SILT_ERROR_SOLVER,
                        "%s needs '%s' at level %d, which no kernel has written since the lattice "
                        "was built or the field discarded",
                        reader, set->desc->fields[f].name, level);
        }
    }
    return gpu_list_fronts(columns, gpu_columns_of(&set->layout, seen.fields), arrays);
}

gpu_array **gpu_list_set_access(gpu_particles *particles, const gpu_set_access *access,
                                gpu_span span, const char *reader, gpu_array **arrays) {
    gpu_sets *sets = &particles->sets;
    if (gpu_needs_lattice(access)) {
        if (sets->map.levels == 0) {
            sticky_fail(particles->gpu->errors, SILT_ERROR_SOLVER,
                        "%s needs the lattice, which has not been built in this frame", reader);
        }
        gpu_block_rebind(particles->gpu, &sets->map.uniforms, GPU_BLOCK_LATTICE);
        *arrays++ = &sets->map.blocks;
    }
    if (access->finds_nodes) {
        *arrays++ = &sets->map.pages.marks;
        *arrays++ = &sets->map.finest.marks;
    }
    if (access->lists_cells) {
        *arrays++ = &sets->map.cell_start;
        *arrays++ = &sets->map.slots;
    }
    view views[MAX_VIEWS];
    for (size_t v = 0, count = list_views(sets, access, views); v < count; v++) {
        arrays = list_view(particles, views[v], span.level < 0 ? 0 : span.level, reader, arrays);
    }
    for (uint32_t s = 0; s < GPU_MAX_SETS; s++) {
        if (access->incident >> s & 1) {
            *arrays++ = &sets->at[s].incidence;
        }
    }
    if (access->peer_reads) {
        arrays = gpu_list_peer_access(particles, access, arrays);
    }
    if (access->scalars_read) {
        *arrays++ = &sets->scalars.values;
    }
    if (access->scalars_written) {
        gpu_format format = gpu_terms_format(access->scalars_written);
        gpu_array_reserve(particles->gpu, &sets->scalars.terms[format], format, span.count, 0);
        *arrays++ = &sets->scalars.terms[format];
    }
    return arrays;
}
