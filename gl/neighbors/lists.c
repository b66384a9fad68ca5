#include "lists.h"

#include "gl/sim/accessors.h"
#include "gl/sim/services.h"

#include "shaders/sim/large_spans.glsl.h"
#include "shaders/sim/list_neighbors.glsl.h"

#define PLACES_IN "silt_column0", GPU_IN, GPU_VEC4

static const gpu_services of_grid = {GPU_USES_NEIGHBORS, 0};
static const gpu_services of_strays = {GPU_USES_NEIGHBORS, GPU_HAS_STRAYS};

void gpu_lister_free(gpu_context *gpu, gpu_lister *lister) {
    for (size_t kind = 0; kind < 4; kind++) {
        for (size_t layers = 0; layers <= GPU_MOST_LIST_LAYERS; layers++) {
            gpu_pass_delete(gpu, &lister->listing[kind / 2][kind % 2][layers]);
        }
    }
    gpu_pass_delete(gpu, &lister->find_spans);
    gpu_pass_delete(gpu, &lister->link_spans);
    gpu_array_free(gpu, &lister->spans);
    gpu_strays_free(gpu, &lister->strays);
    gpu_array_free(gpu, &lister->disturbed);
    gpu_array_free(gpu, &lister->disturbed_at);
    *lister = (gpu_lister){0};
}

void gpu_sort_or_keep(gpu_lister *lister, gpu_sort *sort, gpu_particles *particles) {
    gpu_neighbors *neighbors = &particles->neighbors;
    if (particles->layout.in_place) {
        gpu_sort_in_place(sort, particles, neighbors);
        particles->columns.expired = particles->columns.scratch;
        return;
    }
    if (neighbors->anchored && lister->age < neighbors->plan.lifetime) {
        lister->age++;
        neighbors->sorted = true;
        neighbors->noted = false;
        particles->columns.expired = particles->columns.scratch;
        return;
    }
    gpu_sort_run(sort, particles);
    lister->age = 1;
    lister->is_whole = false;
    if (gpu_keeps_lists(neighbors)) {
        gpu_drop_anchors(&lister->strays, particles);
        lister->marked = particles->columns.placement;
    }
}

// Compute writes a layer where it lies. A fragment shader has an output for each.
static void declare_layers(const gpu_context *gpu, uint32_t layers, gpu_ports *ports,
                           text *shader) {
    text_add(shader, "#define SILT_LAYERS %u\n", layers);
    text_add(shader, "void silt_store_layer(int layer, int i, uvec4 runs) {\n");
    if (gpu_computes(gpu)) {
        gpu_add_port(ports, "lists", -1, GPU_SHARED, GPU_LAYERED);
        text_add(shader, "    lists[layer * world.silt_list_stride + i] = runs;\n");
    }
    for (uint32_t k = 0; k < layers && !gpu_computes(gpu); k++) {
        gpu_add_port(ports, "layer", (int)k, GPU_OUT, GPU_LAYERED);
        text_add(shader, "    if (layer == %u) { layer%u = runs; }\n", k, k);
    }
    text_add(shader, "}\n");
}

static gpu_pass *compile_listing(gpu_particles *particles, bool mends, uint32_t layers) {
    static const gpu_ports over_all = {{{PLACES_IN}, {"fetched_place", GPU_IN, GPU_VEC4}}};
    static const gpu_ports over_some = {{{GPU_EXTENTS_IN},
                                         {"to_mend", GPU_IN, GPU_UINT},
                                         {"disturbed_extent", GPU_SHARED, GPU_UVEC4},
                                         {"disturbed", GPU_SHARED, GPU_UINT},
                                         {"disturbed_at", GPU_SHARED, GPU_UINT},
                                         {PLACES_IN}}};
    gpu_context *gpu = particles->gpu;
    bool chooses = mends && gpu_computes(gpu);
    gpu_ports ports = chooses ? over_some : mends ? (gpu_ports){{{PLACES_IN}}} : over_all;
    text shader = {0};
    text_add(&shader, "#define SILT_SLOPED %s\n",
             particles->neighbors.grid.reach_slope > 0 ? "true" : "false");
    if (mends) {
        text_add(&shader, "#define SILT_CANDIDATE silt_anchor\n"
                          "#define SILT_COUNTS(anchor) !silt_is_stray(anchor)\n");
    } else {
        text_add(&shader, "#define SILT_OTHER_CANDIDATE fetched_place\n");
    }
    gpu_declare_world(particles->globals, &shader);
    gpu_declare_services(mends ? of_strays : of_grid, &ports, &shader);
    gpu_declare_append(gpu, &shader);
    declare_layers(gpu, layers, &ports, &shader);
    return gpu_pass_new_as(gpu, mends ? "mend lists" : "list neighbors", &ports, &shader,
                           &list_neighbors_glsl,
                           (gpu_pass_form){chooses ? GPU_OVER_EXTENT : GPU_OVER_COUNT,
                                           GPU_EXTENT_GROUP, .fetched = mends ? 0 : 1U << 1});
}

// `arrays` has the first `given` of the ports' arrays.
static void run_listing(gpu_lister *lister, gpu_particles *particles, bool mends,
                        gpu_array **arrays, size_t given, uint32_t count, const uint32_t *args) {
    gpu_neighbors *neighbors = &particles->neighbors;
    uint32_t layers = gpu_min(neighbors->plan.layers, neighbors->lists.layers);
    gpu_pass **pass = &lister->listing[mends][neighbors->grid.reach_slope > 0][layers];
    *pass = *pass || !gpu_ok(particles->gpu) ? *pass : compile_listing(particles, mends, layers);
    gpu_array **next =
        gpu_list_services(mends ? of_strays : of_grid, particles, neighbors, arrays + given);
    for (uint32_t k = 0; k < layers; k++) {
        next[k] = &neighbors->lists;
    }
    gpu_pass_run(particles->gpu, *pass, arrays, count, args);
}

