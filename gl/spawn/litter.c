#include "litter.h"

#include "gl/population/births.h"
#include "gl/sim/accessors.h"

#include "shaders/spawn/litter.glsl.h"

static const gpu_port parent_ports[] = {
    {"parent_place", GPU_IN, GPU_VEC4},  {"parent_motion", GPU_IN, GPU_VEC4},
    {"parent_id", GPU_IN, GPU_UINT},     {"parent_life", GPU_IN, GPU_UVEC4},
    {"origin0", GPU_IN, GPU_VEC4},       {"origin1", GPU_IN, GPU_VEC4},
    {"impact_place", GPU_IN, GPU_UVEC4}, {"impact_rest", GPU_IN, GPU_UVEC4}};

void gpu_litter_free(gpu_context *gpu, gpu_litter *litter) {
    for (size_t format = 0; format < GPU_PLAIN_FORMATS; format++) {
        gpu_pass_delete(gpu, &litter->count[format]);
    }
    gpu_variants_free(gpu, &litter->make[0]);
    gpu_variants_free(gpu, &litter->make[1]);
    gpu_array_free(gpu, &litter->colors);
    gpu_block_free(gpu, &litter->block);
}

static void add_parent_ports(gpu_ports *ports) {
    memcpy(&ports->at[gpu_port_count(ports)], parent_ports, sizeof parent_ports);
}

// Where hits are not noted, nothing heeds those two ports, and any array of the format will do.
static gpu_array **list_parents(gpu_parents parents, gpu_array **arrays) {
    gpu_columns *columns = &parents.particles->columns;
    int impacts = parents.particles->layout.impact_column;
    arrays = gpu_list_fronts(
        columns, (2 * GPU_COLUMN(GPU_LIFE_COLUMN) - 1) | 3 * GPU_COLUMN(parents.origins->column),
        arrays);
    for (int k = 0; k < 2; k++) {
        *arrays++ = &columns->at[impacts < 0 ? GPU_LIFE_COLUMN : impacts + k].front;
    }
    return arrays;
}

static gpu_pass *compile_count(const gpu_particles *parents, gpu_format colors) {
    gpu_ports ports = {{{"counts", GPU_OUT, GPU_UINT},
                        {"colors", GPU_OUT, GPU_UINT},
                        {"parent_colors", GPU_IN, colors}}};
    add_parent_ports(&ports);
    text shader = {0};
    text_add(&shader, "#define SILT_COUNTING\n");
    gpu_declare_world(parents->globals, &shader);
    return gpu_pass_new(parents->gpu, "spawn count", &ports, &shader, &litter_glsl);
}

void gpu_litter_count(gpu_litter *litter, gpu_parents parents, gpu_litter_rule rule,
                      gpu_brood *brood) {
    gpu_particles *particles = parents.particles;
    gpu_context *gpu = particles->gpu;
    bool colored = gpu_color_fields(particles);
    const gpu_field *color =
        &particles->layout.fields[colored ? particles->layout.color_field : GPU_FIELD_ID];
    gpu_column *colors = &particles->columns.at[color->column];
    rule.color_word = colored ? (int32_t)color->offset : -1;
    gpu_pass **pass = &litter->count[colors->format];
    *pass = *pass ? *pass : compile_count(particles, colors->format);

    gpu_array *arrays[GPU_MAX_PORTS] = {gpu_brood_counts(gpu, brood, parents.count),
                                        &litter->colors, &colors->front};
    gpu_array_reserve(gpu, &litter->colors, GPU_UINT, arrays[0]->length, 0);
    list_parents(parents, arrays + 3);
    gpu_bind_world(particles, &particles->neighbors.grid);
    gpu_block_bind(gpu, &litter->block, GPU_BLOCK_PARAMS, &rule, sizeof rule);
    gpu_pass_run(gpu, *pass, arrays, parents.count, NULL);
}

static gpu_pass *compile_make(const gpu_particles *children, bool spreads) {
    gpu_ports ports;
    text shader = {0};
    gpu_declare_brood(children, &ports, &shader);
    gpu_add_port(&ports, "colors", -1, GPU_IN, GPU_UINT);
    add_parent_ports(&ports);
    gpu_declare_birth(children, &ports, &shader);
    if (spreads) {
        text_add(&shader, "#define SILT_SPREADS\n");
    }
    if (gpu_color_fields(children)) {
        gpu_declare_setters(children, &shader, gpu_color_fields(children));
        text_add(&shader, "#define SILT_SET_COLOR set_%s\n",
                 children->layout.fields[children->layout.color_field].desc->name);
    }
    return gpu_pass_new_as(children->gpu, "spawn children", &ports, &shader, &litter_glsl,
                           (gpu_pass_form){.range = GPU_OVER_EXTENT});
}

void gpu_litter_make(gpu_litter *litter, gpu_parents parents, bool spreads, gpu_particles *children,
                     gpu_brood *brood, uint32_t first_id) {
    gpu_context *gpu = children->gpu;
    gpu_services services = gpu_birth_services(children);
    if (litter->made != gpu_awake_columns(&children->columns)) {
        litter->made = gpu_awake_columns(&children->columns);
        gpu_variants_free(gpu, &litter->make[0]);
        gpu_variants_free(gpu, &litter->make[1]);
    }
    gpu_pass **pass = &litter->make[spreads].of[services.features];
    *pass = *pass ? *pass : compile_make(children, spreads);

    gpu_array *arrays[GPU_MAX_PORTS];
    gpu_array **next = gpu_list_brood(brood, children, arrays);
    *next++ = &litter->colors;
    gpu_list_services(services, children, &children->neighbors, list_parents(parents, next));
    gpu_bind_world(children, &children->neighbors.grid);
    gpu_brood_make(brood, children, *pass, arrays, first_id);
}
