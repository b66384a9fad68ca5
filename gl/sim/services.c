#include "services.h"

#include "tally.h"

#include "shaders/kernel/air.glsl.h"
#include "shaders/kernel/contact.glsl.h"
#include "shaders/kernel/deforming.glsl.h"
#include "shaders/kernel/flight.glsl.h"
#include "shaders/kernel/forces.glsl.h"
#include "shaders/kernel/grid.glsl.h"
#include "shaders/kernel/inlets.glsl.h"
#include "shaders/kernel/list.glsl.h"
#include "shaders/kernel/peers.glsl.h"
#include "shaders/kernel/press.glsl.h"
#include "shaders/kernel/properties.glsl.h"
#include "shaders/kernel/random.glsl.h"
#include "shaders/kernel/runs.glsl.h"
#include "shaders/kernel/search.glsl.h"
#include "shaders/kernel/shapes.glsl.h"
#include "shaders/kernel/surfaces.glsl.h"
#include "shaders/kernel/sweep.glsl.h"
#include "shaders/kernel/transform.glsl.h"
#include "shaders/kernel/walk.glsl.h"
#include "shaders/kernel/walls.glsl.h"

enum { WALKS = GPU_USES_NEIGHBORS | GPU_USES_PEERS };

gpu_services gpu_services_for(const gpu_particles *particles, uint32_t uses) {
    uint32_t matter = (uses & GPU_USES_COLLIDERS
                           ? GPU_HAS_COLLIDERS | GPU_HAS_MESHES | GPU_HAS_GROWTH | GPU_HAS_DEFORMING
                           : 0U) |
                      (uses & GPU_USES_FLIGHT ? GPU_HAS_MEASURED : 0U) |
                      (uses & GPU_USES_FORCES ? GPU_HAS_FORCES : 0U) |
                      (uses & GPU_USES_INLETS ? GPU_HAS_INLETS : 0U);
    return (gpu_services){uses, particles->scenery.features & matter};
}

// Lists that last one step are worth making only for kernels that share them, as their notes say.
uint32_t gpu_neighbor_features(const gpu_neighbors *neighbors, uint32_t uses) {
    bool shares = neighbors->plan.layers && (uses & (GPU_TAKES_NOTES | GPU_USES_NOTES));
    return !(uses & GPU_USES_NEIGHBORS)       ? 0U
           : neighbors->grid.small_radius > 0 ? GPU_HAS_LARGE
           : gpu_keeps_lists(neighbors)       ? GPU_HAS_LISTS | GPU_HAS_STRAYS
           : shares                           ? GPU_HAS_LISTS
                                              : 0U;
}

static bool reads_table(gpu_services services) {
    return (services.features & (GPU_HAS_LARGE - 1)) || (services.uses & GPU_USES_EMITTERS);
}

static bool skips_colliders(gpu_services services) {
    return (services.features & (GPU_HAS_CULL | GPU_HAS_COLLIDERS)) == GPU_HAS_CULL;
}

// With no colliders, it has only to say that it has left no record.
static int reaction_arrays(gpu_services services) {
    return !(services.features & GPU_HAS_MEASURED) ? 0
           : skips_colliders(services)             ? 1
                                                   : GPU_REACTION_ARRAYS;
}

static void add_ports(gpu_services services, gpu_ports *ports) {
    if (services.uses & WALKS) {
        gpu_add_port(ports, "silt_cell_start", -1, GPU_IN, GPU_UINT);
    }
    if (services.uses & GPU_USES_ORDER) {
        gpu_add_port(ports, "silt_order", -1, GPU_IN, GPU_UINT);
    }
    if (services.uses & GPU_MOVES_PEERS) {
        gpu_add_port(ports, "silt_peer_shift", -1, GPU_OUT, GPU_VEC4);
        gpu_add_port(ports, "silt_peer_kick", -1, GPU_OUT, GPU_VEC4);
    }
    if (services.features & GPU_HAS_LARGE) {
        gpu_add_port(ports, "silt_large_spans", -1, GPU_IN, GPU_UVEC4);
    }
    if (services.features & GPU_HAS_LISTS) {
        gpu_add_port(ports, "silt_lists", -1, GPU_IN, GPU_LAYERED);
    }
    if (services.features & GPU_HAS_STRAYS) {
        gpu_add_port(ports, "silt_anchor", -1, GPU_IN, GPU_VEC4);
        gpu_add_port(ports, "silt_stray_start", -1, GPU_IN, GPU_UINT);
        gpu_add_port(ports, "silt_stray_order", -1, GPU_IN, GPU_UINT);
    }
    if (services.uses & (GPU_USES_TALLY | GPU_WRITES_TALLY)) {
        gpu_add_port(ports, "tally", -1, services.uses & GPU_WRITES_TALLY ? GPU_SHARED : GPU_IN,
                     GPU_UINT);
    }
    if (skips_colliders(services)) {
        gpu_add_port(ports, "silt_packed_ball", -1, GPU_OUT, GPU_UVEC2);
    } else if (services.features & GPU_HAS_CULL) {
        gpu_add_port(ports, "silt_near_colliders", -1, GPU_IN, GPU_UINT);
    }
    if (reads_table(services)) {
        gpu_add_port(ports, "silt_table", -1, GPU_IN, GPU_UVEC4);
    }
    if (services.features & GPU_HAS_MESHES) {
        gpu_add_port(ports, "silt_geometry", -1, GPU_IN, GPU_UVEC4);
    }
    for (int k = 0; k < reaction_arrays(services); k++) {
        gpu_add_port(ports, "silt_reaction", k, GPU_OUT, GPU_VEC4);
    }
}

