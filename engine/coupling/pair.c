#include "pair.h"

#include "base/vector.h"
#include "engine/solver/param_values.h"
#include "gl/device/scope.h"

#include <math.h>

// By name, since a successor with another solver is tried beside the side that it will replace.
static bool has_side(const pair *both, const particle_set *side) {
    return both->sides[0]->name == side->name || both->sides[1]->name == side->name;
}

pair *pairs_find(const list *pairs, const particle_set *a, const particle_set *b) {
    EACH (pair, both, *pairs) {
        if (has_side(both, a) && has_side(both, b)) {
            return both;
        }
    }
    return NULL;
}

static void free_kernels(pair *both) {
    for (uint32_t k = 0; k < both->kernel_count; k++) {
        gpu_variants_free(both->sides[0]->data.gpu, &both->kernels[k].variants);
    }
    free(both->kernels);
    both->kernels = NULL;
    both->kernel_count = 0;
    both->compiled_for = NULL;
    gpu_coupling_free(both->sides[0]->data.gpu, &both->coupling);
}

static bool check_touch(const silt_touch_desc *desc, silt_error *error) {
    if (!isfinite(desc->friction)) {
        return silt_fail(error, SILT_ERROR_INPUT, "the friction between groups must be finite");
    }
    return desc->restitution <= 1 ||
           silt_fail(error, SILT_ERROR_INPUT,
                     "the restitution between groups must be at most 1, not %g", desc->restitution);
}

static pair *add_pair(list *pairs, particle_set *a, particle_set *b, silt_error *error) {
    pair *both = list_new(pairs, sizeof *both, error);
    if (both) {
        *both = (pair){.sides = {a, b}, .desc = silt_touch_defaults()};
    }
    return both;
}

bool pairs_check_follow(const particle_set *a, const particle_set *b, silt_error *error) {
    const char *fault = !b                    ? NULL
                        : !a->schema->follows ? "its solver does not follow, as foam does"
                        : a == b              ? "that is itself"
                        : a->data.globals != b->data.globals ? "that is of another world"
                        : b->schema->follows                 ? "that is a follower too"
                                                             : NULL;
    return !fault || silt_fail(error, SILT_ERROR_INPUT, "group '%s' cannot follow '%s': %s",
                               a->name, b->name, fault);
}

bool pairs_follow(list *pairs, particle_set *a, particle_set *b, silt_error *error) {
    pair *both = add_pair(pairs, a, b, error);
    if (both) {
        both->follows = true;
    }
    return both != NULL;
}

bool pairs_set(list *pairs, particle_set *a, particle_set *b, const silt_touch_desc *desc,
               silt_error *error) {
    pair *both = pairs_find(pairs, a, b);
    if (!desc) {
        if (both) {
            gpu_enter(a->data.gpu);
            free_kernels(both);
            list_delete(pairs, both);
            return gpu_leave(a->data.gpu, error);
        }
        return true;
    }
    if (a->schema->follows || b->schema->follows || (both && both->follows)) {
        return silt_fail(
            error, SILT_ERROR_INPUT,
            "groups '%s' and '%s' cannot touch, since '%s' only follows; use `follows`", a->name,
            b->name, b->schema->follows ? b->name : a->name);
    }
    silt_touch_desc known = silt_touch_defaults();
    if (!silt_read_desc(&known, desc, "silt_touch_desc", error) || !check_touch(&known, error)) {
        return false;
    }
    both = both ? both : add_pair(pairs, a, b, error);
    if (both) {
        both->desc = known;
    }
    return both != NULL;
}

void pairs_forget_passes(const list *pairs, const particle_set *side) {
    EACH (pair, both, *pairs) {
        if (has_side(both, side)) {
            free_kernels(both);
        }
    }
}

void pairs_check_honoured(const list *pairs) {
    EACH (pair, both, *pairs) {
        const particle_set *a = both->sides[0];
        const particle_set *b = both->sides[1];
        if (both->desc.immersed && !both->leader && a->summary.stats.count &&
            b->summary.stats.count) {
            sticky_fail(
                a->errors, SILT_ERROR_INPUT,
                "groups '%s' and '%s' are `immersed`, which neither the %s solver nor the %s "
                "solver can do with the other; it is for `pbd` grains in a liquid",
                a->name, b->name, a->schema->solver, b->schema->solver);
        }
    }
}

bool pairs_part_overlaps(const list *pairs, const particle_set *side) {
    EACH (pair, both, *pairs) {
        if (pair_parts_overlaps(both) && has_side(both, side)) {
            return true;
        }
    }
    return false;
}

static double peer_param(const silt_peer *peer, const char *name) {
    const gpu_params *params = ((const peer_view *)peer)->params;
    int index = find_param(params, name);
    return index < 0 ? NAN : params->values[index][0];
}

peer_view pair_show(const pair *both, const particle_set *peer, const silt_stats *stats,
                    const gpu_params *params) {
    return (peer_view){{.size = sizeof(silt_peer),
                        .count = stats->count,
                        .name = peer->name,
                        .solver = peer->schema->solver,
                        .min_radius = stats->min_radius,
                        .max_radius = stats->max_radius,
                        .min_mass = stats->min_mass,
                        .max_mass = stats->max_mass,
                        .max_speed = stats->max_speed,
                        .mass = stats->mass,
                        .friction = both->desc.friction,
                        .restitution = both->desc.restitution,
                        .param = peer_param,
                        .immersed = both->desc.immersed,
                        .reach = both->reach},
                       params};
}

double pair_substeps(const silt_stats *a, const silt_stats *b, const silt_world_desc *world,
                     double seconds) {
    double fall = length(from_floats(world->gravity)) * seconds;
    return (a->max_speed + b->max_speed + fall) * seconds / (a->min_radius + b->min_radius);
}

void pair_plan(pair *both, particle_set *leader, const silt_stats *a, const silt_stats *b,
               double reach) {
    if (both->compiled_for != leader) {
        free_kernels(both);
    }
    both->leader = leader;
    both->reach = reach;
    silt_stats all = {.count = gpu_max(a->count, b->count)};
    for (int axis = 0; axis < 3; axis++) {
        all.min_position[axis] = fmin(a->min_position[axis], b->min_position[axis]);
        all.max_position[axis] = fmax(a->max_position[axis], b->max_position[axis]);
    }
    gpu_coupling_plan(&both->coupling, gpu_grid_plan(&leader->data.globals->domain, &all, reach,
                                                     leader->data.gpu->max_length - 4));
}

void pair_begin(pair *both, const gpu_kernel_desc *kernels, uint32_t count) {
    particle_set *own = both->leader;
    if (!both->kernels && (both->kernels = allocate(own->errors, count, sizeof *both->kernels))) {
        for (uint32_t k = 0; k < count; k++) {
            gpu_kernel_create(&both->kernels[k], &own->data, &kernels[k]);
        }
        both->kernel_count = count;
        both->compiled_for = own;
    }
    particles_show_to_peers(pair_other(both, own));
    own->coupling = &both->coupling;
    gpu_coupling_begin(&both->coupling, &own->data, &pair_other(both, own)->data);
}

void pair_end(pair *both) {
    both->leader->coupling = NULL;
    gpu_coupling_end(&both->leader->data);
}
