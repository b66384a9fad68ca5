#include "lattice_build.h"

#include "gl/sim/set_access.h"

#include <math.h>
#include <stddef.h>

#include "shaders/sets/build_lattice.glsl.h"

enum { STAMP_PAGES, STAMP_BLOCKS, MARK, MARK_COARSE, COUNT, LINK, KEY };

// Moving the particles into order is the dearest part of a build. Until they may have crossed this
// many cells, they are read nearly as fast through a sorted list of their slots.
static const double most_disorder = 1;

#define PLACE_IN "place", GPU_IN, GPU_VEC4
#define PAGES_IN "silt_page_marks", GPU_IN, GPU_UVEC2
#define BLOCKS_IN "silt_block_marks", GPU_IN, GPU_UVEC2
#define COARSE_IN "coarse_marks", GPU_IN, GPU_UVEC2

static const gpu_sort_step steps[GPU_LATTICE_STEPS] = {
    [STAMP_PAGES] = {"stamp_pages", {{{PLACE_IN}}}, GPU_OVER_POINTS},
    [STAMP_BLOCKS] = {"stamp_blocks", {{{PLACE_IN}, {PAGES_IN}}}, GPU_OVER_POINTS},
    [MARK] = {"mark",
              {{{"stamps", GPU_IN, GPU_UINT}, {"result", GPU_OUT, GPU_UVEC2}}},
              GPU_OVER_COUNT},
    [MARK_COARSE] = {"mark_coarse",
                     {{{PAGES_IN}, {BLOCKS_IN}, {"result", GPU_OUT, GPU_UVEC2}}},
                     GPU_OVER_COUNT},
    [COUNT] = {"count",
               {{{"before", GPU_IN, GPU_UVEC4},
                 {PAGES_IN},
                 {BLOCKS_IN},
                 {COARSE_IN},
                 {"result", GPU_OUT, GPU_UVEC4}}},
               GPU_OVER_COUNT},
    [LINK] =
        {"link",
         {{{GPU_EXTENTS_IN}, {PAGES_IN}, {BLOCKS_IN}, {COARSE_IN}, {"result", GPU_OUT, GPU_UINT}}},
         GPU_OVER_EXTENT},
    [KEY] = {"key",
             {{{PLACE_IN}, {PAGES_IN}, {BLOCKS_IN}, {"result", GPU_OUT, GPU_UINT}}},
             GPU_OVER_COUNT},
};

static gpu_pass *compile(const gpu_particles *particles, int step) {
    gpu_context *gpu = particles->gpu;
    gpu_ports ports = steps[step].ports;
    gpu_pass_form form = {.range = steps[step].range};
    text shader = {0};
    text_add(&shader, "#define SILT_STEP_%s\n", steps[step].name);
    if (form.range == GPU_OVER_POINTS) {
        text_add(&shader, "#define SILT_STAMPS\n");
        gpu_add_port(&ports, "stamps", -1, gpu_computes(gpu) ? GPU_SHARED : GPU_OUT, GPU_UINT);
        form.range = gpu_computes(gpu) ? GPU_OVER_COUNT : GPU_OVER_POINTS;
    }
    if (step != STAMP_PAGES && step != MARK) {
        text_add(&shader, "#define SILT_FINDS_NODES\n");
    }
    gpu_declare_world(particles->globals, &shader);
    gpu_declare_bits(&shader);
    gpu_declare_lattice(&shader);
    char name[32];
    snprintf(name, sizeof name, "lattice %s", steps[step].name);
    return gpu_pass_new_as(gpu, name, &ports, &shader, &build_lattice_glsl, form);
}

static void run(gpu_lattice *lattice, const gpu_particles *particles, int step, uint32_t count,
                const uint32_t *args, gpu_array *const *arrays) {
    if (!lattice->steps[step] && gpu_ok(particles->gpu)) {
        lattice->steps[step] = compile(particles, step);
    }
    gpu_pass_run(particles->gpu, lattice->steps[step], arrays, count, args);
}