static void mend_lists(gpu_lister *lister, gpu_particles *particles) {
    gpu_context *gpu = particles->gpu;
    gpu_strays *strays = &lister->strays;
    gpu_columns *columns = &particles->columns;
    if (!gpu_computes(gpu)) {
        run_listing(lister, particles, true, (gpu_array *[GPU_MAX_PORTS]){&columns->at[0].front}, 1,
                    columns->slots, NULL);
        return;
    }
    gpu_array_reserve(gpu, &lister->disturbed, GPU_UINT, columns->capacity, 0);
    gpu_array_reserve_zeros(gpu, &lister->disturbed_at, GPU_UINT, columns->capacity);
    gpu_array *arrays[GPU_MAX_PORTS] = {
        &strays->extent,           &particles->neighbors.stray_order,
        &strays->disturbed_extent, &lister->disturbed,
        &lister->disturbed_at,     &columns->at[0].front};
    run_listing(lister, particles, true, arrays, 6, columns->slots,
                (const uint32_t[4]){true, ++lister->serial, strays->turn});
    // The second run disturbs no one, so what it could write to is of no account.
    arrays[0] = &strays->disturbed_extent;
    arrays[1] = &lister->disturbed;
    arrays[2] = &strays->extent;
    arrays[3] = &strays->placed;
    run_listing(lister, particles, true, arrays, 6, columns->slots, (const uint32_t[4]){false});
}

static void list_neighbors(gpu_lister *lister, gpu_particles *particles) {
    gpu_context *gpu = particles->gpu;
    gpu_neighbors *neighbors = &particles->neighbors;
    gpu_columns *columns = &particles->columns;
    // Arrays may have grown past what the plan allowed for. Shorter lists are only slower.
    uint32_t layers = gpu_min(neighbors->plan.layers, gpu_most_layers(gpu, columns->capacity));
    bool is_new = gpu_array_reserve_layers(gpu, &neighbors->lists, columns->capacity, layers);
    bool keeps = gpu_keeps_lists(neighbors);
    gpu_bind_world(particles, &neighbors->grid);
    if (is_new || !keeps || !lister->is_whole) {
        gpu_array *places = keeps ? &neighbors->anchors : &columns->at[0].front;
        run_listing(lister, particles, false, (gpu_array *[GPU_MAX_PORTS]){places, places}, 2,
                    columns->slots, NULL);
    }
    lister->is_whole = true;
    if (keeps && neighbors->has_strays) {
        mend_lists(lister, particles);
    }
}

static gpu_pass *compile_spans(gpu_particles *particles, const char *step, gpu_ports ports) {
    char name[32];
    snprintf(name, sizeof name, "%s large spans", step);
    text shader = {0};
    text_add(&shader, "#define SILT_STEP_%s\n", step);
    gpu_declare_world(particles->globals, &shader);
    gpu_declare_services(of_grid, &ports, &shader);
    return gpu_pass_new(particles->gpu, name, &ports, &shader, &large_spans_glsl);
}

static void find_large_spans(gpu_lister *lister, gpu_particles *particles) {
    gpu_context *gpu = particles->gpu;
    gpu_neighbors *neighbors = &particles->neighbors;
    if (!lister->link_spans) {
        gpu_pass_delete(gpu, &lister->find_spans);
        lister->find_spans = compile_spans(
            particles, "find", (gpu_ports){{{PLACES_IN}, {"spans", GPU_OUT, GPU_UVEC4}}});
        lister->link_spans = compile_spans(
            particles, "link",
            (gpu_ports){{{PLACES_IN}, {"spans", GPU_IN, GPU_UVEC4}, {"link", GPU_OUT, GPU_UVEC4}}});
    }
    uint32_t rows = gpu_large_rows(&neighbors->grid, particles->globals->domain.dimensions);
    uint32_t room = neighbors->grid.large_room;
    uint32_t used = rows * gpu_min(room, particles->columns.slots);
    gpu_array_reserve(gpu, &lister->spans, GPU_UVEC4, rows * room, 0);
    gpu_array_reserve(gpu, &neighbors->large_spans, GPU_UVEC4, 2 * rows * room, 0);
    gpu_bind_world(particles, &neighbors->grid);
    gpu_pass_run(
        gpu, lister->find_spans,
        (gpu_array *[]){&particles->columns.at[0].front, &lister->spans, &neighbors->cell_start},
        used, NULL);
    gpu_pass_run(gpu, lister->link_spans,
                 (gpu_array *[]){&particles->columns.at[0].front, &lister->spans,
                                 &neighbors->large_spans, &neighbors->cell_start},
                 2 * used, NULL);
}

// Returns whether what was made at the placement `*when` is out of date, and takes it to be made
// now.
static bool is_due(uint64_t *when, const gpu_particles *particles) {
    bool due = *when != particles->columns.placement;
    *when = particles->columns.placement;
    return due;
}

void gpu_prepare_neighbors(gpu_lister *lister, gpu_particles *particles, uint32_t uses) {
    uint32_t features = gpu_neighbor_features(&particles->neighbors, uses);
    if (!particles->neighbors.sorted || particles->columns.slots == 0) {
        return;
    }
    if ((features & GPU_HAS_LARGE) && is_due(&lister->spanned, particles)) {
        find_large_spans(lister, particles);
    }
    if ((features & GPU_HAS_STRAYS) && is_due(&lister->marked, particles)) {
        gpu_sort_strays(&lister->strays, particles);
    }
    if ((features & GPU_HAS_LISTS) && is_due(&lister->listed, particles)) {
        list_neighbors(lister, particles);
    }
}
