#include "list_choice.h"

#include <math.h>

enum { LEAST_COUNT = 2000 }; // to keep lists: with fewer, the passes that it adds cost more
enum { LEAST_LIFETIME = 4, MOST_LIFETIME = 64 };
enum { MOST_KEPT_LAYERS = 7, LIST_BYTES = 200 };
// Arrays beside the columns: the grid, lists, anchors and strays, and the colliders'.
enum { NEIGHBOR_INPUTS = 5, SCENERY_INPUTS = 2, CULL_INPUTS = 2 };

// Costs of a step, measured as shares of sorting and searching for every particle.
static const double stray_cost = 5; // to list one, and those that it disturbs
static const double shared_pass_cost = 1, lone_pass_cost = 0.25; // to go through the lists

// To look for strays. The small passes that then list them leave a GPU idle for as long as it takes
// to sort some 300,000 particles, and llvmpipe's threads for 8,000.
static double watching_cost(const particle_set *set) {
    const gpu_context *gpu = set->data.gpu;
    double count = set->summary.stats.count;
    if (!gpu_computes(gpu) || (gpu->desc.flags & SILT_DEVICE_KEEP_LISTS)) {
        return 0.45;
    }
    return gpu->llvmpipe ? 0.35 + 8e3 / count : 0.15 + 3e5 / count;
}

// Each row of cells gives a run for about every 28 particles in it, and one run ends the list.
static uint32_t layers_for(int dimensions, double reach, double radius) {
    double in_row = 3 * pow(reach / (2 * radius), dimensions);
    double runs = (dimensions == 2 ? 3 : 9) * ceil(in_row / 28) + 3;
    return (uint32_t)fmin(ceil(runs / 2), GPU_MOST_LIST_LAYERS);
}

static bool has_room(const particle_set *set, uint32_t count, uint32_t layers) {
    const gpu_context *gpu = set->data.gpu;
    double each = schema_bytes_per_particle(set->schema, set->data.globals->domain.dimensions);
    return layers <= gpu_most_layers(gpu, count) &&
           (gpu->info.memory == 0 || count * (each + LIST_BYTES) <= (double)gpu->info.memory);
}

static bool mentions_within(const silt_source *source) {
    return source && strstr(source->text, "for_within");
}

static uint32_t set_inputs(const particle_set *set, const gpu_set_access *access) {
    uint32_t inputs = access->scalars_read != 0;
    for (uint32_t s = 0; s < set->schema->sets.set_count; s++) {
        inputs += gpu_count_bits(gpu_columns_of(&set->data.sets.at[s].layout, access->reads[s]));
    }
    return inputs;
}

// Some kernel must gain, and every one that searches must have the texture units to spare.
static bool suits_kept_lists(const particle_set *set, const neighbor_needs *needs) {
    const gpu_context *gpu = set->data.gpu;
    uint32_t others = NEIGHBOR_INPUTS + SCENERY_INPUTS + (gpu_computes(gpu) ? CULL_INPUTS + 1 : 0);
    bool gains = false;
    for (uint32_t k = 0; k < needs->kernel_count; k++) {
        const gpu_kernel *kernel = &needs->kernels[k];
        if (kernel->desc->uses & GPU_USES_NEIGHBORS) {
            gains |= mentions_within(kernel->desc->source) || mentions_within(kernel->desc->common);
            if (gpu_count_bits(kernel->inputs) + set_inputs(set, &kernel->desc->access) + others >
                (uint32_t)gpu->texture_units) {
                return false;
            }
        }
    }
    return gains && !needs->is_touched && !set->data.sets.lattice;
}

// The mean share that has strayed over a list's life, if each keeps its speed. `pace` is the speed,
// in radii a second, that would just last it.
static double stray_share(const double faster[GPU_OCTAVES], double count, double pace) {
    double strays = 0;
    for (int k = 0; k < GPU_OCTAVES; k++) {
        double in_octave = faster[k] - (k + 1 < GPU_OCTAVES ? faster[k + 1] : 0);
        strays += in_octave * fmax(1 - pace / exp2(k + GPU_LEAST_OCTAVE + 0.5), 0);
    }
    return strays / count;
}

// A thicker skin lasts longer, but makes the search and every pass dearer by its volume.
static void choose_skin(particle_set *set, const neighbor_needs *needs, gpu_list_plan *lists) {
    double faster[GPU_OCTAVES];
    gpu_reduce_speeds(&set->reducer, &set->data, faster);
    double substeps = ceil(needs->plan->substeps);
    double radius = (needs->stats->min_radius + needs->stats->max_radius) / 2;
    double passes = set->schema->uses & GPU_USES_NOTES ? shared_pass_cost : lone_pass_cost;
    double least = 1 + passes;
    int dimensions = set->data.globals->domain.dimensions;
    for (int halvings = 2; halvings <= 5; halvings++) {
        double share = exp2(-halvings);
        double skin = share * needs->plan->reach;
        double volume = pow(1 + share, dimensions);
        // One particle whose list overflows holds up all the threads that run with it.
        if (layers_for(dimensions, needs->plan->reach + skin, radius) >= MOST_KEPT_LAYERS) {
            continue;
        }
        for (uint32_t most = LEAST_LIFETIME; most <= MOST_LIFETIME; most *= 2) {
            double sorts = ceil(substeps / most); // each frame begins with one
            double lifetime = ceil(substeps / sorts);
            double pace = skin / 2 / radius / ((lifetime - 1) * needs->seconds / substeps);
            double strays = stray_share(faster, set->summary.stats.count, pace);
            double cost =
                volume * (sorts / substeps + passes + stray_cost * strays) + watching_cost(set);
            if (cost < least) {
                least = cost;
                lists->skin = (float)skin;
                lists->lifetime = (uint32_t)lifetime;
            }
        }
    }
}

gpu_list_plan choose_lists(particle_set *set, const neighbor_needs *needs) {
    const silt_stats *stats = needs->stats;
    int dimensions = set->data.globals->domain.dimensions;
    gpu_list_plan lists = {.layers = layers_for(dimensions, needs->plan->reach, stats->max_radius)};
    if (lists.layers < MOST_KEPT_LAYERS && needs->seconds > 0 &&
        needs->plan->substeps >= LEAST_LIFETIME && set->summary.stats.count >= LEAST_COUNT &&
        has_room(set, stats->count, MOST_KEPT_LAYERS) && suits_kept_lists(set, needs)) {
        choose_skin(set, needs, &lists);
    }
    if (lists.lifetime > 1) {
        lists.layers = MOST_KEPT_LAYERS;
    } else if (!has_room(set, stats->count, lists.layers)) {
        lists.layers = 0;
    }
    return lists;
}