void gpu_lattice_plan(gpu_lattice *lattice, const gpu_particles *particles, const char *name,
                      const silt_plan *plan, double speed) {
    gpu_context *gpu = particles->gpu;
    const silt_world_desc *world = &particles->globals->domain;
    gpu_lattice_layout layout;
    int most = SILT_MAX_LEVELS(world->dimensions);
    if (!(plan->spacing > 0 && isfinite(plan->spacing)) || plan->levels < 1 ||
        plan->levels > most) {
        sticky_fail(
            gpu->errors, SILT_ERROR_SOLVER,
            "group '%s' planned a lattice of %d levels with cells of %g m; it needs 1 to %d "
            "levels and a positive spacing",
            name, plan->levels, plan->spacing, most);
    } else if (!gpu_lattice_lay_out(&layout, gpu, world, plan->spacing, (uint32_t)plan->levels)) {
        sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                    "the domain is too large for the lattice of group '%s', whose cells are %g m "
                    "wide: make the domain smaller, or the radius larger",
                    name, plan->spacing);
    } else if (memcmp((char *)&layout, (char *)&lattice->layout,
                      offsetof(gpu_lattice_layout, block_room)) != 0) {
        lattice->layout = layout;
        gpu_lattice_forget(lattice);
    }
    lattice->speed = speed;
    lattice->disorder = most_disorder; // so that a checkpoint need not hold it
}

// A level's arrays are made again, as they are written, if its room has changed.
static void make_room(gpu_lattice *lattice, gpu_particles *particles) {
    gpu_context *gpu = particles->gpu;
    gpu_lattice_make_room(&lattice->layout, gpu, &particles->globals->domain, &lattice->needs);
    for (uint32_t level = 0; level < GPU_MAX_LEVELS; level++) {
        gpu_columns *columns = &particles->sets.lattice->levels[level];
        uint32_t nodes = GPU_BLOCK_NODES * lattice->layout.block_room[level];
        if (columns->capacity != nodes) {
            gpu_columns_free(gpu, columns);
            columns->capacity = nodes;
        }
    }
}

// Leaves a bit set in the selection for each of `count` places that a particle needs.
static void mark_needed(gpu_lattice *lattice, gpu_particles *particles, int step, gpu_array *stamps,
                        gpu_selection *selection, uint32_t count) {
    gpu_context *gpu = particles->gpu;
    const silt_world_desc *world = &particles->globals->domain;
    uint32_t points = particles->columns.slots;
    for (int axis = 0; axis < world->dimensions && !gpu_computes(gpu); axis++) {
        points *= world->walls[axis] == SILT_WALL_PERIODIC ? 3 : 2;
    }
    const uint32_t args[4] = {count, 0, 0, lattice->builds};
    gpu_array *place = &particles->columns.at[0].front;
    gpu_array_reserve_zeros(gpu, stamps, GPU_UINT, count);
    run(lattice, particles, step, points, args,
        (gpu_array *[]){place, step == STAMP_PAGES ? stamps : &particles->sets.map.pages.marks,
                        stamps});
    run(lattice, particles, MARK, gpu_selection_begin(gpu, selection, count), args,
        (gpu_array *[]){stamps, &selection->marks});
    gpu_selection_end(gpu, selection, count);
}

