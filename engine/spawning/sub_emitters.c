#include "sub_emitters.h"

#include "engine/particles/children.h"

static const appearance *find_parents(const silt_emitter *emitter, const list *groups) {
    EACH (appearance, group, *groups) {
        if (strcmp(group->particles->name, emitter->desc.from) == 0) {
            return group;
        }
    }
    sticky_fail(emitter->target->errors, SILT_ERROR_INPUT,
                "an emitter of group '%s' is from '%.64s', and there is no such group",
                emitter->target->name, emitter->desc.from);
    return NULL;
}

void sub_emitters_watch(const emission *sources, const list *groups) {
    EACH (silt_emitter, emitter, sources->emitters) {
        const appearance *parents = is_sub_emitter(emitter) ? find_parents(emitter, groups) : NULL;
        if (!parents) {
            continue;
        }
        particle_set *set = parents->particles;
        particles_require(set, GPU_LIFE_FIELDS);
        if (!set->kin.origins.column) {
            set->kin.origins.column =
                gpu_particles_add_columns(&set->data, GPU_VEC4, 2, "sub-emitters");
            particles_forget_sorts(set);
        }
        set->kin.watched = set->kin.origins.column != 0;
        set->data.uniforms.notes_every_hit |= emitter->desc.when == SILT_WHEN_HIT;
    }
}

static uint32_t pack_color(const float color[3]) {
    uint32_t packed = 1;
    for (int k = 0; k < 3; k++) {
        packed = packed << 8 | (uint32_t)lroundf(255 * fminf(fmaxf(color[k], 0), 1));
    }
    return packed;
}

static void choose_colors(gpu_litter_rule *rule, const silt_emitter *emitter, const appearance *own,
                          const appearance *parents) {
    float share = emitter->desc.inherit_color;
    uint32_t given = emitter_color(emitter);
    int field = own->particles->data.layout.color_field;
    rule->color_share = share >= 0 ? share : given ? 0 : 1;
    rule->parent_color = share >= 0 ? pack_color(parents->sprites.style.color) : 0;
    rule->base_color = given ? given : pack_color(own->sprites.style.color);
    if (field >= 0 && rule->color_share > 0 &&
        (rule->parent_color || gpu_color_fields(&parents->particles->data))) {
        particles_require(own->particles, GPU_FIELD(field));
    }
}

static gpu_litter_rule rule_of(const silt_emitter *emitter, const particle_set *parents,
                               interval frame) {
    const silt_emitter_desc *desc = &emitter->desc;
    const particle_set *children = emitter->target;
    double since = frame.start - emitter->path.began;
    double seconds = frame.end - frame.start;
    return (gpu_litter_rule){
        .when = desc->when,
        .count = desc->count,
        .rate = (float)desc->rate,
        .min_speed = desc->min_speed,
        .open = {desc->start > 0 ? (float)fmin(desc->start - since, 1e30) : -1e30F,
                 (float)fmax(fmin(desc->stop - since, 1e30), -1e30)},
        .frame_time = (float)seconds,
        .parent_step = (float)parents->kin.step,
        .first_new_id = (uint32_t)parents->kin.first_new_id,
        .pitch = children->schema->even_births ? 2 * desc->particle_radius[1] : 0,
        .outlives = children->kin.watched};
}

// The fractions stay clear of 1, so that rounding to floats cannot move a child to another frame.
static void follow_rate(gpu_litter_rule *rule, const silt_emitter *emitter, interval frame) {
    const track *rate = animator_find(&emitter->animated, "rate");
    const silt_emitter_desc *desc = &emitter->desc;
    double before = 0;
    for (int k = 0; rate && desc->when == SILT_WHEN_ALIVE && k < 2; k++) {
        double time = (k ? frame.end : frame.start) - emitter->path.began;
        double built =
            0.5 +
            track_integral(rate, (interval){desc->start, fmin(fmax(time, desc->start), desc->stop)})
                .x;
        before = k ? before : floor(built);
        rule->owed[k] = (float)(floor(built) - before + fmin(built - floor(built), 0.99));
        rule->rate = 0;
    }
}

// The most children that these parents can have had.
static double most_children(const gpu_litter_rule *rule, const particle_set *parents,
                            uint32_t slots) {
    double newborn = fmin((double)(parents->next_id - parents->kin.first_new_id), slots);
    if (rule->open[0] > rule->frame_time || rule->open[1] < -parents->kin.eldest) {
        return 0;
    }
    switch (rule->when) {
    case SILT_WHEN_ALIVE:
        return rule->rate > 0 ? slots * (floor(1.01 * rule->rate * rule->frame_time) + 1) +
                                    newborn * ceil(rule->rate * parents->kin.eldest)
                              : (double)slots * floorf(rule->owed[1]);
    case SILT_WHEN_BIRTH:
        return newborn * rule->count;
    default:
        return (double)slots * rule->count;
    }
}

static void allow_energy(energy_budget *energy, const silt_emitter *emitter,
                         const particle_set *parents, double children, interval frame) {
    const silt_emitter_desc *desc = &emitter->desc;
    double fall =
        length(from_floats(parents->data.globals->domain.gravity)) * 2 * (frame.end - frame.start);
    double speed = desc->speed[1] + length(from_floats(desc->velocity)) + fall +
                   fabsf(desc->inherit) * parents->kin.max_speed;
    budget_allow(energy, &emitter->target->summary.stats,
                 0.5 * children * emitter->mass[1] * speed * speed);
}

static void run(emission *sources, uint32_t row, const appearance *own, const appearance *from,
                energy_budget *energy, interval frame) {
    const silt_emitter *emitter = sources->emitters.items[row];
    particle_set *set = own->particles;
    particle_set *elders = from->particles;
    const gpu_brood *theirs = &elders->children.brood; // who become parents in the next frame
    gpu_parents parents = {&elders->data, &elders->kin.origins,
                           theirs->room ? theirs->first : elders->data.columns.slots};
    gpu_litter_rule rule = rule_of(emitter, elders, frame);
    follow_rate(&rule, emitter, frame);
    double most = most_children(&rule, elders, parents.count);
    if (most == 0) {
        return;
    }
    rule.row = row;
    choose_colors(&rule, emitter, own, from);
    double held = set->summary.stats.count + (double)(set->next_id - set->kin.next_id_before);
    double budget = (double)emitter->desc.budget;
    gpu_litter_count(&sources->litter, parents, rule, &set->children.brood);
    children_add_up(
        set, most, budget - held,
        "from '%.64s', which would take it past its budget of %.0f particles. Unless "
        "this is a chain that multiplies without end, give that source a larger `budget`",
        elders->name, budget);
    gpu_scenery_upload(set->data.gpu, &set->data.scenery, GPU_EMITTERS);
    gpu_litter_make(&sources->litter, parents,
                    emitter->desc.radius > 0 || (rule.pitch > 0 && rule.count > 1), &set->data,
                    &set->children.brood, (uint32_t)set->next_id);
    allow_energy(energy, emitter, elders, fmin(most, budget), frame);
}

void sub_emitters_run(emission *sources, const appearance *own, const list *groups,
                      energy_budget *energy, interval frame) {
    for (uint32_t row = 0; row < sources->emitters.count && sticky_ok(own->particles->errors);
         row++) {
        const silt_emitter *emitter = sources->emitters.items[row];
        const appearance *from = is_sub_emitter(emitter) ? find_parents(emitter, groups) : NULL;
        if (from) {
            run(sources, row, own, from, energy, frame);
        }
    }
}
