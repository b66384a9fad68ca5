#include "services.h"

#include "tally.h"

#include "shaders/kernel/contact.glsl.h"
#include "shaders/kernel/flight.glsl.h"
#include "shaders/kernel/forces.glsl.h"
#include "shaders/kernel/grid.glsl.h"
#include "shaders/kernel/inlets.glsl.h"
#include "shaders/kernel/neighbors.glsl.h"
#include "shaders/kernel/press.glsl.h"
#include "shaders/kernel/properties.glsl.h"
#include "shaders/kernel/random.glsl.h"
#include "shaders/kernel/shapes.glsl.h"
#include "shaders/kernel/surfaces.glsl.h"
#include "shaders/kernel/sweep.glsl.h"
#include "shaders/kernel/transform.glsl.h"
#include "shaders/kernel/walls.glsl.h"

gpu_services gpu_services_for(const gpu_particles *particles, uint32_t uses) {
    uint32_t matter = (uses & GPU_USES_COLLIDERS ? GPU_HAS_COLLIDERS | GPU_HAS_MESHES : 0U) |
                      (uses & GPU_USES_FLIGHT ? GPU_HAS_MEASURED : 0U) |
                      (uses & GPU_USES_FORCES ? GPU_HAS_FORCES : 0U) |
                      (uses & GPU_USES_INLETS ? GPU_HAS_INLETS : 0U);
    gpu_services services = {uses, particles->scenery.features & matter};
    services.features |= (uses & GPU_USES_NEIGHBORS) && particles->neighbors.grid.small_radius > 0
                             ? GPU_HAS_LARGE
                             : 0U;
    return services;
}

static bool reads_table(gpu_services services) {
    return (services.features & ~(uint32_t)GPU_HAS_LARGE) || (services.uses & GPU_USES_EMITTERS);
}

static bool has_notes(gpu_services services) {
    return services.uses & (GPU_TAKES_NOTES | GPU_USES_NOTES);
}

static void add_ports(gpu_services services, gpu_ports *ports) {
    if (services.uses & GPU_USES_NEIGHBORS) {
        gpu_add_port(ports, "silt_cell_start", -1, GPU_IN, GPU_UINT);
    }
    for (int k = 0; k < GPU_NOTE_ARRAYS && has_notes(services); k++) {
        gpu_add_port(ports, "silt_notes", k, services.uses & GPU_TAKES_NOTES ? GPU_OUT : GPU_IN,
                     GPU_UVEC4);
    }
    if (services.uses & (GPU_USES_TALLY | GPU_WRITES_TALLY)) {
        gpu_add_port(ports, "tally", -1, services.uses & GPU_WRITES_TALLY ? GPU_SHARED : GPU_IN,
                     GPU_UINT);
    }
    if (services.features & GPU_HAS_THREAD_ORDER) {
        gpu_add_port(ports, "silt_thread_order", -1, GPU_IN, GPU_UINT);
    }
    if (reads_table(services)) {
        gpu_add_port(ports, "silt_table", -1, GPU_IN, GPU_UVEC4);
    }
    if (services.features & GPU_HAS_MESHES) {
        gpu_add_port(ports, "silt_geometry", -1, GPU_IN, GPU_UVEC4);
    }
    for (int k = 0; k < GPU_REACTION_ARRAYS && (services.features & GPU_HAS_MEASURED); k++) {
        gpu_add_port(ports, "silt_reaction", k, GPU_OUT, GPU_VEC4);
    }
}

void gpu_list_services(gpu_services services, gpu_particles *particles, gpu_neighbors *searched,
                       gpu_array **arrays) {
    if (services.uses & GPU_USES_NEIGHBORS) {
        *arrays++ = &searched->cell_start;
    }
    for (int k = 0; k < GPU_NOTE_ARRAYS && has_notes(services); k++) {
        gpu_array_reserve(particles->gpu, &particles->neighbors.notes[k], GPU_UVEC4,
                          particles->columns.capacity, 0);
        *arrays++ = &particles->neighbors.notes[k];
    }
    if (services.uses & (GPU_USES_TALLY | GPU_WRITES_TALLY)) {
        *arrays++ = gpu_tally_prepare(particles, !(services.uses & GPU_USES_TALLY));
    }
    if (services.features & GPU_HAS_THREAD_ORDER) {
        *arrays++ = &particles->workspace.thread_order;
    }
    if (reads_table(services)) {
        *arrays++ = &particles->scenery.table;
    }
    if (services.features & GPU_HAS_MESHES) {
        *arrays++ = &particles->globals->geometry;
    }
    for (int k = 0; k < GPU_REACTION_ARRAYS && (services.features & GPU_HAS_MEASURED); k++) {
        gpu_array_reserve(particles->gpu, &particles->workspace.reactions[k], GPU_VEC4,
                          gpu_max(particles->columns.capacity, particles->workspace.reacting), 0);
        *arrays++ = &particles->workspace.reactions[k];
    }
}

void gpu_declare_services(gpu_services services, gpu_ports *ports, text *shader) {
    static const char *const features[] = {"COLLIDERS", "MESHES", "MEASURED",    "FORCES",
                                           "INLETS",    "LARGE",  "THREAD_ORDER"};
    static const struct {
        const silt_source *source;
        uint32_t uses; // any of these brings it in
    } files[] = {
        {&grid_glsl, GPU_USES_NEIGHBORS},
        {&neighbors_glsl, GPU_USES_NEIGHBORS},
        {&transform_glsl, GPU_USES_COLLIDERS | GPU_USES_FORCES},
        {&shapes_glsl, GPU_USES_COLLIDERS},
        {&sweep_glsl, GPU_USES_COLLIDERS},
        {&contact_glsl, GPU_USES_COLLIDERS},
        {&surfaces_glsl, GPU_USES_COLLIDERS},
        {&properties_glsl, GPU_USES_PROPERTIES},
        {&inlets_glsl, GPU_USES_INLETS},
        {&press_glsl, GPU_USES_FLIGHT},
        {&flight_glsl, GPU_USES_FLIGHT},
        {&forces_glsl, GPU_USES_FORCES},
    };
    add_ports(services, ports);
    for (size_t bit = 0; bit < SILT_COUNT(features); bit++) {
        if (services.features >> bit & 1) {
            text_add(shader, "#define SILT_HAS_%s\n", features[bit]);
        }
    }
    if (reads_table(services)) {
        text_add(shader, "#define SILT_HAS_TABLE\n");
    }
    if (has_notes(services)) {
        text_add(shader, "#define SILT_%s_NOTES\n",
                 services.uses & GPU_TAKES_NOTES ? "TAKES" : "USES");
    }
    gpu_include(shader, &random_glsl);
    gpu_include(shader, &walls_glsl);
    for (size_t i = 0; i < SILT_COUNT(files); i++) {
        if (services.uses & files[i].uses) {
            gpu_include(shader, files[i].source);
        }
    }
}

void gpu_variants_free(gpu_context *gpu, gpu_variants *variants) {
    for (size_t i = 0; i < GPU_FEATURE_SETS; i++) {
        gpu_pass_delete(gpu, &variants->of[i]);
    }
}