static void count_blocks(gpu_lattice *lattice, gpu_particles *particles, bool is_trial) {
    gpu_context *gpu = particles->gpu;
    gpu_node_map *map = &particles->sets.map;
    const gpu_lattice_layout *layout = &lattice->layout;
    int dimensions = particles->globals->domain.dimensions;
    gpu_block_bind(gpu, &map->uniforms, GPU_BLOCK_LATTICE, layout, sizeof *layout);
    lattice->builds++;

    gpu_selection_begin(gpu, &map->pages, 0);
    if (layout->sparse_pages) {
        mark_needed(lattice, particles, STAMP_PAGES, &lattice->page_stamps, &map->pages,
                    gpu_pages_in_domain(layout));
    }
    uint32_t bits = layout->page_room << (uint32_t)dimensions * layout->page_shift;
    mark_needed(lattice, particles, STAMP_BLOCKS, &lattice->block_stamps, &map->finest, bits);

    uint32_t coarse_bits = 0;
    for (uint32_t level = 1; level < layout->levels; level++) {
        coarse_bits += bits >> (uint32_t)dimensions * level;
    }
    uint32_t words = gpu_selection_begin(gpu, &lattice->coarse, coarse_bits);
    if (coarse_bits) {
        run(lattice, particles, MARK_COARSE, words, NULL,
            (gpu_array *[]){&map->pages.marks, &map->finest.marks, &lattice->coarse.marks});
        gpu_selection_end(gpu, &lattice->coarse, coarse_bits);
    }

    if (lattice->old_extents.length == 0) {
        gpu_array_free(gpu, &map->extents);
        gpu_array_reserve_zeros(gpu, &map->extents, GPU_UVEC4, GPU_EXTENTS);
        gpu_array_reserve(gpu, &lattice->old_extents, GPU_UVEC4, GPU_EXTENTS, 0);
    }
    gpu_array_swap(&map->extents, &lattice->old_extents);
    run(lattice, particles, COUNT, GPU_EXTENTS,
        (const uint32_t[4]){is_trial, gpu_tiling_for(gpu, dimensions).threads, GPU_EXTENT_GROUP},
        (gpu_array *[]){&lattice->old_extents, &map->pages.marks, &map->finest.marks,
                        &lattice->coarse.marks, &map->extents});
    lattice->unsent = true;
}

void gpu_lattice_send(gpu_lattice *lattice, gpu_particles *particles) {
    if (lattice->unsent) {
        gpu_download_begin(particles->gpu, &lattice->download, &particles->sets.map.extents,
                           GPU_EXTENTS);
        lattice->unsent = false;
        lattice->unread = true;
    }
}

void gpu_lattice_collect(gpu_lattice *lattice, gpu_particles *particles, const char *name) {
    gpu_context *gpu = particles->gpu;
    if (!lattice->unread) {
        return;
    }
    uint32_t extents[GPU_EXTENTS][4] = {0};
    gpu_download_end(gpu, &lattice->download, extents);
    lattice->needs = (gpu_lattice_needs){.pages = extents[GPU_PAGE_COUNT][1]};
    for (uint32_t level = 0; level < GPU_MAX_LEVELS; level++) {
        lattice->needs.blocks[level] = extents[GPU_LEVEL_COUNTS + level][1];
    }
    lattice->unread = false;
    lattice->counted = gpu_ok(gpu);
    if (extents[GPU_PAGE_COUNT][0]) {
        gpu_array_free(gpu, &lattice->old_extents); // which clears the note
        sticky_fail(gpu->errors, SILT_ERROR_UNSTABLE,
                    "group '%s' outgrew its lattice in frame %u, by spreading far faster than it "
                    "moved as the frame began; shorter frames would let the lattice keep up",
                    name, particles->globals->frames);
    }
}

// Counts, and makes more room, until there is enough.
static void count_for_certain(gpu_lattice *lattice, gpu_particles *particles, const char *name) {
    const silt_world_desc *world = &particles->globals->domain;
    while (gpu_ok(particles->gpu)) {
        count_blocks(lattice, particles, true);
        gpu_lattice_send(lattice, particles);
        gpu_lattice_collect(lattice, particles, name);
        if (gpu_lattice_has_room(&lattice->layout, world, &lattice->needs, INFINITY)) {
            return;
        }
        gpu_lattice_layout before = lattice->layout;
        make_room(lattice, particles);
        if (before.page_room == lattice->layout.page_room &&
            memcmp(before.block_room, lattice->layout.block_room, sizeof before.block_room) == 0) {
            sticky_fail(particles->gpu->errors, SILT_ERROR_LIMIT,
                        "group '%s' is spread over %u blocks and %u pages of its lattice, and this "
                        "device has room for %u and %u",
                        name, lattice->needs.blocks[0], lattice->needs.pages, before.block_room[0],
                        before.page_room);
        }
    }
}