gpu_array **gpu_list_services(gpu_services services, gpu_particles *particles,
                              gpu_neighbors *searched, gpu_array **arrays) {
    if (services.uses & WALKS) {
        *arrays++ = &searched->cell_start;
    }
    if (services.uses & GPU_USES_ORDER) {
        *arrays++ = &searched->order;
    }
    for (int k = 0; k < 2 && (services.uses & GPU_MOVES_PEERS); k++) {
        gpu_array_reserve(particles->gpu, &particles->workspace.peer_moves[k], GPU_VEC4,
                          particles->sets.peer.particles->columns.capacity, 0);
        *arrays++ = &particles->workspace.peer_moves[k];
    }
    if (services.features & GPU_HAS_LARGE) {
        *arrays++ = &searched->large_spans;
    }
    if (services.features & GPU_HAS_LISTS) {
        *arrays++ = &searched->lists;
    }
    if (services.features & GPU_HAS_STRAYS) {
        *arrays++ = &searched->anchors;
        *arrays++ = &searched->stray_start;
        *arrays++ = &searched->stray_order;
    }
    if (services.uses & (GPU_USES_TALLY | GPU_WRITES_TALLY)) {
        *arrays++ = gpu_tally_prepare(particles, !(services.uses & GPU_USES_TALLY));
    }
    if (skips_colliders(services)) {
        *arrays++ = gpu_spare_pairs(particles->gpu, &particles->columns);
    } else if (services.features & GPU_HAS_CULL) {
        *arrays++ = gpu_spare_words(particles->gpu, &particles->columns);
    }
    if (reads_table(services)) {
        *arrays++ = &particles->scenery.table;
    }
    if (services.features & GPU_HAS_MESHES) {
        *arrays++ = &particles->globals->geometry;
    }
    for (int k = 0; k < reaction_arrays(services); k++) {
        gpu_array_reserve(particles->gpu, &particles->workspace.reactions[k], GPU_VEC4,
                          gpu_max(particles->columns.capacity, particles->workspace.reacting), 0);
        *arrays++ = &particles->workspace.reactions[k];
    }
    return arrays;
}

void gpu_declare_services(gpu_services services, gpu_ports *ports, text *shader) {
    static const char *const features[] = {"COLLIDERS", "MESHES", "MEASURED", "FORCES",
                                           "INLETS",    "GROWTH", "LARGE",    "CULL",
                                           "LISTS",     "STRAYS", "DEFORMING"};
    static const struct {
        const silt_source *source;
        uint32_t uses; // any of these brings it in
    } files[] = {
        {&grid_glsl, WALKS},
        {&walk_glsl, WALKS},
        {&peers_glsl, GPU_USES_PEERS | GPU_MOVES_PEERS},
        {&runs_glsl, GPU_USES_NEIGHBORS},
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
        {&air_glsl, GPU_USES_AIR},
    };
    add_ports(services, ports);
    for (size_t bit = 0; bit < SILT_COUNT(features); bit++) {
        if (services.features >> bit & 1) {
            text_add(shader, "#define SILT_HAS_%s\n", features[bit]);
        }
    }
    if (skips_colliders(services)) {
        text_add(shader, "#define SILT_SKIPS_COLLIDERS\n#undef SILT_HAS_MEASURED\n%s",
                 reaction_arrays(services) ? "#define SILT_LEAVES_NO_REACTION\n" : "");
    }
    if (reads_table(services)) {
        text_add(shader, "#define SILT_HAS_TABLE\n");
    }
    static const struct {
        uint32_t use;
        const char *name;
    } macros[] = {{GPU_USES_ORDER, "USES_ORDER"},
                  {GPU_USES_PEERS, "USES_PEERS"},
                  {GPU_MOVES_PEERS, "MOVES_PEERS"}};
    for (size_t i = 0; i < SILT_COUNT(macros); i++) {
        if (services.uses & macros[i].use) {
            text_add(shader, "#define SILT_%s\n", macros[i].name);
        }
    }
    gpu_include(shader, &random_glsl);
    gpu_include(shader, &walls_glsl);
    for (size_t i = 0; i < SILT_COUNT(files); i++) {
        if (services.uses & files[i].uses) {
            gpu_include(shader, files[i].source);
        }
        if (files[i].source == &shapes_glsl && (services.features & GPU_HAS_DEFORMING)) {
            gpu_include(shader, &deforming_glsl);
        }
    }
    if (services.uses & GPU_USES_NEIGHBORS) {
        gpu_include(shader, services.features & GPU_HAS_LISTS ? &list_glsl : &search_glsl);
    }
}

void gpu_variants_free(gpu_context *gpu, gpu_variants *variants) {
    for (size_t i = 0; i < GPU_FEATURE_SETS; i++) {
        gpu_pass_delete(gpu, &variants->of[i]);
    }
}