static void link_blocks(gpu_lattice *lattice, gpu_particles *particles) {
    gpu_node_map *map = &particles->sets.map;
    uint32_t words = 0;
    for (uint32_t level = 0; level < lattice->layout.levels; level++) {
        words += GPU_ROW_WORDS * lattice->layout.block_room[level];
    }
    gpu_array_reserve(particles->gpu, &map->blocks, GPU_UINT, words, 0);
    run(lattice, particles, LINK, words, (const uint32_t[4]){0, 0, GPU_ROWS},
        (gpu_array *[]){&map->extents, &map->pages.marks, &map->finest.marks,
                        &lattice->coarse.marks, &map->blocks});
}

static void sort_by_node(gpu_lattice *lattice, gpu_particles *particles) {
    gpu_node_map *map = &particles->sets.map;
    gpu_columns *columns = &particles->columns;
    gpu_array_reserve(particles->gpu, &map->slots, GPU_UINT, columns->capacity, 0);
    run(lattice, particles, KEY, columns->slots, NULL,
        (gpu_array *[]){&columns->at[0].front, &map->pages.marks, &map->finest.marks, &map->slots});

    gpu_neighbors cells = {.grid.size = GPU_BLOCK_NODES * lattice->layout.block_room[0],
                           .cell_start = map->cell_start};
    gpu_bind_world(particles, &cells.grid);
    gpu_sortable set = {particles->gpu, particles->globals, columns, &cells, &map->slots};
    if (lattice->layout.in_place) {
        gpu_sort_indices(&lattice->sort, &set, &map->slots);
    } else {
        gpu_sort_columns(&lattice->sort, &set);
    }
    map->cell_start = cells.cell_start;
    columns->expired = columns->scratch;
    gpu_forget_order(&particles->neighbors);
}

void gpu_lattice_build(gpu_lattice *lattice, gpu_particles *particles, const char *name) {
    const gpu_globals *globals = particles->globals;
    gpu_lattice_needs *needs = &lattice->needs;
    uint32_t slots = particles->columns.slots;
    gpu_sets_expire(&particles->sets);
    if (slots == 0) {
        return;
    }
    const float *scale = lattice->layout.scale;
    double travel = lattice->speed * globals->dt * fmaxf(fmaxf(scale[0], scale[1]), scale[2]);
    needs->travel += travel;
    lattice->disorder += travel;
    lattice->layout.in_place = gpu_computes(particles->gpu) && lattice->disorder < most_disorder;
    lattice->disorder = lattice->layout.in_place ? lattice->disorder : 0;
    needs->births += slots > lattice->slots ? slots - lattice->slots : 0;

    make_room(lattice, particles);
    gpu_bind_world(particles, &particles->neighbors.grid);
    if (lattice->counted &&
        gpu_lattice_has_room(&lattice->layout, &globals->domain, needs, slots)) {
        count_blocks(lattice, particles, false);
    } else {
        count_for_certain(lattice, particles, name);
    }
    link_blocks(lattice, particles);
    sort_by_node(lattice, particles);
    lattice->slots = particles->columns.slots;
    lattice->placement = particles->columns.placement;
    particles->sets.map.levels = gpu_ok(particles->gpu) ? lattice->layout.levels : 0;
}

void gpu_lattice_forget(gpu_lattice *lattice) {
    lattice->counted = lattice->unsent = lattice->unread = false;
    lattice->sort.table_size = 0;
}

void gpu_lattice_free(gpu_context *gpu, gpu_lattice *lattice) {
    for (size_t i = 0; i < SILT_COUNT(lattice->steps); i++) {
        gpu_pass_delete(gpu, &lattice->steps[i]);
    }
    gpu_array_free(gpu, &lattice->page_stamps);
    gpu_array_free(gpu, &lattice->block_stamps);
    gpu_array_free(gpu, &lattice->old_extents);
    gpu_selection_free(gpu, &lattice->coarse);
    gpu_sort_free(gpu, &lattice->sort);
    gpu_download_free(gpu, &lattice->download);
    *lattice = (gpu_lattice){0};
}
